"""The texts, question and challenge of a step, as stage/static/story.js shows them."""

from typing import Any

from ordinal_lab.features.stories import prose
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.place import Feedback

Block = dict[str, Any]


def action_button(label: str, kind: str, **details: Any) -> Block:
    return {"label": label, "event": {"type": kind, **details}}


def text_block(attempt: Attempt, text: str, is_inline: bool = False) -> Block:
    if attempt.step.is_literal:
        return {"text": text}
    return {"html": prose.html(attempt.render(text), attempt.scene.points.data.rank_names, is_inline)}


def _remark(attempt: Attempt, tone: str, text: str) -> Block:
    return {"tone": tone, **text_block(attempt, text)}


def _hint(attempt: Attempt, text: str, remarks: list[Block], actions: list[Block]) -> None:
    """Add the hint if the student has asked for it, and otherwise the button that asks."""
    if text and attempt.answer.has("hint"):
        remarks.append(_remark(attempt, "neutral", f"**Hint.** {text}"))
    elif text:
        actions.append(action_button("Hint", "hint"))


def _options(attempt: Attempt) -> list[Block]:
    options = []
    for number, text in enumerate(attempt.quiz.question.options, 1):
        tone = ""
        if number == attempt.quiz.right_answer() and not attempt.is_open:
            tone = "good"
        elif str(number) in attempt.tries:
            tone = "warning"
        options.append(text_block(attempt, text, is_inline=True) | {"tone": tone})
    return options


def question_block(attempt: Attempt) -> Block:
    quiz, question = attempt.quiz, attempt.quiz.question
    right = quiz.right_answer()
    written = quiz.written(right).rstrip(".")
    remarks: list[Block] = []
    actions: list[Block] = []
    entry = None
    if attempt.is_answered:
        remarks.append(_remark(attempt, "good", f"**Right: {written}.** {question.because}"))
    elif attempt.is_answer_shown:
        remarks.append(_remark(attempt, "neutral", f"**Answer: {written}.** {question.because}"))
    else:
        if unreadable := attempt.work[Feedback].unreadable:
            remarks.append({"tone": "warning", "text": unreadable})
        elif attempt.tries:
            why = quiz.explanation(attempt.tries[-1]) or (question.because if question.options else "Check your steps.")
            remarks.append(_remark(attempt, "warning", f"**Not quite.** {why} Try again."))
        _hint(attempt, question.hint, remarks, actions)
        if attempt.answer.has("answer"):
            actions.append(action_button("Show me", "show me"))
        if not question.options:
            entry = "objects" if isinstance(right, frozenset) else "number"
    made = {"ask": text_block(attempt, question.ask), "options": _options(attempt), "entry": entry}
    return made | {"isOpen": attempt.is_open, "remarks": remarks, "actions": actions}


def challenge_block(attempt: Attempt) -> Block:
    challenge = attempt.step.challenge
    assert challenge is not None
    remarks: list[Block] = []
    actions: list[Block] = []
    passes = attempt.passes()
    if attempt.is_showing_solution:
        text = f"**One solution.** {challenge.praise}" if passes else "This picture began as a solution that was shown."
        remarks.append(_remark(attempt, "neutral", text))
        actions.append(action_button("Try it myself", "put back"))
    elif passes:
        remarks.append(_remark(attempt, "good", f"**Solved.** {challenge.praise}"))
    else:
        if attempt.answer.has("solved"):
            remarks.append({"tone": "good", "text": "You solved this before."})
        elif attempt.is_picture_changed:
            remarks.append({"tone": "warning", "text": "Not yet. Keep going."})
        _hint(attempt, challenge.hint, remarks, actions)
        if not attempt.is_open:  # until then, Show me would give the answer to the step's question
            actions.append(action_button("Show me", "show me"))
        if attempt.is_picture_changed:
            actions.append(action_button("Put it back", "put back"))
    return {"ask": text_block(attempt, challenge.task), "remarks": remarks, "actions": actions}
