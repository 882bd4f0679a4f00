"""Hinges that share a slack: each object pays only for its strongest rival class.

Minimise ½ ‖W‖² + Σ_i bound_i max_k v_ik, where v_ik = [k ≠ y_i] + (M_k − M_yi)·W x_i. In the dual each
object splits its bound among the classes, its own included.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.problem import Solution

_PIECE = 2_000_000


@dataclass(frozen=True)
class RivalProblem:
    """`features` is (d, N), `code` is M, (K, r), and W is (r, d). Values by class and object are (K, N)."""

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
        return self.code @ point @ self.features

    def shortfalls(self, point: Floats) -> Floats:
        """v: 0 for the object's own class."""
        scores = self.scores(point)
        return scores - scores[self.classes, self.objects] + self.is_rival

    def pull(self, values: Floats) -> Floats:
        """Σ value · M_k ⊗ x."""
        return self.code.T @ (values @ self.features.T)

    def combine(self, multipliers: Floats) -> Floats:
        """Σ λ_ik (M_yi − M_k) ⊗ x_i over the rivals."""
        values = -multipliers * self.is_rival
        values[self.classes, self.objects] = -values.sum(axis=0)
        return self.pull(values)

    def gram(self, weights: Floats) -> Floats:
        """Σ_i Σ_(k<l) weight_ik weight_il (M_k − M_l)(M_k − M_l)ᵀ ⊗ x_i x_iᵀ. No term cancels another."""
        (K, r), d = self.code.shape, len(self.features)
        blocks, size = np.zeros((K * d, K * d)), max(1, _PIECE // (K * d))
        for start in range(0, len(self.classes), size):
            spread = (weights[:, None, start : start + size] * self.features[:, start : start + size]).reshape(
                K * d, -1
            )
            blocks -= spread @ spread.T
        blocks, own = blocks.reshape(K, d, K, d), np.arange(K)
        blocks[own, :, own] = 0.0
        blocks[own, :, own] = -blocks.sum(axis=2)
        half = (self.code.T @ blocks.reshape(K, -1)).reshape(r * d, K, d)
        return (self.code.T @ half).reshape(r * d, r * d)

    def gap_parts(self, solution: Solution) -> tuple[Floats, float, float]:
        """The slacks, the objective and the relative duality gap, summed from parts that are never negative."""
        shortfalls, multipliers = self.shortfalls(solution.point), solution.multipliers
        slacks, tolerance = shortfalls.max(axis=0), 10 * solution.tolerance
        dropped, largest = self.bounds @ (slacks * (slacks <= tolerance)), slacks[slacks <= tolerance].max(initial=0.0)
        slacks[slacks <= tolerance] = 0.0
        objective = float(0.5 * np.square(solution.point).sum() + self.bounds @ slacks)
        if not objective > 0:
            return slacks, objective, float("inf")
        unspent = np.abs(self.bounds - multipliers.sum(axis=0))
        mismatch = np.square(solution.point - self.combine(multipliers)).sum()
        gap = np.abs(multipliers * (slacks - shortfalls)).sum() + unspent @ slacks + 0.5 * mismatch
        return slacks, objective, float(gap / objective + min(dropped / objective, 2 * largest))
