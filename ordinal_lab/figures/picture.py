"""The Playground's picture: the plane beside the score axis, under one legend."""

from collections.abc import Sequence
from typing import Any

from ordinal_core.data.dataset import Dataset
from ordinal_lab.figures import score_axis, style, traces
from ordinal_lab.figures.geometry import Frame, stacked
from ordinal_lab.figures.objects import DrawOptions, Objects
from ordinal_lab.figures.panels import Span
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.style import MUTED, Figure, Trace
from ordinal_lab.models.trained import Model
from ordinal_lab.text import plotted

PANELS = ("plane", "score axis")
_FLAT = "a = 0: every point has the same score,<br>so there is no hyperplane to draw."


def picture(
    data: Dataset,
    model: Model | None,
    frame: Frame,
    options: DrawOptions,
    test_points: Dataset | None = None,
    shading: Sequence[Trace] = (),
    ghost: Sequence[Trace] = (),
) -> Figure:
    """Draw the plane and the score axis. `shading` takes the place of the plane's own areas."""
    objects = Objects(data, model, options)
    span = score_axis.score_range(model) if model else (-1, 1)
    in_plane = plane(objects, frame, test_points, ghost)
    if shading:
        without_areas = [trace for trace in in_plane if "fill" not in trace]
        in_plane = [trace | {"legendrank": 0} for trace in shading] + without_areas
    on_score_axis = traces.on_axes(score_axis.score_axis(objects, span), 2)
    notes = [style.note(_FLAT)] if model and model.is_flat else []
    return framed(objects, in_plane + on_score_axis, both_axes(data, model, frame, span), notes, ["x"], PANELS)


def both_axes(data: Dataset, model: Model | None, frame: Frame, span: Span, share: float = 0.54) -> dict[str, Any]:
    """Return the axes of the plane, in that `share` of the width, and of the score axis. A line goes above it."""
    axes = frame.axes(data, "", (0, share)) | score_axis.axes(model, span, (share + 0.06, 1))
    if frame.is_line:
        return stacked(axes, (0.8, 1), (0, 0.65))
    return axes


def framed(
    objects: Objects,
    drawn: list[Trace],
    axes: dict[str, Any],
    notes: list[Any],
    planes: list[str],
    panels: Sequence[str] = ("left", "right"),
) -> Figure:
    """Make a figure of traces and axes, with a legend of ranks above and one of marks below.

    The margins are fixed, so that the axes never move when an entry comes or goes. `planes` are the axes on which
    objects can be moved. The `panels` have the axes 1 and 2, and a strip on top of one of them has 3 or 4.
    stage/static/layouts.js arranges them for the screen.
    """
    if len(objects.shown) < len(objects.data):
        order = ", violators first" if objects.trained and objects.trained.fit.diagnosis else ""
        sample = f"Showing {len(objects.shown):,} of {len(objects.data):,} objects{order}. All are in the fit."
        notes = [*notes, style.note(sample, 0.09)]
    title = {"text": f"{plotted(objects.data.label, 30)}:", "font": {"color": MUTED, "size": 14}}
    has_headings = any(note.get("name") == "heading" for note in notes)
    layout = style.layout(
        **axes,
        annotations=notes,
        margin={"l": 54, "r": 6, "t": 54 if has_headings else 32, "b": 96, "autoexpand": False},
        legend=style.legend(
            x=0, y=0, xref="container", yref="container", yanchor="bottom", maxheight=62, font={"size": 13}
        ),
        legend2=style.legend(
            x=0, y=1, yref="container", yanchor="top", maxheight=36, title=title, itemsizing="constant"
        ),
        showlegend=True,
        dragmode="pan",
        meta={"planes": planes, "panels": list(panels) if "xaxis2" in axes else []},
    )
    return {"data": traces.finished(drawn, objects.is_crowded), "layout": layout}
