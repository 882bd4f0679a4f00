"""The score axis: every object at its score, one row per rank, with the thresholds between the rows."""

from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.engine.trained import Trained
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.objects import Objects
from ordinal_lab.figures.plane import INTERVAL_COLOUR, disorder_bands, reversed_thresholds
from ordinal_lab.figures.style import ALARM, GRID, INK, MUTED, Trace
from ordinal_lab.text import number, plotted, threshold_name


def score_range(trained: Trained) -> tuple[float, float]:
    low = min(trained.scores.min(), trained.thresholds.min() - 1, trained.fit.intervals.min())
    high = max(trained.scores.max(), trained.thresholds.max() + 1, trained.fit.intervals.max())
    return float(low - 0.07 * (high - low)), float(high + 0.07 * (high - low))


def axes(trained: Trained | None, domain: tuple[float, float]) -> dict[str, Any]:
    names = [plotted(trained.data.rank_names[rank], 11) for rank in trained.present] if trained else []
    rows: dict[str, Any] = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "range": [-0.55, max(1, len(names)) - 0.45],
    }
    span = list(score_range(trained)) if trained else [-1, 1]
    return {
        "xaxis2": style.axis("score f(x)", range=span, domain=list(domain), anchor="y2", fixedrange=True),
        "yaxis2": style.axis(anchor="x2", fixedrange=True, **rows) | {"ticks": "", "tickfont": {"color": INK}},
    }


def score_axis(objects: Objects) -> list[Trace]:
    trained, layers = objects.trained, objects.look.layers
    if trained is None:
        return []
    thresholds, (left, right) = trained.thresholds, score_range(trained)
    bottom, top = -0.55, len(thresholds) + 0.55
    between = np.arange(len(thresholds)) + 0.5
    made = [traces.lines("", "rows", [np.array([[left, y], [right, y]]) for y in between], GRID, 1, showlegend=False)]
    if "regions" in layers:
        made += _own_layers(trained, left, right)
    if "intervals" in layers:
        boxes = [
            _box(low, high, y - 1, y + 1)
            for (low, high), y in zip(trained.fit.intervals, between, strict=True)
            if low < high
        ]
        made.append(traces.area("threshold interval", "intervals", boxes, INTERVAL_COLOUR))
    if "disorder" in layers:
        made.append(
            traces.hatched("disorder", "disorder", [_box(*band, bottom, top) for band in disorder_bands(thresholds)])
        )

    places = np.column_stack([trained.scores, trained.ranks + _spread(trained)])
    made += objects.slacks(places, np.array([1.0, 0.0]))

    if "margins" in layers:
        # A margin runs only along the rows that must respect it: adjacent ones for TFM, all for FFM.
        reach = np.inf if trained.fit.pairs == "ffm" else 1
        steps = [
            np.array([[h - 1, max(bottom, y - reach)], [h - 1, y], [h + 1, y], [h + 1, min(top, y + reach)]])
            for h, y in zip(thresholds, between, strict=True)
        ]
        made.append(traces.lines("margin", "margins", steps, MUTED, 1.2, "6px,4px"))
    if "hyperplanes" in layers:
        uprights = [np.array([[h, bottom], [h, top]]) for h in thresholds]
        made.append(
            traces.lines(
                "threshold" if trained.fit.rule.is_flat else trained.boundary_name,
                "hyperplanes",
                uprights,
                INK,
                2.2 if len(thresholds) < 9 else 1,
            )
        )
    made += objects.with_marks(places)
    return made + (_threshold_labels(trained, left, right) if "hyperplanes" in layers else [])


def _box(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def _own_layers(trained: Trained, left: float, right: float) -> list[Trace]:
    """In each row, the scores at which that rank is predicted."""
    edges = [left, *np.maximum.accumulate(trained.thresholds), right]
    n_ranks = len(trained.data.rank_names)
    return [
        traces.area(
            "predicted rank",
            "regions",
            [_box(edges[row], edges[row + 1], row - 0.5, row + 0.5)],
            style.rank_colour(rank, n_ranks, 0.16),
        )
        for row, rank in enumerate(trained.present)
    ]


def _spread(trained: Trained) -> Floats:
    """A height of its own for each object in its row, so that slacks do not cover each other."""
    order = np.argsort(trained.ranks, kind="stable")
    sizes = np.bincount(trained.ranks)
    place = np.empty(len(order))
    place[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return 0.76 * ((place + 0.5) / sizes[trained.ranks] - 0.5)


def _threshold_labels(trained: Trained, left: float, right: float) -> list[Trace]:
    """A name on each threshold where its two rows meet, and with few rows its value on the roomier side."""
    crossed, made, gap = reversed_thresholds(trained.thresholds), [], "\u00a0" * 5
    for i, h in enumerate(trained.thresholds if len(trained.thresholds) <= 12 else []):
        spot, colour = np.array([[h, i + 0.5]]), ALARM if i in crossed else INK
        text, position = (number(h) + gap, "top left") if h - left > right - h else (gap + number(h), "bottom right")
        made.append(traces.badges("labels", spot, [threshold_name(i)], colour))
        if len(trained.thresholds) <= 7:
            made.append(traces.labels("labels", spot, [text], colour, position))
    return made
