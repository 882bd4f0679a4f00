"""The event handlers of the Lessons page."""

from dataclasses import replace

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.features.plane import climb, editing, lift, tug
from ordinal_lab.features.plane.compared import tug_in
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.stories import hand_in, pictures
from ordinal_lab.features.stories.answers import answer_to, with_answer
from ordinal_lab.features.stories.attempt import Attempt, scope_of
from ordinal_lab.features.stories.available import available_stories
from ordinal_lab.features.stories.deck_editing import with_steps_of
from ordinal_lab.features.stories.homework import Homework, with_homework
from ordinal_lab.features.stories.navigation import attempt_of, first_assigned_story, go_to, neighbour
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.story import SETTINGS, Step
from ordinal_lab.features.stories.student import MAX_RESTARTS, Student
from ordinal_lab.state.fields import Switch, Text
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Focus, Settings, with_sharing


def _turn(context: Context, event: Event) -> State:
    """Go one step forward or back. In a presentation, revealing what a step holds back is a step of its own."""
    attempt = attempt_of(context)
    place = attempt.place
    is_forward = event["value"] > 0
    if is_forward and attempt.holds_back:
        return attempt.show_me()
    if place.present and not is_forward and place.is_revealed:
        return go_to(context, place.lesson, place.part)
    destination = neighbour(attempt, 1 if is_forward else -1)
    return go_to(context, *destination) if destination else context.state


def _answer(context: Context, event: Event) -> State:
    """Take the student's answer. In a presentation, a click on any option reveals the right one."""
    attempt = attempt_of(context)
    if not attempt.place.present:
        return attempt.submit_answer(event["value"])
    return attempt.show_me() if attempt.holds_back else context.state


def _start_again(context: Context, event: Event) -> State:
    """Ask a lesson's tasks anew, and the exercises on new scenes. The record of the earlier round stays."""
    state = context.state
    story = available_stories(state)[event["lesson"]]
    if len(state[Student].restarts) >= MAX_RESTARTS:
        raise InputError(f"Lessons can be started again {MAX_RESTARTS:,} times. Clear your work to begin afresh.")
    for step in story.steps:
        if (answer := answer_to(state, step.key)).since_restart:
            state = with_answer(state, step.key, answer.adding("restart"))
    picture_scopes = {scope_of(state, story, index) for index in range(len(story.steps))}
    state = state.without(*((scope, kind) for scope, kind in state.parts if scope in picture_scopes))
    state = state.set(Student, restarts=(*state[Student].restarts, story.name))
    return go_to(context.at(state), story.name, 1)


def _go_to_homework(context: Context, state: State) -> State:
    name = first_assigned_story(state)
    return go_to(context.at(state), name, 1) if name else state


def _open_homework(context: Context, event: Event) -> State:
    """Go back to homework that was opened before. The event's value holds the parameters of its link."""
    return _go_to_homework(context, with_homework(context.state, Homework().updated(event["value"])))


def _reopen_hand_in(context: Context, event: Event) -> State:
    try:
        text = Text(hand_in.MAX_BYTES + 1).read("A hand-in", event["value"])
        opened = hand_in.read(text.encode())
        state = hand_in.reopen(context.state, opened)
    except InputError as error:
        raise InputError(f"That file was not opened, and your work is unchanged. {error}") from None
    context.notices.append(f"The hand-in of {quoted(opened.student.name)} was added to the work in this browser.")
    return _go_to_homework(context, state)


def _hint(context: Context, _: Event) -> State:
    attempt = attempt_of(context)
    return attempt.record("hint") if attempt.step.has_task and not attempt.answer.has("hint") else context.state


def _recording_attempt(change: Handler) -> Handler:
    """Return a handler that also records the change as an attempt at the step's challenge."""

    def handle(context: Context, event: Event) -> State:
        state = change(context, event)
        return state if context.is_preview else attempt_of(context).record_attempt(state)

    return handle


def _set_setting(context: Context, event: Event) -> State:
    return context.state.put(context.settings.updated({event["type"]: event["value"]}))


def _present(context: Context, event: Event) -> State:
    place = replace(context[Place], present=Switch().read("present", event["value"]))
    return go_to(context.at(context.state.put(place)), place.lesson, place.part)


def playground_scene(attempt: Attempt) -> State:
    """Return the state in which the step's picture is the scene of the other pages."""
    shown = attempt.scene if attempt.step.is_by_hand else attempt.work
    outside_lessons = attempt.work.at(attempt.work.state.within(""))
    scene = Sources().show(outside_lessons, shown.points)
    scene = scene.put(*(shown[kind] for kind in SETTINGS), shown[Ghost], Focus())
    if "tug" not in attempt.step.view:
        scene = scene.set(Settings, threshold=0)
    dual = max(scene[Settings].dual, 0) if attempt.step.view == "dual" else -1
    scene = scene.set(Settings, lift=attempt.step.view == "lift", dual=dual)
    if attempt.step.view == "object loss":
        scene = scene.set(Settings, loss=shown.selected if shown.selected is not None else attempt.step.select or 0)
    return with_sharing(scene, shown.points, True)


def _open_in_playground(context: Context, _: Event) -> State:
    attempt = attempt_of(context)
    context.destinations.append(attempt.step.route)
    return playground_scene(attempt)


def _add_to_deck(context: Context, _: Event) -> State:
    attempt = attempt_of(context)
    return with_steps_of(context.state, attempt.story.name, [attempt.index])


def _is_edit_allowed(step: Step, event_type: str) -> bool:
    """Whether the step's tools allow this edit. The two handles of a line can be moved, but not added to or removed."""
    if step.is_by_hand or step.tools == "move":
        return event_type in ("select", "move")
    return step.tools == "edit" or event_type == "select"


def _edit(context: Context, event: Event) -> State:
    step = attempt_of(context).step
    if not _is_edit_allowed(step, event["type"]):
        return context.state
    if step.view == "lift" and event["type"] == "move":
        event = lift.in_the_plane(context, event)
    return editing.EVENTS[event["type"]](context, event)


def _by_view(for_one_model: Handler, for_comparison: Handler) -> Handler:
    """Return a handler that calls one of the two, depending on what the step's picture shows."""

    def handle(context: Context, event: Event) -> State:
        handler = for_comparison if attempt_of(context).step.route == "compare" else for_one_model
        return handler(context, event)

    return handle


EVENTS: dict[str, Handler] = {
    **dict.fromkeys(editing.EVENTS, _recording_attempt(_edit)),
    **dict.fromkeys(("strategy", "C", "kernel", "gamma", "threshold"), _recording_attempt(_set_setting)),
    **lift.EVENTS,
    **climb.EVENTS,
    "add to deck": _add_to_deck,
    "place": lambda context, event: go_to(context, event["lesson"], event.get("part", 1)),
    "turn": _turn,
    "present": _present,
    "answer": _answer,
    "hint": _hint,
    "show me": lambda context, _: attempt_of(context).show_me(),
    "put back": lambda context, _: attempt_of(context).reset_picture(),
    "start again": _start_again,
    "open homework": _open_homework,
    "hand-in file": _reopen_hand_in,
    "explore": _open_in_playground,
    "tug": _recording_attempt(_by_view(tug.choose_phase, _set_setting)),
    "pull": _by_view(
        tug.pull_handler(lambda context, _: tug.current_tug(pictures.with_threshold(context)), has_score_axis=True),
        tug.pull_handler(tug_in, has_score_axis=False),
    ),
}
