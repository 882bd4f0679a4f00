"""Support objects: a ring around those that lie on a margin, and a bold outline on those that are shifted."""

from ordinal_lab.figures import style, traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.objects import FEW_MARKS
from ordinal_lab.figures.panels import Panel
from ordinal_lab.figures.style import CLEAR, INK, Trace

ON_MARGIN = "support, on margin"
SHIFTED = "support, shifted"
# Plotly caps the size of a legend's symbols, so the two differ in shape and in fill.
ON_MARGIN_SYMBOL = {
    "mode": "markers",
    "marker": {"symbol": "circle-dot", "size": 16, "color": CLEAR, "line": {"color": INK, "width": 1.8}},
}
SHIFTED_SYMBOL = {
    "mode": "markers",
    "marker": {"symbol": "square", "size": 9, "color": style.rank_colour(1, 4), "line": {"color": INK, "width": 1.8}},
}


def _rings(panel: Panel) -> list[Trace]:
    objects = panel.objects
    _, on_margin = objects.support
    size = max(13.0, 1.5 * objects.size + 7 * objects.mark_strength)
    return [traces.rings("", "on-margin", panel.places.take(on_margin, axis=0), round(size, 1), INK, 1.8)]


def _outlines(panel: Panel, ranks: list[int]) -> list[Trace]:
    """Outline the shifted objects of these ranks, more thinly the more are shifted."""
    objects = panel.objects
    if not ranks or panel.options.threshold is not None:  # in a tug of war they have arrows instead
        return []
    shifted, _ = objects.support
    shifted_ranks = objects.data.ranks[shifted]
    boldness = min(1.0, (FEW_MARKS / (len(shifted) + 1)) ** 0.5)
    width = round(max(0.5, 1.8 * boldness), 2)
    opacity = round(min(1.0, 0.3 + boldness), 2)
    made = []
    for rank in ranks:
        places = panel.places.take(shifted[shifted_ranks == rank], axis=0)
        size = objects.size_of(rank)
        made.append(traces.rings("", "shifted", places, size, INK, width, style.rank_symbol(rank), opacity=opacity))
    return made


def _common_outlines(panel: Panel) -> list[Trace]:
    return _outlines(panel, panel.objects.common_ranks)


def _rare_outlines(panel: Panel) -> list[Trace]:
    return _outlines(panel, panel.objects.rare_ranks)


LAYER = Layer(
    "support",
    "Support objects",
    (
        Mark(ON_MARGIN, Depth.RINGS, on_objects=_rings, symbol=ON_MARGIN_SYMBOL),
        Mark(SHIFTED, Depth.OBJECTS, on_objects=_common_outlines, symbol=SHIFTED_SYMBOL),
        Mark(SHIFTED, Depth.RARE_OBJECTS, on_objects=_rare_outlines, symbol=SHIFTED_SYMBOL),
    ),
)
