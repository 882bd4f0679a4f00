"""The two errors against C or γ, one above the other."""

from collections.abc import Sequence

import numpy as np

from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.style import FOCUS, INK, Figure, Trace
from ordinal_lab.models.errors import RANKS_OFF, WRONG_RANK, ErrorCurve


def _panel(curves: Sequence[ErrorCurve], measure: str, symbol: str, current: float) -> tuple[list[Trace], float]:
    """Draw one measure, solid on new data and dashed in training. Also return the height that the panel needs."""
    colours = [INK] if len(curves) == 1 else [CONTRAST, INK]
    made = []
    for curve, colour in zip(curves, colours, strict=True):
        new = np.column_stack([curve.values, [getattr(rates, measure) for rates in curve.new]])
        training = np.column_stack([curve.values, [getattr(rates, measure) for rates in curve.training]])
        made.append(traces.lines(f"{curve.name}, new data", f"{measure} new data", [new], colour, 2.6))
        made.append(traces.lines(f"{curve.name}, training", f"{measure} training", [training], colour, 1.6, "5px,4px"))
    top = 1.1 * max(0.05, *(trace["y"].max(initial=0) for trace in made))
    mark = traces.lines(f"current {symbol}", "current", [np.array([[current, 0], [current, top]])], FOCUS, 5)
    return [mark, *made], top


def error_figure(curves: Sequence[ErrorCurve], symbol: str, current: float, click_event: str) -> Figure:
    """Draw the errors against the setting that is called `symbol`. A click sends an event with the place."""
    wrong, most_wrong = _panel(curves, "wrong", symbol, current)
    ranks_off, most_off = _panel(curves, "ranks_off", symbol, current)
    values = [current, *(value for curve in curves for value in curve.values)]
    span = np.log10([min(values) / 1.2, max(values) * 1.2]).tolist()
    layout = style.layout(
        xaxis=style.axis(symbol, type="log", range=span, dtick=1, exponentformat="power", fixedrange=True),
        yaxis=style.axis(RANKS_OFF, range=[0, most_off], domain=[0, 0.46], fixedrange=True),
        yaxis2=style.axis(WRONG_RANK, range=[0, most_wrong], domain=[0.54, 1], fixedrange=True, tickformat=".0%"),
        meta={"pick": {"type": click_event}},
    )
    return {"data": traces.finished([*(trace | {"yaxis": "y2"} for trace in wrong), *ranks_off]), "layout": layout}
