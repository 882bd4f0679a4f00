"""The exact finish: an active-set method on the dual, started from an approximate optimum.

It works on the dual because ties between objects, which stall a primal method, do no harm there.
A good estimate needs one step.
"""

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.face import solve_face
from ordinal_core.solvers.problem import Estimate, HingeProblem, Solution
from ordinal_core.solvers.support import largest_support

MARGIN_ROUNDING = 2e-13


def finish(problem: HingeProblem, estimate: Estimate, max_steps: int) -> Solution | None:
    """Find the optimum with the largest support. Return None if that takes more than `max_steps`."""
    rows = problem.rows
    bounds = problem.bounds
    d = rows.n_features
    multipliers = np.where(estimate.at_bound, bounds, estimate.multipliers)
    multipliers[estimate.at_zero] = 0.0
    is_free = ~(estimate.at_zero | estimate.at_bound)
    point = estimate.point

    for _ in range(max_steps):
        free = is_free.nonzero()[0]
        block = rows.block(free)
        combined = rows.combine(multipliers)
        face = solve_face(block, problem.targets[free], combined, point[d:], rows.feature_magnitudes)
        multiplier_tolerance = 1e-14 * multipliers.sum() + 1e-12 * multipliers.max()
        tolerance = min(1e-8, MARGIN_ROUNDING * (1.0 + (np.abs(block) @ np.abs(face.point)).max(initial=0.0)))

        if np.abs(face.imbalance).max(initial=0.0) > multiplier_tolerance:
            is_free[_first_blocking_rows(problem, point, face.imbalance, multipliers, is_free)] = True
            continue
        if np.abs(face.target_residual).max(initial=0.0) > tolerance:
            is_free[_step_to_bound(multipliers, bounds, free, face.target_residual)] = False
            continue
        proposed = multipliers[free] + face.multiplier_change
        overshoots = np.maximum(-proposed, proposed - bounds[free]) > multiplier_tolerance
        if overshoots.any():
            is_free[_step_to_bound(multipliers, bounds, free, face.multiplier_change, overshoots)] = False
            continue

        point = face.point
        snap_distance = np.minimum(multiplier_tolerance, 1e-6 * bounds[free])
        snapped = np.where(proposed >= bounds[free] - snap_distance, bounds[free], proposed)
        multipliers[free] = np.where(proposed <= snap_distance, 0.0, snapped)
        shortfalls = problem.shortfalls(point)
        violations = np.where(multipliers > 0, -shortfalls, shortfalls)
        violations[free] = 0.0
        worst = violations.max()
        if worst > tolerance:
            is_free |= violations >= max(0.5 * worst, tolerance)
            continue

        on_margin = (is_free | (violations >= -tolerance)).nonzero()[0]
        if not face.rows_are_independent or len(on_margin) > len(free):
            multipliers[on_margin] = largest_support(
                rows.block(on_margin), multipliers[on_margin], bounds[on_margin], rows.feature_magnitudes
            )
        return Solution(point, multipliers, exact=True, tolerance=tolerance)
    return None


def _step_to_bound(
    multipliers: Floats, bounds: Floats, free: Ints, step: Floats, blocking: Bools | None = None
) -> Ints:
    """Move the free multipliers along `step` until some reach a bound, and return those."""
    values = multipliers[free]
    ends = np.where(step > 0, bounds[free], 0.0)
    blocking = step != 0 if blocking is None else blocking
    lengths = np.divide(ends - values, step, out=np.full(len(free), np.inf), where=blocking)
    length = lengths.min()
    stopped = lengths <= length * (1.0 + 1e-12)
    multipliers[free] = np.where(stopped, ends, np.clip(values + length * step, 0.0, bounds[free]))
    return free[stopped]


def _first_blocking_rows(
    problem: HingeProblem, point: Floats, imbalance: Floats, multipliers: Floats, is_free: Bools
) -> Ints:
    """Find the rows whose margins the thresholds reach first as they move to cancel an imbalance."""
    move = np.concatenate([np.zeros(problem.rows.n_features), imbalance / np.abs(imbalance).max()])
    rates = problem.rows.apply(move)
    is_approaching = ~is_free & (np.where(multipliers > 0, rates, -rates) > 1e-9)
    lengths = np.divide(problem.shortfalls(point), rates, out=np.full(len(rates), np.inf), where=is_approaching)
    return (is_approaching & (lengths == lengths.min())).nonzero()[0]
