"""Each rank's probability along the score."""

import numpy as np

from ordinal_core.ordinal.proportional_odds import Calibration
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.style import INK, Figure
from ordinal_lab.models.trained import Trained
from ordinal_lab.text import plotted


def probability_figure(trained: Trained, calibration: Calibration) -> Figure:
    offset = trained.scaling.offset(trained.rule)
    names = trained.data.rank_names
    low, high = np.quantile(trained.scores, [0.001, 0.999]) + offset
    scores = np.linspace(low, high, 200) if high > low else np.array([low - 1, low + 1])
    cuts = [np.array([[h, 0], [h, 1]]) for h in trained.thresholds + offset]
    made = [
        traces.lines(plotted(name, 30), "probability", [np.column_stack([scores, curve])], colour, 3.5)
        for rank, (name, curve) in enumerate(zip(names, calibration.probabilities(scores).T, strict=True))
        for colour in [style.rank_colour(rank, len(names), brightness=0.9)]
    ]
    made.append(traces.lines("threshold", "thresholds", cuts, INK, 1, "4px,4px"))
    layout = style.layout(
        xaxis=style.axis("score", range=scores[[0, -1]].tolist(), fixedrange=True),
        yaxis=style.axis("probability", range=[0, 1], tickformat=".0%", fixedrange=True),
    )
    return {"data": traces.finished(made), "layout": layout}
