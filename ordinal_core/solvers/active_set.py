"""A primal active-set method on the rows that lie near their margins.

Each step goes toward the best point that keeps the active rows on their margins, as far as the objective falls. It may
pass many margins, and stops on at most one.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.lapack import dgesv
from ordinal_core.solvers.problem import HingeProblem

TOLERANCE = 1e-11
SINGULAR_ABOVE = 1e11
FREE_THRESHOLD_STEP = 100.0


class FaceOptimum(NamedTuple):
    """The optimum on one face.

    A threshold with no active row has no optimum unless its multipliers balance. It is moved downhill by
    `FREE_THRESHOLD_STEP`, and `decrease` is how much that lowers the objective.
    """

    state: Floats
    multipliers: Floats
    decrease: float


@lru_cache(64)
def _arbitrary_vector(size: int) -> Floats:
    """Return a read-only vector whose entries follow no pattern."""
    vector = np.sin(np.arange(size) ** 2 + 1.0)
    vector.flags.writeable = False
    return vector


class RestrictedProblem:
    """The problem restricted to the rows near their margins. The other rows keep their multipliers.

    A state is one vector: the rows' shortfalls, the thresholds, and then what describes the direction.
    """

    def __init__(self, bounds: Floats, threshold_columns: Floats) -> None:
        self.bounds = bounds
        self.threshold_columns = threshold_columns
        self.multiplier_tolerance = 1e-9 * bounds.min()
        self.rows = slice(0, len(threshold_columns))
        self.thresholds = slice(len(threshold_columns), sum(threshold_columns.shape))
        self.system: Floats  # of the last face that was solved

    def optimum(
        self, active: Ints, is_short: Bools, state: Floats, free_step: float = FREE_THRESHOLD_STEP
    ) -> FaceOptimum:
        """Find the optimum with the `active` rows on their margins, and the `is_short` rows at their bounds."""
        raise NotImplementedError

    def curvature(self, change: Floats) -> float:
        """Compute the squared length of the direction's part of a change of state."""
        raise NotImplementedError

    def _solve_system(
        self, system: Floats, right: Floats, imbalance: Floats, state: Floats, free_step: float
    ) -> tuple[Floats, float]:
        """Solve a face's system, whose first unknowns are the thresholds. Return the solution and its `decrease`.

        The equation of a threshold that no active row determines is filled in here.
        """
        m = len(imbalance)
        decrease = 0.0
        for i, is_determined in enumerate(np.logical_or.reduce(system[:m], 1).tolist()):
            if not is_determined:
                move = np.copysign(free_step, imbalance[i]) if abs(imbalance[i]) > self.multiplier_tolerance else 0.0
                system[i, i] = 1.0
                right[i] = state[len(self.bounds) + i] + move
                decrease += move * imbalance[i]
        *_, solution, failed = dgesv(system, right)
        if failed:
            raise np.linalg.LinAlgError
        self.system = system
        return solution, decrease

    def is_independent(self) -> bool:
        """Check that the last face's rows are linearly independent.

        If rounding has hidden a dependence, an arbitrary right side gives a huge solution.
        """
        solution = dgesv(self.system, _arbitrary_vector(len(self.system)))[-2]
        return bool(np.abs(solution).max() < SINGULAR_ABOVE)


class LinearRestriction(RestrictedProblem):
    """The restricted problem with explicit features. A state ends with the direction a."""

    def __init__(self, problem: HingeProblem, near: Ints, is_short: Bools) -> None:
        far_multipliers = problem.bounds * is_short
        d = problem.rows.n_features
        block = problem.rows.block(near)
        super().__init__(problem.bounds[near], block[:, d:])
        far_multipliers[near] = 0.0
        order = np.array([*range(d, block.shape[1]), *range(d)])  # the thresholds first, as in a state
        self.fixed_sum = problem.rows.combine(far_multipliers)[order]
        self.block = block.take(order, axis=1)
        self.weighted = self.block.T * self.bounds
        self.targets = problem.targets[near]

    def optimum(
        self, active: Ints, is_short: Bools, state: Floats, free_step: float = FREE_THRESHOLD_STEP
    ) -> FaceOptimum:
        rows = self.block.take(active, 0)
        width = len(self.fixed_sum)
        fixed_sum = self.fixed_sum + self.weighted.dot(is_short)
        if len(rows) > width:
            raise np.linalg.LinAlgError
        m = self.threshold_columns.shape[1]
        system = np.zeros((width + len(rows), width + len(rows)))
        for i in range(m, width):  # only the direction is regularised
            system[i, i] = 1.0
        system[width:, :width] = rows
        system[:width, width:] = -rows.T
        right = np.concatenate([fixed_sum, self.targets[active]])
        found, decrease = self._solve_system(system, right, fixed_sum[:m], state, free_step)
        point = found[:width]
        shortfalls = self.targets - self.block.dot(point)
        return FaceOptimum(np.concatenate([shortfalls, point]), found[width:], decrease)

    def curvature(self, change: Floats) -> float:
        direction = change[self.thresholds.stop :]
        return float(direction.dot(direction))


