"""The two errors against C or γ, one above the other."""

from collections.abc import Sequence

import numpy as np

from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.style import FOCUS, INK, Figure
from ordinal_lab.models.error_curves import SWEPT, ErrorCurve
from ordinal_lab.models.errors import RANKS_OFF, WRONG_RANK


def error_figure(curves: Sequence[ErrorCurve], setting: str, current: float) -> Figure:
    """Draw the errors on new data as solid lines, and those in training dashed. A click sets the `setting`."""
    swept = SWEPT[setting]
    colours = [INK] if len(curves) == 1 else [CONTRAST, INK]
    made = []
    axes = {}
    for axis, measure, title, domain in (
        ("y2", "wrong", WRONG_RANK, [0.54, 1]),
        ("y", "ranks_off", RANKS_OFF, [0, 0.46]),
    ):
        own = []
        for curve, colour in zip(curves, colours, strict=True):
            for name, rates, width, dash in (
                ("new data", curve.new, 2.6, "solid"),
                ("training", curve.training, 1.6, "5px,4px"),
            ):
                path = np.column_stack([curve.values, [getattr(each, measure) for each in rates]])
                own.append(traces.lines(f"{curve.name}, {name}", f"{measure} {name}", [path], colour, width, dash))
        top = 1.1 * max(0.05, *(trace["y"].max(initial=0) for trace in own))
        mark = traces.lines(f"current {swept.symbol}", "current", [np.array([[current, 0], [current, top]])], FOCUS, 5)
        made += [trace | {"yaxis": axis} for trace in [mark, *own]]
        ticks = {"tickformat": ".0%"} if measure == "wrong" else {}
        axes[axis.replace("y", "yaxis")] = style.axis(title, range=[0, top], domain=domain, fixedrange=True, **ticks)
    span = np.log10([swept.steps[0] / 1.2, swept.steps[-1] * 1.2]).tolist()
    across = style.axis(swept.symbol, type="log", range=span, dtick=1, exponentformat="power", fixedrange=True)
    layout = style.layout(xaxis=across, meta={"pick": {"type": f"pick {setting}"}}, **axes)
    return {"data": traces.finished(made), "layout": layout}
