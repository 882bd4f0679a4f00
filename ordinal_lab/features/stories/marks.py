"""The mark for one task, from the record of what the student did."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl

from ordinal_lab.features.stories.answers import Action
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.story import EXERCISES

FIRST, LATER, SHOWN, WRONG, UNTRIED = "right at once", "right later", "shown", "not solved", "not tried"
UNGRADED = "not graded"


@dataclass(frozen=True)
class Judged:
    """An action, and whether it was right. `attempt` is its task, or None if that is no longer as it was."""

    action: Action
    is_right: bool | None
    attempt: Attempt | None


@dataclass(frozen=True)
class Mark:
    """For one task. `mistake` names a wrong first answer, in words that are the same on every student's scene."""

    story: str
    task: str
    result: str
    first: str
    tries: int
    hinted: bool
    shown: bool
    restarts: int
    mistake: str = ""

    @property
    def is_solved(self) -> bool:
        return self.result in (FIRST, LATER)


def judge(action: Action, attempt: Attempt | None) -> Judged:
    """Check an answer or a solving picture again. Where that cannot be done, take what the student was told."""
    if attempt and action.kind == "answer" and attempt.step.question:
        return Judged(action, attempt.quiz.is_right(action.value), attempt)
    if attempt and action.kind == "solved" and attempt.step.challenge and action.value:
        return Judged(action, attempt.is_solved_by(dict(parse_qsl(action.value))), attempt)
    return Judged(action, True if action.kind == "solved" else action.is_right, None)


def _of_kind(record: Sequence[Judged], *kinds: str) -> list[Judged]:
    return [each for each in record if each.action.kind in kinds]


def _question_result(record: Sequence[Judged]) -> str:
    answers = _of_kind(record, "answer")
    if any(each.is_right for each in answers):
        return FIRST if _of_kind(record, "answer", "show answer")[0].is_right else LATER
    if any(each.is_right is None for each in answers):
        return UNGRADED
    if _of_kind(record, "show answer"):
        return SHOWN
    return WRONG if answers else UNTRIED


def _challenge_result(record: Sequence[Judged]) -> str:
    for place, each in enumerate(record):
        if each.action.kind == "solved" and each.is_right:
            before = record[:place]
            is_first = len(_of_kind(before, "attempt")) <= 1 and not _of_kind(before, "show solution")
            return FIRST if is_first else LATER
    if _of_kind(record, "show solution"):
        return SHOWN
    return WRONG if _of_kind(record, "attempt", "solved") else UNTRIED


def _result(record: Sequence[Judged], has_question: bool, has_challenge: bool) -> str:
    """A step with both a question and a challenge is solved only if both are."""
    results = set()
    if has_question:
        results.add(_question_result(record))
    if has_challenge:
        results.add(_challenge_result(record))
    if len(results) <= 1:
        return results.pop() if results else UNTRIED
    if results == {FIRST, LATER}:
        return LATER
    return next((result for result in (UNGRADED, SHOWN) if result in results), WRONG)


def _plain_text(attempt: Attempt, text: str) -> str:
    return attempt.render(text).replace("*", "")


def _first_answer(first: Judged) -> tuple[str, str]:
    """Return the answer in words, and what was wrong with it, if anything."""
    attempt, text = first.attempt, first.action.value
    if attempt is None:
        return text, ""
    options = attempt.quiz.question.options
    if text in [str(number) for number in range(1, len(options) + 1)]:
        text = _plain_text(attempt, options[int(text) - 1])
    if first.is_right:
        return text, ""
    if attempt.story.name == EXERCISES and not options:  # every student has other numbers
        return text, _plain_text(attempt, attempt.quiz.explanation(text) or "Another slip")
    return text, text


def mark(story: str, task: str, record: Sequence[Judged], restarts: int, attempt: Attempt | None) -> Mark:
    """Return the mark for all that was done on a task, before and after any restart. `attempt` is the present task."""
    has_question = bool(_of_kind(record, "answer"))
    has_challenge = bool(_of_kind(record, "attempt", "solved"))
    if attempt and all(attempt.is_on_present_task(each.action) for each in record):
        has_question, has_challenge = bool(attempt.step.question), bool(attempt.step.challenge)
    elif not has_question:
        has_challenge = True
    answers = _of_kind(record, "answer")
    first, mistake = _first_answer(answers[0]) if answers else ("", "")
    return Mark(
        story,
        task,
        _result(record, has_question, has_challenge),
        first,
        tries=len(answers) + max(len(_of_kind(record, "attempt")), len(_of_kind(record, "solved"))),
        hinted=bool(_of_kind(record, "hint")),
        shown=bool(_of_kind(record, "show answer", "show solution")),
        restarts=restarts,
        mistake=mistake,
    )