class KernelRestriction(RestrictedProblem):
    """The restricted problem with a kernel.

    A state ends with the change of the rows' multipliers, and then what that change adds to their margins.
    """

    def __init__(self, problem: KernelProblem, near: Ints, multipliers: Floats, scores: Floats) -> None:
        super().__init__(problem.bounds[near], problem.threshold_columns(near))
        objects = problem.objects[near]
        signs = problem.signs[near]
        self.gram = problem.signed_gram(near)
        self.initial_multipliers = multipliers[near]
        self.targets = problem.targets[near] - signs * scores[objects]
        self.imbalance = problem.imbalance(multipliers)
        self.change, self.margins = np.zeros((2, len(near)))

    def state_at(self, thresholds: Floats) -> Floats:
        """Build the state with these thresholds and the initial multipliers."""
        shortfalls = self.targets - self.threshold_columns.dot(thresholds)
        return np.concatenate([shortfalls, thresholds, np.zeros(2 * len(shortfalls))])

    def optimum(
        self, active: Ints, is_short: Bools, state: Floats, free_step: float = FREE_THRESHOLD_STEP
    ) -> FaceOptimum:
        change = self.bounds * is_short - self.initial_multipliers
        threshold_columns = self.threshold_columns.take(active, 0)
        active_rows = self.gram.take(active, 0)
        moved = (change != self.change).nonzero()[0]
        m = threshold_columns.shape[1]
        self.margins = self.margins + (change - self.change)[moved].dot(self.gram.take(moved, 0))
        self.change = change
        system = np.zeros((m + len(active), m + len(active)))
        imbalance = self.imbalance + change.dot(self.threshold_columns)
        system[m:, m:] = active_rows.take(active, 1)
        system[m:, :m] = threshold_columns
        system[:m, m:] = -threshold_columns.T
        right = np.concatenate([imbalance, (self.targets - self.margins)[active]])
        found, decrease = self._solve_system(system, right, imbalance, state, free_step)
        change = change.copy()
        margins = self.margins + found[m:].dot(active_rows)
        change[active] += found[m:]
        shortfalls = self.targets - margins - self.threshold_columns.dot(found[:m])
        return FaceOptimum(np.concatenate([shortfalls, found[:m], change, margins]), found[m:], decrease)

    def curvature(self, change: Floats) -> float:
        multipliers, margins = change[self.thresholds.stop :].reshape(2, -1)
        return float(multipliers.dot(margins))


def minimise(
    restricted: RestrictedProblem, state: Floats, active: Ints, is_short: Bools, max_steps: int
) -> tuple[FaceOptimum, Ints]:
    """Find the restricted problem's optimum and its active rows, and update `is_short` in place.

    Raise LinAlgError if a system is singular or the method does not converge.
    """
    for _ in range(max_steps):
        optimum = restricted.optimum(active, is_short, state)
        crosses = (optimum.state[restricted.rows] > 0) != is_short
        crosses[active] = False
        crossing = crosses.nonzero()[0]
        if len(crossing):
            change = optimum.state - state
            length, passed, stop = _line_search(restricted, state, change, crossing, optimum.decrease)
            if not math.isfinite(length):  # as where a tie leaves the step with no length
                break
            state = state + length * change
            is_short[passed] = ~is_short[passed]
            is_short[stop] = False
            active = np.concatenate([active, stop])
            continue
        state = optimum.state
        outside = np.abs(optimum.multipliers / restricted.bounds[active] - 0.5)
        if not len(active) or outside.max() <= 0.5 + TOLERANCE:
            if optimum.decrease:
                break
            return optimum, active
        # Release the row whose multiplier is furthest outside its bounds.
        worst = outside.argmax()
        is_short[active[worst]] = optimum.multipliers[worst] > 0
        active = active[active != active[worst]]
    raise np.linalg.LinAlgError


def _line_search(
    restricted: RestrictedProblem, state: Floats, change: Floats, crossing: Ints, decrease: float
) -> tuple[float, Ints, Ints]:
    """Find the step length, the rows whose margins the step passes, and the row on whose margin it stops, if any."""
    curvature = restricted.curvature(change)
    rates = change[crossing]
    lengths = -state[crossing] / rates
    slope = -curvature - decrease
    order = lengths.argsort()
    jumps = np.abs(restricted.bounds[crossing] * rates)[order].tolist()
    crossing = crossing[order]
    for count, length in enumerate(lengths[order].tolist()):
        if count and slope + length * curvature >= 0:
            break
        slope += jumps[count]
        if slope + length * curvature >= 0:
            return length, crossing[:count], crossing[count : count + 1]
    else:
        count = len(crossing)
    length = -slope / curvature if curvature > -slope else 1.0
    return length, crossing[:count], crossing[:0]
