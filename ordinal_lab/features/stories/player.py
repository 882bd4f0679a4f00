"""A step as stage/static/story.js shows it. Its words are `html` from a lesson's file, or literal `text`."""

from typing import Any

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.stories import hand_in, prose
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.progress import Answer, Homework, Student, answer_to
from ordinal_lab.features.stories.shelf import stories_of
from ordinal_lab.features.stories.story import Story
from ordinal_lab.text import file_name

Block = dict[str, Any]
HOMEWORK_NOTE = "This is homework. At the end, press Homework to download a file of your attempts for your teacher."


def _action(label: str, kind: str, **details: Any) -> Block:
    return {"label": label, "event": {"type": kind, **details}}


def _prose(attempt: Attempt, text: str, is_inline: bool = False) -> Block:
    if attempt.step.is_literal:
        return {"text": text}
    return {"html": prose.html(attempt.render(text), attempt.scene.points.data.rank_names, is_inline)}


def _remark(attempt: Attempt, tone: str, text: str) -> Block:
    return {"tone": tone, **_prose(attempt, text)}


def _question(attempt: Attempt) -> Block:
    question, quiz, answer = attempt.step.question, attempt.quiz, attempt.answer
    assert question is not None
    right, remarks, actions = quiz.right_answer(), [], []
    written = quiz.written(right).rstrip(".")
    if attempt.is_answered:
        remarks.append(_remark(attempt, "good", f"**Right: {written}.** {question.because}"))
    elif answer.shown:
        remarks.append(_remark(attempt, "neutral", f"**Answer: {written}.** {question.because}"))
    else:
        if answer.unread:
            remarks.append({"tone": "warning", "text": answer.unread})
        elif answer.tries:
            why = quiz.explanation(answer.tries[-1]) or (question.because if question.options else "Check your steps.")
            remarks.append(_remark(attempt, "warning", f"**Not quite.** {why} Try again."))
        remarks += [_remark(attempt, "neutral", f"**Hint.** {question.hint}")] * answer.hinted
        actions += [_action("Hint", "hint")] * bool(question.hint and not answer.hinted)
        actions += [_action("Show me", "show me")] * bool(answer.tries)
    options = [
        _prose(attempt, option, is_inline=True)
        | {
            "tone": "good"
            if number == right and not attempt.is_open
            else "warning"
            if str(number) in answer.tries
            else ""
        }
        for number, option in enumerate(question.options, 1)
    ]
    entry = None if options or not attempt.is_open else "objects" if isinstance(right, frozenset) else "number"
    made = {"ask": _prose(attempt, question.ask), "options": options, "entry": entry, "isOpen": attempt.is_open}
    return made | {"remarks": remarks, "actions": actions}


def _challenge(attempt: Attempt) -> Block:
    challenge, answer = attempt.step.challenge, attempt.answer
    assert challenge is not None
    remarks, actions, passes = [], [], attempt.passes()
    if answer.is_showing:
        remarks.append(_remark(attempt, "neutral", f"**One solution.** {challenge.praise if passes else ''}"))
        actions.append(_action("Try it myself", "put back"))
    elif passes:
        remarks.append(_remark(attempt, "good", f"**Solved.** {challenge.praise}"))
    else:
        if answer.solved or attempt.has_strayed:
            remarks.append(
                {"tone": "good", "text": "You solved this before."}
                if answer.solved
                else {"tone": "warning", "text": "Not yet. Keep going."}
            )
        remarks += [_remark(attempt, "neutral", f"**Hint.** {challenge.hint}")] * answer.hinted
        actions += [_action("Hint", "hint")] * (not answer.hinted) + [_action("Show me", "show me")]
        actions += [_action("Put it back", "put back")] * attempt.has_strayed
    return {"ask": _prose(attempt, challenge.task), "remarks": remarks, "actions": actions}


def states(context: Context, story: Story) -> list[str]:
    """Each step is "solved", "shown", "open", or has "no task"."""

    def state(part: int) -> str:
        step, answer = story.steps[part], answer_to(context.state, story.steps[part].key)
        if not step.has_task:
            return "no task"
        is_solved = (answer.tries or answer.solved) and or_none(lambda: Attempt(context, story, part).is_solved)
        return "solved" if is_solved else "shown" if answer.shown else "open"

    return [state(part) for part in range(len(story.steps))]


def _progress(found: list[str]) -> str:
    tasks, solved = len(found) - found.count("no task"), found.count("solved")
    return "" if not tasks else "✓ complete" if solved == tasks else f"{solved} of {tasks} solved"


