"""Lessons: the page that plays lessons, exercises, lectures and decks."""

import secrets
from contextlib import suppress
from dataclasses import replace

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine import controls
from ordinal_lab.engine.page import Context, Event, Handler, Layout, Menus, Page, Query, View, or_none
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.plane import editing, tug
from ordinal_lab.features.plane.compared import Compared, tug_in
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.menus import QR_CODE, STOP_PRESENTING
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.plane.views import stage_controls, with_editor
from ordinal_lab.features.stories import hand_in, pictures
from ordinal_lab.features.stories.answers import Answer, answer_to, with_answer
from ordinal_lab.features.stories.attempt import Attempt, scope_of
from ordinal_lab.features.stories.catalogue import OPENED_DECK, glossary
from ordinal_lab.features.stories.player import neighbour, player
from ordinal_lab.features.stories.progress import (
    MOST_RESTARTS,
    Feedback,
    Homework,
    Place,
    Student,
    TabHomework,
    homework_of,
    with_homework,
)
from ordinal_lab.features.stories.revisions import refiled
from ordinal_lab.features.stories.shelf import nearest, stories_of
from ordinal_lab.features.stories.story import SETTINGS
from ordinal_lab.models import explain
from ordinal_lab.state import link
from ordinal_lab.state.deck import Deck, OpenedDeck
from ordinal_lab.state.fields import Switch, Text
from ordinal_lab.state.parts import State, link_names
from ordinal_lab.state.scene import Focus, Plane, Settings, with_sharing
from ordinal_lab.text import number


def attempt_of(context: Context) -> Attempt:
    return Attempt(context, *nearest(context.state, context[Place]))


def _normalise(context: Context) -> State:
    if not context[Student].seed:
        context = context.at(context.state.set(Student, seed=1 + secrets.randbelow(2**32 - 1)))
    attempt = attempt_of(context.at(refiled(context.state, stories_of(context.state))))
    context = attempt.work
    place = replace(context[Place], lesson=attempt.story.name, part=attempt.part + 1)
    attempt = attempt if context[Place] == place else attempt.at(context.state.put(place))
    with suppress(InputError, PendingError):  # the step's text shows what is wrong, or that it waits
        attempt = attempt.begun()
        return attempt.marked()
    return attempt.work.state


def _read_link(context: Context, query: Query) -> State:
    state, faults, name = context.state, list[str](), query.get("lesson")
    if query.keys() & link_names(Homework):
        homework = Homework().updated(query, faults)
        state = with_homework(state, homework)
        unknown = [each for each in homework.lessons if each not in stories_of(state)]
        faults += [f"This app has no lesson {quoted(each)}. Tell your teacher." for each in unknown]
        name = name or next((each for each in hand_in.assigned(homework) if each not in unknown), None)
    if "deck" in query:
        try:
            content = link.inflated(query["deck"], "Its deck is larger than a link may be. Ask for the deck's file.")
            state, name = state.put(OpenedDeck(Deck.from_bytes(content, SETTINGS))), name or OPENED_DECK
        except InputError as error:
            faults.append(str(error))
    present = Settings().updated({"present": query.get("present", "0")}, faults).present
    context.notices += link.ignored(faults)
    if name is None:
        return state.set(Place, present=present)
    asked = query.get("part", "1")
    story, part = nearest(state, place := Place(name, int(asked) if asked.isdecimal() and len(asked) < 5 else 0))
    if Place(story.name, part + 1) != place:
        context.notices.append(f"There is no such step of the lesson {quoted(name)}, so this is a first step.")
    return _going(context.at(state.set(Place, present=present)), story.name, part + 1)


def _write_link(context: Context) -> dict[str, str]:
    deck = context[OpenedDeck].deck.packed if context[Place].lesson == OPENED_DECK else None
    optional = {"present": "1" * context[Place].present, "deck": deck}
    return (
        context[Place].query()
        | homework_of(context.state).query()
        | {name: text for name, text in optional.items() if text}
    )


