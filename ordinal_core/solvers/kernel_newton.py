"""Solve a hinge problem from inner products alone, by an augmented Lagrangian method with Newton steps.

The direction is a = Σ β_j φ(x_j). Each round smooths the hinges around the current multipliers,
λ⁺ = clip(λ + σ · shortfall, 0, bound), and minimises that by Newton's method. A step factorises only
the objects whose λ⁺ is strictly inside its bounds, far fewer than an interior-point step would.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.solvers.gram import Gram, Scorer
from ordinal_core.solvers.lapack import dpotrf, dpotrs

MAX_ROUNDS = 16
INITIAL_PENALTY = 4.0  # σ in the first round, as a multiple of the median bound
PENALTY_GROWTH = 4.0
MAX_NEWTON_STEPS = 50
STEP_TOLERANCE = 0.005  # a round ends when the Newton decrement has fallen to this share of its first value
# The first few steps take their curvature from a sample of the objects.
SAMPLED_STEPS = 4
SAMPLE_SIZE = 200


@dataclass(frozen=True)
class KernelProblem:
    """A hinge problem whose features are known only through their Gram matrix.

    Row k is signs_k f(objects_k) + h[plus_k] − h[minus_k], where h has one more entry, a constant 0.
    """

    gram: Gram
    objects: Ints
    signs: Floats
    plus: Ints
    minus: Ints
    n_thresholds: int
    bounds: Floats
    targets: Floats

    def margins(self, scores: Floats, thresholds: Floats) -> Floats:
        """Compute the value of each row."""
        padded = np.concatenate([thresholds, [0.0]])
        return self.signs * scores[self.objects] + (padded[self.plus] - padded[self.minus])

    def coefficients(self, multipliers: Floats) -> Floats:
        """Compute β = Σ gλ for each object."""
        return np.bincount(self.objects, self.signs * multipliers, len(self.gram)).astype(float, copy=False)

    def imbalance(self, multipliers: Floats) -> Floats:
        """Compute the thresholds' part of Rᵀλ, which is 0 at the optimum."""
        size = self.n_thresholds + 1
        added = np.bincount(self.plus, multipliers, size)
        subtracted = np.bincount(self.minus, multipliers, size)
        return np.subtract(added, subtracted, dtype=float)[:-1]

    def threshold_columns(self, rows: Ints) -> Floats:
        """Return the thresholds' columns of some rows."""
        return self._unit_vectors.take(self.plus[rows], axis=0) - self._unit_vectors.take(self.minus[rows], axis=0)

    def signed_gram(self, rows: Ints) -> Floats:
        """Compute the inner products of some rows, without their thresholds' columns."""
        gram = self.gram.submatrix(self.objects[rows])
        signs = self.signs[rows]
        gram *= signs
        gram *= signs[:, None]
        return gram

    @cached_property
    def _unit_vectors(self) -> Floats:
        return np.eye(self.n_thresholds + 1, self.n_thresholds)


def estimates(problem: KernelProblem) -> Iterator[tuple[Floats, Floats, float]]:
    """After each round, yield the multipliers, the thresholds, and the share of free pairs that changed in it.

    `penalties` holds each row's σ, and `unclipped` holds λ + σ · shortfall.
    """
    problem.gram.full_matrix()
    bounds = problem.bounds
    median_bound = float(np.median(bounds))
    initial_penalty = min(INITIAL_PENALTY * median_bound, 10.0 / (problem.gram.diagonal.mean() + 1e-300))
    penalties = np.minimum(bounds / median_bound, 100.0) * initial_penalty
    coefficients, scores = np.zeros((2, len(problem.gram)))
    thresholds = np.zeros(problem.n_thresholds)
    multipliers = np.zeros(len(bounds))
    was_free = np.zeros(len(bounds), dtype=bool)
    scorer = Scorer(problem.gram)

    for round_number in range(MAX_ROUNDS):
        unclipped = multipliers + penalties * (problem.targets - problem.margins(scores, thresholds))
        first_gain = None
        for count in range(MAX_NEWTON_STEPS):
            # At first nearly every pair is free, and a sample of the objects gives their curvature well enough.
            sample_size = SAMPLE_SIZE if round_number == 0 and count < SAMPLED_STEPS else len(scores)
            step = _newton_step(problem, unclipped, penalties, coefficients, scores, scorer, sample_size)
            if step is None:
                return
            coefficient_step, score_step, threshold_step = step
            rates = problem.margins(score_step, threshold_step)
            slope = float(score_step @ coefficients)
            curvature = float(score_step @ coefficient_step)
            length, gain = _line_search(problem, unclipped, penalties, rates, slope, curvature)
            coefficients = coefficients + length * coefficient_step
            scores = scores + length * score_step
            thresholds = thresholds + length * threshold_step
            unclipped -= length * penalties * rates
            first_gain = first_gain or gain
            if gain <= STEP_TOLERANCE**2 * first_gain or abs(length - 1) < 1e-6:
                break
        multipliers = np.clip(unclipped, 0.0, bounds)
        is_free = (unclipped > 0) & (unclipped < bounds)
        yield multipliers, thresholds, int((is_free != was_free).sum()) / max(1, int(is_free.sum()))
        was_free = is_free
        penalties = penalties * PENALTY_GROWTH


