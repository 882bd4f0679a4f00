"""The experiments' charts."""

from typing import Any

import numpy as np

from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.style import INK, MUTED, Figure
from ordinal_lab.models.errors import RANKS_OFF, WRONG_RANK

Row = dict[str, Any]
BAR_WIDTH = 0.94
VERDICT_FILLS = {
    "equivalent": "rgba(24,160,120,0.45)",
    "violated": "rgba(240,170,20,0.5)",
    "disordered": "rgba(229,48,63,0.62)",
}


def verdict_map(cells: list[Row], against: str, title: str, has_noise: bool = True) -> Figure:
    """Draw a grid of bars, each divided into the three verdicts and labelled with the share that breaks (18)."""
    noises, values = (sorted({cell[key] for cell in cells}) for key in ("noise", against))
    boxes: dict[str, list[Any]] = {verdict: [] for verdict in VERDICT_FILLS}
    places = []
    texts = []
    hovers = []
    for cell in cells:
        x, y = noises.index(cell["noise"]), values.index(cell[against])
        left = x - BAR_WIDTH / 2
        for verdict, found in boxes.items():
            right = left + BAR_WIDTH * cell[verdict] / cell["trials"]
            found.append(np.array([[left, y - 0.44], [right, y - 0.44], [right, y + 0.44], [left, y + 0.44]]))
            left = right
        low, high = cell["equivalent_interval"]
        places.append([x, y])
        failing = 1 - cell["equivalent"] / cell["trials"]
        texts.append(f"<b>{failing:.0%} fail</b><br>{1 - high:.0%} to {1 - low:.0%}")
        hovers.append(
            "<br>".join("{}: {} ({:.0%} to {:.0%})".format(v, cell[v], *cell[f"{v}_interval"]) for v in boxes)
        )
    made = [traces.area(verdict, "cells", found, VERDICT_FILLS[verdict]) for verdict, found in boxes.items()]
    made.append(
        traces.labels("labels", np.array(places), texts)
        | {"hovertext": hovers, "hoverinfo": "text", "textfont": {"color": INK}}
    )

    def axis(name: str, ticks: list[float]) -> dict[str, Any]:
        labels = {"tickvals": list(range(len(ticks))), "ticktext": [f"{tick:g}" for tick in ticks]}
        return style.axis(name, range=[-0.5, len(ticks) - 0.5], fixedrange=True, **labels)

    layout = style.layout(xaxis=axis("noise", noises), yaxis=axis(title, values), meta={"pick": {"type": "cell"}})
    if not has_noise:
        layout |= {"xaxis": layout["xaxis"] | {"visible": False}, "meta": {}}
    return {"data": traces.finished(made), "layout": layout}


def extra_errors(summary: list[Row], by: str) -> Figure:
    """Draw how far TFM's and explicit order's errors lie above FFM's: the wrong ranks, and below them the ranks off."""
    level = np.array([[-0.5, 0], [len(summary) - 0.5, 0]])
    made = []
    for measure, axis in (("_wrong", "y2"), ("", "y")):
        made.append(traces.lines("FFM; below it is better", "level", [level], MUTED, 1.5, "6px,4px", yaxis=axis))
        for name, label, colour, symbol, shift in (
            ("tfm", "TFM", CONTRAST, "circle", -0.08),
            ("explicit", "Explicit order", INK, "square", 0.08),
        ):
            extra, reach = np.array([line[f"{name}{measure}_extra"] for line in summary]).T
            points = np.column_stack([np.arange(len(summary)) + shift, extra])
            bars = {"array": reach, "color": colour, "thickness": 2}
            made.append(traces.markers(label, f"extra{measure}", points, symbol, 11, colour, error_y=bars, yaxis=axis))
    ticks = {"tickvals": list(range(len(summary))), "ticktext": [f"{line[by]:g}" for line in summary]}
    upright = {"fixedrange": True, "automargin": True}
    layout = style.layout(
        xaxis=style.axis(by, range=level[:, 0].tolist(), fixedrange=True, **ticks),
        yaxis=style.axis(RANKS_OFF, domain=[0, 0.46], tickformat="+.2~f", **upright),
        yaxis2=style.axis(WRONG_RANK, domain=[0.54, 1], tickformat="+.1~%", **upright),
    )
    return {"data": traces.finished(made), "layout": layout}


def cost_ratios(summary: list[Row], against: str, title: str) -> Figure:
    """Draw how many times longer FFM takes than TFM, as measured and as predicted."""
    x, m = (np.array([line[key] for line in summary], dtype=float) for key in (against, "thresholds"))
    made = []
    for solver, colour, predicted, law in (
        ("dense", CONTRAST, m**3 / 8, "the paper's m³/8"),
        ("structured", INK, m / 2, "m/2"),
    ):
        ratios = np.column_stack([x, [line[f"{solver}_ffm"] / line[f"{solver}_tfm"] for line in summary]])
        name = "dense dual" if solver == "dense" else "structured solver"
        made += [
            traces.lines(f"{name}, measured", "measured", [ratios], colour, 2.5) | {"mode": "lines+markers"},
            traces.lines(law, "predicted", [np.column_stack([x, predicted])], colour, 1.5, "6px,4px"),
        ]
    layout = style.layout(
        xaxis=style.axis(title, type="log", tickvals=x.tolist(), fixedrange=True),
        yaxis=style.axis(
            "FFM's time over TFM's",
            type="log",
            tickvals=[0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500],
            fixedrange=True,
            automargin=True,
        ),
    )
    return {"data": traces.finished(made), "layout": layout}
