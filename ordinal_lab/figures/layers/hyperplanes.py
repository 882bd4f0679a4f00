"""Hyperplanes: a line where the score equals each threshold, with the threshold's name on it."""

import numpy as np

from ordinal_lab.figures import traces
from ordinal_lab.figures.boundaries import line_width, threshold_badges
from ordinal_lab.figures.layers.disorder import marked_as_crossed
from ordinal_lab.figures.layers.record import Depth, Layer, Mark
from ordinal_lab.figures.panels import PlanePanel, ScorePanel
from ordinal_lab.figures.style import ALARM, INK, Trace
from ordinal_lab.text import number

# The score axis has room for the names of this many thresholds, and for the values of this many.
MAX_NAMES = 12
MAX_VALUES = 7
# Among more objects than this, a threshold's value would be buried.
MAX_OBJECTS_BESIDE_VALUES = 60
# The share of the score axis that a value needs.
VALUE_WIDTH = 0.2


def _lines_in_plane(panel: PlanePanel) -> list[Trace]:
    return [panel.boundaries.lines(panel.model.boundary_name)]


def _lines_on_score_axis(panel: ScorePanel) -> list[Trace]:
    name = "threshold" if panel.model.is_flat else panel.model.boundary_name
    return [traces.lines(name, "hyperplanes", panel.threshold_lines, INK, line_width(panel.model))]


def _names_in_plane(panel: PlanePanel) -> list[Trace]:
    return threshold_badges(panel.boundaries.label_spots, marked_as_crossed(panel.model, panel.options))


def _names_on_score_axis(panel: ScorePanel) -> list[Trace]:
    """Name each threshold where its two rows meet, and give its value if there is room."""
    scores = panel.model.thresholds.tolist()
    if len(scores) > MAX_NAMES:
        return []
    crossed = marked_as_crossed(panel.model, panel.options)
    spots = {threshold: np.array([[score, threshold + 0.5]]) for threshold, score in enumerate(scores)}
    made = threshold_badges(spots, crossed)
    if len(scores) > MAX_VALUES or len(panel.model.data) > MAX_OBJECTS_BESIDE_VALUES:
        return made
    for threshold, score in enumerate(scores):
        # A margin fills the lower left and the upper right of the name, so the value takes another corner.
        if _has_value_on_left(panel, scores, threshold):
            text = number(score) + traces.TEXT_GAP
            position = "top left"
        else:
            text = traces.TEXT_GAP + number(score)
            position = "bottom right"
        colour = ALARM if threshold in crossed else INK
        made.append(traces.labels("values", spots[threshold], [text], colour, position))
    return made


def _has_value_on_left(panel: ScorePanel, scores: list[float], threshold: int) -> bool:
    """Say whether another threshold or the panel's edge leaves too little room on the right, and less than left."""
    left, right = panel.span
    score = scores[threshold]
    room_left = score - max([left, *(other for other in scores if other < score)])
    room_right = min([right, *(other for other in scores if other > score)]) - score
    return room_right < min(room_left, VALUE_WIDTH * (right - left))


LAYER = Layer(
    "hyperplanes",
    "Hyperplanes",
    (
        Mark("hyperplane", Depth.LINES, _lines_in_plane, _lines_on_score_axis),
        Mark("", Depth.LABELS, _names_in_plane, _names_on_score_axis),
    ),
)
