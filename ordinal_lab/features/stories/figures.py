"""A picture that only the lessons use: a line placed by hand."""

from ordinal_core.arrays import Floats
from ordinal_lab.figures import traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import Look, Objects
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import Boundaries, plane
from ordinal_lab.figures.style import INK, Figure
from ordinal_lab.models.trained import Trained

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
