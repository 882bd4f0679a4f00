"""Herbrich, Graepel and Obermayer's Ranking SVM, with the weights τ and μ of Cao et al."""

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError
from ordinal_core.ranking.fit import RankingFit
from ordinal_core.ranking.pairs import DifferenceRows, build_pairs
from ordinal_core.solvers.coordinates import coordinates
from ordinal_core.solvers.problem import HingeProblem, certify
from ordinal_core.solvers.refusal import check_gap
from ordinal_core.solvers.solve import solve


def query_weights(counts: Ints) -> Floats:
    """Compute μ from each query's count of pairs, so that every query weighs as much as the largest."""
    return counts.max() / np.maximum(counts, 1)


def train_pairs(
    features: Floats, grades: Ints, queries: Ints, C: float, costs: Floats | None = None, normalize: float = 0.0
) -> RankingFit:
    """Train a Ranking SVM.

    Grades and queries are numbered from 0. `costs[better, worse]` is τ, and μ is raised to the power `normalize`.
    """
    better, worse = build_pairs(grades, queries)
    weights = np.ones(len(better)) if costs is None else costs[grades[better], grades[worse]]
    if normalize:
        weights = weights * query_weights(np.bincount(queries[better]))[queries[better]] ** normalize
    used = np.flatnonzero(weights)
    if len(used) == 0:
        raise InputError("Every pair has the weight τ = 0, which leaves nothing to fit. Give some grades a weight.")

    # Each query is measured from one of its own documents, so that no offset costs digits.
    members, ends = np.unique(np.concatenate([better[used], worse[used]]), return_inverse=True)
    anchor = np.zeros(queries.max() + 1, dtype=np.intp)
    anchor[queries[members]] = members
    space = coordinates(np.array((features[members] - features[anchor[queries[members]]]).T, order="C"))
    rows = DifferenceRows(np.ascontiguousarray(space.features.T), ends[: len(used)], ends[len(used) :])

    bounds = C * weights
    multipliers = np.zeros(len(better))
    reduced, multipliers[used], exact, tolerance = _solve(rows, bounds[used])
    direction = space.direction(reduced) + 0.0
    mismatch = reduced - rows.combine(multipliers[used])
    scores = (features - features[anchor[queries]]) @ direction
    squared_norm = float(reduced @ reduced)
    infeasibility = 0.5 * float(mismatch @ mismatch)
    slacks, objective, gap = certify(
        squared_norm, infeasibility, bounds, multipliers, 1 - scores[better] + scores[worse], tolerance
    )
    check_gap(gap, features)
    return RankingFit(direction, better, worse, weights, multipliers, slacks, objective, gap, exact)


def _solve(rows: DifferenceRows, bounds: Floats) -> tuple[Floats, Floats, bool, float]:
    """Return the optimal direction and multipliers, whether they are exact, and the tolerance of the slacks."""
    if rows.width == 0:  # the documents of each query coincide
        return np.zeros(0), bounds, True, 0.0
    solution = solve(HingeProblem(rows.fastest(), bounds, np.ones(len(bounds))))
    return solution.direction(rows.feature_magnitudes), solution.multipliers, solution.exact, 10 * solution.tolerance
