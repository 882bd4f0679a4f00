"""The tug of war at a threshold: which objects push it up, and which push it down. See docs/methods.md.

An object's force is its multiplier in units of C/2, so 1 for an object of weight 1 inside the margin. The sums of the
forces by rank are the votes that the screen shows.
"""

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
    """The total force with which each rank pushes a threshold up, and down."""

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


def _signed_slacks(trained: Trained, threshold: int, position: float) -> Floats:
    """Return how far each object lies inside its margin. The value is negative outside it."""
    return 1 - np.where(trained.ranks > threshold, 1, -1) * (trained.scores - position)


def _is_constrained(trained: Trained, threshold: int, strategy: str | None = None) -> Bools:
    """Return which objects have a constraint at this threshold, under `strategy`, by default the fit's."""
    return counted_pairs(trained.ranks, len(trained.thresholds), strategy or trained.fit.pairs)[:, threshold]


def votes(trained: Trained, threshold: int, position: float, strategy: str | None = None) -> Votes:
    """Count the votes on a threshold that is moved to `position`, with the direction held fixed.

    Objects exactly on a margin are not counted. `strategy` defaults to the fit's.
    """
    pushes = _is_constrained(trained, threshold, strategy) & (_signed_slacks(trained, threshold, position) > ROUNDING)
    return Votes.of(trained, threshold, weights_of(trained) * pushes)


def _with_thresholds(
    trained: Trained, thresholds: Floats, moved: list[int], strategy: str, intervals: Floats
) -> Trained:
    """Return the model with the same direction and the `moved` thresholds at new positions.

    Objects on a margin get the multipliers that bring each threshold as near to balance as they can.
    """
    slacks = trained.fit.slacks.copy()
    multipliers = trained.fit.multipliers.copy()
    weights = weights_of(trained)
    for i in moved:
        signed_slacks = _signed_slacks(trained, i, thresholds[i])
        is_constrained = _is_constrained(trained, i, strategy)
        has_slack = is_constrained & (signed_slacks > ROUNDING)
        side = np.where(trained.ranks > i, 1, -1)
        surplus = weights @ (side * has_slack)
        opposing = weights * (is_constrained & (np.abs(signed_slacks) <= ROUNDING) & (side * surplus < 0))
        share = min(1.0, abs(surplus) / opposing.sum()) if opposing.any() else 0.0
        slacks[:, i] = signed_slacks * has_slack
        multipliers[:, i] = (weights * has_slack + share * opposing) * trained.C / 2
    fit = replace(
        trained.fit,
        rule=replace(trained.rule, thresholds=thresholds),
        intervals=intervals,
        multipliers=multipliers,
        slacks=slacks,
        objective=trained.fit.squared_norm + trained.C * float(weights @ slacks.sum(axis=1)),
        pairs=strategy,
        diagnosis=None,
    )
    return copy_with(trained, trained.name if strategy == trained.fit.pairs else "TFM's direction", fit)


def copy_with(trained: Trained, name: str, fit: OrdinalFit | None = None) -> Trained:
    """Return the model under another name, and with another `fit` if one is passed.

    The cached scores are reused, because with a kernel they cost as much as a fit. So `fit` must have the same
    direction.
    """
    copy = replace(trained, name=name, fit=fit or trained.fit)
    vars(copy).update(scores=trained.scores, grid_scores=trained.grid_scores)
    return copy


def with_all_objects_counted(tfm_model: Trained) -> Trained:
    """Return TFM's direction with the thresholds that are best for FFM's pairs. This is neither strategy's optimum."""
    objects = RankedObjects.of(tfm_model.ranks, tfm_model.data.weights)
    runs = Pairs(objects, "ffm", tfm_model.C).runs
    thresholds, intervals = snapped_midpoints(
        optimal_intervals(tfm_model.scores[objects.order], runs, objects.weights), ROUNDING
    )
    return _with_thresholds(tfm_model, thresholds, list(range(len(thresholds))), "ffm", intervals)


