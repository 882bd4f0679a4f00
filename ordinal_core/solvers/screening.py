"""Solve a problem with many rows by keeping those near their margins, and pooling the others.

Smoothing, or with very many rows a sample, shows roughly where the optimum lies. A section is a run of rows with the
same threshold and target. Within each, the rows far on one side of their margins are replaced by their mean row, whose
multiplier may be as large as all of theirs together. By convexity that can only lower the objective, and it changes
nothing where the pooled rows stay on their side. So once they all do at the small problem's optimum, that is the
optimum of the whole.
"""

from collections.abc import Callable

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers import interior_point
from ordinal_core.solvers.problem import HingeProblem, Solution
from ordinal_core.solvers.rows import StoredRows
from ordinal_core.solvers.smoothing import smoothed_point
from ordinal_core.solvers.warm_start import resume_linear

MIN_ROWS = 2_000
MAX_SMOOTHED_ROWS = 30_000  # a larger problem gets its first point from a sample
MAX_ACTIVE_SET_FEATURES = 8
ROUGH_GAP = 1e-3
# The numbers of rows that are sampled, and that are kept near their margins, as multiples of `_base_size`.
SAMPLE_FACTOR = 1.2
NEAR_FACTOR = 2.2
MIN_REDUCTION = 2.5  # screening is tried only if it leaves this many times fewer rows
MAX_NEAR_SHARE = 0.6  # it is given up once this share of the rows cannot be pooled
SMOOTHED_ROWS_PER_UNKNOWN = 30


def is_worthwhile(problem: HingeProblem) -> bool:
    """Check whether the problem has enough rows for screening to save time."""
    count = len(problem.bounds)
    return count > MIN_ROWS and count > MIN_REDUCTION * NEAR_FACTOR * _base_size(problem) * problem.rows.speedup


def _base_size(problem: HingeProblem) -> float:
    """Compute the natural size s of a sample.

    With n rows and d unknowns, a sample's optimum puts about n · √(d / s) rows on the wrong side of their margins.
    The work is least where that number equals s.
    """
    return float(len(problem.bounds) ** (2 / 3) * problem.rows.width ** (1 / 3)) + 8 * len(problem.rows.sections)


def solve_screened(
    problem: HingeProblem, solve: Callable[[HingeProblem], Solution], guess: Floats | None
) -> Solution | None:
    """Find the optimum, or return None if so many rows lie near their margins that pooling gains nothing.

    `solve` solves the pooled problems. A `guess` of the optimum is used in place of a sample.
    """
    if len(problem.bounds) <= MAX_SMOOTHED_ROWS and problem.start is None:
        smoothed = smoothed_point(problem, SMOOTHED_ROWS_PER_UNKNOWN * problem.rows.width)
        if smoothed is not None and (solution := _solve_by_active_set(problem, smoothed)):
            return solution
        guess = guess if smoothed is None else smoothed
    rough_optimum = _rough_point(_sample(problem)) if guess is None else guess
    shortfalls = problem.shortfalls(rough_optimum)
    size = NEAR_FACTOR * _base_size(problem)
    near = _nearest(shortfalls, size)
    violates_margin = shortfalls > 0
    while np.count_nonzero(near) < MAX_NEAR_SHARE * len(near):
        pooled, near_rows = _pool(problem, near, violates_margin, rough_optimum)
        solution = solve(pooled)
        new_shortfalls = problem.shortfalls(solution.point)
        misplaced = (new_shortfalls > 0) != violates_margin
        distances = np.abs(new_shortfalls, out=new_shortfalls)  # these arrays are large, so one buffer is reused
        misplaced |= distances <= solution.tolerance  # a row on its margin may belong to the support
        misplaced[near_rows] = False
        count = np.count_nonzero(misplaced)
        if count == 0:
            multipliers = np.multiply(problem.bounds, violates_margin, out=distances)
            multipliers[near_rows] = solution.multipliers[: len(near_rows)]
            return Solution(solution.point, multipliers, solution.exact, solution.tolerance)
        if not solution.exact or np.count_nonzero(distances <= solution.tolerance) > 0.2 * len(distances):
            return None  # as when a = 0, which puts whole ranks on their margins
        if count > len(near_rows) / 2:  # the pooled optimum is far off, so keep more rows around the rough one
            size *= 2
            near |= _nearest(shortfalls, size)
        else:
            near |= misplaced
    return None


