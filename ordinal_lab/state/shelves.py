"""Shelves: the scopes that hold a data source's points, edits and settings while another source is shown."""

from ordinal_lab.state.parts import Part, State
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Plane, Settings

PRESET = "Preset"
GENERATE = "Generate"
DRAW = "Draw"
UPLOAD = "Upload"
OPENED = "Opened"


def kind_of(points: Points) -> str:
    """Return the kind of source that these points have. `OPENED` points came in a link or a scene file."""
    if points.source is None:
        return DRAW if points.is_drawing else OPENED
    if points.preset:
        return PRESET
    return UPLOAD if points.upload else GENERATE


def chosen_source(state: State) -> str:
    """Return the kind of source that the controls show. It is Upload as soon as the user has asked for one."""
    return UPLOAD if state[Plane].pending else kind_of(state[Plane].points)


def shelf_of(state: State, kind: str) -> State:
    """Return the state, seen from the scope that is the shelf for this kind of source."""
    return state.within(f"{state.scope}:{kind}")


def with_old_source_shelved(before: State, after: State, model: type[Part] = Settings) -> State:
    """Return `after`, with what it no longer shows put on the shelves: points of another kind, or a pending upload."""
    old = before[Plane]
    kind = kind_of(old.points)
    if kind != kind_of(after[Plane].points):
        after = shelf_of(after, kind).put(Plane(old.points), before[model]).within(after.scope)
    if old.pending and old.pending.file and chosen_source(after) != UPLOAD:
        after = shelf_of(after, UPLOAD).set(Plane, pending=old.pending).within(after.scope)
    return after
