"""Pictures that only the lessons use: a line placed by hand, and one threshold's loss."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_lab.engine.trained import Trained
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import Look, Objects
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import INTERVAL_COLOUR, Boundaries, plane
from ordinal_lab.figures.style import INK, Figure
from ordinal_lab.text import threshold_name

HANDLE = "#f59e0b"


def by_hand(yours: Trained, handles: Floats, optimum: Trained | None, frame: Frame, look: Look) -> Figure:
    objects = Objects(yours.data, yours, Look(look.layers, draft=True))
    made = [
        trace | {"meta": {"role": "fixed"}} if trace["meta"]["role"] == "objects" else trace
        for trace in plane(objects, frame)
    ]
    if optimum:
        best = Boundaries(optimum, frame)
        made += [
            best.lines("optimum", CONTRAST),
            traces.lines("its margin", "margins", best.margins(), CONTRAST, 1.2, "6px,4px"),
        ]
    made += [
        traces.lines("handles", "stem", [handles], HANDLE, 3),
        traces.markers("handles", "objects", handles, "circle", 20, HANDLE, INK, 1.5, customdata=[0, 1]),
        traces.labels("labels", handles, ["\u00a0" * 5 + name for name in ("line", "margin")], position="middle right"),
    ]
    return framed(objects, made, frame.axes(yours.data, "", (0, 1)), [], planes=["x"])


def with_loss(trained: Trained, threshold: int, frame: Frame, look: Look) -> Figure:
    """The plane, beside the total slack at one threshold as that threshold alone slides."""
    m, name = len(trained.thresholds), threshold_name(threshold)
    heard = counted_pairs(trained.ranks, m, trained.fit.pairs)[:, threshold]
    scores, side = trained.scores[heard], sides(trained.ranks, m)[heard, threshold]
    (low, high), chosen = trained.fit.intervals[threshold], trained.thresholds[threshold]
    left, right = low - 1.2, high + 1.2
    places = np.unique(np.clip([left, right, chosen, *(scores - side)], left, right))
    curve = np.column_stack([places, [np.maximum(0, 1 - side * (scores - h)).sum() for h in places]])
    least, most = curve[:, 1].min(), curve[:, 1].max()
    bottom, top = least - 0.15 * (most - least), most + 0.05 * (most - least)
    box = np.array([[low, bottom], [high, bottom], [high, top], [low, top]])
    panel = [
        traces.area("threshold interval", "intervals", [box] * bool(low < high), INTERVAL_COLOUR),
        traces.lines("total slack", "loss", [curve], CONTRAST, 3),
        traces.markers("a bend", "bends", curve[1:-1][np.isin(places[1:-1], scores - side)], "circle", 8, CONTRAST),
        traces.badges("labels", np.array([[chosen, (least + bottom) / 2]]), [name]),
    ]
    objects = Objects(trained.data, trained, look)
    axes = frame.axes(trained.data, "", (0, 0.55)) | {
        "xaxis2": style.axis(
            f"if {name} were here", range=[left, right], domain=[0.64, 1], anchor="y2", fixedrange=True
        ),
        "yaxis2": style.axis(
            f"total slack at {name}", range=[bottom, top], anchor="x2", fixedrange=True, showticklabels=False, ticks=""
        ),
    }
    return framed(objects, plane(objects, frame) + traces.on_axes(panel, 2), axes, [], planes=["x"])
