"""Threshold intervals: grey hatching over the places that are equally good for a threshold."""

from ordinal_lab.figures import traces
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import Panel, PlanePanel, ScorePanel
from ordinal_lab.figures.style import MUTED, Trace

# An interval of less than this share of the scores' range is hidden behind the chosen threshold's highlight.
HIDDEN_BY_HIGHLIGHT = 0.015


def _shown(panel: Panel) -> dict[int, list[float]]:
    """Return the intervals to draw, by threshold: all if the layer is on, and otherwise the chosen threshold's."""
    trained = panel.objects.trained
    chosen = panel.options.threshold
    if trained is None:
        return {}
    if panel.options.shows("intervals"):
        return {threshold: ends for threshold, ends in enumerate(trained.fit.intervals.tolist()) if ends[0] < ends[1]}
    if chosen is None:
        return {}
    low, high = trained.fit.intervals[chosen].tolist()
    if high - low <= HIDDEN_BY_HIGHLIGHT * (trained.scores.max() - trained.scores.min()):
        return {}
    return {chosen: [low, high]}


def _in_plane(panel: PlanePanel) -> list[Trace]:
    levels = panel.boundaries.shared
    intervals = _shown(panel)
    if levels is None or not intervals:
        return []
    outlines = [outline for low, high in intervals.values() for outline in levels.band(low, high)]
    return [traces.hatched("", "intervals", outlines, MUTED)]


def _on_score_axis(panel: ScorePanel) -> list[Trace]:
    boxes = [traces.box(low, high, row - 0.5, row + 1.5) for row, (low, high) in _shown(panel).items()]
    return [traces.hatched("", "intervals", boxes, MUTED)] if boxes else []


LAYER = Layer(
    "intervals",
    "Threshold intervals",
    (Mark("threshold interval", Depth.AREAS, _in_plane, _on_score_axis, is_on_demand=True),),
)
