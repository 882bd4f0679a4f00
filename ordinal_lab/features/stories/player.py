"""A step as stage/static/story.js shows it: its texts and tasks, the remarks below them, and the ways onward."""

from ordinal_core.errors import InputError
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.contents import contents_block, other_homework, step_states
from ordinal_lab.features.stories.homework import assigned_stories, homework_of
from ordinal_lab.features.stories.navigation import first_assigned_story, neighbour
from ordinal_lab.features.stories.step_text import (
    Block,
    action_button,
    challenge_block,
    plain_remark,
    question_block,
    text_block,
)

_HOMEWORK_NOTE = (
    "This is homework. Press Homework to download your answers for your teacher. Do that before a break too: Safari "
    "erases them after a week without a visit, and the file brings them back."
)
_OTHER_HOMEWORK_NOTE = "Your answers to earlier homework are still stored. To go back to it, press Homework."
_SHOWN_ANSWER_NOTE = "An answer that was shown does not count. Start again, in the list of lessons, asks it anew."
_SHOWN_SOLUTION_NOTE = "A challenge that was shown counts once you go back and solve it yourself."


def _completion_remark(attempt: Attempt, states: list[str]) -> Block:
    """Say that the story is complete, or else which steps are left and how a shown one can still count."""
    unsolved = [index for index, state in enumerate(states) if state in ("open", "shown")]
    if not unsolved:
        return plain_remark("good", f"✓ Complete: {attempt.story.title}")
    numbers = ", ".join(str(index + 1) for index in unsolved)
    noun = "step" if len(unsolved) == 1 else "steps"
    sentences = [f"Still to solve: {noun} {numbers}."]
    shown = [Attempt(attempt.work, attempt.story, index) for index in unsolved if states[index] == "shown"]
    if any(each.step.question and each.is_answer_shown and not each.is_answered for each in shown):
        sentences.append(_SHOWN_ANSWER_NOTE)
    if any(
        each.step.challenge and each.answer.has("show solution") and not each.answer.has("solved") for each in shown
    ):
        sentences.append(_SHOWN_SOLUTION_NOTE)
    return plain_remark("neutral", " ".join(sentences))


def _progress_remarks(attempt: Attempt, states: list[str]) -> list[Block]:
    """Return the remarks on a story's last step about what is done, and those about homework."""
    state = attempt.work.state
    story = attempt.story
    is_homework = story.name in assigned_stories(homework_of(state))
    remarks = []
    if attempt.index == len(story.steps) - 1 and not story.is_talk and any(step.has_task for step in story.steps):
        remarks.append(_completion_remark(attempt, states))
    if is_homework and neighbour(attempt, 1) is None:
        remarks.append(plain_remark("neutral", "That was the last of your homework. Hand it in under Homework."))
    if is_homework and attempt.index == 0:
        remarks.append(plain_remark("neutral", _HOMEWORK_NOTE))
        if story.name == first_assigned_story(state) and other_homework(state):
            remarks.append(plain_remark("neutral", _OTHER_HOMEWORK_NOTE))
    return remarks


def _next_label(attempt: Attempt) -> str | None:
    """Return the label of the button that goes on, or None on the last step."""
    if attempt.holds_back:
        return "Reveal (recorded)" if attempt.action_for_reveal else "Reveal"
    following = neighbour(attempt, 1)
    if following is None:
        return None
    name, _ = following
    return "Next" if name == attempt.story.name else "Next lesson"


def _texts(attempt: Attempt) -> Block:
    """Return the step's text, notes and tasks. If they cannot be filled in, the text says why."""
    step = attempt.step
    try:
        tasks = []
        if step.question:
            tasks.append(question_block(attempt))
        if step.challenge:
            tasks.append(challenge_block(attempt))
        notes = text_block(attempt, step.notes) if step.notes else ""
        return {"text": text_block(attempt, step.text), "notes": notes, "tasks": tasks}
    except PendingError:
        return {"text": {"text": "Training…"}, "tasks": []}
    except InputError as error:
        return {"text": {"text": f"This step cannot be shown for these points: {error}"}, "tasks": []}


def player(attempt: Attempt) -> Block:
    """Return all that the story player shows for this step."""
    step = attempt.step
    is_presented = attempt.place.present
    remarks = []
    actions = []
    if step.fault:
        remarks.append(plain_remark("warning", f"This step has a fault. {step.fault}"))
    if attempt.is_picture_changed and not step.challenge and not step.is_by_hand:
        actions.append(action_button("Put the picture back", "put back"))
        if "{{" in step.text and not is_presented and not step.is_literal:
            remarks.append(plain_remark("neutral", "The text has the numbers from before your change."))
    block: Block = {
        "name": attempt.story.name,
        "story": attempt.story.title,
        "title": step.title,
        "part": attempt.index + 1,
        "count": len(attempt.story.steps),
        "isPresented": is_presented,
        "next": _next_label(attempt),
        "hasBack": attempt.place.is_revealed or neighbour(attempt, -1) is not None,
        **_texts(attempt),
    }
    if not is_presented:
        block["states"] = step_states(attempt.work, attempt.story)
        block["contents"] = contents_block(attempt.work)
        remarks += _progress_remarks(attempt, block["states"])
        if not attempt.is_open:
            actions.append(action_button("Open in the Playground", "explore"))
    return block | {"remarks": remarks, "actions": actions}
