"""The frame of the plane, and a linear score's lines and bands inside it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_lab.figures import style
from ordinal_lab.text import plotted

# A polygon in plain floats, since it has too few corners to repay NumPy's calls.
Corners = list[list[float]]
# Lines and regions run this many frames past the data, so that zooming out finds no edge.
BEYOND = 12
# The room around the objects, as a share of their extent.
PADDING = 0.11
# If one feature spreads this many times as far as the other, the axes get scales of their own.
MAX_ELONGATED = 30
_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_EMPTY_PLANE = np.array([[0.0, 0.0], [6.0, 4.0]])


@dataclass(frozen=True)
class Frame:
    """The part of the plane that is shown at first.

    Attributes:
        low: Its lower left corner.
        high: Its upper right corner.
        units: The length on each axis that looks equal, or None if the axes have scales of their own.
        is_line: Whether the objects have one feature, so that there is no second axis.
    """

    low: Floats
    high: Floats
    units: Floats | None
    is_line: bool = False

    @staticmethod
    def around(scaling: Scaling, *clouds: Floats, free: bool = False) -> "Frame":
        """Return a frame that holds all the clouds of points. With `free`, each axis has a scale of its own."""
        points = np.concatenate([cloud for cloud in clouds if len(cloud)] or [_EMPTY_PLANE])
        columns = np.ascontiguousarray(points.T)  # NumPy is ten times slower down the rows
        low = tuple(columns.min(axis=1).tolist())
        high = tuple(columns.max(axis=1).tolist())
        return _padded(low, high, tuple(scaling.scale.tolist()), free)

    @cached_property
    def size(self) -> Floats:
        return self.high - self.low

    @cached_property
    def middle(self) -> Floats:
        return (self.low + self.high) / 2

    @cached_property
    def equal_lengths(self) -> Floats:
        """Return a length on each axis, such that the two look about equal and the larger spans the frame."""
        if self.units is None:
            return self.size
        return self.units * (self.size / self.units).max()

    def as_line(self) -> "Frame":
        """Return the frame for objects that have only the first feature."""
        return Frame(np.array([self.low[0], -1.0]), np.array([self.high[0], 1.0]), None, is_line=True)

    def corners(self, grown: float | Floats = 1.0) -> Floats:
        """Return the corners, anticlockwise from the lower left, of the frame `grown` about its middle."""
        return self.middle + grown * np.array(_SQUARE) * self.size / 2

    def axes(self, data: Dataset, number: str, domain: tuple[float, float]) -> dict[str, Any]:
        """Return the two axes of a plane that takes the `domain` of the figure's width."""
        x_name, y_name = (plotted(name) for name in data.feature_names)
        left, bottom = self.low.tolist()
        right, top = self.high.tolist()
        x = style.axis(x_name, range=[left, right], domain=list(domain), anchor=f"y{number}")
        y = style.axis(y_name, range=[bottom, top], anchor=f"x{number}")
        if self.is_line:
            y |= {"visible": False, "fixedrange": True}
        elif self.units is not None:
            y |= {"scaleanchor": f"x{number}", "scaleratio": float(self.units[0] / self.units[1])}
        return {f"xaxis{number}": x, f"yaxis{number}": y}

    def twin_axes(self, data: Dataset) -> dict[str, Any]:
        """Return the axes of two planes side by side, or of two lines one above the other, that pan and zoom as one."""
        axes = self.axes(data, "", (0, 0.49)) | replace(self, units=None).axes(data, "2", (0.51, 1))
        axes["xaxis2"]["matches"] = "x"
        axes["yaxis2"] |= {"matches": "y", "showticklabels": False, "ticks": "", "title": {"text": ""}}
        if self.is_line:
            return stacked(axes, (0.6, 1), (0, 0.4))
        return axes


@lru_cache(512)  # most moves leave the frame as it is
def _padded(lowest: tuple[float, ...], highest: tuple[float, ...], scales: tuple[float, ...], free: bool) -> Frame:
    """Return a frame with some room around these bounds. Pictures share it, so its arrays must not be changed."""
    low, high, scale = np.array([lowest, highest, scales])
    spans = (high - low) / scale
    narrowest = spans.min()
    widest = spans.max() or 2.0
    has_equal_scales = narrowest == 0 or (widest < MAX_ELONGATED * narrowest and not free)
    room = PADDING * spans
    if has_equal_scales:
        # The narrower side is padded to a good half of the wider one.
        room = np.maximum(PADDING * widest, (0.55 * widest - spans) / 2)
    room = np.maximum(room * scale, 1e-12 * np.abs(high))
    return Frame(low - room, high + room, scale if has_equal_scales else None)


def stacked(axes: dict[str, Any], upper: tuple[float, float], lower: tuple[float, float]) -> dict[str, Any]:
    """Put the first panel above the second, each in the full width."""
    domains = {"xaxis": (0, 1), "xaxis2": (0, 1), "yaxis": upper, "yaxis2": lower}
    return axes | {name: axes[name] | {"domain": list(domain)} for name, domain in domains.items()}


def clip(polygon: Floats, heights: Floats) -> Floats:
    """Return the part of a convex polygon where a linear function, given at its corners, is not negative."""
    return np.array(_cut(polygon.tolist(), heights.tolist())).reshape(-1, polygon.shape[1])


