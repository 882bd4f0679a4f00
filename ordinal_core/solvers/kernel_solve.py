"""Solve a kernel problem exactly: Newton rounds, then the optimum on the face that they point to."""

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers import kernel_newton
from ordinal_core.solvers.face import thin_svd
from ordinal_core.solvers.gram import Scorer, factor
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.lapack import dpotrf, dpotrs
from ordinal_core.solvers.problem import Solution
from ordinal_core.solvers.support import largest_support

SETTLED, REPAIRS = 0.3, 6


def solve_kernel(problem: KernelProblem, scorer: Scorer) -> Solution | None:
    """The solution's point holds only the thresholds. None if the Gram matrix is too ill-conditioned for this route."""
    with np.errstate(all="ignore"):
        for multipliers, thresholds, unrest in kernel_newton.approach(problem):
            if unrest <= SETTLED and (solution := finish_kernel(problem, multipliers.copy(), thresholds, scorer)):
                return solution
    return None


def finish_kernel(problem: KernelProblem, multipliers: Floats, thresholds: Floats, scorer: Scorer) -> Solution | None:
    """Solve on the free pairs, move every pair that is then out of place, and repeat while that helps."""
    bounds, is_free, faults = problem.bounds, (multipliers > 0) & (multipliers < problem.bounds), np.inf
    for _ in range(REPAIRS):
        free = is_free.nonzero()[0]
        found = _on_face(problem, free, multipliers, thresholds, scorer)
        if found is None:
            return None
        thresholds, shortfalls = found
        tolerance = problem.gram.rounding(problem.coefficients(multipliers))
        dust = 1e-12 * np.abs(multipliers).max()
        outside = (multipliers < -dust) | (multipliers > bounds + dust)
        multipliers = np.where(multipliers <= dust, 0.0, np.where(multipliers >= bounds - dust, bounds, multipliers))
        wrong = ~is_free & (np.where(multipliers > 0, -shortfalls, shortfalls) > tolerance)
        count = int((outside | wrong).sum())
        if count == 0:
            balanced = np.abs(problem.imbalance(multipliers)).max() <= dust + 1e-14 * multipliers.sum()
            if not balanced or np.abs(shortfalls[free]).max(initial=0.0) > tolerance:
                return None
            _widen_support(problem, multipliers, np.abs(shortfalls) <= 5 * tolerance)
            return Solution(thresholds, multipliers, True, tolerance)
        if count >= faults:
            return None
        is_free, faults = (is_free & ~outside) | wrong, count
    return None


def _on_face(
    problem: KernelProblem, free: Ints, multipliers: Floats, thresholds: Floats, scorer: Scorer
) -> tuple[Floats, Floats] | None:
    """Put the free pairs on their margins, changing `multipliers` in place. Returns thresholds and shortfalls.

    Twins make the system singular. A tiny ridge lets it be factorised, and refinement removes the bias.
    """

    def shortfalls() -> Floats:
        return problem.targets - problem.margins(scorer(problem.coefficients(multipliers)), thresholds)

    if len(free) == 0:
        return thresholds, shortfalls()
    if len(free) > 2 * len(problem.gram) + 100:
        return None
    links, scale = problem.links(free), problem.gram.diagonal.mean()
    system = problem.signed_gram(free)
    system += (scale * links) @ links.T  # an object may be on two margins; Tᵀ step is known, so this term costs nothing
    system.flat[:: len(free) + 1] += (
        1e-13 * scale * problem.bounds[free].max() / problem.bounds[free].clip(1e-3 * problem.bounds[free].max())
    )
    triangle, failed = dpotrf(system.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        return None
    spread = dpotrs(triangle, links, lower=True)[0]
    left, values, right = thin_svd(scale * links.T @ spread)
    inverse = scale * (left / values) @ right
    missing = shortfalls()
    for _ in range(4):
        imbalance = problem.imbalance(multipliers)
        step = dpotrs(triangle, missing[free] - scale * links @ imbalance, lower=True)[0]
        move = inverse @ (step @ links + imbalance)
        multipliers[free] += step - spread @ move
        thresholds = thresholds + move
        missing = shortfalls()
        leaves = multipliers[free].min() < -1e-6 * multipliers.max() or (multipliers > 1.000001 * problem.bounds).any()
        if leaves or np.abs(missing[free]).max() < 1e-13:
            break
    return thresholds, missing


def _widen_support(problem: KernelProblem, multipliers: Floats, on_margin: Bools) -> None:
    """Choose among equally good multipliers, if there can be a choice. Twins get identical features for it."""
    rows = on_margin.nonzero()[0]
    points, values = problem.gram.points[problem.objects[rows]], multipliers[rows]
    is_inside = ((values > 0) & (values < problem.bounds[rows])).all()
    if not is_inside or len({*map(bytes, points + 0.0)}) < len({*problem.objects[rows].tolist()}):
        points, twin = np.unique(points, axis=0, return_inverse=True)
        features = factor(problem.gram.kernel.matrix(points, points))[:, twin] * problem.signs[rows]
        block = np.hstack([features.T, problem.links(rows)])
        multipliers[rows] = largest_support(
            block, multipliers[rows], problem.bounds[rows], np.abs(features).max(axis=1)
        )
