"""The RBF and polynomial kernels, with the arguments of scikit-learn's `SVC`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError

KERNELS = ("linear", "rbf", "poly")
_ENTRIES_PER_BLOCK = 1 << 16  # entries at a time, which keeps the intermediate results in the cache
_LEAST_EXPONENT = -200.0  # a smaller one would lead to denormal numbers, which are slow
_FAR_SQUARED_DISTANCE = 10.0  # γ ‖x − centre‖² above which a point's RBF entries are recomputed
_NEGLIGIBLE_EXPONENT = -45.0
RowFunction = Callable[[slice, Floats | None], Floats]


@dataclass(frozen=True)
class Kernel:
    """A kernel function: "rbf" is exp(−γ ‖x − z‖²), and "poly" is (γ x·z + coef0) ^ degree."""

    name: str
    gamma: float
    degree: int = 3
    coef0: float = 0.0

    def matrix(self, left: Floats, right: Floats) -> Floats:
        """Compute K(x, z) for every x in `left` and z in `right`."""
        rows = self.rows(left, right)
        result = np.empty((len(left), len(right)))
        for part in _blocks(len(left), len(right)):
            rows(part, result[part])
        return result

    def expansion(self, points: Floats, anchors: Floats, coefficients: Floats) -> Floats:
        """Compute Σ_j coefficients_j K(x, anchor_j) at each point, without storing the whole matrix."""
        rows = self.rows(points, anchors)
        result = np.empty(len(points))
        for part in _blocks(len(points), len(anchors)):
            result[part] = rows(part, None) @ coefficients
        return result

    def diagonal(self, points: Floats) -> Floats:
        """Compute K(x, x) for each point."""
        if self.name == "rbf":
            return np.ones(len(points))
        return (self.gamma * (points**2).sum(axis=1) + self.coef0) ** self.degree

    def rows(self, left: Floats, right: Floats) -> RowFunction:
        """Return a function that computes a slice of the matrix's rows, into a given array or a new one."""
        return self._polynomial_rows(left, right) if self.name == "poly" else self._radial_rows(left, right)

    def _polynomial_rows(self, left: Floats, right: Floats) -> RowFunction:
        scaled = self.gamma * right.T

        def rows(part: slice, out: Floats | None) -> Floats:
            block: Floats = np.matmul(left[part], scaled, out=out)
            block += self.coef0
            base = block.copy()
            for _ in range(self.degree - 1):
                block *= base
            return block

        return rows

    def _radial_rows(self, left: Floats, right: Floats) -> RowFunction:
        """Return the row function of the RBF kernel.

        ‖x − z‖² = x·x − 2 x·z + z·z is one fast product, but loses the digits of points far from the centre.

        For those, every entry that might not vanish is computed again from the difference.
        """
        sample = np.sort(right[:: 1 + len(right) // 32], axis=0)
        centre = sample[len(sample) // 2] if len(right) else 0.0
        x = (left - centre) * self.gamma**0.5
        z = (right - centre) * self.gamma**0.5
        x_squares = np.einsum("ij,ij->i", x, x)
        z_squares = np.einsum("ij,ij->i", z, z)
        extended = np.column_stack([2 * x, -x_squares, np.ones(len(x))])
        columns = np.vstack([z.T, np.ones(len(z)), -z_squares])
        is_far = x_squares > _FAR_SQUARED_DISTANCE
        has_far = is_far.any()
        may_underflow = -2 * (x_squares.max(initial=0.0) + z_squares.max(initial=0.0)) < _LEAST_EXPONENT
        least_exponent = _NEGLIGIBLE_EXPONENT - 1e-14 * (x.shape[1] + 2) * x_squares

        def rows(part: slice, out: Floats | None) -> Floats:
            block: Floats = np.matmul(extended[part], columns, out=out)
            if has_far and len(far := is_far[part].nonzero()[0]):
                places, others = (block[far] > least_exponent[part][far, None]).nonzero()
                differences = left[part][far[places]] - right[others]
                block[far[places], others] = -self.gamma * np.einsum("ij,ij->i", differences, differences)
            if may_underflow:
                np.maximum(block, _LEAST_EXPONENT, out=block)
            return np.exp(block, out=block)

        return rows

    def check(self, features: Floats) -> None:
        """Raise InputError if there are too many objects for a kernel fit, or if the kernel would overflow."""
        if len(features) > limits.KERNEL_OBJECTS:
            raise InputError(
                f"A kernel fit is limited to {limits.KERNEL_OBJECTS:,} objects, and these are {len(features):,}. "
                "Use the linear kernel, or a sample of the objects."
            )
        largest = self.gamma * (features**2).sum(axis=1).max() + self.coef0
        if self.name == "poly" and largest > limits.MAGNITUDE ** (1 / self.degree):
            raise InputError("The polynomial kernel overflows on these features. Scale them, or lower gamma or degree.")


def _blocks(n_rows: int, n_columns: int) -> list[slice]:
    step = max(1, _ENTRIES_PER_BLOCK // max(1, n_columns))
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def usual_gamma(features: Floats) -> float:
    """Compute the γ that `SVC` calls "scale": 1 / (number of features × variance of all entries)."""
    variance = float(features.var()) if features.size else 0.0
    return 1.0 / (features.shape[1] * variance) if variance > 1 / limits.MAGNITUDE else 1.0
