"""The panels that layers are drawn on: what each of them knows, and where it puts the objects."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_lab.figures.boundaries import Boundaries
from ordinal_lab.figures.geometry import Levels
from ordinal_lab.figures.objects import DrawOptions, Objects
from ordinal_lab.models.trained import Model

Span = tuple[float, float]
# The score axis reaches this far beyond the middles of its first and last rows, which are 1 apart.
ROW_REACH = 0.55


@dataclass(frozen=True, eq=False)
class Panel:
    """Objects at their `places`, an (N, 2) array, with no model behind them."""

    objects: Objects
    places: Floats

    @property
    def options(self) -> DrawOptions:
        return self.objects.options


@dataclass(frozen=True, eq=False)
class PlanePanel(Panel):
    """The plane of a model. `test_points` are fresh objects that it was not trained on."""

    boundaries: Boundaries
    test_points: Dataset | None = None

    @property
    def model(self) -> Model:
        return self.boundaries.model

    @property
    def unit_step(self) -> Floats | None:
        """Return the move that raises the score by 1. A kernel or an ensemble has no one such move."""
        levels = self.boundaries.shared
        return levels.unit_step if isinstance(levels, Levels) else None


@dataclass(frozen=True, eq=False)
class ScorePanel(Panel):
    """The score axis, over the scores in `span`. Row r is at height r, so threshold i has its rows at i and i + 1."""

    model: Model
    span: Span

    @property
    def unit_step(self) -> Floats:
        """Return the move that raises the score by 1."""
        return np.array([1.0, 0.0])

    @property
    def bottom(self) -> float:
        return -ROW_REACH

    @property
    def top(self) -> float:
        return len(self.model.thresholds) + ROW_REACH

    @cached_property
    def threshold_lines(self) -> list[Floats]:
        """Return an upright line through all rows for each threshold."""
        bottom, top = self.bottom, self.top
        return [np.array([[score, bottom], [score, top]]) for score in self.model.thresholds.tolist()]
