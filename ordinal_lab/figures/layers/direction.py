"""Direction: an arrow along which the score rises, in the plane's lower left corner. Its length means nothing."""

import numpy as np

from ordinal_lab.figures import traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import PlanePanel
from ordinal_lab.figures.style import INK, Trace
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings

SYMBOL = {
    "mode": "lines+markers",
    "line": {"color": INK, "width": 2},
    "marker": {"symbol": "triangle-right", "size": 11, "color": INK},
}


def _arrow(panel: PlanePanel) -> list[Trace]:
    step = panel.unit_step
    if step is None:
        return []
    frame = panel.boundaries.frame
    reach = 0.06 * step / np.abs(step / frame.size).max()
    middle = frame.low + 0.09 * frame.size
    return [traces.arrows("", "direction", np.array([middle - reach]), np.array([middle + reach]))]


def _is_linear(points: Points, settings: Settings) -> bool:
    return settings.kernel == "linear"


LAYER = Layer("direction", "Direction", (Mark("direction a", Depth.LABELS, _arrow, symbol=SYMBOL),), applies=_is_linear)
