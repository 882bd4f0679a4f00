"""A kernel's Gram matrix: held whole when that pays, and otherwise computed in the parts that are asked for."""

from typing import NamedTuple

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel
from ordinal_core.solvers.lapack import dpstrf

EXACT = 4e-15
MOST_HANDOVERS = 20
HELD_OBJECTS = 400  # up to here the whole matrix costs less than the calls that would compute parts of it


class Gram:
    def __init__(self, points: Floats, kernel: Kernel) -> None:
        self.points, self.kernel, self.diagonal = points, kernel, kernel.diagonal(points)
        self.is_small = len(points) <= HELD_OBJECTS
        self._whole: Floats | None = None

    def __len__(self) -> int:
        return len(self.points)

    def hold(self) -> Floats:
        if self._whole is None:
            self._whole = self.kernel.matrix(self.points, self.points)
        return self._whole

    def rows(self, objects: Ints) -> Floats:
        if self.is_small or self._whole is not None:
            return self.hold().take(objects, axis=0)
        return self.kernel.matrix(self.points[objects], self.points)

    def among(self, objects: Ints) -> Floats:
        if self.is_small or self._whole is not None:
            return self.rows(objects).take(objects, axis=1)
        return self.kernel.matrix(self.points[objects], self.points[objects])

    def times(self, coefficients: Floats) -> Floats:
        used = coefficients.nonzero()[0]
        if self._whole is None:
            return self.kernel.expansion(self.points, self.points[used], coefficients[used])
        return coefficients[used] @ self._whole[used] if 3 * len(used) < len(self) else self._whole @ coefficients

    def rounding(self, coefficients: Floats) -> float:
        """How far a computed score can be from the true one."""
        return float(1e-12 + 4e-15 * self.diagonal.max() * np.linalg.norm(coefficients))

    def score_errors(self, coefficients: Floats) -> Floats:
        """The usual size of the rounding in each object's score, since |K(x, z)|² ≤ K(x, x) K(z, z)."""
        steps = self.kernel.degree if self.kernel.name == "poly" else 1
        return np.sqrt(self.diagonal * (self.diagonal @ coefficients**2)) * (steps * np.finfo(float).eps)

    def thin_factor(self, accuracy: float) -> Floats | None:
        """Features, (rank, N), whose inner products are right to `accuracy`, if few are enough.

        A pivoted Cholesky factorisation that computes only the columns it takes.
        """
        if self.is_small:
            thin = factor(self.hold(), accuracy)
            return thin if len(thin) <= 100 else None
        rows, residual = self.kernel.rows(self.points, self.points), self.diagonal.copy()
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
        thin = self.thin_factor(EXACT) if self._whole is None and not self.is_small else None
        return factor(self.hold()) if thin is None else thin


def factor(matrix: Floats, accuracy: float = EXACT / 10) -> Floats:
    """The pivoted Cholesky factor, (rank, N), by default to working precision."""
    triangle, pivots, rank, _ = dpstrf(matrix, tol=accuracy * matrix.diagonal().max())
    features = np.zeros((max(1, rank), len(matrix)))
    features[:rank, pivots - 1] = np.triu(triangle[:rank])
    return features


class Scores(NamedTuple):
    """K β as a fit left it, after passing through `handovers` fits since it was summed afresh."""

    kernel: Kernel
    points: Floats
    coefficients: Floats
    values: Floats
    handovers: int


class Scorer:
    """K β for a β that changes in few places from one call to the next."""

    def __init__(self, gram: Gram) -> None:
        self.gram, self.handovers = gram, 0
        self.coefficients, self.scores = np.zeros((2, len(gram)))

    def kept(self) -> Scores | None:
        """Only RBF's entries are bounded, so that taking a term out of a sum cannot leave a large error behind."""
        if self.gram.is_small or self.gram.kernel.name != "rbf" or self.handovers >= MOST_HANDOVERS:
            return None
        return Scores(self.gram.kernel, self.gram.points, self.coefficients, self.scores, self.handovers)

    def take_over(self, old: Scores, coefficients: Floats) -> None:
        """Begin at these coefficients, if they are a multiple of the old ones and few objects have moved."""
        points, kernel = self.gram.points, self.gram.kernel
        if old.kernel != kernel or old.points.shape != points.shape or not old.coefficients.any():
            return
        moved = (old.points != points).any(axis=1).nonzero()[0]
        largest = np.abs(old.coefficients).argmax()
        ratio = coefficients[largest] / old.coefficients[largest]
        if len(moved) > 10 or not np.allclose(
            coefficients, ratio * old.coefficients, 1e-15, 1e-15 * coefficients.max()
        ):
            return
        both, own = np.vstack([points[moved], old.points[moved]]), coefficients[moved]
        self.scores = ratio * old.values + kernel.expansion(points, both, np.concatenate([own, -own]))
        self.scores[moved] = kernel.expansion(points[moved], points, coefficients)
        self.coefficients, self.handovers = coefficients, old.handovers + 1

    def __call__(self, coefficients: Floats) -> Floats:
        change = coefficients - self.coefficients
        if self.gram.is_small:
            self.scores = self.gram.hold() @ coefficients
        elif not change.any():
            return self.scores
        elif 3 * np.count_nonzero(change) < len(change) and np.abs(change).max() <= 4 * np.abs(coefficients).max():
            self.scores = self.scores + self.gram.times(change)
        else:  # also after a wild step, whose rounding would stay in the sum
            self.scores = self.gram.times(coefficients)
        self.coefficients = coefficients
        return self.scores
