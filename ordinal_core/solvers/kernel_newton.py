"""The hinge problem when only inner products are known: an augmented Lagrangian method with Newton steps.

The direction is a = Σ β_j φ(x_j). Each round smooths the hinges around the current multipliers,
λ⁺ = clip(λ + σ · shortfall, 0, bound), and minimises that by Newton's method. A step factorises only
the objects whose λ⁺ is strictly inside its bounds, far fewer than an interior-point step would.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.solvers.gram import Gram, Scorer
from ordinal_core.solvers.lapack import dpotrf, dpotrs

ROUNDS, GROWTH = 16, 4.0
SAMPLED, EARLY = 200, 4
START, STEPS, ENOUGH = 4.0, 50, 0.005


@dataclass(frozen=True)
class KernelProblem:
    """Row k is signs_k f(objects_k) + h[plus_k] − h[minus_k], where h has one more entry, a constant 0."""

    gram: Gram
    objects: Ints
    signs: Floats
    plus: Ints
    minus: Ints
    n_thresholds: int
    bounds: Floats
    targets: Floats

    def margins(self, scores: Floats, thresholds: Floats) -> Floats:
        padded = np.concatenate([thresholds, [0.0]])
        return self.signs * scores[self.objects] + (padded[self.plus] - padded[self.minus])

    def coefficients(self, multipliers: Floats) -> Floats:
        """β = Σ gλ for each object."""
        return np.bincount(self.objects, self.signs * multipliers, len(self.gram)).astype(float, copy=False)

    def imbalance(self, multipliers: Floats) -> Floats:
        size = self.n_thresholds + 1
        return np.subtract(
            np.bincount(self.plus, multipliers, size), np.bincount(self.minus, multipliers, size), dtype=float
        )[:-1]

    def links(self, rows: Ints) -> Floats:
        """The thresholds' columns of some rows."""
        return self._units.take(self.plus[rows], axis=0) - self._units.take(self.minus[rows], axis=0)

    def signed_gram(self, rows: Ints) -> Floats:
        """The inner products of some rows, without their thresholds' columns."""
        gram, signs = self.gram.among(self.objects[rows]), self.signs[rows]
        gram *= signs
        gram *= signs[:, None]
        return gram

    @cached_property
    def _units(self) -> Floats:
        return np.eye(self.n_thresholds + 1, self.n_thresholds)


def approach(problem: KernelProblem) -> Iterator[tuple[Floats, Floats, float]]:
    """After each round: the multipliers, the thresholds, and the share of free pairs that changed in it."""
    problem.gram.hold()
    bounds = problem.bounds
    typical = float(np.median(bounds))
    stiffness = np.minimum(bounds / typical, 100.0) * min(
        START * typical, 10.0 / (problem.gram.diagonal.mean() + 1e-300)
    )
    coefficients, scores = np.zeros((2, len(problem.gram)))
    thresholds, multipliers = np.zeros(problem.n_thresholds), np.zeros(len(bounds))
    was_free, scorer = np.zeros(len(bounds), dtype=bool), Scorer(problem.gram)

    for turn in range(ROUNDS):
        pressure = multipliers + stiffness * (problem.targets - problem.margins(scores, thresholds))
        first = None
        for count in range(STEPS):
            # At first nearly every pair is free, and a sample of the objects gives their curvature well enough.
            most = SAMPLED if turn == 0 and count < EARLY else len(scores)
            step = _newton_step(problem, pressure, stiffness, coefficients, scores, scorer, most)
            if step is None:
                return
            rates = problem.margins(step[1], step[2])
            length, gain = _line_search(
                problem, pressure, stiffness, rates, float(step[1] @ coefficients), float(step[1] @ step[0])
            )
            coefficients, scores, thresholds = (
                old + length * new for old, new in zip((coefficients, scores, thresholds), step, strict=True)
            )
            pressure -= length * stiffness * rates
            first = first or gain
            if gain <= ENOUGH**2 * first or abs(length - 1) < 1e-6:
                break
        multipliers = np.clip(pressure, 0.0, bounds)
        is_free = (pressure > 0) & (pressure < bounds)
        yield multipliers, thresholds, int((is_free != was_free).sum()) / max(1, int(is_free.sum()))
        was_free, stiffness = is_free, stiffness * GROWTH


def _newton_step(
    problem: KernelProblem,
    pressure: Floats,
    stiffness: Floats,
    coefficients: Floats,
    scores: Floats,
    scorer: Scorer,
    most: int,
) -> tuple[Floats, Floats, Floats] | None:
    """The changes of β, of the scores and of the thresholds, from the curvature of about `most` objects."""
    multipliers = np.clip(pressure, 0.0, problem.bounds)
    free = ((pressure > 0) & (pressure < problem.bounds)).nonzero()[0]
    stride = -(-np.count_nonzero(np.bincount(problem.objects[free])) // most) or 1
    free = free[problem.objects[free] % stride == 0]
    aim, links, weights = problem.coefficients(multipliers), problem.links(free), stiffness[free] * stride
    change, score_change = aim - coefficients, scorer(aim) - scores
    coupling = (links.T * weights) @ links
    coupling.flat[:: len(coupling) + 1] += 1e-3 * stiffness.min()  # a threshold with no free pair still gets a step
    wanted = problem.imbalance(multipliers)

    pulls = np.bincount(problem.objects[free], weights * problem.signs[free] ** 2, len(change))
    active = pulls.nonzero()[0]
    if len(active) == 0:
        return change, score_change, np.linalg.solve(coupling, wanted).astype(float)
    pulls, own = pulls[active], change[active]
    shares = np.zeros((len(change), links.shape[1]))
    np.add.at(shares, problem.objects[free], links * (weights * problem.signs[free])[:, None])
    shares = shares[active] / pulls[:, None]

    band = problem.gram.rows(active)
    system = band.take(active, axis=1)
    from_others = score_change[active] - system @ own
    system.flat[:: len(active) + 1] += 1.0 / pulls
    factor, failed = dpotrf(system.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        return None
    solved = dpotrs(factor, np.column_stack([own / pulls - from_others, shares]), lower=True)[0]
    coupling += shares.T @ solved[:, 1:] - (shares.T * pulls) @ shares
    moves = np.linalg.lstsq(coupling, wanted + (solved[:, 0] - own) @ shares)[0]
    inner = solved[:, 0] - solved[:, 1:] @ moves
    score_change += (inner - own) @ band
    change[active] = inner
    return change, score_change, moves


def _line_search(
    problem: KernelProblem, pressure: Floats, stiffness: Floats, rates: Floats, slope: float, curvature: float
) -> tuple[float, float]:
    """Where the piecewise linear derivative along the step is zero, and the decrease to expect there."""
    speeds = stiffness * rates

    def derivative(length: float) -> float:
        return float(
            slope + length * curvature - np.minimum(np.maximum(pressure - length * speeds, 0.0), problem.bounds) @ rates
        )

    low, at_low = 0.0, derivative(0.0)
    start, high, at_high = at_low, 1.0, derivative(1.0)
    if start >= 0 or at_high <= -1e-3 * start:
        return 1.0 if at_high >= 1e-3 * start else 1.0 - 1e-5, max(0.0, -start)
    for attempt in range(40):
        length = low + (high - low) * (0.5 if attempt % 2 else at_low / (at_low - at_high))
        value = derivative(length)
        if abs(value) <= -0.1 * start:
            break
        low, at_low, high, at_high = (length, value, high, at_high) if value < 0 else (low, at_low, length, value)
    return length, -start
