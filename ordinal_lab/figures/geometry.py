"""The frame of the plane, and a score's level lines and bands inside it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_lab.figures import style
from ordinal_lab.text import plotted

Corners = list[list[float]]
# Lines and regions run this many frames past the data, so that zooming out finds no edge.
BEYOND = 12
_CORNERS = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True)
class Frame:
    """The box to show. `units` is the length on each axis that looks equal; None if the scales are free.

    Objects of one feature lie on a line, and their frame has no second axis.
    """

    low: Floats
    high: Floats
    units: Floats | None
    is_line: bool = False

    @classmethod
    def around(cls, scaling: Scaling, *clouds: Floats, free: bool = False) -> "Frame":
        points = np.vstack([cloud for cloud in clouds if len(cloud)] or [np.array([[0.0, 0.0], [6.0, 4.0]])])
        columns = np.ascontiguousarray(points.T)  # NumPy is ten times slower down the rows
        low, high = columns.min(axis=1), columns.max(axis=1)
        spans = (high - low) / scaling.scale
        widest = spans.max() or 2.0
        comparable = spans.min() == 0 or (widest < 30 * spans.min() and not free)
        room = np.maximum(0.11 * widest, (0.55 * widest - spans) / 2) if comparable else 0.11 * spans
        room = np.maximum(room * scaling.scale, 1e-12 * np.abs(high))
        return cls(low - room, high + room, scaling.scale if comparable else None)

    def as_line(self) -> "Frame":
        return Frame(np.array([self.low[0], -1.0]), np.array([self.high[0], 1.0]), None, is_line=True)

    def corners(self, grown: float | Floats = 1.0) -> Floats:
        return (self.low + self.high) / 2 + grown * _CORNERS * (self.high - self.low) / 2

    def axes(self, data: Dataset, number: str, domain: tuple[float, float]) -> dict[str, Any]:
        across, up = (plotted(name) for name in data.feature_names)
        x = style.axis(across, range=[self.low[0], self.high[0]], domain=list(domain), anchor=f"y{number}")
        y = style.axis(up, range=[self.low[1], self.high[1]], anchor=f"x{number}")
        if self.is_line:
            y |= {"visible": False, "fixedrange": True}
        elif self.units is not None:
            y |= {"scaleanchor": f"x{number}", "scaleratio": float(self.units[0] / self.units[1])}
        return {f"xaxis{number}": x, f"yaxis{number}": y}

    def twin_axes(self, data: Dataset) -> dict[str, Any]:
        """Two planes side by side, or two lines one above the other, that pan and zoom as one."""
        axes = self.axes(data, "", (0, 0.49)) | replace(self, units=None).axes(data, "2", (0.51, 1))
        axes["xaxis2"]["matches"] = "x"
        axes["yaxis2"] |= {"matches": "y", "showticklabels": False, "ticks": "", "title": {"text": ""}}
        return stacked(axes, (0.6, 1), (0, 0.4)) if self.is_line else axes


def stacked(axes: dict[str, Any], upper: tuple[float, float], lower: tuple[float, float]) -> dict[str, Any]:
    """The first panel above the second, each in the full width."""
    domains = {"xaxis": (0, 1), "xaxis2": (0, 1), "yaxis": upper, "yaxis2": lower}
    return axes | {name: axes[name] | {"domain": list(domain)} for name, domain in domains.items()}


def clip(polygon: Floats, heights: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given at its corners, is not negative."""
    return np.array(_walk(polygon.tolist(), heights.tolist())).reshape(-1, polygon.shape[1])


def _walk(corners: Corners, heights: list[float], keeps_corners: bool = True) -> Corners:
    """In plain floats, since a polygon has too few corners to repay NumPy's calls.

    Without its own corners, what is left are the ends of the segment on which the function is 0.
    """
    kept = []
    for i, height in enumerate(heights):
        if (heights[i - 1] < 0) != (height < 0):
            share = heights[i - 1] / (heights[i - 1] - height)
            kept.append([start + share * (end - start) for start, end in zip(corners[i - 1], corners[i], strict=True)])
        if keeps_corners and height >= 0:
            kept.append(corners[i])
    return kept


class Levels:
    """Where a linear score takes given values, in the data's own units."""

    def __init__(self, direction: Floats, scaling: Scaling, frame: Frame, intercept: float = 0.0) -> None:
        self.frame, self.slope = frame, direction / scaling.scale
        self.middle = (frame.low + frame.high) / 2
        self.height = float(direction @ scaling.apply(self.middle)) + intercept
        # The move along a that raises the score by one.
        self.unit_step = direction * scaling.scale / (direction @ direction or 1.0)
        self._outer, self._is_flat = self._scored(frame.corners(BEYOND)), not self.slope.any()

    def at(self, points: Floats) -> Floats:
        return (points - self.middle) @ self.slope + self.height

    def _scored(self, polygon: Floats) -> Corners:
        """Each corner carries its score along, and cutting interpolates it."""
        return [[*corner, score] for corner, score in zip(polygon.tolist(), self.at(polygon).tolist(), strict=True)]

    def line(self, level: float) -> list[Floats]:
        return [_places(_crossing(self._outer, level))]

    def label_spot(self, level: float, end: int, inset: int = 0) -> Floats:
        """A point near the upper (`end` 0) or lower end of the line, `inset` steps inward; none if it is far off."""
        boxes = (self._scored(self.frame.corners(grown)) for grown in (0.92 - 0.14 * inset, 1, 1.2, 1.5))
        ends = next(filter(None, (_crossing(box, level) for box in boxes)), [])
        return _places(sorted(ends, key=lambda corner: 1e-9 * corner[0] - corner[1])[end : end + 1])

    def band(self, low: float, high: float, inside: Floats | None = None) -> list[Floats]:
        """Where low ≤ score < high."""
        corners, low, high = self._outer if inside is None else self._scored(inside), float(low), float(high)
        if self._is_flat:
            return [_places(corners)] if low <= 0 < high else []
        if not low < high:
            return []
        if low > -np.inf:
            corners = _walk(corners, [corner[2] - low for corner in corners])
        if high < np.inf:
            corners = _walk(corners, [high - corner[2] for corner in corners])
        return [_places(corners)] if len(corners) > 2 else []


def _crossing(corners: Corners, level: float) -> Corners:
    return _walk(corners, [corner[2] - float(level) for corner in corners], keeps_corners=False)


def _places(corners: Corners) -> Floats:
    return np.array(corners).reshape(-1, 3)[:, :2]
