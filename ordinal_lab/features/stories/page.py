"""Lessons: the page that plays lessons, exercises, lectures and decks."""

import secrets
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ordinal_core.errors import InputError
from ordinal_lab.engine import controls
from ordinal_lab.engine.page import Context, Layout, Menus, Page, Query, View, or_none
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.plane import decks, ghosts
from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.menus import QR_CODE, STOP_PRESENTING
from ordinal_lab.features.plane.views import stage_controls, with_editor
from ordinal_lab.features.stories import pictures
from ordinal_lab.features.stories.address import read_link, write_link
from ordinal_lab.features.stories.answers import Answer
from ordinal_lab.features.stories.attempt import Attempt, scope_of
from ordinal_lab.features.stories.available import available_stories, find_step
from ordinal_lab.features.stories.catalogue import catalogue, glossary
from ordinal_lab.features.stories.events import EVENTS, playground_scene
from ordinal_lab.features.stories.homework import Homework, HomeworkHistory, TabHomework
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.place import Feedback, Place
from ordinal_lab.features.stories.player import player
from ordinal_lab.features.stories.revisions import with_current_keys
from ordinal_lab.features.stories.story import VIEW_CONTROLS
from ordinal_lab.features.stories.student import Student
from ordinal_lab.models import explain
from ordinal_lab.state import link
from ordinal_lab.state.deck import OpenedDeck, OwnDeck
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Focus, Plane, Settings
from ordinal_lab.text import number


def _normalise(context: Context) -> State:
    """Bring the state up to date after any change.

    The student gets a seed, stored work follows revised lessons, the tab is on a step that exists and has a picture,
    and a challenge that the picture meets is recorded as solved.
    """
    state = context.state
    if not state[Student].seed:
        state = state.set(Student, seed=1 + secrets.randbelow(2**32 - 1))
    state = with_current_keys(state, available_stories(state))
    story, index = find_step(state, state[Place])
    place = replace(state[Place], lesson=story.name, part=index + 1)
    if place != state[Place]:
        state = state.put(place)
    attempt = Attempt(context.at(state), story, index)
    with suppress(InputError, PendingError):  # the step's text shows what is wrong, or that it waits
        attempt = attempt.with_picture()
        return attempt.record_if_solved()
    return attempt.work.state


def _scope(state: State) -> str:
    story, index = find_step(state, state[Place])
    return scope_of(state, story, index, state[Place].present)


def _editor(context: Context, attempt: Attempt, view: View) -> dict[str, Any]:
    """Return the view's editor, limited to the tools that the step allows."""
    assert view.editor is not None
    step = attempt.step
    can_change = step.tools != "none"
    return view.editor | {
        "enabled": view.editor["enabled"] and can_change,
        "why": "",
        "history": {"undo": context.can_undo} if can_change and not attempt.place.present else None,
        "isAlwaysOpen": True,
        "moveOnly": step.tools != "edit" or step.is_by_hand or bool(view.tools),
    }


def _selection_summary(context: Context, attempt: Attempt) -> str | None:
    """Describe the selected object, if the step shows support objects and that gives no answer away."""
    if context.selected is None or attempt.is_open or attempt.holds_back:
        return None
    if attempt.step.view != "picture" or "support" not in context.settings.layers:
        return None
    trained = or_none(trained_of, context)
    if trained is None:
        return None
    multiplier = number(trained.fit.multipliers[context.selected].max())
    return f"{explain.object_summary(trained, context.selected)} Its λ is {multiplier}."


def _view(context: Context) -> View:
    attempt = attempt_of(context)
    view = with_editor(context, lambda _: pictures.picture(attempt))
    if context.is_preview:
        return view
    view = replace(view, editor=_editor(context, attempt, view), large=attempt.place.present)
    is_own_slide = attempt.step.is_literal and attempt.step.view == "picture"
    if is_own_slide and not attempt.holds_back:  # it has no text that would explain its ghost
        view = replace(view, notes=[replace(note, offers=[]) for note in ghosts.notes(attempt.work)])
    names = []
    if not attempt.is_open:
        names = [name for name in attempt.step.controls if name not in VIEW_CONTROLS]
    return replace(
        view,
        hint=_selection_summary(context, attempt) or view.hint,
        controls=stage_controls(context, context.settings, *names),
        story=player(attempt),
    )


def _menus(context: Context) -> Menus:
    if context[Place].present:
        return Menus(top=[QR_CODE, STOP_PRESENTING], is_presented=True)
    words = [{"Word": word, "Meaning": meaning} for word, meaning in glossary().items()]
    glossary_menu = controls.menu("glossary", "Glossary", [controls.text_table(words)])
    own = [controls.form("stored work")]
    if context[Place].lesson in catalogue().stories:
        own.insert(0, controls.button("add to deck", decks.button_label(context)))
    my_work = controls.menu("my-work", "My work", own)
    return Menus(top=[glossary_menu, my_work, controls.button("present", "Present", True)])


def _room_link(context: Context) -> tuple[str, Query]:
    """Return the address of the step's scene on the page that can show it."""
    attempt = attempt_of(context)
    return attempt.step.route, link.to_query(playground_scene(attempt), context.site.scene_parts)


LESSONS = Page(
    "lessons",
    "Lessons",
    (Plane, Ghost, Focus, Settings, Compared, Feedback, Student, OpenedDeck, Place),
    other_parts=(OwnDeck, Answer, Homework, TabHomework, HomeworkHistory),
    view=_view,
    events=EVENTS,
    scope=_scope,
    normalise=_normalise,
    write_link=write_link,
    read_link=read_link,
    shadowed_names=frozenset({"present"}),
    menus=_menus,
    layout=Layout(beside="story", picture_share=0.62, reserved_height=210),
    room_link=_room_link,
)
