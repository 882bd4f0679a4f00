"""A student's hand-in file: what they were set and what they did. docs/formats.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec

from ordinal_core.data import documents
from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.stories.answers import Answer, all_answers, answer_to, with_answer
from ordinal_lab.features.stories.exercises import exercise_key, exercise_seed
from ordinal_lab.features.stories.homework import Homework, assigned_stories, exercise_kinds, homework_of, with_homework
from ordinal_lab.features.stories.step_keys import answers_to_lesson, parse_key
from ordinal_lab.features.stories.story import EXERCISES, Story
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import State

KIND = "ordinal-lab hand-in"
VERSION = 2
MAX_BYTES = 2_000_000


@dataclass(frozen=True)
class HandIn:
    """The contents of a hand-in file. Answers are stored by the key of their step.

    `answers` has a record for every task that was set, even if the record is empty. `former_answers` are records of
    tasks that were no longer in their lesson when the file was written. They do not count.
    """

    student: Student
    homework: Homework
    answers: Mapping[str, Answer]
    former_answers: Mapping[str, Answer] = field(default_factory=dict)


def exercise_seeds(homework: Homework, student: Student) -> list[str]:
    """Return the seed of every set of scenes that this student may have been given for this homework."""
    rounds = range(student.restarts.count(EXERCISES) + 1)
    return [exercise_seed(homework.seed, seed, restarts) for restarts in rounds for seed in student.seeds]


def stored_answers(state: State, homework: Homework) -> dict[str, Answer]:
    """Return the browser's answers to this homework, with those to earlier editions and rounds of the exercises."""
    stored = all_answers(state)
    answers: dict[str, Answer] = {}
    for lesson in homework.lessons:
        answers |= answers_to_lesson(stored, lesson)
    for kind in exercise_kinds(homework):
        for seed in exercise_seeds(homework, state[Student]):
            key = exercise_key(kind, seed)
            if key in stored:
                answers[key] = stored[key]
    return answers


def write(state: State, stories: Mapping[str, Story]) -> bytes:
    """Return the hand-in file for this tab's homework.

    If this app lacks one of the lessons, it cannot tell which tasks are current, and so all their answers count.
    """
    homework = homework_of(state)
    answers: dict[str, Answer] = {}
    for name in assigned_stories(homework):
        if name in stories:
            answers |= {step.key: answer_to(state, step.key) for step in stories[name].steps if step.has_task}
    former_answers = {}
    for key, answer in stored_answers(state, homework).items():
        parsed = parse_key(key)
        if key not in answers and parsed and parsed.lesson in stories:
            former_answers[key] = answer
        else:
            answers[key] = answer
    document = {
        "format": KIND,
        "version": VERSION,
        "student": state[Student].save(Files()),
        "homework": homework.save(Files()),
        "answers": answers,
        "former_answers": former_answers,
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1)


def _read_answers(saved: object) -> dict[str, Answer]:
    answers = {key: Answer.load(record, Files()) for key, record in documents.convert(saved, dict).items()}
    documents.check_text(*answers)
    return answers


def read(content: bytes) -> HandIn:
    """Read a hand-in file of any version. Raises InputError if it is none, or is damaged."""
    if len(content) > MAX_BYTES:
        raise InputError("This is too large to be a hand-in.")
    with documents.reading(content, KIND, VERSION) as document:
        answers = _read_answers(document["answers"])
        for key, earlier in _read_answers(document.get("before_restart", {})).items():  # only format 1 has these
            answers[key] = earlier.as_earlier_round().joined(answers.get(key, Answer()))
        homework = Homework.load(document["homework"], Files())
        documents.require(homework.is_set, "the homework that was set")
        student = Student.load(document["student"], Files())
        return HandIn(student, homework, answers, _read_answers(document.get("former_answers", {})))


def _mismatch_error(in_browser: Student, in_file: Student) -> InputError:
    """Return the error that says why a file cannot be added to this browser's answers, and what to do."""
    browser_owner = quoted(in_browser.name) if in_browser.name else "a student who gave no name"
    file_owner = quoted(in_file.name) if in_file.name else "a student who gave no name"
    sentences = [f"This browser holds the answers of {browser_owner}, and the file those of {file_owner}."]
    if in_file.name:
        sentences.append(
            f"If the answers here are yours too, open the list of lessons, type {file_owner} as Your name, and open "
            "the file again."
        )
    sentences.append(
        "If they are someone else's, use another browser or profile. Or let them download their hand-in, and then "
        "clear their work under My work."
    )
    return InputError(" ".join(sentences))


def reopen(state: State, opened: HandIn) -> State:
    """Add a hand-in to the work in this browser, so that its student can go on. Nothing that is here is lost.

    Raises InputError if the browser holds answers that may be another student's.
    """
    in_browser = state[Student]
    if not all_answers(state):
        student = opened.student
    elif in_browser.is_same_person(opened.student):
        student = in_browser.merged(Student(), opened.student)
    else:
        raise _mismatch_error(in_browser, opened.student)
    for key, answer in [*opened.answers.items(), *opened.former_answers.items()]:
        if answer.actions:
            state = with_answer(state, key, answer_to(state, key).joined(answer))
    return with_homework(state.put(student), opened.homework)
