"""Rank regions: where each rank is predicted, in a pale shade of its colour."""

from itertools import accumulate

from ordinal_lab.figures import style, traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import PlanePanel, ScorePanel
from ordinal_lab.figures.style import Trace
from ordinal_lab.models.trained import Model

OPACITY = 0.11
SYMBOL = {
    "mode": "markers",
    "marker": {
        "symbol": "square",
        "size": 16,
        "color": style.rank_colour(0, 2, 0.3),
        "gradient": {"type": "horizontal", "color": style.rank_colour(1, 2, 0.3)},
    },
}


def _colours(model: Model) -> list[str]:
    return [style.rank_colour(rank, len(model.data.rank_names), OPACITY) for rank in model.present.tolist()]


def _in_plane(panel: PlanePanel) -> list[Trace]:
    regions = zip(panel.boundaries.regions(), _colours(panel.model), strict=True)
    return [traces.area("", "regions", outlines, colour) for outlines, colour in regions]


def _on_score_axis(panel: ScorePanel) -> list[Trace]:
    """Shade, in each row, the scores at which that row's rank is predicted."""
    left, right = panel.span
    edges = [left, *accumulate(panel.model.thresholds.tolist(), max), right]
    made = []
    for row, colour in enumerate(_colours(panel.model)):
        if edges[row] < edges[row + 1]:
            box = traces.box(edges[row], edges[row + 1], row - 0.5, row + 0.5)
            made.append(traces.area("", "regions", [box], colour))
    return made


LAYER = Layer(
    "regions",
    "Rank regions",
    (Mark("predicted rank", Depth.AREAS, _in_plane, _on_score_axis, symbol=SYMBOL, needs_direction=False),),
)
