"""The orthographic view of the plane with the score as height."""

from collections.abc import Callable

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.panels import Span

# The drawing reaches this far to each side of its middle, and 1 up and down.
HALF_WIDTH = 1.45
# Half the height of the highest score above the floor, where the floor's longer side is 2.
_HALF_HEIGHT = 0.8
# Below this tilt the view turns back towards the upright plane.
_FULLY_TURNED = 40
_RAY_POINTS = 600


class Camera:
    """Maps a point of the frame and a score within `span` to a place in the drawing.

    At a `tilt` of 0° it looks down on the plane, and at 90° at its side. `angle` turns the plane about its middle.
    """

    def __init__(self, frame: Frame, span: Span, tilt: float, angle: float) -> None:
        self.frame = frame
        self.span = span
        share = min(1.0, tilt / _FULLY_TURNED)
        turn = np.radians(angle * share)
        self._rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        self._cos = float(np.cos(np.radians(tilt)))
        self._sin = float(np.sin(np.radians(tilt)))
        # The drawing keeps its size at every angle, so it has room for the floor's diagonal.
        half_sides = frame.size / frame.equal_lengths
        self._reach = float(np.linalg.norm(half_sides))
        from_above = min(HALF_WIDTH / half_sides[0], 1 / half_sides[1])
        tilted = np.array(
            [HALF_WIDTH / self._reach, 1 / (0.85 * self._reach * self._cos + 1.1 * _HALF_HEIGHT * self._sin)]
        )
        self._zoom = (1 - share) * from_above + share * tilted

    def turned(self, points: Floats) -> Floats:
        """Return how far each point of the plane lies to the right of the middle, and how far behind it."""
        return (2 * (points - self.frame.middle) / self.frame.equal_lengths) @ self._rotation

    def place(self, points: Floats, scores: Floats | float) -> Floats:
        """Return where each point appears when it is raised to its score."""
        low, high = self.span
        places = self.turned(points)
        places[..., 1] *= self._cos
        places[..., 1] += self._sin * _HALF_HEIGHT * (2 * (scores - low) / (high - low) - 1)
        return places * self._zoom

    def point_under(self, place: Floats, surface: Callable[[Floats], Floats], near: Floats) -> Floats:
        """Return the point of the frame whose score on the `surface` appears at `place`.

        Of several it is the one nearest to the point `near`. If there is none, it is the one that appears closest.
        """
        depths = np.linspace(-self._reach, self._reach, _RAY_POINTS)
        on_ray = np.column_stack([np.full(_RAY_POINTS, place[0] / self._zoom[0]), depths])
        points = self.frame.middle + on_ray @ self._rotation.T * self.frame.equal_lengths / 2
        is_inside = ((points >= self.frame.low) & (points <= self.frame.high)).all(axis=1)
        points = points[is_inside] if is_inside.any() else points.clip(self.frame.low, self.frame.high)
        misses = np.abs(self.place(points, surface(points))[:, 1] - place[1])
        distances = np.linalg.norm((points - near) / self.frame.equal_lengths, axis=1)
        return points[(misses + 0.05 * distances).argmin()]
