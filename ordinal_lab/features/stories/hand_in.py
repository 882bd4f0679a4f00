"""A student's hand-in file: what they were set and what they did. docs/formats.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from ordinal_core.data import documents
from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.stories.answers import Answer, all_answers, answer_to, with_answer
from ordinal_lab.features.stories.exercises import exercise_key, exercise_seed
from ordinal_lab.features.stories.homework import Homework, assigned_stories, homework_of, with_homework
from ordinal_lab.features.stories.step_keys import parse_key
from ordinal_lab.features.stories.story import EXERCISES, Story
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import State

KIND = "ordinal-lab hand-in"
VERSION = 2
MOST_BYTES = 2_000_000


@dataclass(frozen=True)
class HandIn:
    """`answers` has a record for every task that was set, by the key of its step, even if the record is empty."""

    student: Student
    homework: Homework
    answers: Mapping[str, Answer]


def exercise_seeds(homework: Homework, student: Student) -> list[str]:
    """Return the seed of every set of scenes that this student may have been given for this homework."""
    rounds = range(student.restarts.count(EXERCISES) + 1)
    return [exercise_seed(homework.seed, seed, restarts) for restarts in rounds for seed in student.seeds]


def write(state: State, stories: Mapping[str, Story]) -> bytes:
    """Return the file. Beside the present tasks it holds earlier rounds of the exercises, and tasks since removed."""
    homework, student, done = homework_of(state), state[Student], all_answers(state)
    names = assigned_stories(homework)
    keys = [step.key for name in names if name in stories for step in stories[name].steps if step.has_task]
    for key in done:
        parsed = parse_key(key)
        if parsed and parsed.lesson in names and isinstance(parsed.step, str):
            keys.append(key)
    for kind in sorted(homework.exercises):
        own = [exercise_key(kind, seed) for seed in exercise_seeds(homework, student)]
        keys += [key for key in own if key in done]
    document = {
        "format": KIND,
        "version": VERSION,
        "student": student.save(Files()),
        "homework": homework.save(Files()),
        "answers": {key: answer_to(state, key) for key in keys},
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1)


def read(content: bytes) -> HandIn:
    if len(content) > MOST_BYTES:
        raise InputError("This is too large to be a hand-in.")
    with documents.reading(content, KIND, VERSION) as document:
        answers = {key: Answer.load(saved, Files()) for key, saved in documents.mapping(document["answers"]).items()}
        for key, saved in documents.mapping(document.get("before_restart", {})).items():  # only format 1 has these
            answers[key] = Answer.load(saved, Files()).as_earlier_round().joined(answers.get(key, Answer()))
        "".join(answers).encode()  # JSON can spell half a character, which nothing can show
        homework = Homework.load(document["homework"], Files())
        documents.require(homework.is_set, "the homework that was set")
        return HandIn(Student.load(document["student"], Files()), homework, answers)


def reopen(state: State, found: HandIn) -> State:
    """Add a hand-in to the work in this browser, so that its student can go on. Nothing that is here is lost."""
    here, theirs = state[Student], found.student
    is_same_student = not here.name or here.name.casefold() == theirs.name.casefold() or theirs.seed in here.seeds
    if not all_answers(state):
        student = theirs
    elif is_same_student:
        student = here.merged(Student(), theirs)
    else:
        raise InputError(
            f"This browser holds the answers of {quoted(here.name)}, and the file those of {quoted(theirs.name)}. Use "
            "another browser or profile. Or download the first student's hand-in, and then clear their work here."
        )
    for key, answer in found.answers.items():
        if answer.actions:
            state = with_answer(state, key, answer_to(state, key).joined(answer))
    return with_homework(state.put(student), found.homework)
