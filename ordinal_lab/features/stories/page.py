"""Lessons: the page that plays lessons, exercises, lectures and decks."""

import secrets
from contextlib import suppress
from dataclasses import replace

from ordinal_core.errors import InputError
from ordinal_lab.engine import controls
from ordinal_lab.engine.page import Context, Layout, Menus, Page, Query, View, or_none
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.menus import QR_CODE, STOP_PRESENTING
from ordinal_lab.features.plane.views import stage_controls, with_editor
from ordinal_lab.features.stories import pictures
from ordinal_lab.features.stories.address import follow_link, link_query
from ordinal_lab.features.stories.answers import Answer
from ordinal_lab.features.stories.attempt import scope_of
from ordinal_lab.features.stories.available import available_stories, find_step
from ordinal_lab.features.stories.catalogue import glossary
from ordinal_lab.features.stories.events import EVENTS, playground_scene
from ordinal_lab.features.stories.homework import Homework, HomeworkHistory, TabHomework
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.place import Feedback, Place
from ordinal_lab.features.stories.player import player
from ordinal_lab.features.stories.revisions import refiled
from ordinal_lab.features.stories.student import Student
from ordinal_lab.models import explain
from ordinal_lab.state import link
from ordinal_lab.state.deck import OpenedDeck
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Focus, Plane, Settings
from ordinal_lab.text import number


def _settle(context: Context) -> State:
    if not context[Student].seed:
        context = context.at(context.state.set(Student, seed=1 + secrets.randbelow(2**32 - 1)))
    attempt = attempt_of(context.at(refiled(context.state, available_stories(context.state))))
    context = attempt.work
    place = replace(context[Place], lesson=attempt.story.name, part=attempt.index + 1)
    attempt = attempt if context[Place] == place else attempt.at(context.state.put(place))
    with suppress(InputError, PendingError):  # the step's text shows what is wrong, or that it waits
        attempt = attempt.with_picture()
        return attempt.record_if_solved()
    return attempt.work.state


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
    other_parts=(Answer, Homework, TabHomework, HomeworkHistory),
    view=_view,
    events=EVENTS,
    scope=lambda state: scope_of(state, *find_step(state, state[Place]), state[Place].present),
    settle=_settle,
    link=link_query,
    follow=follow_link,
    claimed=frozenset({"present"}),
    menus=_menus,
    layout=Layout(beside="story", picture_share=0.62, reserved_height=210),
    room_link=_room_link,
)
