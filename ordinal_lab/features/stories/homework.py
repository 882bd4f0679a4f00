"""The homework that a teacher's link sets, and the list of those that a browser has opened."""

from dataclasses import dataclass
from typing import Any, ClassVar

from ordinal_core.data import documents
from ordinal_lab.features.stories.story import EXERCISES
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Field, Names, Text
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import Part, State, setting

MAX_REMEMBERED = 50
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
        """Take one tab's homework whole, so that two links are never mixed."""
        return theirs if self == base else self


@dataclass(frozen=True)
class TabHomework(Homework):
    """The homework that this tab was opened with. It stays when another tab opens another link."""

    lasting: ClassVar[bool] = False


class _HomeworkList(Field):
    def read(self, name: str, value: Any) -> tuple[Homework, ...]:
        raise TypeError(name)

    def save(self, value: tuple[Homework, ...], files: Files) -> Any:
        return [homework.save(files) for homework in value]

    def load(self, name: str, saved: Any, files: Files) -> tuple[Homework, ...]:
        return tuple(Homework.load(each, files) for each in documents.convert(saved, list)[-MAX_REMEMBERED:])


@dataclass(frozen=True)
class HomeworkHistory(Part):
    """The homework links that were opened in this browser, oldest first."""

    lasting: ClassVar[bool] = True

    links: tuple[Homework, ...] = setting((), _HomeworkList(), linked=False)

    def adding(self, *added: Homework) -> "HomeworkHistory":
        links = dict.fromkeys(homework for homework in (*self.links, *added) if homework.is_set)
        return HomeworkHistory(tuple(links)[-MAX_REMEMBERED:])

    def merged(self, base: "HomeworkHistory", theirs: "HomeworkHistory") -> "HomeworkHistory":
        """Keep the other tab's list, and add the links that this tab has opened since `base`."""
        return theirs.adding(*(homework for homework in self.links if homework not in base.links))


def homework_of(state: State) -> Homework:
    """Return this tab's homework, or else the one that the browser opened last."""
    own = state[TabHomework]
    return Homework(own.lessons, own.exercises, own.seed) if own.is_set else state[Homework]


def all_homework(state: State) -> tuple[Homework, ...]:
    """Return every homework that was opened in this browser, oldest first."""
    return state[HomeworkHistory].adding(state[Homework], homework_of(state)).links


def with_homework(state: State, homework: Homework) -> State:
    """Make this the homework of the tab and of the browser. The one that it replaces stays in the history."""
    history = HomeworkHistory(all_homework(state)).adding(homework)
    return state.put(homework, TabHomework(homework.lessons, homework.exercises, homework.seed), history)


def assigned_stories(homework: Homework) -> list[str]:
    """Return the names of the stories that were set, in the order in which they are to be done."""
    names = [*homework.lessons, EXERCISES] if homework.exercises else homework.lessons
    return list(dict.fromkeys(names))


def exercise_kinds(homework: Homework) -> list[str]:
    """Return the kinds of exercise that were set. A link that lists "exercises" as a lesson sets them all."""
    if not homework.exercises and EXERCISES in homework.lessons:
        return list(EXERCISE_TITLES)
    return [kind for kind in EXERCISE_TITLES if kind in homework.exercises]


def is_assigned(state: State, name: str) -> bool:
    """Whether this story is part of any homework that was opened in this browser."""
    return any(name in assigned_stories(homework) for homework in all_homework(state))