def _view(context: Context) -> View:
    attempt = attempt_of(context)
    step, is_presented, index = attempt.step, attempt.place.present, context.selected
    view = with_editor(context, lambda _: pictures.picture(attempt))
    assert view.editor is not None
    history = {"undo": context.can_undo} if step.tools != "none" and not is_presented else None
    editor = {
        "enabled": view.editor["enabled"] and step.tools != "none",
        "why": "",
        "history": history,
        "isAlwaysOpen": True,
    }
    editor["moveOnly"] = step.tools != "edit" or step.is_by_hand or bool(view.tools)
    view = replace(view, editor=view.editor | editor, large=is_presented)
    if context.is_preview:
        return view
    is_explained = step.view == "picture" and "support" in context.settings.layers
    gives_away = attempt.is_open or attempt.holds_back
    if index is not None and is_explained and not gives_away and (trained := or_none(trained_of, context)):
        multiplier = f" Its λ is {number(trained.fit.multipliers[index].max())}."
        view = replace(view, hint=explain.object_summary(trained, index) + multiplier)
    names = [] if attempt.is_open else [name for name in step.controls if name not in ("threshold", "tug")]
    return replace(view, controls=stage_controls(context, context.settings, *names), story=player(attempt))


def _going(context: Context, name: str, part: int) -> State:
    """Go to a step. A presented one begins as it was written, unless it goes on with the line of the step before.

    So does a challenge whose picture is the solution that was shown for another step.
    """
    state = context.state.put(context[Place].updated({"lesson": name, "part": part})).set(Place, is_revealed=False)
    attempt = attempt_of(context.at(state))
    if attempt.place.present:
        return state if attempt.step.view == "hand and optimum" else attempt.restored()
    if attempt.step.challenge and attempt.work[Feedback].solution_of not in ("", attempt.step.key):
        return attempt.restored()
    return state


def _turn(context: Context, event: Event) -> State:
    """Forward or back by one step. In a presentation, what a step holds back is a step of its own."""
    attempt, is_forward = attempt_of(context), event["value"] > 0
    place = attempt.place
    if is_forward and attempt.holds_back:
        return attempt.shown()
    if place.present and not is_forward and place.is_revealed:
        return _going(context, place.lesson, place.part)
    there = neighbour(attempt, 1 if is_forward else -1)
    return _going(context, *there) if there else context.state


def _start_again(context: Context, event: Event) -> State:
    """Ask a lesson's tasks anew, and the exercises on new scenes. The record of the earlier round stays."""
    state = context.state
    story = stories_of(state)[event["lesson"]]
    if len(state[Student].restarts) >= MOST_RESTARTS:
        raise InputError(f"Lessons can be started again {MOST_RESTARTS:,} times. Clear your work to begin afresh.")
    for step in story.steps:
        if (answer := answer_to(state, step.key)).since_restart:
            state = with_answer(state, step.key, answer.adding("restart"))
    scopes = {scope_of(state, story, part) for part in range(len(story.steps))}
    state = state.without(*(key for key in state.parts if key[0] in scopes))
    state = state.set(Student, restarts=(*state[Student].restarts, story.name))
    return _going(context.at(state), story.name, 1)


def _reopen_hand_in(context: Context, event: Event) -> State:
    try:
        found = hand_in.read(Text(hand_in.MOST_BYTES + 1).read("A hand-in", event["value"]).encode())
        state = hand_in.reopened(context.state, found)
    except InputError as error:
        raise InputError(f"That file was not opened, and your work is unchanged. {error}") from None
    context.notices.append(f"The hand-in of {quoted(found.student.name)} was added to the work in this browser.")
    stories = stories_of(state)
    names = [name for name in hand_in.assigned(found.homework) if name in stories]
    return _going(context.at(state), names[0], 1) if names else state


def _hint(context: Context, _: Event) -> State:
    attempt = attempt_of(context)
    return attempt.recorded("hint") if attempt.step.has_task and not attempt.answer.has("hint") else context.state


def _changing_picture(change: Handler) -> Handler:
    """Return a handler that also records the change as an attempt at the step's challenge."""

    def handle(context: Context, event: Event) -> State:
        state = change(context, event)
        return state if context.is_preview else attempt_of(context).changed_to(state)

    return handle


