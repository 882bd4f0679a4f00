"""The student's name, seed and restarts."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar

from ordinal_lab.state import fields
from ordinal_lab.state.fields import Several, Text
from ordinal_lab.state.parts import Part, setting

MAX_RESTARTS = 1_000
MAX_OTHER_SEEDS = 20


@dataclass(frozen=True)
class Student(Part):
    """Who works in this browser. The `seed` is drawn once, and gives the scenes of their exercises.

    `restarts` names the lesson of each Start again. Each restart of the exercises brings new scenes. `other_seeds` are
    the seeds that the student had in other browsers, whose work has been added to this one's.
    """

    lasting: ClassVar[bool] = True

    name: str = setting("", Text(100), name="student", linked=False)
    seed: int = setting(0, fields.SEED, name="student_seed", linked=False)
    restarts: tuple[str, ...] = setting((), Several(Text(300), MAX_RESTARTS), linked=False)
    other_seeds: tuple[int, ...] = setting((), Several(fields.SEED, MAX_OTHER_SEEDS), linked=False)

    @property
    def seeds(self) -> tuple[int, ...]:
        return self.seed, *self.other_seeds

    @property
    def comparable_name(self) -> str:
        """The name without differences of case, spacing or Unicode form."""
        return " ".join(unicodedata.normalize("NFKC", self.name).casefold().split())

    def is_same_person(self, other: "Student") -> bool:
        """Whether both have the same name. If one has no name, whether they share a seed, and so a browser."""
        if self.comparable_name and other.comparable_name:
            return self.comparable_name == other.comparable_name
        return not set(self.seeds).isdisjoint(other.seeds)

    def merged(self, base: "Student", theirs: "Student") -> "Student":
        """Keep the restarts and seeds of both tabs. The other tab's seed stays in use, since it was stored first."""
        if self == base:
            return theirs
        seed = theirs.seed or self.seed
        others = [each for each in dict.fromkeys([*theirs.seeds, *self.seeds]) if each not in (0, seed)]
        restarts = Counter(theirs.restarts) | Counter(self.restarts)
        return replace(
            super().merged(base, theirs),
            seed=seed,
            restarts=tuple(restarts.elements())[:MAX_RESTARTS],
            other_seeds=tuple(others[:MAX_OTHER_SEEDS]),
        )
