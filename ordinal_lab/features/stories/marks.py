"""The mark for one task, from the record of what the student did."""

from collections.abc import Sequence
from dataclasses import dataclass

from ordinal_lab.engine.page import or_none
from ordinal_lab.features.stories.answers import Action, Kind
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.story import EXERCISES

RIGHT_AT_ONCE = "right at once"
RIGHT_LATER = "right later"
ANSWER_REVEALED = "shown"
NOT_SOLVED = "not solved"
NOT_TRIED = "not tried"
NOT_GRADED = "not graded"
_UNEXPLAINED_MISTAKE = "A wrong answer that is none of the usual mistakes"


@dataclass(frozen=True)
class GradedAction:
    """An action, and whether it was right. That is None if the action is no answer, or cannot be graded.

    For an answer, `wording` is what the teacher reads, and `mistake` says what was wrong with it.
    """

    action: Action
    is_right: bool | None
    wording: str = ""
    mistake: str = ""


@dataclass(frozen=True)
class TaskResult:
    """A student's result on one task.

    A task is a step's question or challenge. `shown` says that the student had its answer revealed. `mistake` describes
    a wrong first answer, in words that are the same on every student's scene. `is_counted` is false for a task that was
    removed from its lesson before the hand-in was written.
    """

    story: str
    task: str
    result: str
    first_answer: str
    tries: int
    hinted: bool
    shown: bool
    restarts: int
    mistake: str = ""
    is_counted: bool = True

    @property
    def is_solved(self) -> bool:
        return self.result in (RIGHT_AT_ONCE, RIGHT_LATER)


def _grade_answer(action: Action, current: Attempt | None) -> GradedAction:
    value = current.current_value(action) if current else None
    if current is None or value is None:
        return GradedAction(action, action.is_right, action.option or action.value)
    quiz = current.quiz
    wording = or_none(quiz.chosen_option, value) or value
    was_right_by_old_key = bool(action.is_right) and not action.has_answer_key_of(current.step)
    if was_right_by_old_key or quiz.is_right(value):
        return GradedAction(action, True, wording)
    mistake = wording
    if current.story.name == EXERCISES and not quiz.question.options:  # every student has other numbers
        mistake = quiz.plain_text(quiz.explanation(value) or _UNEXPLAINED_MISTAKE)
    return GradedAction(action, False, wording, mistake)


def _grade_solution(action: Action, current: Attempt | None) -> GradedAction:
    if current is None or current.step.challenge is None or not action.value:
        return GradedAction(action, True)
    if not (action.has_task_of(current.step) and action.has_answer_key_of(current.step)):
        return GradedAction(action, True)
    return GradedAction(action, current.is_solved_by(action.value))


def grade_action(action: Action, current: Attempt | None) -> GradedAction:
    """Grade an answer again, or the scene that was submitted as a challenge's solution.

    `current` is the step as it is written today, or None if it is gone. If the answer key has changed since, the
    action counts as right if the old or the new key accepts it. If the step is gone or asks something else, the action
    keeps the grade that the student's app gave it.
    """
    if action.kind == "answer":
        return _grade_answer(action, current)
    if action.kind == "solved":
        return _grade_solution(action, current)
    return GradedAction(action, None)


def _of_kind(record: Sequence[GradedAction], *kinds: Kind) -> list[GradedAction]:
    return [each for each in record if each.action.kind in kinds]


def _question_result(record: Sequence[GradedAction]) -> str:
    answers = _of_kind(record, "answer")
    if any(each.is_right for each in answers):
        first = _of_kind(record, "answer", "show answer")[0]
        return RIGHT_AT_ONCE if first.is_right else RIGHT_LATER
    if any(each.is_right is None for each in answers):
        return NOT_GRADED
    if _of_kind(record, "show answer"):
        return ANSWER_REVEALED
    return NOT_SOLVED if answers else NOT_TRIED


def _challenge_result(record: Sequence[GradedAction]) -> str:
    for index, each in enumerate(record):
        if each.action.kind == "solved" and each.is_right:
            before = record[:index]
            is_first = len(_of_kind(before, "attempt")) <= 1 and not _of_kind(before, "show solution")
            return RIGHT_AT_ONCE if is_first else RIGHT_LATER
    if _of_kind(record, "show solution"):
        return ANSWER_REVEALED
    return NOT_SOLVED if _of_kind(record, "attempt", "solved") else NOT_TRIED


def _combined_result(question: str, challenge: str) -> str:
    """Return the result of a step that has both a question and a challenge. It is solved only if both are."""
    if question == challenge:
        return question
    if {question, challenge} == {RIGHT_AT_ONCE, RIGHT_LATER}:
        return RIGHT_LATER
    for result in (NOT_GRADED, ANSWER_REVEALED):
        if result in (question, challenge):
            return result
    return NOT_SOLVED


def _result(record: Sequence[GradedAction], current: Attempt | None) -> str:
    if current and all(each.action.has_task_of(current.step) for each in record):
        has_question = current.step.question is not None
        has_challenge = current.step.challenge is not None
    else:  # only the record tells what the step asked
        has_question = bool(_of_kind(record, "answer"))
        has_challenge = bool(_of_kind(record, "attempt", "solved"))
    if has_question and has_challenge:
        return _combined_result(_question_result(record), _challenge_result(record))
    if has_question:
        return _question_result(record)
    if has_challenge:
        return _challenge_result(record)
    return ANSWER_REVEALED if _of_kind(record, "show answer", "show solution") else NOT_TRIED


def mark(story: str, task: str, record: Sequence[GradedAction], restarts: int, current: Attempt | None) -> TaskResult:
    """Return the mark for all that was done on a task, before and after any restart."""
    answers = _of_kind(record, "answer")
    challenge_tries = max(len(_of_kind(record, "attempt")), len(_of_kind(record, "solved")))
    return TaskResult(
        story,
        task,
        _result(record, current),
        first_answer=answers[0].wording if answers else "",
        tries=len(answers) + challenge_tries,
        hinted=bool(_of_kind(record, "hint")),
        shown=bool(_of_kind(record, "show answer", "show solution")),
        restarts=restarts,
        mistake=answers[0].mistake if answers else "",
    )
