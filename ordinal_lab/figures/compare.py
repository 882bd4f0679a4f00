"""Two fits of the same points: side by side, or overlaid."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.pairs import counted_pairs
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.boundaries import Boundaries, chosen_line, threshold_badges
from ordinal_lab.figures.curves import Curves, grid_heights
from ordinal_lab.figures.geometry import Frame, Levels
from ordinal_lab.figures.layers.disorder import marked_as_crossed
from ordinal_lab.figures.objects import DrawOptions, Objects, drawn
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import objects_alone, plane
from ordinal_lab.figures.probabilities import has_probabilities, probability_strip
from ordinal_lab.figures.style import INK, Figure, Trace
from ordinal_lab.figures.tug import balance, forces_in_plane, look_at_tug, with_strip
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.forces import Tug
from ordinal_lab.models.trained import Model, Online, Trained
from ordinal_lab.text import threshold_name

# The colour of the second of two things that are compared.
CONTRAST = "#c2579a"
DISAGREEMENT_COLOUR = "rgba(194,87,154,0.18)"

Tugs = Sequence[Tug | None]
Ghosts = Sequence[Sequence[Trace]]


def side_by_side(
    pair: Comparison,
    frame: Frame,
    options: DrawOptions,
    threshold: int | None,
    tugs: Tugs = (None, None),
    ghosts: Ghosts = ((), ()),
) -> Figure:
    """Draw each model in a plane of its own. A strip on top shows a tug of war's balance, or else probabilities."""
    data = pair.left.data
    shown = drawn(data, pair.left, options.selected)
    axes = frame.twin_axes(data)
    made = []
    headings = []
    has_strips = any(tugs) or has_probabilities(pair.left) or has_probabilities(pair.right)
    for panel, (model, tug, ghost) in enumerate(zip((pair.left, pair.right), tugs, ghosts, strict=True), 1):
        strip = panel + 2
        if tug:
            objects = Objects(data, tug.shown, look_at_tug(options, tug), shown)
            made += traces.on_axes(plane(objects, frame) + forces_in_plane(tug, frame), panel)
            made += traces.on_axes(balance(tug), strip)
        else:
            objects = Objects(data, model, _look_at(model, options, threshold), shown)
            made += traces.on_axes(_highlight(model, frame, threshold) + plane(objects, frame, ghost=ghost), panel)
        if has_probabilities(model):
            made += traces.on_axes(probability_strip(model), strip)
        if has_strips:
            axes = with_strip(axes, panel)
        fills_strip = tug or has_probabilities(model)
        headings.append(style.heading(_title(model, objects.options, threshold), strip if fills_strip else panel))
    return framed(objects, made, axes, headings, planes=["x", "x2"])


def overlaid(
    pair: Comparison,
    frame: Frame,
    options: DrawOptions,
    threshold: int | None,
    tugs: Tugs = (None, None),
    ghosts: Ghosts = ((), ()),
) -> Figure:
    """Draw both models' hyperplanes in one plane. The objects, ghost and tug of war are the left side's."""
    data = pair.left.data
    tug = tugs[0]
    objects = Objects(data, pair.left, replace(_look_at(pair.left, options, threshold), layers=frozenset()))
    left = Boundaries(tug.shown if tug else pair.left, frame)
    right = Boundaries(pair.right, frame)

    made = [] if left.model.is_flat else _highlight(left.model, frame, threshold)
    made.append(traces.area("rules differ here", "differ-region", _disagreement(left, right), DISAGREEMENT_COLOUR))
    made += [*ghosts[0], *objects_alone(objects)]
    differing = data.features[np.intersect1d(pair.differing, objects.shown)]
    size = 1.6 * objects.size + 5
    made.append(traces.rings("rank differs", "differing", differing, size, CONTRAST, 2, opacity=objects.mark_strength))
    labels = []
    for side, colour, dash, end in ((left, CONTRAST, "9px,5px", 0), (right, INK, "solid", 1)):
        if not side.model.is_flat:
            made.append(side.lines(side.model.name, colour, dash) | {"legendrank": style.FIRST_LAYER_RANK})
            labels += threshold_badges(side.label_spots_at(end), marked_as_crossed(side.model, options), colour)

    axes = frame.axes(data, "", (0, 1))
    if tug:
        made += forces_in_plane(tug, frame) + traces.on_axes(balance(tug), 3)
        axes = with_strip(axes, 1)
    headings = []
    if threshold is not None:
        titles = [_title(model, _look_at(model, options, threshold), threshold) for model in (pair.left, pair.right)]
        headings.append(style.heading("; ".join(titles), 3 if tug else 1))
    return framed(objects, made + labels, axes, headings, planes=["x"])


def _look_at(model: Model, options: DrawOptions, threshold: int | None) -> DrawOptions:
    """Dim the objects that the threshold ignores, and select the one that PRank corrected last."""
    if isinstance(model, Online) and options.selected is None:
        options = replace(options, selected=model.corrected)
    if threshold is None:
        return options
    pairs = model.fit.pairs if isinstance(model, Trained) else "ffm"
    return replace(options, dimmed=~counted_pairs(model.ranks, len(model.thresholds), pairs)[:, threshold])


def _title(model: Model, options: DrawOptions, threshold: int | None) -> str:
    title = f"<b>{model.name}</b>"
    if model.is_flat:
        title += ": a = 0, no hyperplanes"
    if threshold is None or options.dimmed is None:
        return title
    is_counted = ~options.dimmed
    return f"{title}: {threshold_name(threshold)} listens to {is_counted.sum():,} of {len(is_counted):,} objects"


def _highlight(model: Model, frame: Frame, threshold: int | None) -> list[Trace]:
    if threshold is None:
        return []
    return [chosen_line(Boundaries(model, frame).line(threshold))]


def _disagreement(left: Boundaries, right: Boundaries) -> list[Floats]:
    """Return the outlines of where two models predict different ranks. For straight lines they are exact."""
    if not (isinstance(left.shared, Levels) and isinstance(right.shared, Levels)):
        return _traced_disagreement(left, right)
    left_edges = layer_edges(left.model.thresholds)
    right_edges = layer_edges(right.model.thresholds)
    outlines = []
    for rank in range(len(left_edges) - 1):
        for region in left.shared.band(left_edges[rank], left_edges[rank + 1]):
            for low, high in ((-np.inf, right_edges[rank]), (right_edges[rank + 1], np.inf)):
                outlines += right.shared.band(low, high, inside=region)
    return outlines


def _traced_disagreement(left: Boundaries, right: Boundaries) -> list[Floats]:
    """Trace where two models are on opposite sides of some threshold."""
    left_heights = grid_heights(left.model, left.frame)
    right_heights = grid_heights(right.model, right.frame)
    only_left_above = np.minimum(left_heights, -right_heights)
    only_right_above = np.minimum(-left_heights, right_heights)
    opposed = np.maximum(only_left_above, only_right_above).max(axis=1)
    return Curves(opposed, left.frame).band(1e-9, np.inf)
