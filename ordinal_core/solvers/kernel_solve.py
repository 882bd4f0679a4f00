"""Solve a kernel problem exactly: run Newton rounds until the free pairs settle, then solve on those pairs."""

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers import kernel_newton
from ordinal_core.solvers.face import thin_svd
from ordinal_core.solvers.gram import Scorer, factor
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.lapack import dpotrf, dpotrs
from ordinal_core.solvers.problem import Solution
from ordinal_core.solvers.support import largest_support

FINISH_BELOW_CHANGED_SHARE = 0.3  # the finish is tried after a round that changes at most this share of the free pairs
MAX_FINISH_STEPS = 6
FEW_MISPLACED = 4  # with so few pairs out of place, the finish goes on even after a step that has not helped


def solve_kernel(problem: KernelProblem, scorer: Scorer) -> Solution | None:
    """Find the optimum, or return None if the Gram matrix is too ill-conditioned for this method.

    The solution's point holds only the thresholds.
    """
    with np.errstate(all="ignore"):
        for multipliers, thresholds, changed_share in kernel_newton.estimates(problem):
            if changed_share > FINISH_BELOW_CHANGED_SHARE:
                continue
            if solution := finish_kernel(problem, multipliers.copy(), thresholds, scorer):
                return solution
    return None


def finish_kernel(problem: KernelProblem, multipliers: Floats, thresholds: Floats, scorer: Scorer) -> Solution | None:
    """Solve on the free pairs, move every pair that is then out of place, and repeat while that helps."""
    bounds = problem.bounds
    is_free = (multipliers > 0) & (multipliers < problem.bounds)
    previous_count = np.inf
    for _ in range(MAX_FINISH_STEPS):
        free = is_free.nonzero()[0]
        found = _solve_on_face(problem, free, multipliers, thresholds, scorer)
        if found is None:
            return None
        thresholds, shortfalls = found
        tolerance = problem.gram.rounding(problem.coefficients(multipliers))
        multiplier_tolerance = 1e-12 * np.abs(multipliers).max()
        out_of_bounds = (multipliers < -multiplier_tolerance) | (multipliers > bounds + multiplier_tolerance)
        snapped = np.where(multipliers >= bounds - multiplier_tolerance, bounds, multipliers)
        multipliers = np.where(multipliers <= multiplier_tolerance, 0.0, snapped)
        on_wrong_side = ~is_free & (np.where(multipliers > 0, -shortfalls, shortfalls) > tolerance)
        count = int((out_of_bounds | on_wrong_side).sum())
        if count == 0:
            balanced = np.abs(problem.imbalance(multipliers)).max() <= multiplier_tolerance + 1e-14 * multipliers.sum()
            if not balanced or np.abs(shortfalls[free]).max(initial=0.0) > tolerance:
                return None
            _widen_support(problem, multipliers, np.abs(shortfalls) <= 5 * tolerance)
            return Solution(thresholds, multipliers, exact=True, tolerance=tolerance)
        if count >= previous_count and count > FEW_MISPLACED:
            return None
        is_free = (is_free & ~out_of_bounds) | on_wrong_side
        previous_count = count
    return None


def _solve_on_face(
    problem: KernelProblem, free: Ints, multipliers: Floats, thresholds: Floats, scorer: Scorer
) -> tuple[Floats, Floats] | None:
    """Put the free pairs on their margins, changing `multipliers` in place. Return the thresholds and shortfalls.

    Duplicate objects make the system singular. A tiny ridge lets it be factorised, and refinement removes the bias.
    """

    def shortfalls() -> Floats:
        return problem.targets - problem.margins(scorer(problem.coefficients(multipliers)), thresholds)

    if len(free) == 0:
        return thresholds, shortfalls()
    if len(free) > 2 * len(problem.gram) + 100:
        return None
    threshold_columns = problem.threshold_columns(free)
    scale = problem.gram.diagonal.mean()
    system = problem.signed_gram(free)
    # An object may be on two margins. Tᵀ step is known, so adding T Tᵀ does not change the solution.
    system += (scale * threshold_columns) @ threshold_columns.T
    largest_bound = problem.bounds[free].max()
    system.flat[:: len(free) + 1] += 1e-13 * scale * largest_bound / problem.bounds[free].clip(1e-3 * largest_bound)
    triangle, failed = dpotrf(system.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        return None
    threshold_response = dpotrs(triangle, threshold_columns, lower=True)[0]
    left, values, right = thin_svd(scale * threshold_columns.T @ threshold_response)
    inverse = scale * (left / values) @ right
    residuals = shortfalls()
    for _ in range(4):
        imbalance = problem.imbalance(multipliers)
        step = dpotrs(triangle, residuals[free] - scale * threshold_columns @ imbalance, lower=True)[0]
        move = inverse @ (step @ threshold_columns + imbalance)
        multipliers[free] += step - threshold_response @ move
        thresholds = thresholds + move
        residuals = shortfalls()
        is_below = multipliers[free].min() < -1e-6 * multipliers.max()
        leaves_bounds = is_below or (multipliers > 1.000001 * problem.bounds).any()
        if leaves_bounds or np.abs(residuals[free]).max() < 1e-13:
            break
    return thresholds, residuals


def _widen_support(problem: KernelProblem, multipliers: Floats, on_margin: Bools) -> None:
    """Replace the multipliers in place by those with the largest support, if there can be a choice."""
    rows = on_margin.nonzero()[0]
    points = problem.gram.points[problem.objects[rows]]
    values = multipliers[rows]
    is_inside = ((values > 0) & (values < problem.bounds[rows])).all()
    n_distinct_points = len({bytes(point) for point in points + 0.0})
    has_duplicates = n_distinct_points < len(set(problem.objects[rows].tolist()))
    if is_inside and not has_duplicates:
        return
    # Factorising only the distinct points gives duplicates exactly equal features.
    points, group = np.unique(points, axis=0, return_inverse=True)
    features = factor(problem.gram.kernel.matrix(points, points))[:, group] * problem.signs[rows]
    block = np.hstack([features.T, problem.threshold_columns(rows)])
    multipliers[rows] = largest_support(block, multipliers[rows], problem.bounds[rows], np.abs(features).max(axis=1))
