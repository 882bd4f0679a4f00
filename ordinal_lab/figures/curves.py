"""Level curves and bands of a score that is not linear, traced on a grid."""

from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures.geometry import Frame, Levels
from ordinal_lab.models.trained import Model

# In half frames from the middle: fine across the frame, then ever coarser for zooming out.
_OUTSIDE = 1 + np.cumsum(0.03 * 1.3 ** np.arange(14))
_TICKS = np.concatenate([-_OUTSIDE[::-1], np.linspace(-1, 1, 72), _OUTSIDE])


def grid_points(frame: Frame) -> Floats:
    across, up = np.meshgrid(_TICKS, _TICKS)
    return (frame.low + frame.high) / 2 + np.column_stack([across.ravel(), up.ravel()]) * (frame.high - frame.low) / 2


def tracer(across: Floats, up: Floats, heights: Floats) -> Any:
    from contourpy import contour_generator

    return contour_generator(across, up, heights, line_type="Separate", fill_type="OuterOffset")


def filled_outlines(contours: Any, low: float, high: float) -> list[Floats]:
    """Of where low < height ≤ high. Holes run the other way round, so they stay unfilled."""
    found = contours.filled(low, high)
    return [ring for points, offsets in zip(*found, strict=True) for ring in np.split(points, offsets[1:-1])]


class Curves:
    """`heights` are a function's values at `grid_points(frame)`."""

    def __init__(self, heights: Floats, frame: Frame) -> None:
        self.frame, shape = frame, (len(_TICKS), len(_TICKS))
        across, up = grid_points(frame).T.reshape(2, *shape)
        self._tracer = tracer(across, up, heights.reshape(shape))

    def line(self, level: float) -> list[Floats]:
        return [np.asarray(path, dtype=float) for path in self._tracer.lines(level)]

    def band(self, low: float, high: float) -> list[Floats]:
        """Outlines of where low ≤ height < high."""
        ends = np.nextafter([max(low, -1e300), min(high, 1e300)], -np.inf)
        return filled_outlines(self._tracer, *ends) if low < high else []

    def label_spot(self, level: float, end: int, inset: int = 0) -> Floats:
        points, corners = np.vstack([np.zeros((0, 2)), *self.line(level)]), self.frame.corners(0.92 - 0.14 * inset)
        inside = points[((points >= corners[0]) & (points <= corners[2])).all(axis=1)]
        return inside[np.argsort(inside[:, 1] if end else -inside[:, 1])[:1]]


def levels_of(trained: Model, frame: Frame) -> Levels | Curves:
    if trained.is_linear:
        return Levels(trained.rule.direction, trained.scaling, frame)
    key = frame.corners().tobytes()
    if key not in trained.grid_scores:
        trained.grid_scores[key] = trained.project(grid_points(frame))
    return Curves(trained.grid_scores[key], frame)
