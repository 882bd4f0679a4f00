"""Margins: a grey band along each hyperplane, and a bracket that spans the band through the threshold's name.

Grey leaves the colours to the ranks. Where bands overlap they are darker, and the brackets say which is whose. In a tug
of war only the chosen threshold has a band.
"""

import math

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures import traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import Panel, PlanePanel, ScorePanel
from ordinal_lab.figures.style import INK, MUTED, Trace

LEGEND = "margin"
BAND_COLOUR = "rgba(112,126,150,0.17)"
# Among many thresholds, most of the plane lies in several bands at once.
PALE_BAND_COLOUR = "rgba(112,126,150,0.1)"
MAX_DARK_BANDS = 4
# The outlines of one trace merge. Bands take turns among this many traces, so overlaps show but never get dark.
MAX_SHADES = 3
# Half the length of the stroke at each end of a bracket, as a share of the frame.
BRACKET_END = 0.016
SYMBOL = {
    "mode": "markers",
    "marker": {
        "symbol": "square",
        "size": 16,
        "color": "rgba(112,126,150,0.3)",
        "line": {"color": MUTED, "width": 0.5},
    },
}


def _margins(panel: Panel) -> dict[int, list[float]]:
    """Return the scores at which each margin to draw begins and ends, by threshold. Only an optimum has margins."""
    trained = panel.objects.trained
    if trained is None:
        return {}
    margins = dict(enumerate(trained.fit.margins.tolist()))
    chosen = panel.options.threshold
    return margins if chosen is None else {chosen: margins[chosen]}


def _bands(outlines: list[list[Floats]], edges: list[Floats]) -> list[Trace]:
    """Draw margins, given the outlines of each and the paths of all their edges."""
    is_pale = len(outlines) > MAX_DARK_BANDS
    made = []
    for shade in range(min(MAX_SHADES, len(outlines))):
        merged = [outline for band in outlines[shade::MAX_SHADES] for outline in band]
        made.append(traces.area(LEGEND, "bands", merged, PALE_BAND_COLOUR if is_pale else BAND_COLOUR))
    made.append(traces.lines(LEGEND, "margins", edges, MUTED, 0.9, opacity=0.3 if is_pale else 0.55))
    return made


def labelled_band(outlines: list[Floats], edges: list[Floats]) -> list[Trace]:
    """Draw one margin with its legend entry, for a model that is not ordinal."""
    return [traces.legend_key(LEGEND, SYMBOL), *_bands([outlines], edges)]


def _bands_in_plane(panel: PlanePanel) -> list[Trace]:
    boundaries = panel.boundaries
    outlines = []
    edges = []
    for threshold, (low, high) in _margins(panel).items():
        outlines.append(boundaries.each[threshold].band(low, high))
        edges += boundaries.margin_edges(threshold, low, high)
    return _bands(outlines, edges)


def _bands_on_score_axis(panel: ScorePanel) -> list[Trace]:
    """Draw each half of a margin along the rows that must stay beyond it: one for TFM, and all on its side for FFM."""
    outlines = []
    edges = []
    for threshold, (low, high) in _margins(panel).items():
        score = (low + high) / 2
        middle = threshold + 0.5
        if panel.objects.trained and panel.objects.trained.fit.pairs == "ffm":
            bottom, top = panel.bottom, panel.top
        else:
            bottom, top = middle - 1, middle + 1
        edge = [[low, bottom], [low, middle], [high, middle], [high, top]]
        edges.append(np.array(edge))
        outlines.append([np.array([*edge, [score, top], [score, bottom]])])
    return _bands(outlines, edges)


def _brackets(panel: PlanePanel) -> list[Trace]:
    """Draw a bar across each band that needs telling from others. stage/static/labels.js moves it with its name."""
    margins = _margins(panel)
    if len(margins) < 2:
        return []
    boundaries = panel.boundaries
    equal_lengths = boundaries.frame.equal_lengths.tolist()
    paths = []
    for threshold, spots in boundaries.label_spots.items():
        spot = spots[0].tolist()
        low_end, high_end = (boundaries.each[threshold].nearest(spots[0], score) for score in margins[threshold])
        path = _half_bracket(spot, low_end, equal_lengths)[::-1] + _half_bracket(spot, high_end, equal_lengths)
        paths.append(np.array(path))
    trace = traces.lines("", "brackets", paths, INK, 1.3, opacity=0.75)
    trace["meta"] |= {"thresholds": list(boundaries.label_spots), "isStraight": panel.model.is_linear}
    return [trace]


def _half_bracket(spot: list[float], end: Floats | None, equal_lengths: list[float]) -> list[list[float]]:
    """Return a path in the shape of a T, from a threshold's name to one edge of its margin."""
    if end is None:
        return [spot]
    x, y = end.tolist()
    x_unit, y_unit = equal_lengths
    angle = math.atan2((y - spot[1]) / y_unit, (x - spot[0]) / x_unit)
    across = -math.sin(angle) * BRACKET_END * x_unit
    up = math.cos(angle) * BRACKET_END * y_unit
    return [spot, [x, y], [x + across, y + up], [x - across, y - up]]


LAYER = Layer(
    "margins",
    "Margins",
    (
        Mark(LEGEND, Depth.AREAS, _bands_in_plane, _bands_on_score_axis, symbol=SYMBOL),
        Mark(LEGEND, Depth.LINES, _brackets),
    ),
)
