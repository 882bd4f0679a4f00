"""The interior-point method for hinges that share a slack."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrs

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.solvers.crammer_singer_problem import RivalProblem
from ordinal_core.solvers.interior_point import MOST_STEPS, TO_BOUNDARY, factorise

GAPS = (1e-8, 1e-11, 1e-14)


def approach(problem: RivalProblem) -> Iterator[tuple[Floats, Floats, Bools]]:
    """Mehrotra's method on α_ik (ξ_i − v_ik) = μ with Σ_k α_ik = 1. Yields W, α and which α tend to 0."""
    bounds, (K, r), waiting = problem.bounds, problem.code.shape, list(GAPS)
    point = np.zeros((r, len(problem.features)))
    shares, distances = np.full(problem.is_rival.shape, 1 / K), np.where(problem.is_rival, 1.0, 2.0)
    vanishing = np.zeros(shares.shape, dtype=bool)

    for _ in range(MOST_STEPS):
        products, stiffness = shares * distances, shares / distances
        gap, totals, leaders = (products @ bounds).sum(), stiffness.sum(axis=0), stiffness.argmax(axis=0)
        factor = factorise(problem.gram(stiffness * np.sqrt(bounds / totals)), np.ones(point.size))
        if factor is None:
            break
        system = _Newton(problem, factor, stiffness, totals, leaders, problem.combine(bounds * shares) - point)
        _, share_step, distance_step = system.step(-distances)
        vanishing = share_step < -0.6 * shares

        if gap <= waiting[0] * (0.5 * np.square(point).sum() + bounds @ distances[problem.classes, problem.objects]):
            waiting.pop(0)
            if not waiting:
                break
            yield point, shares, vanishing

        length = 1 / max(1.0, -(share_step / shares).min(), -(distance_step / distances).min())
        predicted = ((shares + length * share_step) * (distances + length * distance_step) @ bounds).sum() / gap
        aim = max(predicted, 0.0) ** 3 * gap / (K * bounds.sum())
        step, share_step, distance_step = system.step((aim - share_step * distance_step) / shares - distances)
        worst = max(-(share_step / shares).min(), -(distance_step / distances).min())
        if not np.isfinite(worst):
            break
        length = TO_BOUNDARY / max(TO_BOUNDARY, worst)
        point, shares, distances = (
            point + length * step,
            shares + length * share_step,
            distances + length * distance_step,
        )
    yield point, shares, vanishing


@dataclass(frozen=True)
class _Newton:
    """One factorised step system. `stiffness` is α / (ξ − v)."""

    problem: RivalProblem
    factor: Floats
    stiffness: Floats
    totals: Floats
    leaders: Ints
    residual: Floats

    def _centred(self, values: Floats) -> Floats:
        """Less each object's weighted mean. The leader's value goes first, since its weight can dwarf the rest."""
        values = values - values[self.leaders, self.problem.objects]
        return values - (self.stiffness * values).sum(axis=0) / self.totals

    def step(self, push: Floats) -> tuple[Floats, Floats, Floats]:
        """The changes of W, α and ξ − v that alter each product α (ξ − v) by α · push."""
        problem = self.problem
        wanted = self.residual - problem.pull(problem.bounds * self.stiffness * self._centred(push))
        step = dpotrs(self.factor, wanted.ravel())[0].reshape(wanted.shape)
        centred = self._centred(problem.scores(step) + push)
        return step, self.stiffness * centred, push - centred