def _solve_by_active_set(problem: HingeProblem, start: Floats) -> Solution | None:
    """Go from `start` to the optimum by the active-set method, or return None.

    That method takes a few steps for each feature, so it is tried only with few features.
    """
    d = problem.rows.n_features
    solution = resume_linear(problem, start) if d <= MAX_ACTIVE_SET_FEATURES else None
    if solution is None:
        return None
    mismatch = problem.rows.combine(solution.multipliers)
    mismatch[:d] -= solution.point[:d]
    error = mismatch[:d] @ mismatch[:d] + np.abs(mismatch[d:]) @ (1.0 + np.abs(solution.point[d:]))
    return solution if error <= 1e-12 * solution.multipliers.sum() else None


def _rough_point(problem: HingeProblem) -> Floats:
    """Find a point near the optimum cheaply, by screening once more if the problem is still large."""
    if is_worthwhile(problem):
        start = _rough_point(_sample(problem))
        shortfalls = problem.shortfalls(start)
        problem = _pool(problem, _nearest(shortfalls, NEAR_FACTOR * _base_size(problem)), shortfalls > 0, start)[0]
    return next(interior_point.estimates(problem, [ROUGH_GAP])).point


def _nearest(shortfalls: Floats, size: float) -> Bools:
    """Mark about `size` rows that are nearest to their margins."""
    sample = np.abs(shortfalls[:: 1 + len(shortfalls) // 20_000])
    place = min(len(sample) - 1, int(size * len(sample) / len(shortfalls)))
    cutoff = np.partition(sample, place)[place]
    return (shortfalls <= cutoff) & (shortfalls >= -cutoff)


def _sample(problem: HingeProblem) -> HingeProblem:
    """Take evenly spaced rows of every section, and reweight them to the section's total bound."""
    rate = SAMPLE_FACTOR * _base_size(problem) / len(problem.bounds)
    edges = _section_edges(problem)
    lengths = np.diff(edges)
    sizes = np.minimum(lengths, np.maximum(4, (rate * lengths).astype(np.intp)))
    starts = np.concatenate([[0], sizes.cumsum()])
    steps = np.arange(starts[-1]) - starts[:-1].repeat(sizes) + 0.5
    chosen = edges[:-1].repeat(sizes) + (steps * (lengths / sizes).repeat(sizes)).astype(np.intp)
    bounds = problem.bounds[chosen]
    bounds *= (np.add.reduceat(problem.bounds, edges[:-1]) / np.add.reduceat(bounds, starts[:-1])).repeat(sizes)
    rows = StoredRows(np.ascontiguousarray(problem.rows.block(chosen).T), problem.rows.n_features, tuple(starts[1:]))
    return HingeProblem(rows, bounds, problem.targets[chosen], problem.start)


def _pool(problem: HingeProblem, near: Bools, violates_margin: Bools, start: Floats) -> tuple[HingeProblem, Ints]:
    """Build the smaller problem, and return it with the indices of the `near` rows.

    It has the `near` rows in their order, and then the pooled ones, each as a section of its own.
    """
    near_rows = near.nonzero()[0]
    edges = _section_edges(problem)
    columns = [problem.rows.block(near_rows).T]
    bounds = [problem.bounds[near_rows]]
    targets = [problem.targets[near_rows]]
    for side in (violates_margin, ~violates_margin):
        weights = problem.bounds * side
        weights[near_rows] = 0.0
        totals = np.add.reduceat(weights, edges[:-1])
        is_used = totals > 0
        columns.append(problem.rows.section_sums(weights)[is_used].T / totals[is_used])
        bounds.append(totals[is_used])
        targets.append(problem.targets[edges[:-1][is_used]])
    stacked = np.hstack(columns)
    stops = np.unique(near_rows.searchsorted(edges))
    sections = (*stops[stops > 0].tolist(), *range(len(near_rows) + 1, stacked.shape[1] + 1))
    rows = StoredRows(np.ascontiguousarray(stacked), problem.rows.n_features, sections)
    return HingeProblem(rows, np.concatenate(bounds), np.concatenate(targets), start), near_rows


def _section_edges(problem: HingeProblem) -> Ints:
    return np.array([0, *problem.rows.sections])
