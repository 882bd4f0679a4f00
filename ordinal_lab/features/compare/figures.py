"""The hyperplanes of TFM and FFM over the whole range of C."""

from typing import TYPE_CHECKING

import numpy as np

from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.style import INK, Figure
from ordinal_lab.text import threshold_name

if TYPE_CHECKING:
    from ordinal_lab.features.compare.sweep import Sweep

VERDICT_COLOURS = {
    "equivalent": "rgba(24,160,120,0.17)",
    "violated": "rgba(240,170,20,0.22)",
    "disordered": "rgba(217,30,46,0.2)",
}


def sweep_figure(sweep: "Sweep", current: float) -> Figure:
    """Paths are cut off where they leave the data far behind, as they do when a shrinks."""
    settled = np.concatenate([path[sweep.values >= 1].ravel() for path in sweep.paths.values()])
    reach = 2.2 * float(np.nanmax(np.abs(settled), initial=0.5))
    starts, verdicts = zip((sweep.values[0] / 1.2, sweep.verdicts[0]), *sweep.changes, strict=True)
    edges = np.append(starts, sweep.values[-1] * 1.2)
    made = []
    for verdict, colour in VERDICT_COLOURS.items():
        spans = [edges[i : i + 2] for i, found in enumerate(verdicts) if found == verdict]
        boxes = [np.array([[a, -reach], [b, -reach], [b, reach], [a, reach]]) for a, b in spans]
        made.append(traces.area(verdict, "verdict", boxes, colour))
    for strategy, colour, dash in (("ffm", INK, "solid"), ("tfm", CONTRAST, "7px,4px")):
        paths = [np.column_stack([sweep.values, path]) for path in sweep.paths[strategy].T]
        made.append(traces.lines(strategy.upper(), "paths", paths, colour, 2, dash))
    last = sweep.paths["tfm"][-1]
    names = [threshold_name(i) for i in range(len(last))]
    made.append(
        traces.badges(
            "labels", np.column_stack([sweep.values[-2 - 2 * (np.arange(len(last)) % 3)], last]), names, CONTRAST
        )
    )
    made.append(traces.lines("current C", "current", [np.array([[current, -reach], [current, reach]])], "#e08a00", 5))
    layout = style.layout(
        xaxis=style.axis(
            "C", type="log", range=np.log10(edges[[0, -1]]).tolist(), dtick=1, exponentformat="power", fixedrange=True
        ),
        yaxis=style.axis("distance from the centre along a", range=[-reach, reach], fixedrange=True),
        meta={"pick": {"type": "sweep click"}},
    )
    return {"data": traces.finished(made), "layout": layout}