def _newton_step(
    problem: KernelProblem,
    unclipped: Floats,
    penalties: Floats,
    coefficients: Floats,
    scores: Floats,
    scorer: Scorer,
    sample_size: int,
) -> tuple[Floats, Floats, Floats] | None:
    """Compute the changes of β, the scores and the thresholds, from the curvature of about `sample_size` objects."""
    multipliers = np.clip(unclipped, 0.0, problem.bounds)
    free = ((unclipped > 0) & (unclipped < problem.bounds)).nonzero()[0]
    n_free_objects = np.count_nonzero(np.bincount(problem.objects[free]))
    stride = max(1, ceil(n_free_objects / sample_size))
    free = free[problem.objects[free] % stride == 0]
    target_coefficients = problem.coefficients(multipliers)
    threshold_columns = problem.threshold_columns(free)
    weights = penalties[free] * stride
    change = target_coefficients - coefficients
    score_change = scorer(target_coefficients) - scores
    threshold_system = (threshold_columns.T * weights) @ threshold_columns
    # This small ridge gives a step even to a threshold that has no free pair.
    threshold_system.flat[:: len(threshold_system) + 1] += 1e-3 * penalties.min()
    imbalance = problem.imbalance(multipliers)

    curvatures = np.bincount(problem.objects[free], weights * problem.signs[free] ** 2, len(change))
    active = curvatures.nonzero()[0]
    if len(active) == 0:
        return change, score_change, np.linalg.solve(threshold_system, imbalance).astype(float)
    curvatures = curvatures[active]
    active_change = change[active]
    mixed_terms = np.zeros((len(change), threshold_columns.shape[1]))
    np.add.at(mixed_terms, problem.objects[free], threshold_columns * (weights * problem.signs[free])[:, None])
    mixed_terms = mixed_terms[active] / curvatures[:, None]

    active_rows = problem.gram.rows(active)
    system = active_rows.take(active, axis=1)
    from_others = score_change[active] - system @ active_change
    system.flat[:: len(active) + 1] += 1.0 / curvatures
    factor, failed = dpotrf(system.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        return None
    solved = dpotrs(factor, np.column_stack([active_change / curvatures - from_others, mixed_terms]), lower=True)[0]
    threshold_system += mixed_terms.T @ solved[:, 1:] - (mixed_terms.T * curvatures) @ mixed_terms
    threshold_change = np.linalg.lstsq(threshold_system, imbalance + (solved[:, 0] - active_change) @ mixed_terms)[0]
    active_step = solved[:, 0] - solved[:, 1:] @ threshold_change
    score_change += (active_step - active_change) @ active_rows
    change[active] = active_step
    return change, score_change, threshold_change


def _line_search(
    problem: KernelProblem, unclipped: Floats, penalties: Floats, rates: Floats, slope: float, curvature: float
) -> tuple[float, float]:
    """Find the step length at which the piecewise linear derivative is zero, and the decrease to expect there."""
    multiplier_rates = penalties * rates

    def derivative(length: float) -> float:
        multipliers = np.minimum(np.maximum(unclipped - length * multiplier_rates, 0.0), problem.bounds)
        return float(slope + length * curvature - multipliers @ rates)

    low = 0.0
    at_low = derivative(0.0)
    initial_slope = at_low
    high = 1.0
    at_high = derivative(1.0)
    if initial_slope >= 0 or at_high <= -1e-3 * initial_slope:
        # A length of exactly 1 tells the caller that the step has reached the minimum.
        length = 1.0 if at_high >= 1e-3 * initial_slope else 1.0 - 1e-5
        return length, max(0.0, -initial_slope)
    for attempt in range(40):
        # Secant steps alternate with bisection.
        fraction = 0.5 if attempt % 2 else at_low / (at_low - at_high)
        length = low + (high - low) * fraction
        value = derivative(length)
        if abs(value) <= -0.1 * initial_slope:
            break
        if value < 0:
            low = length
            at_low = value
        else:
            high = length
            at_high = value
    return length, -initial_slope
