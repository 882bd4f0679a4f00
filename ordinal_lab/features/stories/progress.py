"""Where a student is, what they were set, and what they have answered."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ordinal_core.data import documents
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Number, Several, Switch, Text
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import Part, State, setting

MOST_TRIES = 20
TRY = Text(60)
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
class Answer(Part):
    """For one step. `tries` are the answers to its question, as typed, and `unread` is one that was no answer.

    `proof` is the picture with which its challenge was `solved`. While the picture `is_showing` the step's own
    solution it earns nothing, and that goes with the picture through Undo.
    """

    scoped: ClassVar[bool] = True
    lasting: ClassVar[bool] = True

    tries: tuple[str, ...] = setting((), Several(TRY, MOST_TRIES), linked=False)
    unread: str = setting("", Text(300), linked=False)
    hinted: bool = setting(False, Switch(), linked=False)
    shown: bool = setting(False, Switch(), linked=False)
    solved: bool = setting(False, Switch(), linked=False)
    proof: str = setting("", Text(50_000), linked=False)
    is_showing: bool = setting(False, Switch(), fit=True, linked=False)

    @classmethod
    def load(cls, saved: Any, files: Files) -> Self:
        """Kept work may hold one `guess`, from 0, in place of the tries."""
        answer, guess = super().load(saved, files), documents.mapping(saved).get("guess")
        return answer if guess is None else replace(answer, tries=(str(fields.INDEX.read("guess", guess) + 1),))


@dataclass(frozen=True)
class Student(Part):
    """The `seed` is drawn once. Each of the `restarts` of the exercises brings new scenes."""

    lasting: ClassVar[bool] = True

    name: str = setting("", Text(100), name="student", linked=False)
    seed: int = setting(0, fields.SEED, name="student_seed", linked=False)
    restarts: tuple[str, ...] = setting((), Several(Text(300), 1_000), linked=False)


@dataclass(frozen=True)
class Homework(Part):
    """What a teacher's link has set."""

    lasting: ClassVar[bool] = True

    lessons: tuple[str, ...] = setting((), Several(Text(300), 50), name="homework")
    exercises: frozenset[str] = setting(frozenset(), fields.Subset(EXERCISE_TITLES), "Exercises")
    seed: int = setting(0, fields.SEED, "Seed: another gives everyone new scenes", name="homework_seed")

    @property
    def is_set(self) -> bool:
        return bool(self.lessons or self.exercises)


def answer_to(state: State, key: str) -> Answer:
    return state.within(f"answer {key}")[Answer]


def first_answer_to(state: State, key: str) -> Answer:
    """As it stood when the student first started that lesson again."""
    return state.within(f"first answer {key}")[Answer]


def started_again(state: State, keys: list[str]) -> State:
    """Those steps' answers and pictures go. A hand-in still tells of the first attempts."""
    for key in keys:
        if first_answer_to(state, key) == Answer() != (answer := replace(answer_to(state, key), proof="")):
            state = state.within(f"first answer {key}").put(answer)
    scopes = {f"{kind} {key}" for key in keys for kind in ("answer", "lesson")}
    return State({key: part for key, part in state.parts.items() if key[0] not in scopes})


def with_answer(state: State, key: str, **changes: Any) -> State:
    return state.within(f"answer {key}").set(Answer, **changes).within(state.scope)
