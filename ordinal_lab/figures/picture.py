"""The Playground's picture: the plane beside the score axis, under one legend."""

from typing import Any

from ordinal_core.data.dataset import Dataset
from ordinal_lab.engine.trained import Trained
from ordinal_lab.figures import score_axis, style, traces
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import Look, Objects
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.style import INK, MUTED, PAPER, Figure
from ordinal_lab.text import plotted

_LEGEND_ORDER = (
    *("hyperplanes", "margins", "intervals", "regions", "direction", "on-margin", "shifted", "slacks"),
    *("disorder", "violators", "allowed", "excess"),
)


def picture(data: Dataset, trained: Trained | None, frame: Frame, look: Look, fresh: Dataset | None = None) -> Figure:
    objects = Objects(data, trained, look)
    drawn = plane(objects, frame, fresh) + traces.on_axes(score_axis.score_axis(objects), 2)
    axes = frame.axes(data, "", (0, 0.55)) | score_axis.axes(trained, (0.63, 1))
    notes = []
    if trained and trained.fit.rule.is_flat:
        notes.append(note("a = 0: every point has the same score,<br>so there is no hyperplane to draw.", 0.275, 0.95))
    if trained and fresh is not None:
        wrong = [(trained.predicted != data.ranks).mean(), (trained.predict(fresh.features) != fresh.ranks).mean()]
        text = f"Wrong rank: <b>{wrong[0]:.0%}</b> of training, <b>{wrong[1]:.0%}</b> of test points"
        notes.append(style.heading(text, 1) | {"xanchor": "right"})
    return framed(objects, drawn, axes, notes, planes=["x"])


def framed(
    objects: Objects,
    drawn: list[style.Trace],
    axes: dict[str, Any],
    notes: list[Any],
    planes: list[str],
    headed: bool = False,
) -> Figure:
    """Fixed margins hold the legends, so that the axes never move when an entry comes or goes."""
    if len(objects.shown) < len(objects.data):
        order = ", violators first" if objects.trained and objects.trained.fit.diagnosis else ""
        sample = f"Showing {len(objects.shown):,} of {len(objects.data):,} objects{order}. All are in the fit."
        notes = [*notes, note(sample, 0.275, 0.07)]
    for trace in drawn:
        role = trace["meta"]["role"]
        trace.setdefault("legendrank", _LEGEND_ORDER.index(role) if role in _LEGEND_ORDER else len(_LEGEND_ORDER))
    title = {"text": f"{plotted(objects.data.label, 30)}:", "font": {"color": MUTED, "size": 14}}
    layout = style.layout(
        **axes,
        annotations=notes,
        margin={"l": 54, "r": 6, "t": 54 if headed or len(planes) > 1 else 32, "b": 96, "autoexpand": False},
        legend=style.legend(
            x=0,
            y=0,
            xref="container",
            yref="container",
            yanchor="bottom",
            maxheight=62,
            font={"size": 12.5},
            entrywidth=100,
        ),
        legend2=style.legend(
            x=0, y=1, yref="container", yanchor="top", maxheight=36, title=title, itemsizing="constant"
        ),
        showlegend=True,
        dragmode="pan",
        meta={"planes": planes},
    )
    return {"data": traces.finished(drawn, objects.crowded), "layout": layout}


def note(text: str, x: float, y: float) -> dict[str, Any]:
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "top"}
    return {
        "text": text,
        "showarrow": False,
        "bgcolor": PAPER,
        "opacity": 0.92,
        "borderpad": 3,
        "font": {"color": INK},
        **place,
    }
