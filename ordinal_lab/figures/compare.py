"""Two fits of the same points: side by side, or overlaid."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.pairs import counted_pairs
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.figures import plane, style, traces
from ordinal_lab.figures.curves import Curves, grid_points
from ordinal_lab.figures.geometry import Frame, Levels
from ordinal_lab.figures.objects import Look, Objects, drawn
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import Boundaries
from ordinal_lab.figures.style import INK, Figure, Trace
from ordinal_lab.figures.tug import balance, focused, forces_in_plane, with_strip
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.forces import Tug
from ordinal_lab.models.trained import Model, Online, Trained
from ordinal_lab.text import threshold_name

CONTRAST = "#c2579a"


Tugs = Sequence[Tug | None]


def side_by_side(
    pair: Comparison, frame: Frame, look: Look, threshold: int | None, tugs: Tugs = (None, None)
) -> Figure:
    """A side that has a tug of war shows it, with its balance above the plane."""
    data, shown = pair.left.data, drawn(pair.left.data, pair.left, look.selected)
    made, notes, axes = [], [], frame.twin_axes(data)
    for number, (trained, tug) in enumerate(zip((pair.left, pair.right), tugs, strict=True), 1):
        own = focused(look, tug) if tug else _listening(trained, look, threshold)
        objects = Objects(data, tug.shown if tug else trained, own, shown)
        panel = plane.plane(objects, frame)
        panel = panel + forces_in_plane(tug, frame) if tug else _chosen(trained, frame, threshold) + panel
        made += traces.on_axes(panel, number) + (traces.on_axes(balance(tug), number + 2) if tug else [])
        axes = with_strip(axes, number) if any(tugs) else axes
        notes.append(style.heading(_title(trained, own, threshold), number + 2 if tug else number))
    return framed(objects, made, axes, notes, planes=["x", "x2"])


def overlaid(pair: Comparison, frame: Frame, look: Look, threshold: int | None, tugs: Tugs = (None, None)) -> Figure:
    """The objects, and any tug of war, are those of the left side."""
    data, tug = pair.left.data, tugs[0]
    objects = Objects(data, pair.left, replace(_listening(pair.left, look, threshold), layers=frozenset()))
    left, right = Boundaries(tug.shown if tug else pair.left, frame), Boundaries(pair.right, frame)
    made = [traces.area("rules differ here", "differ-region", _disagreement(left, right), "rgba(194,87,154,0.18)")]
    differing, size = np.intersect1d(pair.differing, objects.shown), 1.6 * objects.size + 5
    made += objects.with_marks(data.features)
    made.append(
        traces.rings("rank differs", "differing", data.features[differing], size, CONTRAST, 2, opacity=objects.ink)
    )
    labels = []
    for end, (side, colour, dash) in enumerate(((left, CONTRAST, "9px,5px"), (right, INK, "solid"))):
        if not side.trained.rule.is_flat:
            made = [
                *_chosen(side.trained, frame, threshold if end == 0 else None),
                *made,
                side.lines(side.trained.name, colour, dash),
            ]
            labels += side.labels(look, colour, end)
    axes = frame.axes(data, "", (0, 1))
    if tug:
        made, axes = made + forces_in_plane(tug, frame) + traces.on_axes(balance(tug), 3), with_strip(axes, 1)
    titles = (_title(side, _listening(side, look, threshold), threshold) for side in (pair.left, pair.right))
    notes = [] if threshold is None else [style.heading("; ".join(titles), 3 if tug else 1)]
    return framed(objects, made + labels, axes, notes, planes=["x"])


def _listening(trained: Model, look: Look, threshold: int | None) -> Look:
    if isinstance(trained, Online) and look.selected is None:
        look = replace(look, selected=trained.corrected)
    if threshold is None:
        return look
    pairs = trained.fit.pairs if isinstance(trained, Trained) else "ffm"
    return replace(look, dimmed=~counted_pairs(trained.ranks, len(trained.thresholds), pairs)[:, threshold])


def _title(trained: Model, look: Look, threshold: int | None) -> str:
    title = f"<b>{trained.name}</b>" + (": a = 0, no hyperplanes" if trained.rule.is_flat else "")
    if threshold is None or look.dimmed is None:
        return title
    return f"{title}: {threshold_name(threshold)} listens to {(~look.dimmed).sum():,} of {len(look.dimmed):,} objects"


def _chosen(trained: Model, frame: Frame, threshold: int | None) -> list[Trace]:
    return [] if threshold is None else [plane.chosen_line(Boundaries(trained, frame).line(threshold))]


def _disagreement(left: Boundaries, right: Boundaries) -> list[Floats]:
    """Exact polygons for straight lines; otherwise traced where the two are on opposite sides of some threshold."""
    if not (isinstance(left.shared, Levels) and isinstance(right.shared, Levels)):
        points = grid_points(left.frame)
        ours, theirs = left.trained.heights(points), right.trained.heights(points)
        opposed = np.maximum(np.minimum(ours, -theirs), np.minimum(-ours, theirs)).max(axis=1)
        return Curves(opposed, left.frame).band(1e-9, np.inf)
    ours, theirs = layer_edges(left.trained.thresholds), layer_edges(right.trained.thresholds)
    return [
        piece
        for rank in range(len(ours) - 1)
        for layer in left.shared.band(ours[rank], ours[rank + 1])
        for low, high in ((-np.inf, theirs[rank]), (theirs[rank + 1], np.inf))
        if low < high
        for piece in right.shared.band(low, high, layer)
    ]