@dataclass(frozen=True, eq=False)
class Tug:
    """The forces on one threshold of the model `optimum`, when the user has pulled it up by the distance `pull`."""

    optimum: Trained
    threshold: int
    pull: float = 0.0

    @cached_property
    def shown(self) -> Trained:
        """The model with the threshold moved."""
        if not self.pull:
            return self.optimum
        fit = self.optimum.fit
        thresholds = self.optimum.thresholds.copy()
        thresholds[self.threshold] += self.pull
        return _with_thresholds(self.optimum, thresholds, [self.threshold], fit.pairs, fit.intervals)

    @property
    def position(self) -> float:
        return float(self.shown.thresholds[self.threshold])

    @cached_property
    def is_counted(self) -> Bools:
        """Which objects have a constraint at this threshold."""
        return _is_constrained(self.optimum, self.threshold)

    @cached_property
    def forces(self) -> Floats:
        """Each object's multiplier, in units of C/2."""
        return self.shown.fit.multipliers[:, self.threshold] / (self.optimum.C / 2)

    @cached_property
    def ignored_forces(self) -> Floats:
        """The force that each object without a constraint at this threshold would add if it had one."""
        return weights_of(self.optimum) * (
            ~self.is_counted & (_signed_slacks(self.optimum, self.threshold, self.position) > ROUNDING)
        )

    @cached_property
    def votes(self) -> Votes:
        return Votes.of(self.optimum, self.threshold, self.forces)

    @cached_property
    def ignored_votes(self) -> Votes:
        return Votes.of(self.optimum, self.threshold, self.ignored_forces)

    @cached_property
    def kinks(self) -> Floats:
        """The threshold's positions at which the loss has a kink, because an object reaches its margin there."""
        return (self.optimum.scores - np.where(self.optimum.ranks > self.threshold, 1, -1))[self.is_counted]

    def losses(self, positions: Floats) -> Floats:
        """Return this threshold's part of C Σ w δ at each of these positions."""
        origin = self.optimum.thresholds[self.threshold]  # measured from here, large scores lose no digits
        kinks = self.kinks - origin
        positions = positions - origin
        weights = weights_of(self.optimum)[self.is_counted]
        below = weights * (self.optimum.ranks[self.is_counted] <= self.threshold)
        order = kinks.argsort()
        passed = kinks[order].searchsorted(positions)
        weight = np.append(0, weights[order].cumsum())[passed]
        moment = np.append(0, (weights * kinks)[order].cumsum())[passed]
        return np.maximum(0, self.optimum.C * ((weight - below.sum()) * positions - moment + below @ kinks))

    @cached_property
    def loss_and_rise(self) -> tuple[float, float]:
        """The loss at the threshold's current position, and how much higher that is than at its optimum."""
        now, least = self.losses(np.array([self.position, self.position - self.pull])).tolist()
        rise = now - least
        if abs(rise) <= ROUNDING * self.optimum.C:
            rise = 0.0
        return now, rise

    @property
    def max_pull(self) -> float:
        """How far the threshold can be pulled: out of its optimal interval, and past any that it has crossed."""
        thresholds = self.optimum.thresholds
        i = self.threshold
        crossings = np.append(thresholds[:i] - thresholds[i], thresholds[i] - thresholds[i:])
        return float(max(2, crossings.max() + 1, np.ptp(self.optimum.fit.intervals[i]) / 2 + 1))


def ignored_shifts(tfm_model: Trained) -> Floats:
    """Return the (N, m) slacks of the pairs that TFM ignores, at TFM's solution. If all are 0, it solves FFM too."""
    m = len(tfm_model.thresholds)
    ranks = tfm_model.ranks
    signed_slacks = 1 - sides(ranks, m) * (tfm_model.scores[:, None] - tfm_model.thresholds)
    return np.where(~counted_pairs(ranks, m, "tfm") & (signed_slacks > ROUNDING), signed_slacks, 0.0)