def _contents(attempt: Attempt) -> Block:
    context, homework, student = attempt.work, attempt.work[Homework], attempt.work[Student]
    assigned = hand_in.assigned(homework)
    listed = [
        {
            "name": name,
            "title": story.title,
            "group": "Your homework" if name in assigned else "To present" if story.is_talk else "Lessons",
            "progress": "" if story.is_talk else _progress(states(context, story)),
            "isBegun": any(answer_to(context.state, step.key) != Answer() for step in story.steps),
        }
        for name, story in stories_of(context.state).items()
    ]
    listed.sort(key=lambda each: ("Your homework", "Lessons", "To present").index(each["group"]))
    made: Block = {"stories": listed, "student": student.name}
    if homework.is_set:
        content = hand_in.written(context.state, stories_of(context.state)).decode()
        made["handIn"] = {"name": f"{file_name('hand-in', student.name)}.json", "content": content}
    return made


def _ending(attempt: Attempt, found: list[str]) -> list[Block]:
    if attempt.part < len(found) - 1 or attempt.story.is_talk or not _progress(found):
        return []
    left = [str(part) for part, state in enumerate(found, 1) if state in ("open", "shown")]
    is_last = attempt.story.name in hand_in.assigned(attempt.work[Homework]) and neighbour(attempt, 1) is None
    handing = [{"tone": "neutral", "text": "That was the last of your homework. Hand it in under Homework."}] * is_last
    if not left:
        return [{"tone": "good", "text": f"✓ Complete: {attempt.story.title}"}, *handing]
    note = " An answer that was shown does not count; Start again, in the list of lessons, asks it anew." * (
        "shown" in found
    )
    return [{"tone": "neutral", "text": f"Still to solve: step {', '.join(left)}.{note}"}, *handing]


def neighbour(attempt: Attempt, by: int) -> tuple[str, int] | None:
    """The step before or after. A reader goes on into the next lesson: of their homework, if this is one of it."""
    context, course = attempt.work, [attempt.story]
    if not (attempt.place.present or attempt.story.is_talk):
        assigned = hand_in.assigned(context[Homework])
        stories = [story for story in stories_of(context.state).values() if not story.is_talk]
        course = [story for story in stories if story.name in assigned or attempt.story.name not in assigned]
    places = [(story.name, part) for story in course for part in range(1, len(story.steps) + 1)]
    there = places.index((attempt.story.name, attempt.part + 1)) + by
    return places[there] if 0 <= there < len(places) else None


def _turning(attempt: Attempt) -> Block:
    after = neighbour(attempt, 1)
    label = "Reveal" if attempt.holds_back else after and ("Next" if after[0] == attempt.story.name else "Next lesson")
    return {"next": label, "hasBack": attempt.place.is_revealed or neighbour(attempt, -1) is not None}


def player(attempt: Attempt) -> Block:
    step, place, story = attempt.step, attempt.place, attempt.story
    made: Block = {"name": story.name, "story": story.title, "title": step.title, "part": attempt.part + 1}
    made |= {"count": len(story.steps), "isPresented": place.present, "tasks": [], "remarks": [], "actions": []}
    made |= _turning(attempt)
    try:
        made |= {"text": _prose(attempt, step.text), "notes": step.notes and _prose(attempt, step.notes)}
        made["tasks"] = [
            write(attempt) for write, task in ((_question, step.question), (_challenge, step.challenge)) if task
        ]
    except PendingError:
        made["text"] = {"text": "Training…"}
    except InputError as error:
        made["text"] = {"text": f"This step cannot be shown for these points: {error}"}
    made["remarks"] += [{"tone": "warning", "text": f"This step has a fault. {step.fault}"}] * bool(step.fault)
    if attempt.has_strayed and not step.challenge and not step.is_by_hand:
        made["actions"].append(_action("Put the picture back", "put back"))
        made["remarks"] += [{"tone": "neutral", "text": "The text has the numbers from before your change."}] * (
            "{{" in step.text and not place.present and not step.is_literal
        )
    if place.present:
        return made
    found = states(attempt.work, story)
    made["remarks"] += _ending(attempt, found)
    if story.name in hand_in.assigned(attempt.work[Homework]) and attempt.part == 0:
        made["remarks"].append({"tone": "neutral", "text": HOMEWORK_NOTE})
    made["actions"] += [_action("Open in the Playground", "explore")] * (not attempt.is_open)
    return made | {"states": found, "contents": _contents(attempt)}
