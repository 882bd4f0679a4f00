"""The climb of a model's dual, and the model at each of its steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.ordinal.ascent import Dual, Move
from ordinal_core.ordinal.rule import KernelRule, Rule
from ordinal_lab.models.trained import Trained

MAX_OBJECTS = 60
# After so many steps, one last step jumps to the optimum.
MAX_STEPS = 300
# The optimality conditions count as met within this distance in score, and this share of a multiplier's bound.
_SCORE_TOLERANCE = 1e-3
_MULTIPLIER_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Climb:
    """The `multipliers` before the first step and after each, with their W in `values` and J/2 in `primal_values`.

    If the climb was too long, its last step is a jump to the `optimum`, which has no move.
    """

    optimum: Trained
    dual: Dual
    moves: list[Move]
    multipliers: list[Floats]
    values: list[float]
    primal_values: list[float]

    @property
    def n_steps(self) -> int:
        return len(self.multipliers) - 1


def climb(optimum: Trained) -> Climb:
    """Climb the dual of a model that TFM or FFM has trained."""
    features = optimum.scaling.apply(optimum.data.features)
    if isinstance(optimum.rule, KernelRule):
        gram = optimum.rule.kernel.matrix(features, features)
    else:
        centred = features - features.mean(axis=0)  # balanced pushes add up to the same direction from any origin
        gram = centred @ centred.T
    dual = Dual(gram, optimum.ranks, optimum.fit.pairs, optimum.C, optimum.data.weights)
    steps = list(islice(dual.climb(), MAX_STEPS))
    multipliers = [np.zeros_like(dual.bounds), *(after for _, after in steps)]
    if not dual.is_optimal(multipliers[-1]):
        multipliers.append(optimum.fit.multipliers)
    values = [dual.value(each) for each in multipliers]
    primal_values = [dual.primal_value(each) for each in multipliers]
    return Climb(optimum, dual, [move for move, _ in steps], multipliers, values, primal_values)


@dataclass(frozen=True, eq=False)
class Position:
    """Where the climb stands after so many of its steps, and then the student's `own_moves`."""

    climb: Climb
    step: int
    own_moves: Sequence[Move] = ()

    @cached_property
    def path(self) -> list[Floats]:
        """The multipliers at `step`, and after each of the student's moves."""
        path = [self.climb.multipliers[self.step]]
        for move in self.own_moves:
            path.append(self.climb.dual.after(path[-1], move))
        return path

    @property
    def multipliers(self) -> Floats:
        return self.path[-1]

    @property
    def last_move(self) -> Move | None:
        if self.own_moves:
            return self.own_moves[-1]
        return self.climb.moves[self.step - 1] if 0 < self.step <= len(self.climb.moves) else None

    @property
    def is_at_end(self) -> bool:
        return self.step == self.climb.n_steps and not self.own_moves

    @cached_property
    def values(self) -> list[float]:
        """W, from the start up to here."""
        return self.climb.values[: self.step] + [self.climb.dual.value(each) for each in self.path]

    @cached_property
    def primal_values(self) -> list[float]:
        """J/2, from the start up to here."""
        return self.climb.primal_values[: self.step] + [self.climb.dual.primal_value(each) for each in self.path]

    @cached_property
    def pushes(self) -> Floats:
        return self.climb.dual.pushes(self.multipliers)

    @cached_property
    def model(self) -> Trained:
        """The multipliers' direction with its best thresholds. At the end it is the app's own model."""
        optimum = self.climb.optimum
        if self.is_at_end:
            return optimum
        features = optimum.scaling.apply(optimum.data.features)
        centre = features.mean(axis=0)
        rule = Rule(self.pushes @ (features - centre), centre, np.zeros(0))
        if isinstance(optimum.rule, KernelRule):
            rule = KernelRule(self.pushes, features, np.zeros(0), optimum.rule.kernel)
        intervals = self.climb.dual.intervals(rule.project(features))
        fit = replace(
            optimum.fit,
            rule=replace(rule, thresholds=intervals.mean(axis=1)),
            intervals=intervals,
            multipliers=self.multipliers,
            slacks=np.maximum(self.shortfalls, 0) * (self.climb.dual.bounds > 0),
            diagnosis=None,
        )
        return replace(optimum, fit=fit)

    @cached_property
    def shortfalls(self) -> Floats:
        dual = self.climb.dual
        return dual.shortfalls(dual.scores(self.multipliers))

    @cached_property
    def pushes_too_little(self) -> Bools:
        """Mark the pairs that have slack, although their multiplier is below its bound, (N, m)."""
        is_below_bound = self.multipliers < (1 - _MULTIPLIER_TOLERANCE) * self.climb.dual.bounds
        return is_below_bound & (self.shortfalls > _SCORE_TOLERANCE) & (not self.is_at_end)

    @cached_property
    def pushes_needlessly(self) -> Bools:
        """Mark the pairs that lie outside their margin, although their multiplier is above 0, (N, m)."""
        is_pushing = self.multipliers > _MULTIPLIER_TOLERANCE * self.climb.dual.bounds
        return is_pushing & (self.shortfalls < -_SCORE_TOLERANCE) & (not self.is_at_end)

    def partners(self, index: int) -> list[Move]:
        """Return a move of this object with each other that can balance it, the one that can raise W most first."""
        dual = self.climb.dual
        up, down = (each.T for each in dual.room(self.multipliers))
        is_possible = np.maximum(np.minimum(up[:, [index]], down), np.minimum(down[:, [index]], up)) > 0
        is_possible[:, index] = False
        gains = dual.gains(self.multipliers)[1]
        best = np.maximum(gains[:, index, :], gains[:, :, index])
        places = np.argwhere(is_possible)[np.argsort(-best[is_possible], kind="stable")]
        return [Move(threshold, index, other, 0.0) for threshold, other in places.tolist()]
