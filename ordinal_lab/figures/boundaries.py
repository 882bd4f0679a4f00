"""Where a model's thresholds lie in the plane, and the lines and names that show them in either panel."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.figures import traces
from ordinal_lab.figures.curves import Curves, grid_heights, levels_of
from ordinal_lab.figures.geometry import BEYOND, Frame, Levels, leading
from ordinal_lab.figures.style import ALARM, INK, Trace
from ordinal_lab.models.trained import Classifying, Model, Voting
from ordinal_lab.text import threshold_name

# From this many thresholds on, their lines are thin.
MANY_THRESHOLDS = 9


class Boundaries:
    """A model's thresholds in the plane.

    `each` has the levels of each threshold's score. `shared` is the one score of them all, if the model has one.
    """

    def __init__(self, model: Model, frame: Frame) -> None:
        self.model = model
        self.frame = frame
        self.shared: Levels | Curves | None = None
        self.each: list[Levels | Curves]
        if isinstance(model, Voting):
            self.each = [levels_of(member, frame) for member in model.members]
        elif isinstance(model, Classifying):
            self.each = [Curves(heights, frame) for heights in grid_heights(model, frame).T]
        else:
            self.shared = levels_of(model, frame)
            self.each = [self.shared] * len(model.thresholds)

    def regions(self) -> list[list[Floats]]:
        """Return, for each of the model's ranks, the outlines of where it is predicted."""
        if self.shared:
            return [self.shared.band(low, high) for low, high in pairwise(layer_edges(self.model.thresholds))]
        if self._cells is not None:
            return [[cell] if len(cell) else [] for cell in self._cells]
        heights = grid_heights(self.model, self.frame)
        padded = np.pad(heights, ((0, 0), (1, 1)), constant_values=(np.inf, -np.inf))
        depths = np.minimum(padded[:, :-1], -padded[:, 1:])  # positive inside a rank's region
        return [Curves(depth, self.frame).band(0, np.inf) for depth in depths.T]

    @cached_property
    def _cells(self) -> list[Floats] | None:
        """Return the polygon in which each rank wins, for a classifier with linear votes, and otherwise None."""
        model = self.model
        if not (isinstance(model, Classifying) and model.has_linear_votes):
            return None
        corners = self.frame.corners(BEYOND)
        with_votes = np.hstack([corners, model.votes(model.scaling.apply(corners))])
        ranks = list(range(len(model.present)))
        return [leading(with_votes, rank, ranks, 0.0) for rank in ranks]

    def paths(self) -> list[Floats]:
        """Return the paths of all the boundaries."""
        if self._cells is not None:
            return [np.vstack([cell, cell[:1]]) for cell in self._cells]
        return [path for threshold in range(len(self.each)) for path in self.line(threshold)]

    def line(self, threshold: int) -> list[Floats]:
        """Return the paths of one threshold's hyperplane."""
        return self.each[threshold].line(self.model.thresholds[threshold])

    def margin_edges(self, threshold: int, low: float, high: float) -> list[Floats]:
        """Return the paths at which a threshold's margin, from the score `low` to `high`, begins and ends."""
        paths = []
        for score in (low, high):
            if abs(score) < np.inf:
                paths += self.each[threshold].line(score)
        return paths

    def lines(self, name: str, colour: str = INK, dash: str = "solid") -> Trace:
        """Draw all the hyperplanes."""
        return traces.lines(name, "hyperplanes", self.paths(), colour, line_width(self.model), dash)

    @cached_property
    def label_spots(self) -> dict[int, Floats]:
        """Return where each threshold in view is named. Neighbours take opposite ends, so close lines stay readable."""
        return self._spots([(threshold % 2, threshold // 2 % 3) for threshold in range(len(self.each))])

    def label_spots_at(self, end: int) -> dict[int, Floats]:
        """Return where each threshold in view is named, if all take the upper end (0) or the lower end (1)."""
        return self._spots([(end, threshold % 3) for threshold in range(len(self.each))])

    def _spots(self, ends_and_insets: list[tuple[int, int]]) -> dict[int, Floats]:
        if isinstance(self.model, Classifying):
            return {}  # its boundaries are no thresholds
        spots = {}
        for threshold, (end, inset) in enumerate(ends_and_insets):
            spot = self.each[threshold].label_spot(self.model.thresholds[threshold], end, inset)
            if len(spot):
                spots[threshold] = spot
        return spots


def line_width(model: Model) -> float:
    """Return the width of the model's hyperplanes, in pixels."""
    return 2.2 if len(model.thresholds) < MANY_THRESHOLDS else 1.2


def chosen_line(paths: list[Floats]) -> Trace:
    """Draw the highlight behind the threshold that the user has chosen."""
    return traces.lines("chosen threshold", "chosen", paths, "rgba(255,170,0,0.5)", 11, legendrank=3)


def threshold_badges(spots: dict[int, Floats], crossed: set[int], colour: str = INK) -> list[Trace]:
    """Draw each threshold's name in a disc, red if it has crossed. `customdata` tells a click which one it hit."""
    in_order = [threshold for threshold in spots if threshold not in crossed]
    out_of_order = [threshold for threshold in spots if threshold in crossed]
    made = []
    for own_colour, thresholds in ((colour, in_order), (ALARM, out_of_order)):
        if thresholds:
            places = np.concatenate([spots[threshold] for threshold in thresholds])
            names = [threshold_name(threshold) for threshold in thresholds]
            made.append(traces.badges("labels", places, names, own_colour, customdata=thresholds))
    return made
