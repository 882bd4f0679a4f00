"""A picture that only the lessons use: a line placed by hand."""

from ordinal_core.arrays import Floats
from ordinal_lab.figures import traces
from ordinal_lab.figures.boundaries import Boundaries
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions, Objects
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.style import INK, Figure
from ordinal_lab.models.trained import Trained

HANDLE = "#f59e0b"


def by_hand(yours: Trained, handles: Floats, optimum: Trained | None, frame: Frame, options: DrawOptions) -> Figure:
    """Draw the student's line with its two handles, and the optimum if one is given."""
    objects = Objects(yours.data, yours, DrawOptions(options.layers, is_preview=True, settings=options.settings))
    # Only the handles can be dragged. They stand across the margin, where its bracket would be one bar too many.
    made = [trace for trace in plane(objects, frame) if trace["meta"]["role"] != "brackets"]
    for trace in made:
        if trace["meta"]["role"] == "objects":
            trace["meta"] = {"role": "fixed"}
    if optimum:
        best = Boundaries(optimum, frame)
        edges = best.margin_edges(0, *optimum.fit.margins[0])
        made.append(best.lines("optimum", CONTRAST))
        made.append(traces.lines("its margin", "margins", edges, CONTRAST, 1.2, "6px,4px"))
    names = [traces.TEXT_GAP + "line", traces.TEXT_GAP + "margin"]
    made += [
        traces.lines("handles", "stem", [handles], HANDLE, 3),
        traces.markers("handles", "objects", handles, "circle", 20, HANDLE, INK, 1.5, customdata=[0, 1]),
        traces.labels("labels", handles, names, position="top right"),
    ]
    return framed(objects, made, frame.axes(yours.data, "", (0, 1)), [], planes=["x"])