def leading(piece: Floats, winner: int, classes: list[int], lead: float) -> Floats:
    """Return the part of a polygon in which `winner` leads all other `classes` by at least `lead`.

    Each corner of `piece` is x, y and then every class's linear score.
    """
    for other in classes:
        if other != winner:
            piece = clip(piece, piece[:, 2 + winner] - piece[:, 2 + other] - lead)
    return piece[:, :2]


def _cut(corners: Corners, heights: list[float]) -> Corners:
    """Go round a polygon, and return where its height crosses 0 and the corners at which it is not negative."""
    inside_corners = []
    for index, height in enumerate(heights):
        previous = heights[index - 1]
        if (previous < 0) != (height < 0):
            share = previous / (previous - height)
            side = zip(corners[index - 1], corners[index], strict=True)
            inside_corners.append([start + share * (end - start) for start, end in side])
        if height >= 0:
            inside_corners.append(corners[index])
    return inside_corners


class Levels:
    """Where a linear score takes given values, in the data's own units.

    `height` is the score in the middle of the frame, and `unit_step` the move along the direction that raises it by 1.
    """

    def __init__(self, direction: Floats, scaling: Scaling, frame: Frame, intercept: float = 0.0) -> None:
        self.frame = frame
        self.slope = direction / scaling.scale
        self.middle = frame.middle
        self.height = float(direction @ scaling.apply(self.middle)) + intercept
        self.unit_step = direction * scaling.scale / (direction @ direction or 1.0)
        self._outer = self._box(BEYOND)
        self._is_flat = np.count_nonzero(self.slope) == 0

    def at(self, points: Floats) -> Floats:
        """Return the score at each point."""
        return (points - self.middle) @ self.slope + self.height

    def _with_scores(self, polygon: Floats) -> Corners:
        """Append to each corner its score, which cutting the polygon then interpolates."""
        return [[*corner, score] for corner, score in zip(polygon.tolist(), self.at(polygon).tolist(), strict=True)]

    def _box(self, grown: float) -> Corners:
        """Return the corners of the frame `grown` about its middle, each with its score."""
        x, y = self.middle.tolist()
        width, height = self.frame.size.tolist()
        slope_x, slope_y = self.slope.tolist()
        corners = []
        for right, up in _SQUARE:
            step_x = grown * right * width / 2
            step_y = grown * up * height / 2
            corners.append([x + step_x, y + step_y, step_x * slope_x + step_y * slope_y + self.height])
        return corners

    def line(self, level: float) -> list[Floats]:
        """Return the one path on which the score is `level`."""
        return [_without_scores(_crossing(self._outer, level))]

    def label_spot(self, level: float, end: int, inset: int = 0) -> Floats:
        """Return a point near the upper (`end` 0) or lower end of a line, `inset` steps inward. A far line has none."""
        for grown in (label_box_size(inset), 1, 1.2, 1.5):
            ends = _crossing(self._box(grown), level)
            if ends:
                ends.sort(key=lambda corner: 1e-9 * corner[0] - corner[1])  # from the top; if level, from the left
                return _without_scores([ends[end]])
        return np.zeros((0, 2))

    def nearest(self, spot: Floats, level: float) -> Floats | None:
        """Return the point with the score `level` that lies straight across from `spot`."""
        return spot + (level - float(self.at(spot))) * self.unit_step

    def band(self, low: float, high: float, inside: Floats | None = None) -> list[Floats]:
        """Return the outline of where low ≤ score < high, within the polygon `inside` if one is given."""
        corners = self._outer if inside is None else self._with_scores(inside)
        low = float(low)
        high = float(high)
        if self._is_flat:
            return [_without_scores(corners)] if low <= 0 < high else []
        if not low < high:
            return []
        corners = _between(corners, low, high) if corners else []
        return [_without_scores(corners)] if len(corners) > 2 else []


def label_box_size(inset: int) -> float:
    """Return the size, in frames, of the box on whose edge the lines are named."""
    return 0.84 - 0.14 * inset


def _crossing(corners: Corners, level: float) -> Corners:
    """Return the ends of the segment within a polygon on which the score is `level`."""
    level = float(level)
    ends = []
    from_x, from_y, from_score = corners[-1]
    for x, y, score in corners:
        if (from_score < level) != (score < level):
            share = (from_score - level) / (from_score - score)
            ends.append([from_x + share * (x - from_x), from_y + share * (y - from_y), level])
        from_x, from_y, from_score = x, y, score
    return ends


def _between(corners: Corners, low: float, high: float) -> Corners:
    """Return the part of a polygon in which the score is from `low` to `high`."""
    inside = []
    from_x, from_y, from_score = corners[-1]
    for x, y, score in corners:
        for level in (low, high) if from_score < score else (high, low):
            if from_score < level < score or score < level < from_score:
                share = (from_score - level) / (from_score - score)
                inside.append([from_x + share * (x - from_x), from_y + share * (y - from_y), level])
        if low <= score <= high:
            inside.append([x, y, score])
        from_x, from_y, from_score = x, y, score
    return inside


def _without_scores(corners: Corners) -> Floats:
    return np.array(corners)[:, :2] if corners else np.zeros((0, 2))
