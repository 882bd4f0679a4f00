"""The score axis: every object at its score, one row per rank, with the thresholds between the rows."""

from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import plane, style, traces
from ordinal_lab.figures.objects import Objects
from ordinal_lab.figures.style import ALARM, GRID, INK, Trace
from ordinal_lab.figures.traces import box
from ordinal_lab.models.trained import Trained
from ordinal_lab.text import number, plotted

Span = tuple[float, float]
MOST_NAMED, MOST_VALUES = 12, 7
# Among more objects than this, a threshold's value would be buried.
MOST_BESIDE_VALUES = 60


def score_range(*models: Trained) -> Span:
    """It holds the objects, margins and intervals of all the models, which share their scores."""
    ends = np.concatenate([ends.ravel() for each in models for ends in (each.fit.margins, each.fit.intervals)])
    low, high = min(models[0].scores.min(), ends.min()), max(models[0].scores.max(), ends.max())
    return float(low - 0.07 * (high - low)), float(high + 0.07 * (high - low))


def axes(trained: Trained | None, span: Span, domain: Span) -> dict[str, Any]:
    names = [plotted(trained.data.rank_names[rank]) for rank in trained.present] if trained else []
    rows: dict[str, Any] = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "range": [-0.55, max(1, len(names)) - 0.45],
    }
    return {
        "xaxis2": style.axis("score f(x)", range=list(span), domain=list(domain), anchor="y2", fixedrange=True),
        "yaxis2": style.axis(anchor="x2", fixedrange=True, **rows) | {"ticks": "", "tickfont": {"color": INK}},
    }


def places_of(trained: Trained) -> Floats:
    """Each object has a height of its own in its row, so that slacks and arrows do not cover each other."""
    order = np.argsort(trained.ranks, kind="stable")
    sizes = np.bincount(trained.ranks)
    place = np.empty(len(order))
    place[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.column_stack([trained.scores, trained.ranks + 0.8 * ((place + 0.5) / sizes[trained.ranks] - 0.5)])


def score_axis(objects: Objects, span: Span) -> list[Trace]:
    trained, layers, focus = objects.trained, objects.look.layers, objects.look.threshold
    if trained is None:
        return []
    thresholds, (left, right), places = trained.thresholds, span, places_of(trained)
    bottom, top = -0.55, len(thresholds) + 0.55
    crossed = plane.marked_as_crossed(thresholds, objects.look)
    between = np.arange(len(thresholds)) + 0.5
    uprights = [np.array([[h, bottom], [h, top]]) for h in thresholds]
    made = [traces.lines("", "rows", [np.array([[left, y], [right, y]]) for y in between], GRID, 1, showlegend=False)]
    if "regions" in layers:
        made += _own_layers(trained, span)
    rows = [box(left, right, rank - 0.5, rank + 0.5) for rank in objects.outvoted.tolist()]
    made.append(traces.area("outvoted rank", "outvoted-row", rows, "rgba(235,50,65,0.1)"))
    intervals = plane.shown_intervals(trained, objects.look).items()
    boxes = [box(low, high, i - 0.5, i + 1.5) for i, (low, high) in intervals if low < high]
    made.append(traces.area("threshold interval", "intervals", boxes, plane.INTERVAL_COLOUR))
    if "disorder" in layers and focus is None:
        made.append(plane.disorder_area([box(*band, bottom, top) for band in plane.disorder_bands(thresholds)]))
    if focus is not None:
        made.append(plane.chosen_line([uprights[focus]]))
    made += objects.slacks(places, np.array([1.0, 0.0]))

    if "margins" in layers:
        # A margin runs only along the rows that must respect it: adjacent ones for TFM, all for FFM.
        reach = np.inf if trained.fit.pairs == "ffm" else 1
        sides = [
            np.array([[h + side, y], [h + side, min(top, max(bottom, y + side * reach))]])
            for i, (h, y) in enumerate(zip(thresholds.tolist(), between.tolist(), strict=True))
            for side in (-1, 1)
            if focus in (None, i)
        ]
        made.append(plane.margin_lines(sides))
    if "hyperplanes" in layers:
        name = "threshold" if trained.fit.rule.is_flat else trained.boundary_name
        made.append(traces.lines(name, "hyperplanes", uprights, INK, plane.line_width(trained)))
        made.append(plane.crossed_lines([uprights[i] for i in sorted(crossed)], trained))
    made += objects.with_marks(places)
    return made + (_threshold_labels(trained, span, crossed) if "hyperplanes" in layers else [])


def _own_layers(trained: Trained, span: Span) -> list[Trace]:
    """In each row, the scores at which that rank is predicted."""
    edges = [span[0], *np.maximum.accumulate(trained.thresholds), span[1]]
    n_ranks = len(trained.data.rank_names)
    return [
        traces.area(
            "predicted rank",
            "regions",
            [box(edges[row], edges[row + 1], row - 0.5, row + 0.5)],
            style.rank_colour(rank, n_ranks, plane.REGION_OPACITY),
        )
        for row, rank in enumerate(trained.present)
    ]


def _threshold_labels(trained: Trained, span: Span, crossed: set[int]) -> list[Trace]:
    """A name on each threshold where its two rows meet, and if there is room its value, away from the next one."""
    thresholds = trained.thresholds.tolist() if len(trained.thresholds) <= MOST_NAMED else []
    gap = "\u00a0" * 5
    spots = {i: np.array([[h, i + 0.5]]) for i, h in enumerate(thresholds)}
    made = plane.threshold_badges(spots, crossed)
    for i, h in enumerate(thresholds if len(spots) <= MOST_VALUES and len(trained.data) <= MOST_BESIDE_VALUES else []):
        share = (h - span[0]) / (span[1] - span[0])
        is_left = share > 0.8 or (share > 0.2 and i > 0 and thresholds[i - 1] > h)
        text, position = (number(h) + gap, "middle left") if is_left else (gap + number(h), "middle right")
        made.append(traces.labels("values", spots[i], [text], ALARM if i in crossed else INK, position))
    return made
