"""Mehrotra's predictor–corrector method on the primal of a hinge problem.

Row k has a surplus s ≥ 0, a slack ξ ≥ 0 and a multiplier λ = bound · α with α + β = 1. The
central path is r·z + ξ − s = target, α s = β ξ = μ, so a row of weight two behaves exactly like
two copies of it. Eliminating all but z leaves one system of R's width per step.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.solvers.lapack import dpotrf, dpotrs
from ordinal_core.solvers.problem import Estimate, HingeProblem

MAX_STEPS = 200
RESTART_BELOW_STEP_LENGTH = 0.02
MAX_RESTARTS = 3
MAX_RELATIVE_WEIGHT = 3.0  # a row with more than this many times the median bound gets a smaller μ
WARM_START_BARRIER = 0.5  # the first μ of a warm start, as a share of the median distance from the margins
FRACTION_TO_BOUNDARY = 0.995


def estimates(problem: HingeProblem, gaps: Sequence[float]) -> Iterator[Estimate]:
    """Yield an estimate as each relative gap is reached, or where rounding ends the progress."""
    rows = problem.rows
    bounds = problem.bounds
    regulariser = np.zeros(rows.width)
    regulariser[: rows.n_features] = 1.0
    barrier_weights = _barrier_weights(bounds)
    point, state = _starting_state(problem, barrier_weights)
    shares = state[:2]  # (α, β) and (s, ξ)
    distances = state[2:]
    # Steps are held relative to the state: they give the step length without a division, and
    # the predictor's tend to −1 exactly for what vanishes at the optimum (Tapia's indicators).
    change = np.zeros_like(state)
    share_change = change[:2]
    distance_change = change[2:]
    both_bounds = np.concatenate([bounds, bounds])
    total_weight = 2.0 * (bounds * barrier_weights).sum()
    remaining_gaps = list(gaps)
    restarts_left = MAX_RESTARTS
    # From a warm start, most of the objective is already settled and says nothing about what is left.
    objective_cap = np.inf if problem.start is None else 3 * (shares * distances).dot(bounds).sum()

    for _ in range(MAX_STEPS):
        multipliers = bounds * shares[0]
        products = shares * distances
        gap = products.ravel().dot(both_bounds)
        inverse = 1.0 / shares
        ratios = distances * inverse
        scaling = 1.0 / (ratios[0] + ratios[1])
        weights = bounds * scaling
        factor = factorise(rows.gram(weights), regulariser)
        if factor is None:
            break
        gradient = regulariser * point
        shortfalls = problem.shortfalls(point)
        inverse[1] *= -1.0

        # The predictor aims at μ = 0.
        step = dpotrs(factor, rows.combine(multipliers + weights * shortfalls) - gradient)[0]
        np.multiply(inverse, (shortfalls - rows.apply(step)) * scaling, out=share_change)
        np.subtract(-1.0, share_change, out=distance_change)

        objective = 0.5 * gradient.dot(point) + bounds.dot(distances[1])
        if gap <= remaining_gaps[0] * min(objective, objective_cap):
            remaining_gaps.pop(0)
            if not remaining_gaps:
                break
            yield _estimate(point, multipliers, share_change)

        # The corrector aims at a μ that depends on how far the predictor could go.
        length = 1.0 / max(1.0, -_least(change))
        second_order = share_change * distance_change
        predicted = 1.0 - length + length**2 * (products * second_order).ravel().dot(both_bounds) / gap
        target = max(predicted, 0.0) ** 3 * gap / total_weight * barrier_weights / products - second_order
        shift = target * distances
        shortfalls += shift[0] - shift[1]
        step = dpotrs(factor, rows.combine(multipliers + weights * shortfalls) - gradient)[0]
        np.multiply(inverse, (shortfalls - rows.apply(step)) * scaling, out=share_change)
        target -= 1.0
        np.subtract(target, share_change, out=distance_change)

        largest_decrease = -_least(change)
        if not math.isfinite(largest_decrease):
            break
        length = FRACTION_TO_BOUNDARY / max(FRACTION_TO_BOUNDARY, largest_decrease)
        point = point + length * step
        state *= 1.0 + length * change
        if length < RESTART_BELOW_STEP_LENGTH and restarts_left:
            # A far outlier's row moves by orders of magnitude more than its distances leave room for.
            restarts_left -= 1
            distances[:] = distances.max(axis=0) + np.abs(rows.apply(step))
            shares[:] = 0.5
    yield _estimate(point, bounds * shares[0], share_change)


def _least(values: Floats) -> float:
    """Return the least value, or NaN if there is one. On short arrays this takes a third of the time of `min`."""
    return float(values.item(values.argmin()))


def _barrier_weights(bounds: Floats) -> Floats | float:
    """Compute each row's μ as a share of the common one, so that a few heavy rows do not dominate the path."""
    if bounds.max() <= MAX_RELATIVE_WEIGHT * bounds.min():
        return 1.0
    median = np.partition(bounds, len(bounds) // 2)[len(bounds) // 2]
    return np.minimum(1.0, MAX_RELATIVE_WEIGHT * median / bounds)


def _starting_state(problem: HingeProblem, barrier_weights: Floats | float) -> tuple[Floats, Floats]:
    """Choose a point, and the (α, β, s, ξ) that meet every condition of the central path but Rᵀλ = (a, 0)."""
    if problem.start is None:
        state = np.ones((4, len(problem.bounds)))
        state[:2] = 0.5
        state[3] += problem.targets
        return np.zeros(problem.rows.width), state
    shortfalls = problem.shortfalls(problem.start)
    sizes = np.sort(np.abs(shortfalls[:: 1 + len(shortfalls) // 100]))
    barrier = (WARM_START_BARRIER * sizes[len(sizes) // 2] + 1e-6) * barrier_weights
    larger = (np.sqrt(shortfalls**2 + 4 * barrier**2) + np.abs(shortfalls)) / 2
    distances = np.where([shortfalls < 0, shortfalls >= 0], larger, barrier**2 / larger) + barrier
    return problem.start, np.vstack([barrier / distances, distances])


def _estimate(point: Floats, multipliers: Floats, share_change: Floats) -> Estimate:
    """Make an estimate. A share that the predictor would cut by more than 60% is taken to be 0 at the optimum."""
    return Estimate(point, multipliers, share_change[0] < -0.6, share_change[1] < -0.6)


def factorise(gram: Floats, regulariser: Floats) -> Floats | None:
    """Compute the Cholesky factor of a step's system, with damping only if rounding has made it indefinite."""
    diagonal = gram.reshape(-1)[:: len(gram) + 1]
    diagonal += regulariser
    for damping in (1e-14, 1e-11, 1e-8):
        factor, failed = dpotrf(gram, clean=False)
        if not failed:
            return factor
        diagonal *= 1.0 + damping
    return None
