"""The student's name, seed and restarts."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar

from ordinal_lab.state import fields
from ordinal_lab.state.fields import Several, Text
from ordinal_lab.state.parts import Part, setting

MOST_RESTARTS = 1_000
MOST_OTHER_SEEDS = 20


@dataclass(frozen=True)
class Student(Part):
    """The `seed` is drawn once. Each of the `restarts` of the exercises brings new scenes.

    `other_seeds` are those that the student had in another browser, before their work was brought together.
    """

    lasting: ClassVar[bool] = True

    name: str = setting("", Text(100), name="student", linked=False)
    seed: int = setting(0, fields.SEED, name="student_seed", linked=False)
    restarts: tuple[str, ...] = setting((), Several(Text(300), MOST_RESTARTS), linked=False)
    other_seeds: tuple[int, ...] = setting((), Several(fields.SEED, MOST_OTHER_SEEDS), linked=False)

    @property
    def seeds(self) -> tuple[int, ...]:
        return self.seed, *self.other_seeds

    def merged(self, base: "Student", theirs: "Student") -> "Student":
        """Of two seeds the other tab's stays in use, since it was stored first."""
        if self == base:
            return theirs
        seed = theirs.seed or self.seed
        others = [each for each in dict.fromkeys([*theirs.seeds, *self.seeds]) if each not in (0, seed)]
        restarts = Counter(theirs.restarts) | Counter(self.restarts)
        return replace(
            super().merged(base, theirs),
            seed=seed,
            restarts=tuple(restarts.elements())[:MOST_RESTARTS],
            other_seeds=tuple(others[:MOST_OTHER_SEEDS]),
        )
