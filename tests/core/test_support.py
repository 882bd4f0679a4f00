"""The choice among equally good multipliers, against a linear program."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from ordinal_core.solvers.support import largest_support


def can_leave_bound(rows, multipliers):
    """Find the multipliers at 0 or 1 that some δ with Rᵀδ = 0 moves inward: maximise Σ t with t ≤ inward · δ, t ≤ 1."""
    count, width = rows.shape
    inward = (multipliers == 0).astype(float) - (multipliers == 1)
    result = linprog(
        np.concatenate([np.zeros(count), -np.ones(count)]),
        A_ub=np.hstack([-np.diag(inward), np.eye(count)]),
        b_ub=np.zeros(count),
        A_eq=np.hstack([rows.T, np.zeros((width, count))]),
        b_eq=np.zeros(width),
        bounds=[(None, None)] * count + [(0, 1)] * count,
    )
    return result.x[count:] > 0.5


def tied_rows(seed):
    """Make rows on a grid, of which some are duplicates, with most multipliers at a bound."""
    rng = np.random.RandomState(seed)
    width = rng.choice([2, 3, 5, 10, 25])
    rows = rng.randint(-2, 3, size=(rng.randint(width + 1, 3 * width + 2), width)).astype(float)
    multipliers = rng.choice([0.0, 1.0, 0.5], len(rows), p=[0.6, 0.3, 0.1])
    # The first column can only grow, so the rows that have it cannot leave zero.
    rows[:, 0] = (multipliers == 0) & (rng.uniform(size=len(rows)) < 0.3)
    return rows, multipliers


@pytest.mark.parametrize("seed", [*range(60), 513, 1237])  # the last two give very narrow cones of moves
def test_every_multiplier_that_can_leave_its_bound_does(seed):
    rows, multipliers = tied_rows(seed)
    chosen = largest_support(rows, multipliers, np.ones(len(rows)), np.abs(rows).max(axis=0))
    assert_allclose(chosen @ rows, multipliers @ rows, atol=1e-11)
    assert ((chosen >= 0) & (chosen <= 1)).all()
    is_free = (chosen > 0) & (chosen < 1)
    assert is_free.tolist() == ((multipliers == 0.5) | can_leave_bound(rows, multipliers)).tolist()
