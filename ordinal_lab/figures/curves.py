"""The curves and bands of a score that is not linear, traced on a grid."""

from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures.geometry import Frame, Levels, label_box_size
from ordinal_lab.models.trained import Model

# In half frames from the middle: fine across the frame, then ever coarser for zooming out.
_OUTSIDE = 1 + np.cumsum(0.03 * 1.3 ** np.arange(14))
_TICKS = np.concatenate([-_OUTSIDE[::-1], np.linspace(-1, 1, 72), _OUTSIDE])
# A curve that is further from a point than this share of the frame does not run beside it.
_FURTHEST_BESIDE = 0.25


def grid_points(frame: Frame) -> Floats:
    """Return the points at which a score is sampled, row by row."""
    x, y = np.meshgrid(_TICKS, _TICKS)
    return frame.middle + np.column_stack([x.ravel(), y.ravel()]) * frame.size / 2


def tracer(x: Floats, y: Floats, heights: Floats) -> Any:
    """Return contourpy's generator of the contours of `heights`, which are given on a grid."""
    from contourpy import contour_generator

    return contour_generator(x, y, heights, line_type="Separate", fill_type="OuterOffset")


def filled_outlines(contours: Any, low: float, high: float) -> list[Floats]:
    """Return the outlines of where low < height ≤ high. Holes run the other way round, so they stay unfilled."""
    outlines = []
    for points, offsets in zip(*contours.filled(low, high), strict=True):
        outlines += np.split(points, offsets[1:-1])
    return outlines


class Curves:
    """Where a function takes given values. `heights` are its values at `grid_points(frame)`."""

    def __init__(self, heights: Floats, frame: Frame) -> None:
        self.frame = frame
        shape = (len(_TICKS), len(_TICKS))
        x, y = grid_points(frame).T.reshape(2, *shape)
        self._tracer = tracer(x, y, heights.reshape(shape))
        self._lines: dict[float, list[Floats]] = {}

    def line(self, level: float) -> list[Floats]:
        """Return the paths on which the height is `level`."""
        if level not in self._lines:
            self._lines[level] = [np.asarray(path, dtype=float) for path in self._tracer.lines(level)]
        return self._lines[level]

    def band(self, low: float, high: float) -> list[Floats]:
        """Return the outlines of where low ≤ height < high."""
        if not low < high:
            return []
        # contourpy needs finite ends, and includes the upper one instead of the lower.
        ends = np.nextafter([max(low, -1e300), min(high, 1e300)], -np.inf)
        return filled_outlines(self._tracer, *ends)

    def label_spot(self, level: float, end: int, inset: int = 0) -> Floats:
        """Return the highest (`end` 0) or lowest point of a curve, `inset` steps inside the frame, if it has one."""
        points = self._points_at(level)
        lower_left, _, upper_right, _ = self.frame.corners(label_box_size(inset))
        inside = points[((points >= lower_left) & (points <= upper_right)).all(axis=1)]
        order = np.argsort(inside[:, 1] if end else -inside[:, 1])
        return inside[order[:1]]

    def nearest(self, spot: Floats, level: float) -> Floats | None:
        """Return the point of height `level` that is nearest to `spot`, or None if no such curve runs beside it."""
        points = self._points_at(level)
        distances = np.linalg.norm((points - spot) / self.frame.equal_lengths, axis=1)
        if len(points) == 0 or distances.min() > _FURTHEST_BESIDE:
            return None
        return points[distances.argmin()]

    def _points_at(self, level: float) -> Floats:
        return np.vstack([np.zeros((0, 2)), *self.line(level)])


def grid_heights(model: Model, frame: Frame) -> Floats:
    """Return the model's heights above its boundaries at `grid_points(frame)`. The model keeps them."""
    key = b"heights" + frame.corners().tobytes()
    if key not in model.grid_scores:
        model.grid_scores[key] = model.heights(grid_points(frame))
    return model.grid_scores[key]


def levels_of(model: Model, frame: Frame) -> Levels | Curves:
    """Return the lines or curves of a model's score. The model keeps the scores on a frame's grid."""
    if model.is_linear:
        return Levels(model.rule.direction, model.scaling, frame)
    key = frame.corners().tobytes()
    if key not in model.grid_scores:
        model.grid_scores[key] = model.project(grid_points(frame))
    return Curves(model.grid_scores[key], frame)
