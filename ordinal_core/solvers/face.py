"""Solve a hinge problem on one face, where a chosen set of rows (the active set) lies exactly on its margins."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.solvers.lapack import dgesdd, dgesvd, qr, solve_triangular

RANK_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Face:
    """The solution on a face.

    Attributes:
        point: The unknowns (a, h) as one vector.
        multiplier_change: Added to the active rows' multipliers, it gives those at `point`, if both residuals are zero.
        target_residual: The part of the targets that no (a, h) meets. The dual rises along it without limit.
        imbalance: The part of Σ λᵢ · rowᵢ that the active rows cannot cancel. The primal falls along it.
        rows_are_independent: Whether the active rows are linearly independent, so that their multipliers are unique.
    """

    point: Floats
    multiplier_change: Floats
    target_residual: Floats
    imbalance: Floats
    rows_are_independent: bool


def thin_svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Compute U, σ and Vᵀ of a matrix with entries of order one, without the directions that are only rounding."""
    if matrix.size == 0:
        return np.zeros((len(matrix), 0)), np.zeros(0), np.zeros((0, matrix.shape[1]))
    left, values, right, failed = dgesdd(matrix, full_matrices=False)
    if failed:
        left, values, right, _ = dgesvd(matrix, full_matrices=False)
    rank = np.count_nonzero(values > RANK_TOLERANCE * max(1.0, values[0]))
    return left[:, :rank], values[:rank], right[:rank]


def graded_qr(matrix: Floats) -> tuple[Floats, Floats, Ints]:
    """Compute a pivoted Q, R and column order that are accurate in every row, even if rows differ widely in size."""
    by_size = np.argsort(-np.abs(matrix).max(axis=1), kind="stable")
    sorted_basis, triangle, order = qr(matrix[by_size], mode="economic", pivoting=True, check_finite=False)
    basis = np.empty_like(sorted_basis)
    basis[by_size] = sorted_basis
    return basis, triangle, order


def column_scales(features: Floats, magnitudes: Floats) -> Floats:
    """Choose a scale for each column. A small part of `magnitudes` is added so that rounding is not magnified."""
    return np.abs(features).max(axis=0, initial=0.0) + 1e-3 * magnitudes + 1e-300


def solve_face(
    active_rows: Floats, targets: Floats, weighted_row_sum: Floats, thresholds: Floats, magnitudes: Floats
) -> Face:
    """Find the optimum at which the `active_rows`, (A, T), lie exactly on their margins.

    It solves A a + T h = targets and (a, 0) = weighted_row_sum + (A, T)ᵀ change, where `weighted_row_sum` is
    Σ λᵢ · rowᵢ at the current multipliers. The change is the shortest one, and thresholds that the rows do not
    determine keep their values. `magnitudes` holds the largest absolute value of each feature.
    """
    d = len(magnitudes)
    features = active_rows[:, :d]
    threshold_columns = active_rows[:, d:]
    threshold_left, threshold_values, threshold_right = thin_svd(threshold_columns)
    cancellable = threshold_right @ weighted_row_sum[d:]
    multiplier_change = threshold_left @ (-cancellable / threshold_values)
    start = weighted_row_sum[:d] + multiplier_change @ features

    scales = column_scales(features, magnitudes)
    scaled = features / scales
    left, values, right = thin_svd(scaled - threshold_left @ (threshold_left.T @ scaled))
    target_residual = targets - threshold_left @ (targets @ threshold_left)
    attainable = target_residual @ left
    target_residual -= left @ attainable
    direction, coefficients = _project_onto_constraints(start, right, scales, attainable / values)
    multiplier_change += left @ (coefficients / values)

    remainder = targets - features @ direction - threshold_columns @ thresholds
    point = np.concatenate([direction, thresholds + (remainder @ threshold_left / threshold_values) @ threshold_right])
    rows_are_independent = len(threshold_values) + len(values) == len(active_rows)
    if not rows_are_independent:
        target_residual -= threshold_left @ (target_residual @ threshold_left) + left @ (target_residual @ left)
    return Face(
        point,
        multiplier_change,
        target_residual,
        weighted_row_sum[d:] - cancellable @ threshold_right,
        rows_are_independent,
    )


def _project_onto_constraints(
    start: Floats, right_vectors: Floats, scales: Floats, rhs: Floats
) -> tuple[Floats, Floats]:
    """Find the a nearest to `start` with M a = rhs, and the γ in a = start + Mᵀγ.

    M is the right singular vectors of the scaled features, times their `scales`.
    """
    if len(rhs) == len(start):
        direction = rhs @ right_vectors / scales
        return direction, right_vectors @ ((direction - start) / scales)
    if len(rhs) == 0:
        return start, rhs
    normals = right_vectors * scales
    basis, triangle, order = graded_qr(normals.T)
    direction = start
    moved = np.zeros(len(rhs))
    for _ in range(2):  # the second pass removes what cancellation left of the first
        move = solve_triangular(triangle, (rhs - normals @ direction)[order], trans="T", check_finite=False)
        direction = direction + basis @ move
        moved = moved + move
    coefficients = np.empty(len(rhs))
    coefficients[order] = solve_triangular(triangle, moved, check_finite=False)
    return direction, coefficients
