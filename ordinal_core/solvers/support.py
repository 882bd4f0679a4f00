"""Among equally good multipliers, choose a set with the largest support and equal twins."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.solvers.face import column_units, thin_svd
from ordinal_core.solvers.lapack import HAS_SCIPY


def largest_support(block: Floats, multipliers: Floats, bounds: Floats, reach: Floats) -> Floats:
    """New multipliers for the rows on their margins, with the same Rᵀλ.

    A multiplier ends at a bound only if it is there in every optimum. Equal rows get equal
    shares of their bounds.
    """
    rows, twin = np.unique(block + 0.0, axis=0, return_inverse=True)
    pooled, room = np.bincount(twin, multipliers), np.bincount(twin, bounds)
    inward = (pooled == 0).astype(float) - (pooled == room)
    if inward.any():
        rows[:, : len(reach)] /= column_units(rows[:, : len(reach)], reach)
        move = _opening_move(rows, inward)
        moving = move != 0
        if moving.any():
            ends = np.where(move > 0, room, 0.0)
            pooled = pooled + 0.5 * ((ends - pooled)[moving] / move[moving]).min() * move
    return np.where((pooled == room)[twin], bounds, (pooled / room)[twin] * bounds)


def _opening_move(rows: Floats, inward: Floats) -> Floats:
    """A δ with Rᵀδ = 0 that takes as many multipliers as possible off their bounds."""
    span = thin_svd(rows)[0]
    movable = (span**2).sum(axis=1) < 1.0 - 1e-12  # a row that no others can stand in for is fixed
    stuck = movable & (inward != 0)
    if not stuck.any():
        return np.zeros(len(rows))
    move = np.where(movable, inward - span @ (inward @ span), 0.0)
    if (move * inward)[stuck].min() > 1e-6:
        return move

    move = (_open_by_linear_program if HAS_SCIPY else _open_by_projection)(span, inward)
    movable &= (inward == 0) | (move * inward > 0.5)
    # The program meets Rᵀδ = 0 only to its own tolerance; a projection makes that exact.
    span = thin_svd(rows[movable])[0]
    exact = np.zeros(len(rows))
    exact[movable] = move[movable] - span @ (move[movable] @ span)
    opened = (exact * inward)[movable & (inward != 0)]
    return exact if len(opened) and opened.min() > 0.1 else np.zeros(len(rows))


def _open_by_linear_program(span: Floats, inward: Floats) -> Floats:
    """Maximise Σ t over spanᵀδ = 0, where δ = inward · (t + rest), 0 ≤ t ≤ 1, rest ≥ 0 at a bound."""
    from scipy.optimize import linprog  # slow to import, and needed only for rare ties

    stuck = inward != 0
    signs, count = np.where(stuck, inward, 1.0), int(stuck.sum())
    equations = span.T * signs
    lows = np.concatenate([np.where(stuck, 0.0, -np.inf), np.zeros(count)])
    highs = np.concatenate([np.full(len(span), np.inf), np.ones(count)])
    result = linprog(
        np.concatenate([np.zeros(len(span)), -np.ones(count)]),
        A_eq=np.hstack([equations, equations[:, stuck]]),
        b_eq=np.zeros(len(equations)),
        bounds=np.column_stack([lows, highs]),
    )
    if not result.success:
        return np.zeros(len(span))
    move = result.x[: len(span)]
    move[stuck] += result.x[len(span) :]
    return move * signs


def _open_by_projection(span: Floats, inward: Floats) -> Floats:
    """The same rows opened without SciPy. The allowed δ form a cone, and a sum of two opens what either does.

    The projection of `inward` onto that cone opens some row, unless none can be opened. So it is repeated for the rest.
    """
    move, closed = np.zeros(len(span)), inward != 0
    while closed.any():
        step = _onto_cone(span, inward, inward * closed)
        opened = closed & (step * inward > 1e-7)
        if not opened.any():
            break
        move += step / (step * inward)[opened].min()
        closed &= ~opened
    return move


def _onto_cone(span: Floats, inward: Floats, wanted: Floats) -> Floats:
    """The nearest δ with spanᵀδ = 0 and δ · inward ≥ 0 in each row, by Newton's method on the dual."""

    def clipped(prices: Floats) -> Floats:
        free = wanted - span @ prices
        return np.where(free * inward < 0, 0.0, free)

    prices = np.zeros(span.shape[1])
    for _ in range(200):
        move = clipped(prices)
        if np.abs(slope := move @ span).max(initial=0) < 1e-13:
            break
        active = span[(wanted - span @ prices) * inward >= 0]
        step = np.linalg.solve(active.T @ active + 1e-10 * np.eye(len(prices)), slope)
        short, long = 0.0, 1.0
        for _ in range(0 if clipped(prices + step) @ (span @ step) >= 0 else 80):  # bisect for the line's minimum
            middle = (short + long) / 2
            short, long = (middle, long) if clipped(prices + middle * step) @ (span @ step) > 0 else (short, middle)
        prices += long * step
    return clipped(prices)
