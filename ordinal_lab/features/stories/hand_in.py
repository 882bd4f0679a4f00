"""A student's hand-in file: what they were set and what they answered, but no grade. See docs/formats.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from ordinal_core.data import documents
from ordinal_core.errors import InputError
from ordinal_lab.features.stories.catalogue import EXERCISES
from ordinal_lab.features.stories.progress import MOST_TRIES, Homework, Student, answer_to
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
    """`answers` are by the steps' keys."""

    student: Student
    homework: Homework
    answers: dict[str, Given] = field(default_factory=dict)


def assigned(homework: Homework) -> list[str]:
    return [*dict.fromkeys([*homework.lessons, *[EXERCISES] * bool(homework.exercises)])]


def written(state: State, stories: Mapping[str, Story]) -> bytes:
    steps = [step for name in assigned(state[Homework]) if name in stories for step in stories[name].steps]
    answers = {step.key: answer_to(state, step.key) for step in steps if step.has_task}
    document = {
        "format": KIND,
        "version": VERSION,
        "student": state[Student].save(Files()),
        "homework": state[Homework].save(Files()),
        "answers": {key: Given(each.tries, each.hinted, each.shown, each.proof) for key, each in answers.items()},
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1)


def read(content: bytes) -> HandIn:
    if len(content) > MOST_BYTES:
        raise InputError("This is too large to be a hand-in.")
    with documents.reading(content, KIND, VERSION) as document:
        answers = msgspec.json.decode(msgspec.json.encode(document["answers"]), type=dict[str, Given])
        found = HandIn(
            Student.load(document["student"], Files()), Homework.load(document["homework"], Files()), answers
        )
        documents.require(found.homework.is_set, "the homework that was set")
        return found
