"""Teach: the page with the teacher's deck, the homework that they set, and the hand-ins that they collect."""

from ordinal_lab.engine import controls
from ordinal_lab.engine.page import Context, Event, Menus, Page
from ordinal_lab.features.plane.menus import work_controls
from ordinal_lab.features.stories import deck_controls, homework_controls
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.deck_editing import DECK_EVENTS
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.teaching import Teaching, collect, start_grading, with_current_lessons
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.fields import Switch
from ordinal_lab.state.parts import State


def _menus(context: Context) -> Menus:
    task = context[Teaching].task
    if task == "deck":
        shown = [*deck_controls.lectures(context), *deck_controls.own_deck(context)]
    elif task == "homework":
        shown = homework_controls.set_homework(context)
    else:
        shown = homework_controls.collect_hand_ins(context)
    tasks = controls.setting_control(context[Teaching], "task") | {"hidesLabel": True, "width": "content"}
    return Menus(top=work_controls(context), below=[tasks, *shown], notices=catalogue().notices)


def _play(context: Context, event: Event) -> State:
    """Open a story on the Lessons page."""
    is_presented = Switch().read("present", event["present"])
    context.destinations.append("lessons")
    return context.state.put(Place(event["lesson"], event.get("part", 1), is_presented))


TEACH = Page(
    "teach",
    "Teach",
    (Teaching, OwnDeck),
    events={
        **DECK_EVENTS,
        "play": _play,
        "collect": collect,
        "grade again": lambda context, _: with_current_lessons(context),
    },
    normalise=with_current_lessons,
    menus=_menus,
    needs=start_grading,
)