def _set_setting(context: Context, event: Event) -> State:
    return context.state.put(context.settings.updated({event["type"]: event["value"]}))


def _present(context: Context, event: Event) -> State:
    place = replace(context[Place], present=Switch().read("present", event["value"]))
    return _going(context.at(context.state.put(place)), place.lesson, place.part)


def playground_scene(attempt: Attempt) -> State:
    """The step's picture as the scene of the other pages."""
    shown = attempt.scene if attempt.step.is_by_hand else attempt.work
    scene = Sources().show(attempt.work.at(attempt.work.state.within("")), shown.points)
    scene = scene.put(*(shown[kind] for kind in SETTINGS), Focus())
    return with_sharing(scene if "tug" in attempt.step.view else scene.set(Settings, threshold=0), shown.points, True)


def _explore(context: Context, _: Event) -> State:
    attempt = attempt_of(context)
    context.destinations.append("compare" if attempt.step.view.startswith("compare") else "playground")
    return playground_scene(attempt)


def _edit(context: Context, event: Event) -> State:
    """Only what the step's tools allow. The two handles of a line can be moved, but not removed or added to."""
    step = attempt_of(context).step
    allowed = {"none": ("select",), "move": ("select", "move")}.get(
        "move" if step.is_by_hand else step.tools, editing.EVENTS
    )
    return editing.EVENTS[event["type"]](context, event) if event["type"] in allowed else context.state


def _by_view(one: Handler, compared: Handler) -> Handler:
    return lambda context, event: (compared if attempt_of(context).step.view.startswith("compare") else one)(
        context, event
    )


def _menus(context: Context) -> Menus:
    if context[Place].present:
        return Menus(top=[QR_CODE, STOP_PRESENTING], is_presented=True)
    words = controls.menu("glossary", "Glossary", [controls.definitions(glossary())])
    kept = controls.menu("kept", "My work", [controls.form("stored work")])
    return Menus(top=[words, kept, controls.button("present", "Present", True)])


def _room_link(context: Context) -> tuple[str, Query]:
    """Return the address of the step's scene on the page that can show it."""
    attempt = attempt_of(context)
    route = "compare" if attempt.step.view.startswith("compare") else "playground"
    return route, link.to_query(playground_scene(attempt), context.site.scene_parts)


LESSONS = Page(
    "lessons",
    "Lessons",
    (Plane, Focus, Settings, Compared, Feedback, Student, OpenedDeck, Place),
    other_parts=(Answer, Homework, TabHomework),
    view=_view,
    events={
        **dict.fromkeys(editing.EVENTS, _changing_picture(_edit)),
        **dict.fromkeys(("strategy", "C", "kernel", "threshold"), _changing_picture(_set_setting)),
        "place": lambda context, event: _going(context, event["lesson"], event.get("part", 1)),
        "turn": _turn,
        "present": _present,
        "answer": lambda context, event: (
            attempt.shown() if (attempt := attempt_of(context)).place.present else attempt.answered(event["value"])
        ),
        "hint": _hint,
        "show me": lambda context, _: attempt_of(context).shown(),
        "put back": lambda context, _: attempt_of(context).restored(),
        "start again": _start_again,
        "hand-in file": _reopen_hand_in,
        "explore": _explore,
        "tug": _changing_picture(_by_view(tug.choose_one_stage, _set_setting)),
        "pull": _by_view(
            tug.pulling(lambda context, _: tug.one_tug(pictures.with_threshold(context)), has_score_axis=True),
            tug.pulling(tug_in, has_score_axis=False),
        ),
    },
    scope=lambda state: scope_of(state, *nearest(state, state[Place]), state[Place].present),
    normalise=_normalise,
    write_link=_write_link,
    read_link=_read_link,
    shadowed_names=frozenset({"present"}),
    menus=_menus,
    layout=Layout(beside="story", picture_share=0.62, reserved_height=210),
    room_link=_room_link,
)
