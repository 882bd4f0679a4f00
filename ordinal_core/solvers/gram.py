"""A kernel's Gram matrix, which is stored whole if it is small, and otherwise computed in the parts that are needed."""

from typing import NamedTuple

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel
from ordinal_core.solvers.lapack import dpstrf

WORKING_PRECISION = 4e-15
MAX_SCORE_REUSES = 20
MAX_STORED_OBJECTS = 400  # up to here the whole matrix costs less than the calls that would compute parts of it


class Gram:
    """The Gram matrix of some points under a kernel."""

    def __init__(self, points: Floats, kernel: Kernel) -> None:
        self.points = points
        self.kernel = kernel
        self.diagonal = kernel.diagonal(points)
        self.is_small = len(points) <= MAX_STORED_OBJECTS
        self._whole: Floats | None = None

    def __len__(self) -> int:
        return len(self.points)

    def full_matrix(self) -> Floats:
        """Compute and store the whole matrix, if that has not been done yet, and return it."""
        if self._whole is None:
            self._whole = self.kernel.matrix(self.points, self.points)
        return self._whole

    def rows(self, objects: Ints) -> Floats:
        """Return the rows of these objects."""
        if self.is_small or self._whole is not None:
            return self.full_matrix().take(objects, axis=0)
        return self.kernel.matrix(self.points[objects], self.points)

    def submatrix(self, objects: Ints) -> Floats:
        """Return the square submatrix of these objects."""
        if self.is_small or self._whole is not None:
            return self.rows(objects).take(objects, axis=1)
        return self.kernel.matrix(self.points[objects], self.points[objects])

    def times(self, coefficients: Floats) -> Floats:
        """Multiply the matrix by a vector, skipping its zeros."""
        used = coefficients.nonzero()[0]
        if self._whole is None:
            return self.kernel.expansion(self.points, self.points[used], coefficients[used])
        if 3 * len(used) < len(self):
            return coefficients[used] @ self._whole[used]
        return self._whole @ coefficients

    def rounding(self, coefficients: Floats) -> float:
        """Bound the rounding error of any computed score."""
        return float(1e-12 + 4e-15 * self.diagonal.max() * np.linalg.norm(coefficients))

    def score_errors(self, coefficients: Floats) -> Floats:
        """Estimate the rounding error of each object's score, from |K(x, z)|² ≤ K(x, x) K(z, z)."""
        steps = self.kernel.degree if self.kernel.name == "poly" else 1
        return np.sqrt(self.diagonal * (self.diagonal @ coefficients**2)) * (steps * np.finfo(float).eps)

    def low_rank_factor(self, accuracy: float) -> Floats | None:
        """Find features, (rank, N), whose inner products match the matrix to `accuracy`, or None if many are needed.

        This is a pivoted Cholesky factorisation that computes only the pivots' columns.
        """
        if self.is_small:
            low_rank = factor(self.full_matrix(), accuracy)
            return low_rank if len(low_rank) <= 100 else None
        rows = self.kernel.rows(self.points, self.points)
        residual = self.diagonal.copy()
        largest = residual.max()
        features = np.zeros((min(600, max(100, len(self) // 4)), len(self)))
        for rank in range(len(features)):
            pivot = int(residual.argmax())
            if residual[pivot] <= accuracy * largest:
                return features[: max(1, rank)]
            if rank >= 30 and residual[pivot] > 3 * largest * accuracy ** ((rank / len(features)) ** 1.5):
                break  # at this rate it will not finish in time
            column = rows(slice(pivot, pivot + 1), None)[0]
            features[rank] = (column - features[:rank, pivot] @ features[:rank]) / np.sqrt(residual[pivot])
            residual -= features[rank] ** 2
            residual[pivot] = 0.0
        return None

    def exact_factor(self) -> Floats:
        """Find features, (rank, N), whose inner products match the matrix to working precision."""
        low_rank = self.low_rank_factor(WORKING_PRECISION) if self._whole is None and not self.is_small else None
        return factor(self.full_matrix()) if low_rank is None else low_rank


def factor(matrix: Floats, accuracy: float = WORKING_PRECISION / 10) -> Floats:
    """Compute the pivoted Cholesky factor, (rank, N), by default to working precision."""
    # The matrix is symmetric, and its transpose is in the order that LAPACK wants.
    triangle, pivots, rank, _ = dpstrf(matrix.T, tol=accuracy * matrix.diagonal().max())
    features = np.zeros((max(1, rank), len(matrix)))
    upper = np.arange(len(matrix)) >= np.arange(rank)[:, None]
    features[:rank, pivots - 1] = triangle[:rank] * upper
    return features


class CachedScores(NamedTuple):
    """The scores K β at the end of a fit. `reuses` counts the fits since they were computed in full."""

    kernel: Kernel
    points: Floats
    coefficients: Floats
    values: Floats
    reuses: int


class Scorer:
    """Computes K β, by updating the last result if β has changed in few places."""

    def __init__(self, gram: Gram) -> None:
        self.gram = gram
        self.reuses = 0
        self.coefficients, self.scores = np.zeros((2, len(gram)))

    def reusable_scores(self) -> CachedScores | None:
        """Return the scores for the next fit to reuse, or None if it should compute its own.

        Only RBF scores are reused. Its entries are bounded, so subtracting a term cannot leave a large error behind.
        """
        if self.gram.is_small or self.gram.kernel.name != "rbf" or self.reuses >= MAX_SCORE_REUSES:
            return None
        return CachedScores(self.gram.kernel, self.gram.points, self.coefficients, self.scores, self.reuses)

    def reuse(self, old: CachedScores, coefficients: Floats) -> None:
        """Start from an earlier fit's scores, if `coefficients` are a multiple of its own and few objects moved."""
        points = self.gram.points
        kernel = self.gram.kernel
        if old.kernel != kernel or old.points.shape != points.shape or not old.coefficients.any():
            return
        moved = (old.points != points).any(axis=1).nonzero()[0]
        largest = np.abs(old.coefficients).argmax()
        ratio = coefficients[largest] / old.coefficients[largest]
        if len(moved) > 10:
            return
        if not np.allclose(coefficients, ratio * old.coefficients, rtol=1e-15, atol=1e-15 * coefficients.max()):
            return
        # Add each moved object's term at its new position, and subtract it at its old one.
        positions = np.vstack([points[moved], old.points[moved]])
        signed = np.concatenate([coefficients[moved], -coefficients[moved]])
        self.scores = ratio * old.values + kernel.expansion(points, positions, signed)
        self.scores[moved] = kernel.expansion(points[moved], points, coefficients)
        self.coefficients = coefficients
        self.reuses = old.reuses + 1

    def __call__(self, coefficients: Floats) -> Floats:
        change = coefficients - self.coefficients
        if self.gram.is_small:
            self.scores = self.gram.full_matrix() @ coefficients
        elif not change.any():
            return self.scores
        elif 3 * np.count_nonzero(change) < len(change) and np.abs(change).max() <= 4 * np.abs(coefficients).max():
            self.scores = self.scores + self.gram.times(change)
        else:  # also after a very large step, whose rounding error would stay in the sum
            self.scores = self.gram.times(coefficients)
        self.coefficients = coefficients
        return self.scores
