"""The tug of war at a threshold: which objects push it up, and which push it down. See docs/methods.md."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import Pairs, RankedObjects, counted_pairs, sides
from ordinal_core.ordinal.thresholds import optimal_intervals, snapped_midpoints
from ordinal_lab.models.trained import Trained

# An object that rounding alone puts past its margin lies on it.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Votes:
    """The force of each rank's objects, in units of C/2: an object of weight 1 inside the margin has one vote."""

    up: Floats
    down: Floats

    @classmethod
    def of(cls, trained: Trained, threshold: int, forces: Floats) -> "Votes":
        """Sum the objects' forces by rank. Ranks below the threshold push it up, and the others push it down."""
        by_rank = np.bincount(trained.ranks, forces, len(trained.present)).astype(float)
        is_below = np.arange(len(by_rank)) <= threshold
        return cls(by_rank * is_below, by_rank * ~is_below)


def weights_of(trained: Trained) -> Floats:
    """Return the objects' weights, which are all 1 if the data has none."""
    return np.ones(len(trained.data)) if trained.data.weights is None else trained.data.weights


def _shifts(trained: Trained, threshold: int, place: float) -> Floats:
    """Return how far each object lies inside its margin. The value is negative outside it."""
    return 1 - np.where(trained.ranks > threshold, 1, -1) * (trained.scores - place)


def _is_constrained(trained: Trained, threshold: int, pairs: str | None = None) -> Bools:
    """Return which objects have a constraint at this threshold, under the strategy `pairs`."""
    return counted_pairs(trained.ranks, len(trained.thresholds), pairs or trained.fit.pairs)[:, threshold]


def votes(trained: Trained, threshold: int, place: float, pairs: str | None = None) -> Votes:
    """Count the votes on a threshold that is moved to `place`, with the direction held fixed.

    Objects exactly on a margin are not counted. `pairs` names the strategy, and defaults to the fit's.
    """
    pushes = _is_constrained(trained, threshold, pairs) & (_shifts(trained, threshold, place) > ROUNDING)
    return Votes.of(trained, threshold, weights_of(trained) * pushes)


def _with_thresholds(trained: Trained, thresholds: Floats, moved: list[int], pairs: str, intervals: Floats) -> Trained:
    """Return the model with the same direction and the `moved` thresholds at new places.

    Objects on a margin get the multipliers that bring each threshold as near to balance as they can.
    """
    slacks = trained.fit.slacks.copy()
    multipliers = trained.fit.multipliers.copy()
    weights = weights_of(trained)
    for i in moved:
        shifts = _shifts(trained, i, thresholds[i])
        is_constrained = _is_constrained(trained, i, pairs)
        is_shifted = is_constrained & (shifts > ROUNDING)
        side = np.where(trained.ranks > i, 1, -1)
        surplus = weights @ (side * is_shifted)
        opposing = weights * (is_constrained & (np.abs(shifts) <= ROUNDING) & (side * surplus < 0))
        share = min(1.0, abs(surplus) / opposing.sum()) if opposing.any() else 0.0
        slacks[:, i] = shifts * is_shifted
        multipliers[:, i] = (weights * is_shifted + share * opposing) * trained.C / 2
    fit = replace(
        trained.fit,
        rule=replace(trained.rule, thresholds=thresholds),
        intervals=intervals,
        multipliers=multipliers,
        slacks=slacks,
        objective=trained.fit.squared_norm + trained.C * float(weights @ slacks.sum(axis=1)),
        pairs=pairs,
        diagnosis=None,
    )
    return renamed(trained, trained.name if pairs == trained.fit.pairs else "TFM's direction", fit)


def renamed(trained: Trained, name: str, fit: OrdinalFit | None = None) -> Trained:
    """Return the model under another name, and with another `fit` if one is passed.

    The cached scores are reused, because with a kernel they cost as much as a fit. So `fit` must have the same
    direction.
    """
    copy = replace(trained, name=name, fit=fit or trained.fit)
    vars(copy).update(scores=trained.scores, grid_scores=trained.grid_scores)
    return copy


