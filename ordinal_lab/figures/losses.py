"""The plane beside one object's loss against its score, under TFM and FFM, with the two errors beneath them."""

from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.boundaries import threshold_badges
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.layers.disorder import marked_as_crossed
from ordinal_lab.figures.objects import DrawOptions, Objects, halo
from ordinal_lab.figures.panels import Span
from ordinal_lab.figures.picture import both_axes, framed
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.score_axis import score_range
from ordinal_lab.figures.style import GRID, INK, MUTED, Figure, Trace
from ordinal_lab.models.losses import ObjectLoss
from ordinal_lab.text import plotted

_PARTED_COLOUR = "rgba(255,205,40,0.35)"
# The panel reaches this far above the most ranks that the object can be off, since the errors must stay readable.
_HEADROOM = 3.0


def loss_picture(loss: ObjectLoss, frame: Frame, options: DrawOptions) -> Figure:
    trained = loss.trained
    objects = Objects(trained.data, trained, options)
    span = score_range(trained)
    most_off = float(loss.ranks_off(np.array(span)).max())
    top = max(most_off + _HEADROOM, 1.15 * float(loss.losses(np.array([loss.score]), "ffm")[0]))
    bottom = -0.11 * top
    made = _errors(loss, span) + _parted(loss, span) + _thresholds(loss, options, bottom, top) + _curves(loss, span)
    axes = both_axes(trained.data, trained, frame, span, share=0.5)
    ticks = list(range(0, int(top) + 1, 1 + int(top) // 8))
    axes["yaxis2"] = {
        **style.axis(anchor="x2", range=[bottom, top], fixedrange=True, tickvals=ticks),
        **{name: value for name, value in axes["yaxis2"].items() if name == "domain"},
    }
    rank = plotted(trained.data.rank_names[trained.data.ranks[loss.index]], 24)
    heading = style.heading(f"Loss of a “{rank}” object", 2)
    return framed(objects, plane(objects, frame) + traces.on_axes(made, 2), axes, [heading], ["x"], ("plane", "losses"))


def _bends(loss: ObjectLoss, span: Span) -> Floats:
    """Return the scores between which both losses are straight."""
    thresholds = loss.trained.thresholds
    return np.unique(np.clip([*span, *(thresholds - 1), *(thresholds + 1)], *span))


def _parted(loss: ObjectLoss, span: Span) -> list[Trace]:
    """Shade what FFM charges beyond TFM."""
    bends = _bends(loss, span)
    upper, lower = (np.column_stack([bends, loss.losses(bends, strategy)]) for strategy in ("ffm", "tfm"))
    if np.allclose(upper, lower):
        return []
    name = "ignored by TFM: (18) fails" if loss.trained.strategy == "tfm" else "ignored by TFM"
    return [traces.area(name, "parted", [np.vstack([upper, lower[::-1]])], _PARTED_COLOUR, legendrank=5)]


def _errors(loss: ObjectLoss, span: Span) -> list[Trace]:
    """Draw the two errors as steps: 1 for any wrong rank, and on top of that the further ranks off."""
    edges = np.unique(np.clip([*span, *loss.trained.thresholds], *span))
    steps = list(zip(pairwise(edges), loss.ranks_off((edges[:-1] + edges[1:]) / 2), strict=True))
    wrong = [traces.box(start, end, 0, 1) for (start, end), height in steps if height]
    further = [traces.box(start, end, 1, height) for (start, end), height in steps if height > 1]
    return [
        traces.area("wrong rank", "wrong rank", wrong, "rgba(194,87,154,0.3)", legendrank=4),
        traces.area("more ranks off", "ranks off", further, "rgba(128,138,155,0.35)", legendrank=4),
    ]


def _thresholds(loss: ObjectLoss, options: DrawOptions, bottom: float, top: float) -> list[Trace]:
    scores = loss.trained.thresholds.tolist()
    uprights = [np.array([[score, 0], [score, top]]) for score in scores]
    spots = {threshold: np.array([[score, bottom / 2]]) for threshold, score in enumerate(scores)}
    lines = traces.lines("", "rows", uprights, GRID, 1.5, showlegend=False)
    return [lines, *threshold_badges(spots, marked_as_crossed(loss.trained, options), MUTED)]


def _curves(loss: ObjectLoss, span: Span) -> list[Trace]:
    """Draw each strategy's loss, and the object on it. With two ranks they are the same hinge."""
    bends = _bends(loss, span)
    strategies = [("ffm", "FFM's loss", INK, "solid"), ("tfm", "TFM's loss", CONTRAST, "8px,5px")]
    if len(loss.trained.thresholds) == 1:
        strategies = [("ffm", "hinge loss", INK, "solid")]
    data = loss.trained.data
    rank = int(data.ranks[loss.index])
    fill = style.rank_colour(rank, len(data.rank_names))
    curves = []
    places = []
    for strategy, name, colour, dash in strategies:
        path = np.column_stack([bends, loss.losses(bends, strategy)])
        curves.append(traces.lines(name, f"{strategy} loss", [path], colour, 3, dash, legendrank=3))
        places.append([loss.score, loss.losses(np.array([loss.score]), strategy)[0]])
    on_curves = np.unique(places, axis=0)
    marks = traces.markers("", "on-loss", on_curves, style.rank_symbol(rank), 13, fill, showlegend=False)
    return [*curves, halo("selected", on_curves), marks]
