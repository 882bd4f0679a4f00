"""The score axis: every object at its score, one row per rank, with the thresholds between the rows."""

from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import layers, style, traces
from ordinal_lab.figures.boundaries import chosen_line
from ordinal_lab.figures.layers.record import Depth
from ordinal_lab.figures.objects import Objects
from ordinal_lab.figures.panels import ROW_REACH, ScorePanel, Span
from ordinal_lab.figures.style import GRID, INK, Trace
from ordinal_lab.models.trained import Model, Trained
from ordinal_lab.text import plotted


def score_range(*models: Model) -> Span:
    """Return a range that holds the objects, margins and intervals of all the models, which share their scores."""
    ends = [models[0].scores]
    for model in models:
        ends.append(model.thresholds)
        if isinstance(model, Trained):
            ends += [model.fit.margins.ravel(), model.fit.intervals.ravel()]
    scores = np.concatenate(ends)
    low, high = float(scores.min()), float(scores.max())
    room = 0.07 * (high - low)
    return low - room, high + room


def axes(model: Model | None, span: Span, domain: Span) -> dict[str, Any]:
    """Return the two axes of the second panel, which takes the `domain` of the figure's width."""
    names = [plotted(model.data.rank_names[rank]) for rank in model.present] if model else []
    rows = style.axis(
        anchor="x2",
        fixedrange=True,
        tickvals=list(range(len(names))),
        ticktext=names,
        range=[-ROW_REACH, max(0, len(names) - 1) + ROW_REACH],
        ticks="",
        tickfont={"color": INK},
    )
    scores = style.axis("score f(x)", range=list(span), domain=list(domain), anchor="y2", fixedrange=True)
    return {"xaxis2": scores, "yaxis2": rows}


def places_of(model: Model) -> Floats:
    """Return each object's score and height. Heights differ within a row, so slacks and arrows do not overlap."""
    order = model.ranks.argsort(kind="stable")
    sizes = np.bincount(model.ranks)
    first_of_rank = sizes.cumsum() - sizes
    place_in_rank = np.empty(len(order))
    place_in_rank[order] = np.arange(len(order)) - first_of_rank.repeat(sizes)
    share = (place_in_rank + 0.5) / sizes[model.ranks]
    return np.array([model.scores, model.ranks + 0.8 * (share - 0.5)]).T


def score_axis(objects: Objects, span: Span) -> list[Trace]:
    """Draw the rows, the objects and the model's layers. Without a model there are no scores to draw."""
    model = objects.model
    if model is None:
        return []
    panel = ScorePanel(objects, places_of(model), model, span)
    left, right = span
    dividers = [np.array([[left, row + 0.5], [right, row + 0.5]]) for row in range(len(model.thresholds))]
    own = {Depth.AREAS: [traces.lines("", "rows", dividers, GRID, 1, showlegend=False)]}
    if objects.options.threshold is not None:
        own[Depth.HIGHLIGHTS] = [chosen_line([panel.threshold_lines[objects.options.threshold]])]
    return layers.draw(panel, own)
