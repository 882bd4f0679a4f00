"""The probability that proportional odds gives each rank, along its score."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.proportional_odds import log_probabilities
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.boundaries import threshold_badges
from ordinal_lab.figures.panels import Span
from ordinal_lab.figures.style import GRID, MUTED, Trace
from ordinal_lab.models.trained import Model

NAME = "probability"
_SAMPLES = 120
# The strip's heights at which the probability is 0 and 1.
_FLOOR = 0.3
_CEILING = 0.98


def has_probabilities(model: Model) -> bool:
    return model.strategy == "odds" and not model.is_flat


def _curves(model: Model, span: Span) -> tuple[Floats, Floats]:
    """Return scores across the span, and each rank's probability at each of them."""
    scores = np.linspace(*span, _SAMPLES)
    return scores, np.exp(log_probabilities(scores, model.thresholds))


def _curve(model: Model, rank: int, x: Floats, y: Floats, floor: float) -> list[Trace]:
    """Draw one rank's curve in its colour, filled down to the height `floor`."""
    own = int(model.present[rank])
    count = len(model.data.rank_names)
    path = np.column_stack([x, y])
    outline = np.vstack([path, [[x[-1], floor], [x[0], floor]]])
    return [
        traces.area("", "probability-area", [outline], style.rank_colour(own, count, 0.18), showlegend=False),
        traces.lines(NAME, "probability", [path], style.rank_colour(own, count, brightness=0.85), 2),
    ]


def probability_strip(model: Model) -> list[Trace]:
    """Draw all the curves over one score axis, for a strip that runs from −1 to 1."""
    low = min(model.scores.min(), model.thresholds[0] - 1)
    high = max(model.scores.max(), model.thresholds[-1] + 1)
    scores, probabilities = _curves(model, (low, high))
    x = np.interp(scores, [low, high], [-1, 1])
    made = [traces.lines("", "floor", [np.array([[-1, _FLOOR], [1, _FLOOR]])], GRID, 1, showlegend=False)]
    for rank, own in enumerate(probabilities.T):
        made += _curve(model, rank, x, _FLOOR + (_CEILING - _FLOOR) * own, _FLOOR)
    places = np.interp(model.thresholds, [low, high], [-1, 1])
    made += threshold_badges({i: np.array([[place, 0.2]]) for i, place in enumerate(places)}, set())
    return [*made, traces.labels("axis-name", np.array([[1, 0.15]]), ["score →"], MUTED, "middle left")]


def probability_rows(model: Model, span: Span) -> list[Trace]:
    """Draw each rank's curve in its own row of the score axis."""
    scores, probabilities = _curves(model, span)
    made = []
    for rank, own in enumerate(probabilities.T):
        made += _curve(model, rank, scores, rank - 0.5 + 0.96 * own, rank - 0.5)
    return made
