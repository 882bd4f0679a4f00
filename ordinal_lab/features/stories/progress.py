"""Where a student is, who they are, and what they were set."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar

from ordinal_lab.state import fields
from ordinal_lab.state.fields import Names, Number, Several, Switch, Text
from ordinal_lab.state.parts import Part, State, setting

MOST_RESTARTS = 1_000
MOST_OTHER_SEEDS = 20
EXERCISE_TITLES = {
    "slack": "A slack",
    "threshold": "A threshold",
    "violators": "The violators",
    "verdict": "The verdict",
}


@dataclass(frozen=True)
class Place(Part):
    """`part` is the step, from 1. A step that is presented `is_revealed` once what it held back is shown."""

    lesson: str = setting("", Text(300), "Lesson", always=True)
    part: int = setting(1, Number(1, 9_999, whole=True), "Step", always=True)
    present: bool = setting(False, Switch(), name="is_presented", linked=False)
    is_revealed: bool = setting(False, Switch(), linked=False)


@dataclass(frozen=True)
class Feedback(Part):
    """What one tab has to say about a step's picture and its question.

    `solution_of` is the key of the step whose solution the picture was taken from. Such a picture earns nothing, in
    any step that shares it, and Undo brings the two back together. `unreadable` says why the last text that was typed
    was no answer.
    """

    scoped: ClassVar[bool] = True

    solution_of: str = setting("", Text(), fit=True, linked=False)
    unreadable: str = setting("", Text(300), linked=False)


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


@dataclass(frozen=True)
class Homework(Part):
    """What a teacher's link has set. The browser keeps the one that was opened last, for tabs that have none."""

    lasting: ClassVar[bool] = True

    lessons: tuple[str, ...] = setting((), Names(Text(300), 50), name="homework")
    exercises: frozenset[str] = setting(frozenset(), fields.Subset(EXERCISE_TITLES), "Exercises")
    seed: int = setting(0, fields.SEED, "Seed: another gives everyone new scenes", name="homework_seed")

    @property
    def is_set(self) -> bool:
        return bool(self.lessons or self.exercises)

    def merged(self, base: "Homework", theirs: "Homework") -> "Homework":
        """Two links are never mixed."""
        return theirs if self == base else self


@dataclass(frozen=True)
class TabHomework(Homework):
    """The homework that this tab was opened with. It stays when another tab opens another link."""

    lasting: ClassVar[bool] = False


def homework_of(state: State) -> Homework:
    own = state[TabHomework]
    return Homework(own.lessons, own.exercises, own.seed) if own.is_set else state[Homework]


def with_homework(state: State, homework: Homework) -> State:
    return state.put(homework, TabHomework(homework.lessons, homework.exercises, homework.seed))
