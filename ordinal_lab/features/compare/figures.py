"""The hyperplanes of TFM and FFM over the whole range of C."""

from typing import TYPE_CHECKING

import numpy as np

from ordinal_lab.figures import style, traces
from ordinal_lab.figures.compare import CONTRAST
from ordinal_lab.figures.style import FOCUS, INK, VERDICT_COLOURS, Figure
from ordinal_lab.state.fields import C_STEPS
from ordinal_lab.text import threshold_name

if TYPE_CHECKING:
    from ordinal_lab.models.sweep import Sweep


def sweep_figure(truncated: "Sweep", full: "Sweep", current: float) -> Figure:
    """Draw each hyperplane's position against C. A path is cut off where it leaves the data far behind."""
    values = np.array(C_STEPS)
    settled = np.concatenate([each.paths[values >= 1].ravel() for each in (truncated, full)])
    reach = 2.2 * float(np.nanmax(np.abs(settled), initial=0.5))
    starts, verdicts = zip(*truncated.bands, strict=True)
    edges = np.array([values[0] / 1.2, *starts[1:], values[-1] * 1.2])
    made = []
    for verdict, colour in VERDICT_COLOURS.items():
        spans = [edges[i : i + 2] for i, found in enumerate(verdicts) if found == verdict]
        boxes = [traces.box(a, b, -reach, reach) for a, b in spans]
        made.append(traces.area(verdict, "verdict", boxes, colour))
    for name, sweep, colour, dash in (("FFM", full, INK, "solid"), ("TFM", truncated, CONTRAST, "7px,4px")):
        paths = [np.column_stack([values, path]) for path in sweep.paths.T]
        made.append(traces.lines(name, "paths", paths, colour, 2, dash))
    last = truncated.paths[-1]
    names = [threshold_name(i) for i in range(len(last))]
    made.append(
        traces.badges("labels", np.column_stack([values[-2 - 2 * (np.arange(len(last)) % 3)], last]), names, CONTRAST)
    )
    made.append(traces.lines("current C", "current", [np.array([[current, -reach], [current, reach]])], FOCUS, 5))
    layout = style.layout(
        xaxis=style.axis(
            "C", type="log", range=np.log10(edges[[0, -1]]).tolist(), dtick=1, exponentformat="power", fixedrange=True
        ),
        yaxis=style.axis("distance from the centre along a", range=[-reach, reach], fixedrange=True),
        meta={"pick": {"type": "sweep click"}},
    )
    return {"data": traces.finished(made), "layout": layout}
