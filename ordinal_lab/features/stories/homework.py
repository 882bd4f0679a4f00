"""Where a student is, who they are, and what they were set."""

from dataclasses import dataclass
from typing import ClassVar

from ordinal_lab.features.stories.story import EXERCISES
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Names, Text
from ordinal_lab.state.parts import Part, State, setting

EXERCISE_TITLES = {
    "slack": "A slack",
    "threshold": "A threshold",
    "violators": "The violators",
    "verdict": "The verdict",
}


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


def assigned_stories(homework: Homework) -> list[str]:
    """Return the names of the stories that were set."""
    names = [*homework.lessons, EXERCISES] if homework.exercises else homework.lessons
    return list(dict.fromkeys(names))
