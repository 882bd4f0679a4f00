"""A model's score as a surface over the plane, and where it appears from the camera."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_lab.figures.camera import Camera
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions
from ordinal_lab.figures.panels import Span
from ordinal_lab.figures.score_axis import score_range
from ordinal_lab.models.bumps import Bumps
from ordinal_lab.models.trained import Trained

MESH_CELLS = 12
# A kernel's surface has so many points along each side of a cell of the mesh.
_POINTS_IN_CELL = 4
# The surface is cut off this many times the objects' range of scores above and below them.
_MOST_OVERHANG = 0.7


@dataclass(frozen=True, eq=False)
class Lift:
    """A model's surface over a frame. If `added` names some objects, it is only the sum of their bumps."""

    trained: Trained
    frame: Frame
    options: DrawOptions
    added: Ints | None = None

    @cached_property
    def bumps(self) -> Bumps:
        return Bumps(self.trained)

    @property
    def bump_owner(self) -> int | None:
        """The object whose own bump is drawn: the selected one, or else the last that was added."""
        if self.options.selected is not None:
            return self.options.selected if self.options.selected in self.bumps.order else None
        return int(self.added[-1]) if self.added is not None and len(self.added) else None

    def surface(self, points: Floats) -> Floats:
        return self.trained.project(points) if self.added is None else self.bumps.sum_at(points, self.added)

    @cached_property
    def grid(self) -> Floats:
        """The points at which the surface is sampled, (rows, columns, 2)."""
        count = MESH_CELLS * (1 if self.trained.is_linear else _POINTS_IN_CELL) + 1
        return np.stack(np.meshgrid(*np.linspace(self.frame.low, self.frame.high, count).T), axis=-1)

    @cached_property
    def heights(self) -> Floats:
        """The surface on the grid. The model keeps the whole one, which a turn does not change."""
        kept = self.trained.grid_scores if self.added is None else {}
        key = b"lift" + self.frame.corners().tobytes()
        if key not in kept:
            kept[key] = self.surface(self.grid.reshape(-1, 2)).reshape(self.grid.shape[:2])
        return kept[key]

    @cached_property
    def own_bump(self) -> Floats | None:
        if self.bump_owner is None:
            return None
        return self.bumps.sum_at(self.grid.reshape(-1, 2), np.array([self.bump_owner])).reshape(self.heights.shape)

    @cached_property
    def span(self) -> Span:
        """The scores of the floor and of the top of the walls."""
        low, high = score_range(self.trained)
        if self.added is not None:
            scores = self.surface(self.trained.data.features)
            low, high = min(low, scores.min()), max(high, scores.max())
        overhang = _MOST_OVERHANG * (high - low)
        low = min(low, max(float(self.heights.min()), low - overhang))
        high = max(high, min(float(self.heights.max()), high + overhang))
        room = 0.04 * (high - low)
        return low - room, high + room

    @cached_property
    def camera(self) -> Camera:
        return Camera(self.frame, self.span, self.options.settings.tilt, self.options.settings.angle)

    @cached_property
    def places(self) -> Floats:
        """Where each point of the grid appears."""
        return self.camera.place(self.grid, self.heights)

    @cached_property
    def rim(self) -> Floats:
        """The floor's corners, anticlockwise from the one that appears furthest to the left."""
        corners = self.frame.corners()
        return np.roll(corners, -int((self.camera.turned(corners) @ [1, 1e-6]).argmin()), axis=0)

    def on_back_walls(self, score: float) -> Floats:
        """Return the level line at this score along the two walls at the back, from left to right."""
        return self.camera.place(self.rim[[0, 3, 2]], score)
