"""Solve a problem from the optimum of a similar one, by the active-set method.

The result is used only if its multipliers are unique, so it is always the one that a cold start finds.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.active_set import TOLERANCE, FaceOptimum, KernelRestriction, LinearRestriction, minimise
from ordinal_core.solvers.gram import CachedScores, Scorer
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.problem import HingeProblem, Solution

TIE_DISTANCE = 1e-7  # a row closer than this to its margin, or a multiplier to its bound, may be a tie
MAX_ROUNDS = 4
MAX_STEPS = 60


@dataclass(frozen=True)
class Start:
    """What a later fit needs of an optimum in order to start from it.

    The `active` rows were on their margins, with multipliers that were these `shares` of their bounds. The rows in
    `is_short` had their multipliers at the bound. With a kernel, `point` holds only the thresholds, and `scores` saves
    computing K β again.
    """

    active: Ints
    shares: Floats
    is_short: Bools
    point: Floats
    scores: CachedScores | None

    @classmethod
    def of(cls, multipliers: Floats, bounds: Floats, point: Floats, scores: CachedScores | None) -> "Start":
        is_short = multipliers == bounds
        active = ((multipliers > 0) != is_short).nonzero()[0]
        return cls(active, multipliers[active] / bounds[active], is_short, point, scores)


def _nearest(shortfalls: Floats, active: Ints, size: int) -> tuple[Ints, Bools]:
    """Find about `size` rows that are nearest to their margins, and mark all rows that violate theirs."""
    is_short = shortfalls > 0
    is_short[active] = False
    if len(shortfalls) <= size:
        return np.arange(len(shortfalls)), is_short
    distances = np.abs(shortfalls)
    distances[active] = 0.0
    sample = distances[:: 1 + len(distances) // 2_000]
    place = min(len(sample) - 1, size * len(sample) // len(distances))
    near = (distances <= TIE_DISTANCE + np.partition(sample, place)[place]).nonzero()[0]
    if len(near) > 4 * size:  # whole ranks lie on their margins
        raise np.linalg.LinAlgError
    return near, is_short


def _sides_agree(shortfalls: Floats, is_short: Bools, active: Ints) -> bool:
    """Check that every row that is not active lies on the side of its margin that `is_short` states."""
    misplaced = (shortfalls > 0) != is_short
    misplaced[active] = False
    return not misplaced.any()


def _solution_if_unique(
    point: Floats, shortfalls: Floats, active: Ints, values: Floats, bounds: Floats, tolerance: float
) -> Solution | None:
    """Build the solution, or return None if a tie could make other multipliers optimal too."""
    distances = np.abs(shortfalls)
    active_bounds = bounds[active]
    if np.count_nonzero(distances < TIE_DISTANCE) != len(active) or not distances[active].max(initial=0.0) <= tolerance:
        return None
    multipliers = bounds * (shortfalls > 0)
    relative_distances = np.minimum(values, active_bounds - values) / active_bounds
    # So close to a bound, rounding could decide whether the row is in the support.
    if ((relative_distances > TOLERANCE) & (relative_distances < TIE_DISTANCE)).any():
        return None
    nearest_bounds = np.where(2 * values > active_bounds, active_bounds, 0.0)
    multipliers[active] = np.where(relative_distances > TOLERANCE, values, nearest_bounds)
    return Solution(point, multipliers, exact=True, tolerance=tolerance)


def _solved_again(restricted: LinearRestriction, optimum: FaceOptimum, active: Ints, is_short: Bools) -> FaceOptimum:
    """Solve for the same optimum with only its free rows active, in order. Its rounding then depends on no start.

    Where a whole interval of thresholds is optimal, one start may end with a row at a bound active, and another not.
    """
    shares = optimum.multipliers / restricted.bounds[active]
    multipliers = np.zeros(len(is_short))
    multipliers[active] = optimum.multipliers
    is_short[active] = shares >= 1 - TOLERANCE
    free = np.sort(active[(shares > TOLERANCE) & (shares < 1 - TOLERANCE)])
    again = restricted.optimum(free, is_short, optimum.state, 0.0)
    multipliers[free] = again.multipliers
    return FaceOptimum(again.state, multipliers[active], again.decrease)


def resume_linear(problem: HingeProblem, point: Floats) -> Solution | None:
    """Solve a linear problem from a point near its optimum. Return None if a cold start is needed."""
    d = problem.rows.n_features
    shortfalls = problem.shortfalls(point)
    active = (np.abs(shortfalls) < TOLERANCE).nonzero()[0]  # a row that was moved has left its margin
    with suppress(np.linalg.LinAlgError):
        for round_number in range(MAX_ROUNDS):
            near, is_short = _nearest(shortfalls, active, (200 + len(shortfalls) // 50) * 2**round_number)
            restricted = LinearRestriction(problem, near, is_short)
            near_is_short = is_short[near]
            state = np.concatenate([shortfalls[near], point[d:], point[:d]])
            optimum, active = minimise(restricted, state, near.searchsorted(active), near_is_short, MAX_STEPS)
            is_independent = restricted.is_independent()
            is_short[near] = near_is_short
            optimum = _solved_again(restricted, optimum, active, near_is_short)
            active = near[active]
            point = np.concatenate([optimum.state[restricted.thresholds.stop :], optimum.state[restricted.thresholds]])
            shortfalls = problem.shortfalls(point)
            if _sides_agree(shortfalls, is_short, active):
                found = _solution_if_unique(point, shortfalls, active, optimum.multipliers, problem.bounds, 1e-12)
                return found if is_independent else None
    return None


def resume_kernel(problem: KernelProblem, start: Start, scorer: Scorer) -> Solution | None:
    """Solve a kernel problem from a similar one's optimum. Return None if a cold start is needed."""
    active = start.active
    thresholds = start.point
    multipliers = problem.bounds * start.is_short
    multipliers[active] = problem.bounds[active] * start.shares
    coefficients = problem.coefficients(multipliers)
    if start.scores:
        scorer.reuse(start.scores, coefficients)
    scores = scorer(coefficients)
    with suppress(np.linalg.LinAlgError):
        if len(active):
            restricted = KernelRestriction(problem, active, multipliers, scores)
            optimum = restricted.optimum(
                np.arange(len(active)), start.is_short[active], restricted.state_at(thresholds), 0.0
            )
            multipliers[active] = optimum.multipliers
            thresholds = optimum.state[restricted.thresholds]
            scores = scorer(problem.coefficients(multipliers))
        shortfalls = problem.targets - problem.margins(scores, thresholds)
        for round_number in range(MAX_ROUNDS):
            size = min(2_000, (120 + 2 * len(active) + len(scores) // 20) * 2**round_number)
            near, is_short = _nearest(shortfalls, active, size)
            is_stale = multipliers != problem.bounds * is_short  # it has changed sides, however far it now is
            is_stale[near] = True
            near = is_stale.nonzero()[0]
            if len(near) > 3_000:
                break
            restricted = KernelRestriction(problem, near, multipliers, scores)
            near_is_short = is_short[near]
            state = restricted.state_at(thresholds)
            optimum, active = minimise(
                restricted, state, near.searchsorted(active), near_is_short, MAX_STEPS + len(scores) // 20
            )
            is_short[near] = near_is_short
            active = near[active]
            thresholds = optimum.state[restricted.thresholds]
            multipliers = problem.bounds * is_short
            multipliers[active] = optimum.multipliers
            coefficients = problem.coefficients(multipliers)
            scores = scorer(coefficients)
            shortfalls = problem.targets - problem.margins(scores, thresholds)
            if _sides_agree(shortfalls, is_short, active):
                tolerance = problem.gram.rounding(coefficients)
                found = _solution_if_unique(
                    thresholds, shortfalls, active, optimum.multipliers, problem.bounds, tolerance
                )
                return found if restricted.is_independent() else None
    return None
