"""The optimum of a hinge problem on one face: a chosen set of rows held on their margins."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.solvers.lapack import dgesdd, dgesvd, qr, solve_triangular

RANK_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Face:
    """`step` takes the rows' multipliers to those of `point`, unless one of two things is left.

    `conflict` is the part of the targets that no point meets; the dual rises along it without
    limit. `imbalance` is the part of Σ gλ that these rows cannot cancel; the primal falls along it.
    """

    point: Floats
    step: Floats
    conflict: Floats
    imbalance: Floats
    independent: bool


def thin_svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """U, σ, Vᵀ of a matrix with entries of order one, less the directions that are only rounding."""
    if matrix.size == 0:
        return np.zeros((len(matrix), 0)), np.zeros(0), np.zeros((0, matrix.shape[1]))
    left, values, right, failed = dgesdd(matrix, full_matrices=False)
    if failed:
        left, values, right, _ = dgesvd(matrix, full_matrices=False)
    rank = np.count_nonzero(values > RANK_TOLERANCE * max(1.0, values[0]))
    return left[:, :rank], values[:rank], right[:rank]


def graded_qr(matrix: Floats) -> tuple[Floats, Floats, Ints]:
    """Pivoted Q, R and column order, accurate in every row though rows differ widely in size."""
    by_size = np.argsort(-np.abs(matrix).max(axis=1), kind="stable")
    sorted_basis, triangle, order = qr(matrix[by_size], mode="economic", pivoting=True, check_finite=False)
    basis = np.empty_like(sorted_basis)
    basis[by_size] = sorted_basis
    return basis, triangle, order


def column_units(features: Floats, reach: Floats) -> Floats:
    """A scale for each column. The share of `reach` keeps mere rounding from being magnified."""
    return np.abs(features).max(axis=0, initial=0.0) + 1e-3 * reach + 1e-300


def solve_face(block: Floats, targets: Floats, combined: Floats, thresholds: Floats, reach: Floats) -> Face:
    """Solve A a + T h = targets and (a, 0) = combined + (A, T)ᵀ step, for block = (A, T).

    The step is the shortest one, and thresholds that the rows leave open keep their values.
    """
    d = len(reach)
    features, links = block[:, :d], block[:, d:]
    groups, sizes, covered = thin_svd(links)
    pending = covered @ combined[d:]
    step = groups @ (-pending / sizes)
    wanted = combined[:d] + step @ features

    units = column_units(features, reach)
    scaled = features / units
    left, values, right = thin_svd(scaled - groups @ (groups.T @ scaled))
    conflict = targets - groups @ (targets @ groups)
    met = conflict @ left
    conflict -= left @ met
    direction, pull = _nearest(wanted, right, units, met / values)
    step += left @ (pull / values)

    missing = targets - features @ direction - links @ thresholds
    point = np.concatenate([direction, thresholds + (missing @ groups / sizes) @ covered])
    independent = len(sizes) + len(values) == len(block)
    if not independent:
        conflict -= groups @ (conflict @ groups) + left @ (conflict @ left)
    return Face(point, step, conflict, combined[d:] - pending @ covered, independent)


def _nearest(wanted: Floats, right: Floats, units: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """The a nearest `wanted` with M a = levels, for M = right · units, and γ in a = wanted + Mᵀγ."""
    if len(levels) == len(wanted):
        direction = levels @ right / units
        return direction, right @ ((direction - wanted) / units)
    if len(levels) == 0:
        return wanted, levels
    normals = right * units
    basis, triangle, order = graded_qr(normals.T)
    direction, moved = wanted, np.zeros(len(levels))
    for _ in range(2):  # the second pass removes what cancellation left of the first
        move = solve_triangular(triangle, (levels - normals @ direction)[order], trans="T", check_finite=False)
        direction, moved = direction + basis @ move, moved + move
    pull = np.empty(len(levels))
    pull[order] = solve_triangular(triangle, moved, check_finite=False)
    return direction, pull
