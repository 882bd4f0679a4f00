"""Disorder: thresholds that have crossed, the scores between them, and the outvoted rank that is the cause."""

from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import traces
from ordinal_lab.figures.boundaries import line_width
from ordinal_lab.figures.layers.record import Depth, Layer, Mark, has_several_thresholds
from ordinal_lab.figures.objects import FEW_MARKS, DrawOptions
from ordinal_lab.figures.panels import Panel, PlanePanel, ScorePanel
from ordinal_lab.figures.style import ALARM, Trace
from ordinal_lab.models.trained import Model, Voting

DISC_COLOUR = "rgba(235,50,65,0.24)"
ROW_COLOUR = "rgba(235,50,65,0.1)"


def marked_as_crossed(model: Model, options: DrawOptions) -> set[int]:
    """Return the thresholds to draw in the alarm colour. An ensemble's share no score, so they have no order."""
    crossed: set[int] = set()
    if options.shows("disorder") and not isinstance(model, Voting):
        for threshold, (score, next_score) in enumerate(pairwise(model.thresholds.tolist())):
            if next_score < score:
                crossed |= {threshold, threshold + 1}
    return crossed


def _disordered_scores(model: Model) -> list[tuple[float, float]]:
    """Return the scores to which the paper's rule gives two ranks, as ranges that do not overlap."""
    neighbours = pairwise(model.thresholds.tolist())
    reversals = sorted((next_score, score) for score, next_score in neighbours if next_score < score)
    merged: list[tuple[float, float]] = []
    for low, high in reversals:
        if merged and low <= merged[-1][1]:
            earlier_low, earlier_high = merged[-1]
            merged[-1] = (earlier_low, max(high, earlier_high))
        else:
            merged.append((low, high))
    return merged


def _hatching(outlines: list[Floats], options: DrawOptions) -> list[Trace]:
    """Hatch the outlines, except in a tug of war, where the hatching would hide the arrows."""
    if not outlines or options.threshold is not None:
        return []
    return [traces.hatched("", "disorder", outlines, opacity=0.35)]


def _hatching_in_plane(panel: PlanePanel) -> list[Trace]:
    levels = panel.boundaries.shared
    if levels is None:
        return []
    outlines = [outline for low, high in _disordered_scores(panel.model) for outline in levels.band(low, high)]
    return _hatching(outlines, panel.options)


def _hatching_on_score_axis(panel: ScorePanel) -> list[Trace]:
    boxes = [traces.box(low, high, panel.bottom, panel.top) for low, high in _disordered_scores(panel.model)]
    return _hatching(boxes, panel.options)


def _red_lines(paths: list[Floats], model: Model) -> list[Trace]:
    return [traces.lines("", "crossed", paths, ALARM, line_width(model) + 0.8)] if paths else []


def _lines_in_plane(panel: PlanePanel) -> list[Trace]:
    if not panel.options.shows("hyperplanes"):
        return []
    crossed = sorted(marked_as_crossed(panel.model, panel.options))
    return _red_lines([path for threshold in crossed for path in panel.boundaries.line(threshold)], panel.model)


def _lines_on_score_axis(panel: ScorePanel) -> list[Trace]:
    if not panel.options.shows("hyperplanes"):
        return []
    crossed = sorted(marked_as_crossed(panel.model, panel.options))
    return _red_lines([panel.threshold_lines[threshold] for threshold in crossed], panel.model)


def _outvoted(panel: Panel) -> dict[int, int]:
    """Return the outvoted ranks of the data, by their rows. A tug of war shows the cause in its balance instead."""
    trained = panel.objects.trained
    if trained is None or panel.options.threshold is not None:
        return {}
    return {row: int(trained.present[row]) for row in trained.outvoted.tolist()}


def _discs(panel: Panel) -> list[Trace]:
    """Put a red disc behind each object of an outvoted rank that has few."""
    objects = panel.objects
    ranks = [rank for rank in _outvoted(panel).values() if objects.counts[rank] <= FEW_MARKS]
    if not ranks:
        return []
    has_discs = np.zeros(len(objects.counts), dtype=bool)
    has_discs[ranks] = True
    own = objects.undimmed[has_discs[objects.data.ranks[objects.undimmed]]]
    size = round(max(16.0, 2.9 * objects.size), 1)
    return [traces.markers("", "outvoted", panel.places[own], "circle", size, DISC_COLOUR, ALARM, 1.2)]


def _rows(panel: ScorePanel) -> list[Trace]:
    """Shade the row of an outvoted rank that has too many objects for discs."""
    left, right = panel.span
    rows = [row for row, rank in _outvoted(panel).items() if panel.objects.counts[rank] > FEW_MARKS]
    boxes = [traces.box(left, right, row - 0.5, row + 0.5) for row in rows]
    return [traces.area("", "outvoted-row", boxes, ROW_COLOUR)] if boxes else []


LAYER = Layer(
    "disorder",
    "Disorder band",
    (
        Mark("disorder", Depth.AREAS, _hatching_in_plane, _hatching_on_score_axis),
        Mark("crossed thresholds", Depth.LINES, _lines_in_plane, _lines_on_score_axis),
        Mark("outvoted rank", Depth.BEHIND_OBJECTS, on_objects=_discs),
        Mark("outvoted rank", Depth.AREAS, on_score_axis=_rows),
    ),
    applies=has_several_thresholds,
)
