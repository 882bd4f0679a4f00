"""The Crammer–Singer problem: an object has one slack, set by its strongest rival, meaning any class but its own.

Minimise ½ ‖W‖² + Σ_i bound_i max_k v_ik, where v_ik = [k ≠ y_i] + (M_k − M_yi)·W x_i. In the dual each
object splits its bound among the classes, its own included.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.problem import Solution

_ENTRIES_PER_BLOCK = 2_000_000


@dataclass(frozen=True)
class CrammerSingerProblem:
    """The data of one problem.

    `features` is (d, N), `code` is M, (K, r), and a point W is (r, d). Values by class and object are (K, N).
    """

    features: Floats
    classes: Ints
    code: Floats
    bounds: Floats

    @cached_property
    def objects(self) -> Ints:
        return np.arange(len(self.classes))

    @cached_property
    def is_rival(self) -> Bools:
        return np.arange(len(self.code))[:, None] != self.classes

    def scores(self, point: Floats) -> Floats:
        """Compute each class's score for each object."""
        return self.code @ point @ self.features

    def shortfalls(self, point: Floats) -> Floats:
        """Compute v, which is 0 for the object's own class."""
        scores = self.scores(point)
        return scores - scores[self.classes, self.objects] + self.is_rival

    def adjoint(self, values: Floats) -> Floats:
        """Compute Σ value_ik · M_k ⊗ x_i, which is the adjoint of `scores`."""
        return self.code.T @ (values @ self.features.T)

    def combine(self, multipliers: Floats) -> Floats:
        """Compute the W that these multipliers give: Σ λ_ik (M_yi − M_k) ⊗ x_i over the wrong classes."""
        values = -multipliers * self.is_rival
        values[self.classes, self.objects] = -values.sum(axis=0)
        return self.adjoint(values)

    def gram(self, weights: Floats) -> Floats:
        """Compute Σ_i Σ_(k<l) weight_ik weight_il (M_k − M_l)(M_k − M_l)ᵀ ⊗ x_i x_iᵀ, with no cancellation."""
        K, r = self.code.shape
        d = len(self.features)
        blocks = np.zeros((K * d, K * d))
        size = max(1, _ENTRIES_PER_BLOCK // (K * d))
        for start in range(0, len(self.classes), size):
            part = slice(start, start + size)
            weighted = (weights[:, None, part] * self.features[:, part]).reshape(K * d, -1)
            blocks -= weighted @ weighted.T
        blocks = blocks.reshape(K, d, K, d)
        diagonal = np.arange(K)
        blocks[diagonal, :, diagonal] = 0.0
        blocks[diagonal, :, diagonal] = -blocks.sum(axis=2)
        half = (self.code.T @ blocks.reshape(K, -1)).reshape(r * d, K, d)
        return (self.code.T @ half).reshape(r * d, r * d)

    def certify(self, solution: Solution) -> tuple[Floats, float, float]:
        """Compute the slacks, the objective and the relative duality gap, summed from non-negative parts."""
        shortfalls = self.shortfalls(solution.point)
        multipliers = solution.multipliers
        slacks = shortfalls.max(axis=0)
        tolerance = 10 * solution.tolerance
        dropped = self.bounds @ (slacks * (slacks <= tolerance))
        largest = slacks[slacks <= tolerance].max(initial=0.0)
        slacks[slacks <= tolerance] = 0.0
        objective = float(0.5 * np.square(solution.point).sum() + self.bounds @ slacks)
        if not objective > 0:
            return slacks, objective, float("inf")
        unused_bounds = np.abs(self.bounds - multipliers.sum(axis=0))
        mismatch = np.square(solution.point - self.combine(multipliers)).sum()
        gap = np.abs(multipliers * (slacks - shortfalls)).sum() + unused_bounds @ slacks + 0.5 * mismatch
        return slacks, objective, float(gap / objective + min(dropped / objective, 2 * largest))
