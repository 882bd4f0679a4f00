"""A student's hand-in file: what they were set and what they answered, but no grade. See docs/formats.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from ordinal_core.data import documents
from ordinal_core.errors import InputError
from ordinal_lab.features.stories.catalogue import EXERCISES
from ordinal_lab.features.stories.progress import MOST_TRIES, Answer, Homework, Student, answer_to, first_answer_to
from ordinal_lab.features.stories.story import Story
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import State

KIND = "ordinal-lab hand-in"
VERSION = 1
MOST_BYTES = 500_000


@dataclass(frozen=True)
class Given:
    """For one step. `picture` is the link's query with which its challenge was solved."""

    tries: Annotated[tuple[Annotated[str, msgspec.Meta(max_length=60)], ...], msgspec.Meta(max_length=MOST_TRIES)] = ()
    hinted: bool = False
    shown: bool = False
    picture: str = ""


@dataclass(frozen=True)
class HandIn:
    """`answers` are by the steps' keys, and so are those from `before_restart`."""

    student: Student
    homework: Homework
    answers: dict[str, Given] = field(default_factory=dict)
    before_restart: dict[str, Given] = field(default_factory=dict)


def assigned(homework: Homework) -> list[str]:
    return [*dict.fromkeys([*homework.lessons, *[EXERCISES] * bool(homework.exercises)])]


def _given(answer: Answer) -> Given:
    return Given(answer.tries, answer.hinted, answer.shown, answer.proof)


def written(state: State, stories: Mapping[str, Story]) -> bytes:
    steps = [step for name in assigned(state[Homework]) if name in stories for step in stories[name].steps]
    keys = [step.key for step in steps if step.has_task]
    first = {key: answer for key in keys if (answer := first_answer_to(state, key)) != Answer()}
    document = {
        "format": KIND,
        "version": VERSION,
        "student": state[Student].save(Files()),
        "homework": state[Homework].save(Files()),
        "answers": {key: _given(answer_to(state, key)) for key in keys},
        "before_restart": {key: _given(answer) for key, answer in first.items()},
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1)


def read(content: bytes) -> HandIn:
    if len(content) > MOST_BYTES:
        raise InputError("This is too large to be a hand-in.")
    with documents.reading(content, KIND, VERSION) as document:
        given = document["answers"], document.get("before_restart", {})
        answers, earlier = (msgspec.json.decode(msgspec.json.encode(each), type=dict[str, Given]) for each in given)
        student, homework = Student.load(document["student"], Files()), Homework.load(document["homework"], Files())
        found = HandIn(student, homework, answers, earlier)
        documents.require(found.homework.is_set, "the homework that was set")
        return found
