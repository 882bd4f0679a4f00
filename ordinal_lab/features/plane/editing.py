"""The events that select and edit objects. They work on the plane of the page's scope."""

from collections.abc import Callable

from ordinal_core.data.dataset import Dataset
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.state import edits
from ordinal_lab.state.ghost import Ghost, without_ghost
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Focus, Plane


def with_data(state: State, data: Dataset) -> State:
    return state.set(Plane, points=state[Plane].points.edited(data))


def _checked_index(number: object, count: int) -> int:
    """Return the number if it is an index below `count`, and otherwise raise IndexError."""
    if not isinstance(number, int) or not 0 <= number < count:
        raise IndexError(number)
    return number


def index_of(context: Context, event: Event) -> int:
    return _checked_index(event["index"], len(context.points.data))


def rank_of(context: Context, event: Event) -> int:
    return _checked_index(event["rank"], len(context.points.data.rank_names))


def editing(change: Callable[[Context, Dataset, Event], Dataset]) -> Handler:
    """Make an event handler from a function that changes the data. It does nothing to points that cannot be edited."""

    def handle(context: Context, event: Event) -> State:
        points = context.points
        return with_data(context.state, change(context, points.data, event)) if points.is_editable else context.state

    return handle


def _select(context: Context, event: Event) -> State:
    index = None if event["index"] is None else index_of(context, event)
    return context.state.set(Focus, selected=index, probe=None, is_clicked=index is not None, has_map=False)


def _move(context: Context, event: Event) -> State:
    index = index_of(context, event)
    moved = editing(lambda _, data, __: edits.move(data, index, event["x"], event["y"]))(context, event)
    if index == context.selected:
        return moved.set(Focus, probe=None)
    return moved.set(Focus, selected=index, probe=None, is_clicked=False, has_map=False)


def _reset(context: Context, _: Event) -> State:
    points = context.points
    if not points.is_edited:
        return context.state
    state = context.state.set(Plane, points=points.without_changes())
    return without_ghost(state) if points.chain or state[Ghost].is_of_what_if else state


def _replace_all(context: Context, event: Event) -> State:
    """Take the points from the table editor. If one lies outside the old bounds, zoom out to show it."""
    before, after = context.points.data.features, event["data"]
    if event["instead_of"] is not context.points.data:
        raise LookupError("The table was made of other points.")
    low = before.min(axis=0, initial=float("inf"))
    high = before.max(axis=0, initial=-float("inf"))
    state = with_data(context.state, after)
    is_outside = ((after.features < low) | (after.features > high)).any()
    if not is_outside:
        return state
    return state.put(Focus(zoom_key=context[Focus].zoom_key + 1))


EVENTS: dict[str, Handler] = {
    "select": _select,
    "probe": lambda context, event: context.state.set(
        Focus, selected=None, probe=edits.position(event["x"], event["y"])
    ),
    "move": _move,
    "add": editing(lambda context, data, event: edits.add(data, event["x"], event["y"], rank_of(context, event))),
    "remove": editing(lambda context, data, event: edits.remove(data, index_of(context, event))),
    "rank": editing(
        lambda context, data, event: edits.set_rank(data, index_of(context, event), rank_of(context, event))
    ),
    "new rank": editing(lambda _, data, __: edits.add_rank(data)),
    "clear": lambda context, _: with_data(context.state, edits.clear(context.points.data)),
    "reset": _reset,
    "points": _replace_all,
}
