"""The Playground's picture: the plane beside the score axis, under one legend."""

from collections.abc import Sequence
from typing import Any

from ordinal_core.data.dataset import Dataset
from ordinal_lab.figures import score_axis, style, traces
from ordinal_lab.figures.geometry import Frame, stacked
from ordinal_lab.figures.objects import Look, Objects
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.score_axis import Span
from ordinal_lab.figures.style import MUTED, Figure, Trace
from ordinal_lab.models.trained import Trained
from ordinal_lab.text import plotted

PANELS = ("plane", "score axis")
_LEGEND_ORDER = (
    *("map", "forces", "ignored-forces", "chosen", "hyperplanes", "margins", "intervals", "regions", "direction"),
    *("on-margin", "shifted", "slacks", "crossed", "disorder", "outvoted", "outvoted-row", "violators"),
    *("allowed", "excess"),
)


def picture(
    data: Dataset,
    trained: Trained | None,
    frame: Frame,
    look: Look,
    fresh: Dataset | None = None,
    shading: Sequence[Trace] = (),
) -> Figure:
    """`shading` takes the place of the plane's own areas."""
    objects, span = Objects(data, trained, look), score_axis.score_range(trained) if trained else (-1, 1)
    drawn = plane(objects, frame, fresh) + traces.on_axes(score_axis.score_axis(objects, span), 2)
    if shading:
        drawn = [*shading, *(trace for trace in drawn if "fill" not in trace or "xaxis" in trace)]
    notes = []
    if trained and trained.fit.rule.is_flat:
        notes.append(style.note("a = 0: every point has the same score,<br>so there is no hyperplane to draw."))
    if trained and fresh is not None:
        wrong = [(trained.predicted != data.ranks).mean(), (trained.predict(fresh.features) != fresh.ranks).mean()]
        notes.append(style.note(f"Wrong rank: <b>{wrong[0]:.0%}</b> of training, <b>{wrong[1]:.0%}</b> of test points"))
    return framed(objects, drawn, both_axes(data, trained, frame, span), notes, ["x"], PANELS)


def both_axes(data: Dataset, trained: Trained | None, frame: Frame, span: Span, share: float = 0.54) -> dict[str, Any]:
    """The plane takes that `share` of the width. A line goes above the score axis instead."""
    axes = frame.axes(data, "", (0, share)) | score_axis.axes(trained, span, (share + 0.06, 1))
    return stacked(axes, (0.8, 1), (0, 0.65)) if frame.is_line else axes


def framed(
    objects: Objects,
    drawn: list[Trace],
    axes: dict[str, Any],
    notes: list[Any],
    planes: list[str],
    panels: Sequence[str] = ("left", "right"),
) -> Figure:
    """Fixed margins hold the legends, so that the axes never move when an entry comes or goes.

    `planes` are the axes on which objects can be moved. The `panels` have the axes 1 and 2, and any strip that belongs
    to one of them has 3 or 4. stage/static/layouts.js arranges them for the screen.
    """
    if len(objects.shown) < len(objects.data):
        order = ", violators first" if objects.trained and objects.trained.fit.diagnosis else ""
        sample = f"Showing {len(objects.shown):,} of {len(objects.data):,} objects{order}. All are in the fit."
        notes = [*notes, style.note(sample, 0.09)]
    for trace in drawn:
        role = trace["meta"]["role"]
        trace.setdefault("legendrank", _LEGEND_ORDER.index(role) if role in _LEGEND_ORDER else len(_LEGEND_ORDER))
    title = {"text": f"{plotted(objects.data.label, 30)}:", "font": {"color": MUTED, "size": 14}}
    is_headed = any(note.get("name") == "heading" for note in notes)
    layout = style.layout(
        **axes,
        annotations=notes,
        margin={"l": 54, "r": 6, "t": 54 if is_headed else 32, "b": 96, "autoexpand": False},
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
    return {"data": traces.finished(drawn, objects.crowded), "layout": layout}
