"""A step as stage/static/story.js shows it. Its words are `html` from a lesson's file, or literal `text`."""

from typing import Any

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.stories import hand_in, prose
from ordinal_lab.features.stories.answers import answer_to
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.progress import Feedback, Student, homework_of
from ordinal_lab.features.stories.shelf import stories_of
from ordinal_lab.features.stories.story import Story
from ordinal_lab.text import file_name

Block = dict[str, Any]
HOMEWORK_NOTE = (
    "This is homework. Press Homework to download your answers for your teacher. Do that before a break too: Safari "
    "erases them after a week without a visit, and the file brings them back."
)


def _action(label: str, kind: str, **details: Any) -> Block:
    return {"label": label, "event": {"type": kind, **details}}


def _prose(attempt: Attempt, text: str, is_inline: bool = False) -> Block:
    if attempt.step.is_literal:
        return {"text": text}
    return {"html": prose.html(attempt.render(text), attempt.scene.points.data.rank_names, is_inline)}


def _remark(attempt: Attempt, tone: str, text: str) -> Block:
    return {"tone": tone, **_prose(attempt, text)}


def _hint(attempt: Attempt, text: str, remarks: list[Block], actions: list[Block]) -> None:
    """Add the hint if the student has asked for it, and otherwise the button that asks."""
    if text and attempt.answer.has("hint"):
        remarks.append(_remark(attempt, "neutral", f"**Hint.** {text}"))
    elif text:
        actions.append(_action("Hint", "hint"))


def _options(attempt: Attempt) -> list[Block]:
    options = []
    for number, text in enumerate(attempt.quiz.question.options, 1):
        tone = ""
        if number == attempt.quiz.right_answer() and not attempt.is_open:
            tone = "good"
        elif str(number) in attempt.tries:
            tone = "warning"
        options.append(_prose(attempt, text, is_inline=True) | {"tone": tone})
    return options


def _question(attempt: Attempt) -> Block:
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
            actions.append(_action("Show me", "show me"))
        if not question.options:
            entry = "objects" if isinstance(right, frozenset) else "number"
    made = {"ask": _prose(attempt, question.ask), "options": _options(attempt), "entry": entry}
    return made | {"isOpen": attempt.is_open, "remarks": remarks, "actions": actions}


def _challenge(attempt: Attempt) -> Block:
    challenge = attempt.step.challenge
    assert challenge is not None
    remarks: list[Block] = []
    actions: list[Block] = []
    passes = attempt.passes()
    if attempt.is_showing_solution:
        text = f"**One solution.** {challenge.praise}" if passes else "This picture began as a solution that was shown."
        remarks.append(_remark(attempt, "neutral", text))
        actions.append(_action("Try it myself", "put back"))
    elif passes:
        remarks.append(_remark(attempt, "good", f"**Solved.** {challenge.praise}"))
    else:
        if attempt.answer.has("solved"):
            remarks.append({"tone": "good", "text": "You solved this before."})
        elif attempt.has_strayed:
            remarks.append({"tone": "warning", "text": "Not yet. Keep going."})
        _hint(attempt, challenge.hint, remarks, actions)
        if not attempt.is_open:  # until then, Show me would give the answer to the step's question
            actions.append(_action("Show me", "show me"))
        if attempt.has_strayed:
            actions.append(_action("Put it back", "put back"))
    return {"ask": _prose(attempt, challenge.task), "remarks": remarks, "actions": actions}


def states(context: Context, story: Story) -> list[str]:
    """Return for each step whether it is "solved", "shown" or "open", or has "no task"."""

    def state(part: int) -> str:
        if not story.steps[part].has_task:
            return "no task"
        answer = answer_to(context.state, story.steps[part].key)
        if answer.since_restart and Attempt(context, story, part).is_solved:
            return "solved"
        return "shown" if answer.has("show answer") or answer.has("show solution") else "open"

    return [state(part) for part in range(len(story.steps))]


def _progress(found: list[str]) -> str:
    tasks, solved = len(found) - found.count("no task"), found.count("solved")
    return "" if not tasks else "✓ complete" if solved == tasks else f"{solved} of {tasks} solved"


def _contents(attempt: Attempt) -> Block:
    context, homework, student = attempt.work, homework_of(attempt.work.state), attempt.work[Student]
    assigned = hand_in.assigned(homework)
    listed = [
        {
            "name": name,
            "title": story.title,
            "group": "Your homework" if name in assigned else "To present" if story.is_talk else "Lessons",
            "progress": "" if story.is_talk else _progress(states(context, story)),
            "isBegun": any(answer_to(context.state, step.key).since_restart for step in story.steps),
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
    is_last = attempt.story.name in hand_in.assigned(homework_of(attempt.work.state)) and neighbour(attempt, 1) is None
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
        assigned = hand_in.assigned(homework_of(context.state))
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
    if story.name in hand_in.assigned(homework_of(attempt.work.state)) and attempt.part == 0:
        made["remarks"].append({"tone": "neutral", "text": HOMEWORK_NOTE})
    made["actions"] += [_action("Open in the Playground", "explore")] * (not attempt.is_open)
    return made | {"states": found, "contents": _contents(attempt)}