def with_all_objects_counted(truncated: Trained) -> Trained:
    """Return TFM's direction with the thresholds that are best for FFM's pairs. This is neither strategy's optimum."""
    objects = RankedObjects.of(truncated.ranks, truncated.data.weights)
    runs = Pairs(objects, "ffm", truncated.C).runs
    thresholds, intervals = snapped_midpoints(
        optimal_intervals(truncated.scores[objects.order], runs, objects.weights), ROUNDING
    )
    return _with_thresholds(truncated, thresholds, list(range(len(thresholds))), "ffm", intervals)


@dataclass(frozen=True, eq=False)
class Tug:
    """The forces on one threshold of the model `rest`, when that threshold is moved up from its optimum by `pull`."""

    rest: Trained
    threshold: int
    pull: float = 0.0

    @cached_property
    def shown(self) -> Trained:
        """The model with the threshold moved."""
        if not self.pull:
            return self.rest
        fit = self.rest.fit
        thresholds = self.rest.thresholds.copy()
        thresholds[self.threshold] += self.pull
        return _with_thresholds(self.rest, thresholds, [self.threshold], fit.pairs, fit.intervals)

    @property
    def place(self) -> float:
        return float(self.shown.thresholds[self.threshold])

    @cached_property
    def is_counted(self) -> Bools:
        """Which objects have a constraint at this threshold."""
        return _is_constrained(self.rest, self.threshold)

    @cached_property
    def forces(self) -> Floats:
        """Each object's multiplier, in units of C/2."""
        return self.shown.fit.multipliers[:, self.threshold] / (self.rest.C / 2)

    @cached_property
    def ignored_forces(self) -> Floats:
        """The force that each object without a constraint at this threshold would add if it had one."""
        return weights_of(self.rest) * (~self.is_counted & (_shifts(self.rest, self.threshold, self.place) > ROUNDING))

    @cached_property
    def votes(self) -> Votes:
        return Votes.of(self.rest, self.threshold, self.forces)

    @cached_property
    def ignored_votes(self) -> Votes:
        return Votes.of(self.rest, self.threshold, self.ignored_forces)

    @cached_property
    def bends(self) -> Floats:
        """The threshold's positions at which the loss has a kink, because an object reaches its margin there."""
        return (self.rest.scores - np.where(self.rest.ranks > self.threshold, 1, -1))[self.is_counted]

    def losses(self, places: Floats) -> Floats:
        """Return this threshold's part of C Σ w δ at each of these places."""
        origin = self.rest.thresholds[self.threshold]  # measured from here, large scores lose no digits
        bends = self.bends - origin
        places = places - origin
        weights = weights_of(self.rest)[self.is_counted]
        below = weights * (self.rest.ranks[self.is_counted] <= self.threshold)
        order = bends.argsort()
        passed = bends[order].searchsorted(places)
        weight = np.append(0, weights[order].cumsum())[passed]
        moment = np.append(0, (weights * bends)[order].cumsum())[passed]
        return np.maximum(0, self.rest.C * ((weight - below.sum()) * places - moment + below @ bends))

    @cached_property
    def loss_and_rise(self) -> tuple[float, float]:
        """The loss at the threshold's current place, and how much higher that is than at its optimum."""
        now, least = self.losses(np.array([self.place, self.place - self.pull])).tolist()
        rise = now - least
        if abs(rise) <= ROUNDING * self.rest.C:
            rise = 0.0
        return now, rise

    @property
    def reach(self) -> float:
        """How far the threshold can be pulled: out of its optimal interval, and past any that it has crossed."""
        thresholds = self.rest.thresholds
        i = self.threshold
        crossings = np.append(thresholds[:i] - thresholds[i], thresholds[i] - thresholds[i:])
        return float(max(2, crossings.max() + 1, np.ptp(self.rest.fit.intervals[i]) / 2 + 1))


def ignored_shifts(truncated: Trained) -> Floats:
    """Return the (N, m) slacks of the pairs that TFM ignores, at TFM's solution. If all are 0, it solves FFM too."""
    m = len(truncated.thresholds)
    ranks = truncated.ranks
    shifts = 1 - sides(ranks, m) * (truncated.scores[:, None] - truncated.thresholds)
    return np.where(~counted_pairs(ranks, m, "tfm") & (shifts > ROUNDING), shifts, 0.0)
