"""Solve the Crammer–Singer problem: estimate the optimum, then finish exactly.

The interior-point method shows each object's top class p. Near the optimum the loss is v_ip + Σ_k max(0, v_ik − v_ip),
which is a sum of plain hinges, so the usual exact finish applies.
"""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.solvers.crammer_singer_interior_point import estimates
from ordinal_core.solvers.crammer_singer_problem import CrammerSingerProblem
from ordinal_core.solvers.finish import finish
from ordinal_core.solvers.problem import Estimate, HingeProblem, Solution
from ordinal_core.solvers.rows import StoredRows

FINISH_STEPS = 200
MANY_TIES_PER_WEIGHT = 20  # with more tied classes than this for each weight, the finish by projections is tried first
MAX_STORED_ENTRIES = 30_000_000


def solve_crammer_singer(problem: CrammerSingerProblem) -> Solution:
    """Find W and the (K, N) multipliers, which are 0 for each object's own class."""
    with np.errstate(all="ignore"):  # overflow shows in the duality gap
        for point, shares, tends_to_zero in estimates(problem):
            n_ties = np.count_nonzero(~tends_to_zero) - len(problem.classes)
            solution = None
            if n_ties > MANY_TIES_PER_WEIGHT * point.size:
                solution = _finish_by_projection(problem, point, shares * ~tends_to_zero)
            if solution is None:
                solution = _finish_as_hinges(problem, point, shares, tends_to_zero)
            if solution is not None:
                return solution
    return Solution(point, problem.bounds * shares * (problem.is_rival & ~tends_to_zero), exact=False, tolerance=0.0)


def _finish_by_projection(problem: CrammerSingerProblem, point: Floats, shares: Floats) -> Solution | None:
    """Finish without writing out the hinges, which are too many when most classes tie. Return None on failure.

    If the positive `shares` mark the ties rightly, two projections give the optimum: of W onto the ties, and of the
    shares onto those that add up to W. Both need only the ties' Gram matrix.
    """
    bounds = problem.bounds
    top_classes = shares.argmax(axis=0)
    shares = shares / shares.sum(axis=0)
    gram = problem.gram(shares * np.sqrt(bounds))
    if not np.isfinite(gram).all():
        return None
    values, vectors = np.linalg.eigh(gram)
    in_range = values > 1e-12 * values[-1]
    inverse = (vectors[:, in_range] / values[in_range]) @ vectors[:, in_range].T
    null_projector = vectors[:, ~in_range] @ vectors[:, ~in_range].T
    weights = shares

    def centred(scores: Floats) -> Floats:
        scores = scores - scores[top_classes, problem.objects]
        return weights * (scores - (weights * scores).sum(axis=0))

    def times(matrix: Floats, vector: Floats) -> Floats:
        return (matrix @ vector.ravel()).reshape(point.shape)

    for _ in range(3):
        point = point + times(null_projector, problem.combine(bounds * shares) - point)
        point = point - times(inverse, problem.adjoint(bounds * centred(problem.shortfalls(point))))
        shares = shares - centred(problem.scores(times(inverse, point - problem.combine(bounds * shares))))
    solution = _checked_solution(
        problem, Solution(point.ravel(), bounds * shares, exact=True, tolerance=1e-12), point.shape
    )
    if solution is None or (shares < 0.1 * weights).any() or not problem.certify(solution)[2] < 1e-11:
        return None
    shortfalls = problem.shortfalls(solution.point)
    has_tie_outside_support = ((shortfalls.max(axis=0) - shortfalls < 10 * solution.tolerance) & (weights == 0)).any()
    return None if has_tie_outside_support else solution


def _finish_as_hinges(
    problem: CrammerSingerProblem, point: Floats, shares: Floats, tends_to_zero: Bools
) -> Solution | None:
    """Write out a hinge for each class that comes close to an object's top class, and run the exact finish on them."""
    objects = problem.objects
    bounds = problem.bounds
    code = problem.code
    top_classes = shares.argmax(axis=0)
    shortfalls = problem.shortfalls(point)
    is_close = ~tends_to_zero | (shortfalls >= shortfalls[top_classes, objects] - 1e-4)
    is_close[top_classes, objects] = False
    rivals, owners = is_close.nonzero()
    if len(owners) * point.size > MAX_STORED_ENTRIES:
        return None
    rows = (code[top_classes[owners]] - code[rivals])[:, :, None] * problem.features.T[owners, None]
    targets = problem.is_rival[rivals, owners] - 1.0 * problem.is_rival[top_classes[owners], owners]
    # Each hinge may take an equal part of the top class's share, so that together they never exceed it.
    hinge_multipliers = bounds[owners] * shares[rivals, owners]
    hinge_bounds = hinge_multipliers + (bounds * shares[top_classes, objects])[owners] / is_close.sum(axis=0)[owners]
    multipliers = np.zeros(shares.shape)
    multipliers[top_classes, objects] = bounds
    # Σ bound · v_ip is linear in W: one more hinge, whose target is out of reach.
    linear_bound = bounds[top_classes != problem.classes].sum() or 1e-300
    linear = problem.combine(multipliers).ravel() / linear_bound
    unreachable_target = 1e6 * (1 + np.abs(linear) @ np.abs(point.ravel()))
    columns = np.vstack([rows.reshape(len(owners), point.size), linear]).T
    stored = StoredRows(np.ascontiguousarray(columns), point.size, (len(owners) + 1,))
    hinges = HingeProblem(stored, np.append(hinge_bounds, linear_bound), np.append(targets, unreachable_target))
    is_linear = np.arange(len(owners) + 1) == len(owners)
    estimate = Estimate(
        point.ravel(), np.append(hinge_multipliers, 0.0), np.append(tends_to_zero[rivals, owners], False), is_linear
    )
    solution = finish(hinges, estimate, FINISH_STEPS)
    if solution is None or solution.multipliers[-1] != hinges.bounds[-1]:
        return None

    multipliers[rivals, owners] = solution.multipliers[:-1]
    remainder = bounds - np.bincount(owners, solution.multipliers[:-1], len(bounds))
    multipliers[top_classes, objects] = np.where(remainder > 1e-12 * bounds, remainder, 0.0)
    return _checked_solution(problem, replace(solution, multipliers=multipliers), point.shape)


def _checked_solution(problem: CrammerSingerProblem, solution: Solution, shape: tuple[int, ...]) -> Solution | None:
    """Reshape a flat W into a solution. Return None if a class that is not among the highest has a multiplier."""
    multipliers = solution.multipliers
    point = solution.direction(np.tile(np.abs(problem.features).max(axis=1), shape[0])).reshape(shape)
    shortfalls = problem.shortfalls(point)
    largest_deficit = (shortfalls.max(axis=0) - shortfalls)[multipliers > 0].max(initial=0.0)
    tolerance = max(solution.tolerance, 1e-14 * (np.abs(point) @ np.abs(problem.features)).max())
    if largest_deficit <= 10 * tolerance:
        return Solution(point, multipliers * problem.is_rival, exact=True, tolerance=tolerance)
    return None
