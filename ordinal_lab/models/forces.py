"""The tug of war at a threshold: which objects push it up, and which push it down. See docs/methods.md."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import Pairs, RankedObjects, counted_pairs, sides
from ordinal_core.ordinal.thresholds import optimal_intervals, settle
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
        by_rank = np.bincount(trained.ranks, forces, len(trained.present)).astype(float)
        is_below = np.arange(len(by_rank)) <= threshold
        return cls(by_rank * is_below, by_rank * ~is_below)


def weights_of(trained: Trained) -> Floats:
    return np.ones(len(trained.data)) if trained.data.weights is None else trained.data.weights


def _shifts(trained: Trained, threshold: int, place: float) -> Floats:
    """How far each object lies inside its margin; negative outside it."""
    return 1 - np.where(trained.ranks > threshold, 1, -1) * (trained.scores - place)


def _heard(trained: Trained, threshold: int, pairs: str | None = None) -> Bools:
    return counted_pairs(trained.ranks, len(trained.thresholds), pairs or trained.fit.pairs)[:, threshold]


def votes(trained: Trained, threshold: int, place: float, pairs: str | None = None) -> Votes:
    """With the direction held fixed and this threshold at `place`. Objects exactly on a margin are not counted.

    `pairs` names the strategy, by default the fit's.
    """
    pushes = _heard(trained, threshold, pairs) & (_shifts(trained, threshold, place) > ROUNDING)
    return Votes.of(trained, threshold, weights_of(trained) * pushes)


def _with_thresholds(trained: Trained, thresholds: Floats, moved: list[int], pairs: str, intervals: Floats) -> Trained:
    """The same direction with the `moved` thresholds elsewhere. Objects on a margin make up what the balance lacks."""
    slacks, multipliers, weights = trained.fit.slacks.copy(), trained.fit.multipliers.copy(), weights_of(trained)
    for i in moved:
        shifts, heard = _shifts(trained, i, thresholds[i]), _heard(trained, i, pairs)
        is_shifted, side = heard & (shifts > ROUNDING), np.where(trained.ranks > i, 1, -1)
        surplus = weights @ (side * is_shifted)
        helpers = weights * (heard & (np.abs(shifts) <= ROUNDING) & (side * surplus < 0))
        share = min(1.0, abs(surplus) / helpers.sum()) if helpers.any() else 0.0
        slacks[:, i], multipliers[:, i] = shifts * is_shifted, (weights * is_shifted + share * helpers) * trained.C / 2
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
    """It keeps the scores, which with a kernel cost as much as a fit. So `fit` must have the same direction."""
    made = replace(trained, name=name, fit=fit or trained.fit)
    vars(made).update(scores=trained.scores, grid_scores=trained.grid_scores)
    return made


def hearing_all(truncated: Trained) -> Trained:
    """TFM's direction, with the thresholds at which all pairs balance. It is no optimum of either strategy."""
    objects = RankedObjects.of(truncated.ranks, truncated.data.weights)
    runs = Pairs(objects, "ffm", truncated.C).runs
    thresholds, intervals = settle(optimal_intervals(truncated.scores[objects.order], runs, objects.weights), ROUNDING)
    return _with_thresholds(truncated, thresholds, list(range(len(thresholds))), "ffm", intervals)


@dataclass(frozen=True, eq=False)
class Tug:
    """One threshold of the model at `rest`, held that `pull` above its optimum."""

    rest: Trained
    threshold: int
    pull: float = 0.0

    @cached_property
    def shown(self) -> Trained:
        if not self.pull:
            return self.rest
        thresholds, fit = self.rest.thresholds.copy(), self.rest.fit
        thresholds[self.threshold] += self.pull
        return _with_thresholds(self.rest, thresholds, [self.threshold], fit.pairs, fit.intervals)

    @property
    def place(self) -> float:
        return float(self.shown.thresholds[self.threshold])

    @cached_property
    def heard(self) -> Bools:
        return _heard(self.rest, self.threshold)

    @cached_property
    def forces(self) -> Floats:
        """Each object's multiplier, in units of C/2."""
        return self.shown.fit.multipliers[:, self.threshold] / (self.rest.C / 2)

    @cached_property
    def ignored_forces(self) -> Floats:
        """What each object that the threshold ignores would add."""
        return weights_of(self.rest) * (~self.heard & (_shifts(self.rest, self.threshold, self.place) > ROUNDING))

    @cached_property
    def votes(self) -> Votes:
        return Votes.of(self.rest, self.threshold, self.forces)

    @cached_property
    def ignored_votes(self) -> Votes:
        return Votes.of(self.rest, self.threshold, self.ignored_forces)

    @cached_property
    def bends(self) -> Floats:
        """The places at which an object that is heard reaches its margin, and so joins or leaves."""
        return (self.rest.scores - np.where(self.rest.ranks > self.threshold, 1, -1))[self.heard]

    def losses(self, places: Floats) -> Floats:
        """This threshold's part of C Σ w δ, if it were at each of these places."""
        origin = self.rest.thresholds[self.threshold]  # measured from here, large scores lose no digits
        bends, weights, places = self.bends - origin, weights_of(self.rest)[self.heard], places - origin
        order, below = bends.argsort(), weights * (self.rest.ranks[self.heard] <= self.threshold)
        passed = bends[order].searchsorted(places)
        weight, moment = (np.append(0, each[order].cumsum())[passed] for each in (weights, weights * bends))
        return np.maximum(0, self.rest.C * ((weight - below.sum()) * places - moment + below @ bends))

    @cached_property
    def loss_and_rise(self) -> tuple[float, float]:
        """The loss where the threshold is held, and how far that is above the loss at rest."""
        now, least = self.losses(np.array([self.place, self.place - self.pull])).tolist()
        return now, now - least if abs(now - least) > ROUNDING * self.rest.C else 0.0

    @property
    def reach(self) -> float:
        """How far it can be pulled: out of its interval, and past a threshold that it has crossed."""
        thresholds, i = self.rest.thresholds, self.threshold
        crossings = np.append(thresholds[:i] - thresholds[i], thresholds[i] - thresholds[i:])
        return float(max(2, crossings.max() + 1, np.ptp(self.rest.fit.intervals[i]) / 2 + 1))


def ignored_shifts(truncated: Trained) -> Floats:
    """(N, m): the slack of each pair that TFM ignores, at TFM's own solution. If all are 0, it solves FFM too."""
    m, ranks = len(truncated.thresholds), truncated.ranks
    shifts = 1 - sides(ranks, m) * (truncated.scores[:, None] - truncated.thresholds)
    return np.where(~counted_pairs(ranks, m, "tfm") & (shifts > ROUNDING), shifts, 0.0)
