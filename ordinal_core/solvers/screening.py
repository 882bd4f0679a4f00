"""Many rows: solve on those near their margins, and pool the others.

Smoothing, or with very many rows a sample, shows roughly where the optimum lies. Within a section, the rows far on
one side of their margins are replaced by their mean row, with their total bound. By convexity that can only lower
the objective, and it changes nothing where the pooled rows stay on their side. So once they all do at the small
problem's optimum, that is the optimum of the whole.
"""

from collections.abc import Callable

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers import interior_point
from ordinal_core.solvers.problem import HingeProblem, Solution
from ordinal_core.solvers.rows import StoredRows
from ordinal_core.solvers.smoothing import smoothed_point
from ordinal_core.solvers.warm_start import resume_linear

SMALL, MOST_SMOOTHED, FEW_FEATURES = 2_000, 30_000, 8
ROUGH_GAP = 1e-3
SAMPLE, NEAR = 1.2, 2.2


def pays(problem: HingeProblem) -> bool:
    count = len(problem.bounds)
    return count > SMALL and count > 2.5 * NEAR * _share(problem) * problem.rows.advantage


def _share(problem: HingeProblem) -> float:
    """A sample of s rows misplaces about count · √(width / s), and the two sizes balance here."""
    return float(len(problem.bounds) ** (2 / 3) * problem.rows.width ** (1 / 3)) + 8 * len(problem.rows.sections)


def solve_screened(
    problem: HingeProblem, solve: Callable[[HingeProblem], Solution], guess: Floats | None
) -> Solution | None:
    """None if so many rows lie near their margins that pooling gains nothing. A `guess` stands in for the sample."""
    if len(problem.bounds) <= MOST_SMOOTHED and problem.start is None:
        smoothed = smoothed_point(problem, 30 * problem.rows.width)
        if smoothed is not None and (solution := _descended(problem, smoothed)):
            return solution
        guess = guess if smoothed is None else smoothed
    start = _rough_point(_sample(problem)) if guess is None else guess
    shortfalls = problem.shortfalls(start)
    size = NEAR * _share(problem)
    near, is_short = _nearest(shortfalls, size), shortfalls > 0
    while np.count_nonzero(near) < 0.6 * len(near):
        pooled, kept = _pool(problem, near, is_short, start)
        solution = solve(pooled)
        found = problem.shortfalls(solution.point)
        misplaced = (found > 0) != is_short
        misplaced |= np.abs(found, out=found) <= solution.tolerance  # a row on its margin may belong to the support
        misplaced[kept] = False
        count = np.count_nonzero(misplaced)
        if count == 0:
            multipliers = np.multiply(problem.bounds, is_short, out=found)
            multipliers[kept] = solution.multipliers[: len(kept)]
            return Solution(solution.point, multipliers, solution.exact, solution.tolerance)
        if not solution.exact or np.count_nonzero(found <= solution.tolerance) > 0.2 * len(found):
            return None  # as when a = 0, which puts whole ranks on their margins
        if count > len(kept) / 2:  # the small problem has run far off, so its advice is poor
            size *= 2
            near |= _nearest(shortfalls, size)
        else:
            near |= misplaced
    return None


def _descended(problem: HingeProblem, start: Floats) -> Solution | None:
    """The active-set method takes a few steps for each feature, so it pays only with few."""
    d = problem.rows.n_features
    solution = resume_linear(problem, start) if d <= FEW_FEATURES else None
    if solution is None:
        return None
    mismatch = problem.rows.combine(solution.multipliers)
    mismatch[:d] -= solution.point[:d]
    error = mismatch[:d] @ mismatch[:d] + np.abs(mismatch[d:]) @ (1.0 + np.abs(solution.point[d:]))
    return solution if error <= 1e-12 * solution.multipliers.sum() else None


def _rough_point(problem: HingeProblem) -> Floats:
    if pays(problem):
        start = _rough_point(_sample(problem))
        shortfalls = problem.shortfalls(start)
        problem = _pool(problem, _nearest(shortfalls, NEAR * _share(problem)), shortfalls > 0, start)[0]
    return next(interior_point.approach(problem, [ROUGH_GAP])).point


def _nearest(shortfalls: Floats, size: float) -> Bools:
    probe = np.abs(shortfalls[:: 1 + len(shortfalls) // 20_000])
    place = min(len(probe) - 1, int(size * len(probe) / len(shortfalls)))
    reach = np.partition(probe, place)[place]
    return (shortfalls <= reach) & (shortfalls >= -reach)


def _sample(problem: HingeProblem) -> HingeProblem:
    """Evenly spaced rows of every section, reweighted to the section's total bound."""
    rate, edges = SAMPLE * _share(problem) / len(problem.bounds), _edges(problem)
    lengths = np.diff(edges)
    sizes = np.minimum(lengths, np.maximum(4, (rate * lengths).astype(np.intp)))
    starts = np.concatenate([[0], sizes.cumsum()])
    steps = np.arange(starts[-1]) - starts[:-1].repeat(sizes) + 0.5
    chosen = edges[:-1].repeat(sizes) + (steps * (lengths / sizes).repeat(sizes)).astype(np.intp)
    bounds = problem.bounds[chosen]
    bounds *= (np.add.reduceat(problem.bounds, edges[:-1]) / np.add.reduceat(bounds, starts[:-1])).repeat(sizes)
    rows = StoredRows(np.ascontiguousarray(problem.rows.block(chosen).T), problem.rows.n_features, tuple(starts[1:]))
    return HingeProblem(rows, bounds, problem.targets[chosen], problem.start)


def _pool(problem: HingeProblem, near: Bools, is_short: Bools, start: Floats) -> tuple[HingeProblem, Ints]:
    """The `near` rows in their order, then the pooled ones, each a section of its own."""
    kept, edges = near.nonzero()[0], _edges(problem)
    columns, bounds, targets = [problem.rows.block(kept).T], [problem.bounds[kept]], [problem.targets[kept]]
    for side in (is_short, ~is_short):
        weights = problem.bounds * side
        weights[kept] = 0.0
        totals = np.add.reduceat(weights, edges[:-1])
        some = totals > 0
        columns.append(problem.rows.section_sums(weights)[some].T / totals[some])
        bounds.append(totals[some])
        targets.append(problem.targets[edges[:-1][some]])
    stacked = np.hstack(columns)
    stops = np.unique(kept.searchsorted(edges))
    sections = (*stops[stops > 0].tolist(), *range(len(kept) + 1, stacked.shape[1] + 1))
    rows = StoredRows(np.ascontiguousarray(stacked), problem.rows.n_features, sections)
    return HingeProblem(rows, np.concatenate(bounds), np.concatenate(targets), start), kept


def _edges(problem: HingeProblem) -> Ints:
    return np.array([0, *problem.rows.sections])
