"""Mehrotra's predictor–corrector method on the primal of a hinge problem.

Row k has a surplus s ≥ 0, a slack ξ ≥ 0 and a multiplier λ = bound · α with α + β = 1. The
central path is r·z + ξ − s = target, α s = β ξ = μ, so a row of weight two behaves exactly like
two copies of it. Eliminating all but z leaves one system of R's width per step.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.solvers.lapack import dpotrf, dpotrs
from ordinal_core.solvers.problem import Estimate, HingeProblem

MOST_STEPS = 200
JAMMED = 0.02
HEAVY = 3.0
WARM = 0.5
TO_BOUNDARY = 0.995


def approach(problem: HingeProblem, gaps: Sequence[float]) -> Iterator[Estimate]:
    """Yield an estimate as each relative gap is reached, or where rounding ends the progress."""
    rows, bounds = problem.rows, problem.bounds
    regulariser = np.zeros(rows.width)
    regulariser[: rows.n_features] = 1.0
    emphasis = _emphasis(bounds)
    point, state = _starting_state(problem, emphasis)
    shares, distances = state[:2], state[2:]  # (α, β) and (s, ξ)
    # Steps are held relative to the state: they give the step length without a division, and
    # the predictor's tend to −1 exactly for what vanishes at the optimum (Tapia's indicators).
    change = np.zeros_like(state)
    share_change, distance_change = change[:2], change[2:]
    total, waiting, restarts = 2.0 * (bounds * emphasis).sum(), list(gaps), 3
    # From a warm start, most of the objective is already settled and says nothing about what is left.
    ceiling = np.inf if problem.start is None else 3 * (shares * distances).dot(bounds).sum()

    for _ in range(MOST_STEPS):
        multipliers = bounds * shares[0]
        products = shares * distances
        gap = products.dot(bounds).sum()
        inverse = 1.0 / shares
        ratios = distances * inverse
        stiffness = 1.0 / (ratios[0] + ratios[1])
        weights = bounds * stiffness
        factor = factorise(rows.gram(weights), regulariser)
        if factor is None:
            break
        gradient = regulariser * point
        residual = rows.combine(multipliers) - gradient
        shortfalls = problem.shortfalls(point)
        inverse[1] *= -1.0

        step = dpotrs(factor, residual + rows.combine(weights * shortfalls))[0]
        np.multiply(inverse, (shortfalls - rows.apply(step)) * stiffness, out=share_change)
        np.subtract(-1.0, share_change, out=distance_change)

        objective = 0.5 * gradient.dot(point) + bounds.dot(distances[1])
        if gap <= waiting[0] * min(objective, ceiling):
            waiting.pop(0)
            if not waiting:
                break
            yield _estimate(point, multipliers, share_change)

        length = 1.0 / max(1.0, -change.min())
        second_order = share_change * distance_change
        predicted = 1.0 - length + length**2 * (products * second_order).dot(bounds).sum() / gap
        aim = max(predicted, 0.0) ** 3 * gap / total * emphasis / products - second_order
        push = aim * distances
        shortfalls += push[0] - push[1]
        step = dpotrs(factor, residual + rows.combine(weights * shortfalls))[0]
        np.multiply(inverse, (shortfalls - rows.apply(step)) * stiffness, out=share_change)
        aim -= 1.0
        np.subtract(aim, share_change, out=distance_change)

        worst = -change.min()
        if not np.isfinite(worst):
            break
        length = TO_BOUNDARY / max(TO_BOUNDARY, worst)
        point = point + length * step
        state *= 1.0 + length * change
        if length < JAMMED and restarts:
            # A far outlier's row moves by orders of magnitude more than its distances leave room for.
            restarts -= 1
            distances[:] = distances.max(axis=0) + np.abs(rows.apply(step))
            shares[:] = 0.5
    yield _estimate(point, bounds * shares[0], share_change)


def _emphasis(bounds: Floats) -> Floats | float:
    """Each row's μ as a share of the common one. At full weight a few very heavy rows would own the path."""
    if bounds.max() <= HEAVY * bounds.min():
        return 1.0
    return np.minimum(1.0, HEAVY * np.partition(bounds, len(bounds) // 2)[len(bounds) // 2] / bounds)


def _starting_state(problem: HingeProblem, emphasis: Floats | float) -> tuple[Floats, Floats]:
    """A point, and the (α, β, s, ξ) that lie on the central path there but for Rᵀλ = (a, 0)."""
    if problem.start is None:
        state = np.ones((4, len(problem.bounds)))
        state[:2] = 0.5
        state[3] += problem.targets
        return np.zeros(problem.rows.width), state
    shortfalls = problem.shortfalls(problem.start)
    sizes = np.sort(np.abs(shortfalls[:: 1 + len(shortfalls) // 100]))
    barrier = (WARM * sizes[len(sizes) // 2] + 1e-6) * emphasis
    larger = (np.sqrt(shortfalls**2 + 4 * barrier**2) + np.abs(shortfalls)) / 2
    distances = np.where([shortfalls < 0, shortfalls >= 0], larger, barrier**2 / larger) + barrier
    return problem.start, np.vstack([barrier / distances, distances])


def _estimate(point: Floats, multipliers: Floats, share_change: Floats) -> Estimate:
    return Estimate(point, multipliers, share_change[0] < -0.6, share_change[1] < -0.6)


def factorise(gram: Floats, regulariser: Floats) -> Floats | None:
    """The Cholesky factor of the step's system, damped only if rounding has made it indefinite."""
    diagonal = gram.reshape(-1)[:: len(gram) + 1]
    diagonal += regulariser
    for damping in (1e-14, 1e-11, 1e-8):
        factor, failed = dpotrf(gram, clean=False)
        if not failed:
            return factor
        diagonal *= 1.0 + damping
    return None
