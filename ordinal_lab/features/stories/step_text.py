"""The texts, question and challenge of a step, as stage/static/story.js shows them."""

from typing import Any

from ordinal_lab.features.stories import prose
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.place import Feedback

Block = dict[str, Any]


def action_button(label: str, event_type: str) -> Block:
    return {"label": label, "event": {"type": event_type}}


def text_block(attempt: Attempt, text: str, is_inline: bool = False) -> Block:
    """Return a lesson's Markdown as `html`, or a deck's caption as literal `text` unless it has formulas."""
    if attempt.step.is_literal:
        html = prose.with_formulas(text)
        return {"text": text} if html is None else {"html": html, "isLiteral": True}
    return {"html": prose.html(attempt.render(text), attempt.scene.points.data.rank_names, is_inline)}


def plain_remark(tone: str, text: str) -> Block:
    return {"tone": tone, "text": text}


def _markdown_remark(attempt: Attempt, tone: str, text: str) -> Block:
    return {"tone": tone, **text_block(attempt, text)}


def _add_hint(attempt: Attempt, hint: str, remarks: list[Block], actions: list[Block]) -> None:
    """Add the hint if the student has asked for it, and otherwise the button that asks."""
    if not hint:
        return
    if attempt.answer.has("hint"):
        remarks.append(_markdown_remark(attempt, "neutral", f"**Hint.** {hint}"))
    else:
        actions.append(action_button("Hint", "hint"))


def _option_blocks(attempt: Attempt) -> list[Block]:
    options = []
    for number, text in enumerate(attempt.quiz.question.options, 1):
        tone = ""
        if number == attempt.quiz.right_answer() and not attempt.is_open:
            tone = "good"
        elif str(number) in attempt.tries:
            tone = "warning"
        options.append(text_block(attempt, text, is_inline=True) | {"tone": tone})
    return options


def _answer_remark(attempt: Attempt) -> Block:
    """Give the right answer and its reason, for a question that was answered or shown."""
    quiz = attempt.quiz
    answer = quiz.as_text(quiz.right_answer()).rstrip(".")
    because = quiz.question.because
    if not attempt.is_answered:
        return _markdown_remark(attempt, "neutral", f"**Answer: {answer}.** {because}")
    if any(quiz.is_right(value) for value in attempt.tries):
        return _markdown_remark(attempt, "good", f"**Right: {answer}.** {because}")
    revised = "This question was revised after you solved it, and it still counts."
    return _markdown_remark(attempt, "good", f"{revised} **Answer: {answer}.** {because}")


def _wrong_answer_remark(attempt: Attempt) -> Block:
    question = attempt.quiz.question
    fallback = question.because if question.options else "Check your steps."
    explanation = attempt.quiz.explanation(attempt.tries[-1]) or fallback
    return _markdown_remark(attempt, "warning", f"**Not quite.** {explanation} Try again.")


def question_block(attempt: Attempt) -> Block:
    """Return the step's question, with its options or the kind of box to type in, and the feedback so far."""
    question = attempt.quiz.question
    remarks = []
    actions: list[Block] = []
    entry = None
    if not attempt.is_open:
        remarks.append(_answer_remark(attempt))
    else:
        if unreadable := attempt.work[Feedback].unreadable:
            remarks.append(plain_remark("warning", unreadable))
        elif attempt.tries:
            remarks.append(_wrong_answer_remark(attempt))
        _add_hint(attempt, question.hint, remarks, actions)
        if attempt.answer.has("answer"):
            actions.append(action_button("Show me", "show me"))
        if not question.options:
            entry = "objects" if isinstance(attempt.quiz.right_answer(), frozenset) else "number"
    return {
        "ask": text_block(attempt, question.ask),
        "options": _option_blocks(attempt),
        "entry": entry,
        "isOpen": attempt.is_open,
        "remarks": remarks,
        "actions": actions,
    }


def challenge_block(attempt: Attempt) -> Block:
    """Return the step's challenge, and the feedback on the picture as it is now."""
    challenge = attempt.step.challenge
    assert challenge is not None
    remarks = []
    actions = []
    passes = attempt.passes()
    if attempt.is_showing_solution:
        text = f"**One solution.** {challenge.praise}" if passes else "This picture began as a solution that was shown."
        remarks.append(_markdown_remark(attempt, "neutral", text))
        actions.append(action_button("Try it myself", "put back"))
    elif passes:
        remarks.append(_markdown_remark(attempt, "good", f"**Solved.** {challenge.praise}"))
    else:
        if attempt.answer.has("solved"):
            remarks.append(plain_remark("good", "You solved this before."))
        elif attempt.is_picture_changed:
            remarks.append(plain_remark("warning", _not_yet(attempt)))
        _add_hint(attempt, challenge.hint, remarks, actions)
        if not attempt.is_open:  # until then, Show me would give the answer to the step's question
            actions.append(action_button("Show me", "show me"))
        if attempt.is_picture_changed:
            actions.append(action_button("Put it back", "put back"))
    return {"ask": text_block(attempt, challenge.task), "remarks": remarks, "actions": actions}


def _not_yet(attempt: Attempt) -> str:
    """Say that the challenge is not solved. Many allow only one move, so say it too if there were more."""
    if 1 < attempt.now.moved <= len(attempt.scene.points.original):
        return f"Not yet. You have moved {attempt.now.moved} objects. If the task asks for fewer, press Put it back."
    return "Not yet. Keep going."
