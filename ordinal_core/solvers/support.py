"""Break ties among optimal multipliers: choose the largest support, and give duplicate rows equal shares.

The optimal multipliers differ by moves δ with Rᵀδ = 0. In this module `inward` is the sign of a feasible move for each
multiplier: +1 if it is at zero, −1 if it is at its upper bound, and 0 if it is free to move either way.
"""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.solvers.face import column_scales, thin_svd

MAX_NEWTON_STEPS = 200
BISECTION_STEPS = 80


def largest_support(block: Floats, multipliers: Floats, bounds: Floats, magnitudes: Floats) -> Floats:
    """Return new multipliers with the same Rᵀλ for the rows in `block`, which lie on their margins.

    A multiplier ends at a bound only if it is there in every optimum. Equal rows get equal shares of their bounds.
    """
    rows, group = np.unique(block + 0.0, axis=0, return_inverse=True)  # adding 0.0 turns −0.0 into 0.0
    totals = np.bincount(group, multipliers)
    total_bounds = np.bincount(group, bounds)
    inward = (totals == 0).astype(float) - (totals == total_bounds)
    if inward.any():
        rows[:, : len(magnitudes)] /= column_scales(rows[:, : len(magnitudes)], magnitudes)
        move = _move_off_bounds(rows, inward)
        is_moving = move != 0
        if is_moving.any():
            limits = np.where(move > 0, total_bounds, 0.0)
            longest_step = ((limits - totals)[is_moving] / move[is_moving]).min()
            totals = totals + 0.5 * longest_step * move
    return np.where((totals == total_bounds)[group], bounds, (totals / total_bounds)[group] * bounds)


def _move_off_bounds(rows: Floats, inward: Floats) -> Floats:
    """Find a δ with Rᵀδ = 0 that takes as many multipliers as possible off their bounds."""
    span = thin_svd(rows)[0]
    is_movable = (span**2).sum(axis=1) < 1.0 - 1e-12  # a row that is independent of the others has a unique multiplier
    is_candidate = is_movable & (inward != 0)
    if not is_candidate.any():
        return np.zeros(len(rows))
    # Usually the projection of `inward` onto Rᵀδ = 0 already frees every candidate.
    move = np.where(is_movable, inward - span @ (inward @ span), 0.0)
    if (move * inward)[is_candidate].min() > 1e-6:
        return move

    move = _sum_of_feasible_moves(span, inward)
    is_movable &= (inward == 0) | (move * inward > 0.5)
    # Newton's method meets Rᵀδ = 0 only to its own tolerance. A projection makes that exact.
    span = thin_svd(rows[is_movable])[0]
    exact = np.zeros(len(rows))
    exact[is_movable] = move[is_movable] - span @ (move[is_movable] @ span)
    gains = (exact * inward)[is_movable & (inward != 0)]
    if len(gains) and gains.min() > 0.1:
        return exact
    return np.zeros(len(rows))


def _sum_of_feasible_moves(span: Floats, inward: Floats) -> Floats:
    """Return a feasible δ that moves each multiplier that can leave its bound inward by at least 1.

    The feasible moves form a cone, so the sum of two frees every multiplier that either one frees. The projection of
    `inward` onto the cone frees at least one, if any can be freed. It is repeated for those still at their bounds.
    """
    move = np.zeros(len(span))
    is_at_bound = inward != 0
    while is_at_bound.any():
        step = _project_onto_cone(span, inward, inward * is_at_bound)
        # In a narrow cone the projection is short, so a gain is judged against its length, above a floor for rounding.
        is_freed = is_at_bound & (step * inward > max(1e-10, 1e-7 * np.abs(step).max()))
        if not is_freed.any():
            break
        move += step / (step * inward)[is_freed].min()
        is_at_bound &= ~is_freed
    return move


def _project_onto_cone(span: Floats, inward: Floats, target: Floats) -> Floats:
    """Find the δ nearest to `target` with spanᵀδ = 0 and δ · inward ≥ 0 in each row, by Newton's method on the dual."""

    def move_at(dual: Floats) -> Floats:
        unclipped = target - span @ dual
        return np.where(unclipped * inward < 0, 0.0, unclipped)

    def step_length(dual: Floats, step: Floats) -> float:
        """Return 1 if the dual rises along the whole step, and otherwise bisect for its maximum."""
        change = span @ step
        if move_at(dual + step) @ change >= 0:
            return 1.0
        low = 0.0
        high = 1.0
        for _ in range(BISECTION_STEPS):
            middle = (low + high) / 2
            if move_at(dual + middle * step) @ change > 0:
                low = middle
            else:
                high = middle
        return high

    dual = np.zeros(span.shape[1])
    for _ in range(MAX_NEWTON_STEPS):
        gradient = move_at(dual) @ span
        if np.abs(gradient).max(initial=0) < max(1e-13, 1e-15 * np.abs(dual).sum()):
            break
        active = span[(target - span @ dual) * inward >= 0]
        step = np.linalg.solve(active.T @ active + 1e-10 * np.eye(len(dual)), gradient).astype(float)
        dual += step_length(dual, step) * step
    return move_at(dual)
