"""The events that name a drawing, its axes and its ranks, and that remove a rank."""

from collections.abc import Callable
from dataclasses import replace

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError, counted, quoted
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.features.plane.editing import rank_of
from ordinal_lab.state import edits
from ordinal_lab.state.parts import State
from ordinal_lab.state.points import NAME
from ordinal_lab.state.scene import Plane


def _name_in(event: Event) -> str:
    name = " ".join(NAME.read("A name", event["value"]).split())
    if not name:
        raise InputError("A name cannot be empty, so the old one stays. Type a new one.")
    return name


def _changing(change: Callable[[Context, Dataset, Event], Dataset]) -> Handler:
    """Make an event handler from a function that changes a drawing. It does nothing to other points."""

    def handle(context: Context, event: Event) -> State:
        points = context.points
        if not points.is_drawing:
            return context.state
        return context.state.set(Plane, points=points.edited(change(context, points.data, event)))

    return handle


def _rename(context: Context, event: Event) -> State:
    points = context.points
    if not points.is_drawing:
        return context.state
    return context.state.set(Plane, points=replace(points.edited(points.data), name=_name_in(event)))


def _rename_axis(_: Context, data: Dataset, event: Event) -> Dataset:
    names = list(data.feature_names)
    names[event["axis"]] = _name_in(event)
    return replace(data, feature_names=tuple(names))


def _remove_rank(context: Context, data: Dataset, event: Event) -> Dataset:
    rank = rank_of(context, event)
    rest = edits.remove_rank(data, rank)
    if len(rest) < len(data):
        lost = counted(len(data) - len(rest), "object")
        context.notices.append(f"{quoted(data.rank_names[rank])} was removed with its {lost}. Undo brings it back.")
    return rest


EVENTS: dict[str, Handler] = {
    "rename": _rename,
    "rename axis": _changing(_rename_axis),
    "rename rank": _changing(
        lambda context, data, event: edits.rename_rank(data, rank_of(context, event), _name_in(event))
    ),
    "remove rank": _changing(_remove_rank),
}
