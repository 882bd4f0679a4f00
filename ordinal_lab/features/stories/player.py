"""A step as stage/static/story.js shows it. Its words are `html` from a lesson's file, or literal `text`."""

from ordinal_core.errors import InputError
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.contents import contents_block, step_states
from ordinal_lab.features.stories.homework import assigned_stories, homework_of
from ordinal_lab.features.stories.navigation import neighbour
from ordinal_lab.features.stories.step_text import Block, action_button, challenge_block, question_block, text_block

HOMEWORK_NOTE = (
    "This is homework. Press Homework to download your answers for your teacher. Do that before a break too: Safari "
    "erases them after a week without a visit, and the file brings them back."
)


def _ending(attempt: Attempt, found: list[str]) -> list[Block]:
    if attempt.index < len(found) - 1 or attempt.story.is_talk or set(found) == {"no task"}:
        return []
    left = [str(part) for part, state in enumerate(found, 1) if state in ("open", "shown")]
    is_last = attempt.story.name in assigned_stories(homework_of(attempt.work.state)) and neighbour(attempt, 1) is None
    handing = [{"tone": "neutral", "text": "That was the last of your homework. Hand it in under Homework."}] * is_last
    if not left:
        return [{"tone": "good", "text": f"✓ Complete: {attempt.story.title}"}, *handing]
    note = " An answer that was shown does not count; Start again, in the list of lessons, asks it anew." * (
        "shown" in found
    )
    return [{"tone": "neutral", "text": f"Still to solve: step {', '.join(left)}.{note}"}, *handing]


def _turning(attempt: Attempt) -> Block:
    after = neighbour(attempt, 1)
    label = "Reveal" if attempt.holds_back else after and ("Next" if after[0] == attempt.story.name else "Next lesson")
    return {"next": label, "hasBack": attempt.place.is_revealed or neighbour(attempt, -1) is not None}


def player(attempt: Attempt) -> Block:
    step, place, story = attempt.step, attempt.place, attempt.story
    made: Block = {"name": story.name, "story": story.title, "title": step.title, "part": attempt.index + 1}
    made |= {"count": len(story.steps), "isPresented": place.present, "tasks": [], "remarks": [], "actions": []}
    made |= _turning(attempt)
    try:
        made |= {"text": text_block(attempt, step.text), "notes": step.notes and text_block(attempt, step.notes)}
        made["tasks"] = [
            write(attempt)
            for write, task in ((question_block, step.question), (challenge_block, step.challenge))
            if task
        ]
    except PendingError:
        made["text"] = {"text": "Training…"}
    except InputError as error:
        made["text"] = {"text": f"This step cannot be shown for these points: {error}"}
    made["remarks"] += [{"tone": "warning", "text": f"This step has a fault. {step.fault}"}] * bool(step.fault)
    if attempt.is_picture_changed and not step.challenge and not step.is_by_hand:
        made["actions"].append(action_button("Put the picture back", "put back"))
        made["remarks"] += [{"tone": "neutral", "text": "The text has the numbers from before your change."}] * (
            "{{" in step.text and not place.present and not step.is_literal
        )
    if place.present:
        return made
    found = step_states(attempt.work, story)
    made["remarks"] += _ending(attempt, found)
    if story.name in assigned_stories(homework_of(attempt.work.state)) and attempt.index == 0:
        made["remarks"].append({"tone": "neutral", "text": HOMEWORK_NOTE})
    made["actions"] += [action_button("Open in the Playground", "explore")] * (not attempt.is_open)
    return made | {"states": found, "contents": contents_block(attempt)}
