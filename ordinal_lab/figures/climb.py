"""The dual's climb: the multipliers in the plane, beside the sum of the pushes and the rise of W to J/2."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions, Objects
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.style import ALARM, FOCUS, GRID, INK, MUTED, Figure, Trace
from ordinal_lab.models.climb import Position
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import number

# The second panel is a drawing of this width and of height 1. The curves take the part below `_BORDER`.
_WIDTH = 1.1
_BORDER = 0.46
_DISC_PIXELS = 18, 44
_DISC_SIZES = 12
# J/2 starts far above the optimum, so the curves are cut at this multiple of it.
_HEADROOM = 2.2


def climb_picture(position: Position, frame: Frame, options: DrawOptions) -> Figure:
    model = position.model
    objects = Objects(model.data, model, options)
    in_plane = plane(objects, frame, ghost=_discs(position)) + _marks(position)
    # A kernel's direction lies in a space that cannot be drawn.
    beside = _sum_of_pushes(position) + _curves(position, _BORDER) if model.is_linear else _curves(position, 1.0)
    axes = frame.axes(model.data, "", (0, 0.54))
    axes["xaxis2"] = style.blank_axis(range=[0, _WIDTH], domain=[0.58, 1], anchor="y2")
    axes["yaxis2"] = style.blank_axis(range=[0, 1], anchor="x2", scaleanchor="x2")
    return framed(objects, in_plane + traces.on_axes(beside, 2), axes, [], ["x"], ("plane", "sum and gap"))


def _discs(position: Position) -> list[Trace]:
    """Draw a disc behind each object that pushes, whose area grows with its multipliers."""
    totals = position.multipliers.sum(axis=1)
    largest = max(totals.max(), position.climb.multipliers[-1].sum(axis=1).max()) or 1.0
    levels = np.ceil(_DISC_SIZES * np.sqrt(totals / largest) - 1e-4)
    features = position.model.data.features
    made = []
    for level in np.unique(levels[levels > 0]).tolist():
        size = float(np.interp(level, [0, _DISC_SIZES], _DISC_PIXELS))
        fill = "rgba(128,138,155,0.4)"
        made.append(traces.markers("λ", "multipliers", features[levels == level], "circle", size, fill, INK, 1))
    return made


def _marks(position: Position) -> list[Trace]:
    """Mark the two objects of the last step, and those that break the optimality conditions."""
    features = position.model.data.features
    too_little = features[position.pushes_too_little.any(axis=1)]
    needless = features[position.pushes_needlessly.any(axis=1)]
    made = [
        traces.rings("slack, yet λ not full", "too little", too_little, 19, ALARM, 1.6, legendrank=3),
        traces.rings("outside, yet λ > 0", "needless", needless, 21, CONTRAST, 2, "square", legendrank=3),
    ]
    if (move := position.last_move) and not position.is_at_end:
        pair = features[[move.raised, move.lowered]]
        made.append(traces.lines("this step's two", "pair", [pair], FOCUS, 3, legendrank=2))
        made.append(traces.rings("this step's two", "pair", pair, 28, FOCUS, 3))
        names = [2 * traces.TEXT_GAP + object_name(position.model.data, index) for index in (move.raised, move.lowered)]
        made.append(traces.labels("numbers", pair, names, position="middle right"))
    return made


def _tip_to_tail(position: Position) -> Floats:
    """Return the path that the pushes make, measured from the objects' middle, from 0 to the direction."""
    model = position.model
    features = model.scaling.apply(model.data.features)
    order = np.argsort(model.data.ranks, kind="stable")
    arrows = (position.pushes[:, None] * (features - features.mean(axis=0)))[order]
    return np.vstack([np.zeros(2), arrows.cumsum(axis=0)])


def _sum_of_pushes(position: Position) -> list[Trace]:
    """Draw the pushes tip to tail, and the direction that they add up to."""
    data = position.model.data
    path = _tip_to_tail(position)
    room = np.array([0.8 * _WIDTH, 0.85 - _BORDER])
    scale = 1 / max((np.ptp(path, axis=0) / room).max(), 1e-12)
    path = (path - (path.min(axis=0) + path.max(axis=0)) / 2) * scale + [_WIDTH / 2, (_BORDER + 0.93) / 2]
    made = [traces.labels("heading", np.array([[0, 0.97]]), ["The sum of the pushes"], position="middle right")]
    if not position.model.is_flat:
        made.append(traces.arrows("", "sum", path[:1], path[-1:], INK, 3, showlegend=False))
        made.append(traces.labels("name", path[[0, -1]].mean(axis=0)[None], ["a"], position="top left", scale=1.4))
    ranks = np.sort(data.ranks)
    is_visible = np.linalg.norm(np.diff(path, axis=0), axis=1) > 1e-4
    for rank in np.unique(ranks[is_visible]).tolist():
        own = np.flatnonzero(is_visible & (ranks == rank))
        colour = style.rank_colour(rank, len(data.rank_names), brightness=0.85)
        made.append(traces.arrows("", "pushes", path[own], path[own + 1], colour, 2.2, showlegend=False))
    made.append(traces.markers("", "origin", path[:1], "circle", 7, INK, showlegend=False))
    return made


def _curves(position: Position, top: float) -> list[Trace]:
    """Draw W and J/2 against the steps so far, and the gap between them, below the height `top`."""
    climb = position.climb
    steps = max(climb.n_steps, len(position.values) - 1, 1)
    left, right, bottom, ceiling = 0.02, _WIDTH - 0.45, 0.08, top - 0.14
    largest = _HEADROOM * (climb.values[-1] or 1.0)

    def path(values: list[float]) -> Floats:
        heights = np.interp(values, [0, largest], [bottom, ceiling])
        return np.column_stack([np.interp(np.arange(len(values)), [0, steps], [left, right]), heights])

    lower, upper = path(position.values), path(position.primal_values)
    gap = max(0.0, position.primal_values[-1] - position.values[-1])
    title = "W has met J/2" if position.is_at_end else f"The gap J/2 − W is {number(gap, 3)}"
    label_places = np.array([lower[-1], upper[-1]])
    label_places[:, 0] += 0.025
    label_places[:, 1] += np.array([-0.5, 0.5]) * max(0, 0.085 - (upper[-1, 1] - lower[-1, 1]))
    ends = [f"W = {number(position.values[-1], 3)}", f"J/2 = {number(position.primal_values[-1], 3)}"]
    corner = np.array([[left, ceiling], [left, bottom], [right, bottom]])
    return [
        traces.labels("heading", np.array([[0, top - 0.03]]), [title], position="middle right"),
        traces.lines("", "rows", [corner], GRID, 1.5, showlegend=False),
        traces.labels("steps", np.array([[left, 0.03], [right, 0.03]]), ["0", f"{steps} steps"], MUTED, scale=0.9),
        traces.area("", "gap", [np.vstack([upper, lower[::-1]])], "rgba(255,205,40,0.3)", showlegend=False),
        traces.lines("", "primal", [upper], CONTRAST, 2.5, showlegend=False),
        traces.lines("", "dual", [lower], INK, 2.5, showlegend=False),
        traces.markers("", "ends", np.array([lower[-1], upper[-1]]), "circle", 7, INK, showlegend=False),
        traces.labels("dual", label_places[:1], ends[:1], INK, "middle right"),
        traces.labels("primal", label_places[1:], ends[1:], CONTRAST, "middle right"),
    ]
