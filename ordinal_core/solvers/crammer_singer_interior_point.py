"""The interior-point method for the Crammer–Singer problem."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrs

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.crammer_singer_problem import CrammerSingerProblem
from ordinal_core.solvers.interior_point import FRACTION_TO_BOUNDARY, MAX_STEPS, factorise

GAPS = (1e-8, 1e-11, 1e-14)


def estimates(problem: CrammerSingerProblem) -> Iterator[tuple[Floats, Floats, Bools]]:
    """Run Mehrotra's method on α_ik (ξ_i − v_ik) = μ with Σ_k α_ik = 1.

    Yield W, α and which α tend to 0 as each of `GAPS` is reached. `shares` holds α, and `distances` holds ξ − v.
    """
    bounds = problem.bounds
    K, r = problem.code.shape
    remaining_gaps = list(GAPS)
    point = np.zeros((r, len(problem.features)))
    shares = np.full(problem.is_rival.shape, 1 / K)
    distances = np.where(problem.is_rival, 1.0, 2.0)
    tends_to_zero = np.zeros(shares.shape, dtype=bool)

    for _ in range(MAX_STEPS):
        products = shares * distances
        scaling = shares / distances
        gap = (products @ bounds).sum()
        totals = scaling.sum(axis=0)
        top_classes = scaling.argmax(axis=0)
        factor = factorise(problem.gram(scaling * np.sqrt(bounds / totals)), np.ones(point.size))
        if factor is None:
            break
        system = _NewtonSystem(problem, factor, scaling, totals, top_classes, problem.combine(bounds * shares) - point)
        _, share_step, distance_step = system.step(-distances)
        tends_to_zero = share_step < -0.6 * shares

        objective = 0.5 * np.square(point).sum() + bounds @ distances[problem.classes, problem.objects]
        if gap <= remaining_gaps[0] * objective:
            remaining_gaps.pop(0)
            if not remaining_gaps:
                break
            yield point, shares, tends_to_zero

        length = 1 / max(1.0, -(share_step / shares).min(), -(distance_step / distances).min())
        predicted = ((shares + length * share_step) * (distances + length * distance_step) @ bounds).sum() / gap
        target_mu = max(predicted, 0.0) ** 3 * gap / (K * bounds.sum())
        step, share_step, distance_step = system.step((target_mu - share_step * distance_step) / shares - distances)
        largest_decrease = max(-(share_step / shares).min(), -(distance_step / distances).min())
        if not np.isfinite(largest_decrease):
            break
        length = FRACTION_TO_BOUNDARY / max(FRACTION_TO_BOUNDARY, largest_decrease)
        point = point + length * step
        shares = shares + length * share_step
        distances = distances + length * distance_step
    yield point, shares, tends_to_zero


@dataclass(frozen=True)
class _NewtonSystem:
    """The factorised Newton system of one step. `scaling` is α / (ξ − v), and `top_classes` is where it is largest."""

    problem: CrammerSingerProblem
    factor: Floats
    scaling: Floats
    totals: Floats
    top_classes: Ints
    residual: Floats

    def _centred(self, values: Floats) -> Floats:
        """Subtract each object's weighted mean.

        The top class's value goes first, since its weight can dwarf the rest.
        """
        values = values - values[self.top_classes, self.problem.objects]
        return values - (self.scaling * values).sum(axis=0) / self.totals

    def step(self, shift: Floats) -> tuple[Floats, Floats, Floats]:
        """Solve for the changes of W, α and ξ − v that alter each product α (ξ − v) by α · shift."""
        problem = self.problem
        right_side = self.residual - problem.adjoint(problem.bounds * self.scaling * self._centred(shift))
        step = dpotrs(self.factor, right_side.ravel())[0].reshape(right_side.shape)
        centred = self._centred(problem.scores(step) + shift)
        return step, self.scaling * centred, shift - centred
