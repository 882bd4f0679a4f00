"""Solve for hinges that share a slack: approach the optimum, then finish exactly.

The interior-point method shows each object's leading class p. Near the optimum the loss is
v_ip + Σ_k max(0, v_ik − v_ip), which is a sum of plain hinges, so the usual exact finish applies.
"""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.solvers.crammer_singer_interior_point import approach
from ordinal_core.solvers.crammer_singer_problem import RivalProblem
from ordinal_core.solvers.finish import finish
from ordinal_core.solvers.problem import Estimate, HingeProblem, Solution
from ordinal_core.solvers.rows import StoredRows

FINISH_STEPS = 200
CROWDED = 20
MOST_STORED = 30_000_000


def solve_rivals(problem: RivalProblem) -> Solution:
    """W and the (K, N) multipliers, which are 0 for each object's own class."""
    with np.errstate(all="ignore"):  # overflow shows in the duality gap
        for point, shares, vanishing in approach(problem):
            is_crowded = np.count_nonzero(~vanishing) - len(problem.classes) > CROWDED * point.size
            solution = _finish_in_place(problem, point, shares * ~vanishing) if is_crowded else None
            if solution := solution or _finish(problem, point, shares, vanishing):
                return solution
    return Solution(point, problem.bounds * shares * (problem.is_rival & ~vanishing), exact=False, tolerance=0.0)


def _finish_in_place(problem: RivalProblem, point: Floats, shares: Floats) -> Solution | None:
    """Where classes overlap so much that most rivals tie, their hinges are too many to write out.

    If the positive `shares` mark the ties rightly, two projections give the optimum: of W onto the ties, and of the
    shares onto those that add up to W. Both need only the ties' Gram matrix.
    """
    bounds, shares, leaders = problem.bounds, shares / shares.sum(axis=0), shares.argmax(axis=0)
    gram = problem.gram(shares * np.sqrt(bounds))
    if not np.isfinite(gram).all():
        return None
    values, vectors = np.linalg.eigh(gram)
    is_held = values > 1e-12 * values[-1]
    inverse = (vectors[:, is_held] / values[is_held]) @ vectors[:, is_held].T
    onto_loose, weights = vectors[:, ~is_held] @ vectors[:, ~is_held].T, shares

    def centred(scores: Floats) -> Floats:
        scores = scores - scores[leaders, problem.objects]
        return weights * (scores - (weights * scores).sum(axis=0))

    def times(matrix: Floats, vector: Floats) -> Floats:
        return (matrix @ vector.ravel()).reshape(point.shape)

    for _ in range(3):
        point = point + times(onto_loose, problem.combine(bounds * shares) - point)
        point = point - times(inverse, problem.pull(bounds * centred(problem.shortfalls(point))))
        shares = shares - centred(problem.scores(times(inverse, point - problem.combine(bounds * shares))))
    solution = _checked(problem, Solution(point.ravel(), bounds * shares, True, 1e-12), point.shape)
    if solution is None or (shares < 0.1 * weights).any() or not problem.gap_parts(solution)[2] < 1e-11:
        return None
    shortfalls = problem.shortfalls(solution.point)
    has_idle_tie = ((shortfalls.max(axis=0) - shortfalls < 10 * solution.tolerance) & (weights == 0)).any()
    return None if has_idle_tie else solution


def _finish(problem: RivalProblem, point: Floats, shares: Floats, vanishing: Bools) -> Solution | None:
    objects, bounds, code = problem.objects, problem.bounds, problem.code
    leaders, shortfalls = shares.argmax(axis=0), problem.shortfalls(point)
    contends = ~vanishing | (shortfalls >= shortfalls[leaders, objects] - 1e-4)
    contends[leaders, objects] = False
    rivals, owners = contends.nonzero()
    if len(owners) * point.size > MOST_STORED:
        return None
    rows = (code[leaders[owners]] - code[rivals])[:, :, None] * problem.features.T[owners, None]
    targets = problem.is_rival[rivals, owners] - 1.0 * problem.is_rival[leaders[owners], owners]
    # Each hinge may take an equal part of the leader's share, so that together they never overdraw it.
    own = bounds[owners] * shares[rivals, owners]
    room = own + (bounds * shares[leaders, objects])[owners] / contends.sum(axis=0)[owners]
    multipliers = np.zeros(shares.shape)
    multipliers[leaders, objects] = bounds
    # Σ bound · v_ip is linear in W: one more hinge, whose target is out of reach.
    pooled = bounds[leaders != problem.classes].sum() or 1e-300
    linear = problem.combine(multipliers).ravel() / pooled
    far = 1e6 * (1 + np.abs(linear) @ np.abs(point.ravel()))
    columns = np.vstack([rows.reshape(len(owners), point.size), linear]).T
    stored = StoredRows(np.ascontiguousarray(columns), point.size, (len(owners) + 1,))
    hinges = HingeProblem(stored, np.append(room, pooled), np.append(targets, far))
    is_linear = np.arange(len(owners) + 1) == len(owners)
    estimate = Estimate(point.ravel(), np.append(own, 0.0), np.append(vanishing[rivals, owners], False), is_linear)
    solution = finish(hinges, estimate, FINISH_STEPS)
    if solution is None or solution.multipliers[-1] != hinges.bounds[-1]:
        return None

    multipliers[rivals, owners] = solution.multipliers[:-1]
    left = bounds - np.bincount(owners, solution.multipliers[:-1], len(bounds))
    multipliers[leaders, objects] = np.where(left > 1e-12 * bounds, left, 0.0)
    return _checked(problem, replace(solution, multipliers=multipliers), point.shape)


def _checked(problem: RivalProblem, solution: Solution, shape: tuple[int, ...]) -> Solution | None:
    """From a flat W and every class's multiplier. None unless only the strongest rivals have a share."""
    multipliers = solution.multipliers
    point = solution.direction(np.tile(np.abs(problem.features).max(axis=1), shape[0])).reshape(shape)
    shortfalls = problem.shortfalls(point)
    lag = (shortfalls.max(axis=0) - shortfalls)[multipliers > 0].max(initial=0.0)
    tolerance = max(solution.tolerance, 1e-14 * (np.abs(point) @ np.abs(problem.features)).max())
    return Solution(point, multipliers * problem.is_rival, True, tolerance) if lag <= 10 * tolerance else None
