"""The greedy climb of the dual reaches the oracle's optimum, and never loses its balance on the way."""

import numpy as np
import pytest

from ordinal_core.ordinal.ascent import Dual, Move
from tests import oracles
from tests.problems import CASES, random_problem


def assert_climbs_to_the_optimum(X, y, C, strategy, weights=None):
    dual = Dual(X @ X.T, y, strategy, C, weights)
    signs = np.zeros((len(y), y.max()))
    for j, i, g in oracles.pairs(y, strategy):
        signs[j, i] = g
    limits = C / 2 * np.abs(signs) * (1 if weights is None else weights[:, None])
    before, values = np.zeros_like(signs), [0.0]
    for _, multipliers in dual.climb():
        direction = (signs * multipliers).sum(axis=1) @ X
        values.append(multipliers.sum() - direction @ direction / 2)
        assert np.abs((signs * multipliers).sum(axis=0)).max() <= 1e-10 * max(1, C)
        assert ((multipliers >= 0) & (multipliers <= limits)).all()
        assert np.count_nonzero(multipliers != before) <= 2
        assert values[-1] <= dual.primal_value(multipliers) * (1 + 1e-9)
        before = multipliers
    assert np.diff(values).min() >= -1e-12 * values[-1]
    assert 2 * values[-1] == pytest.approx(oracles.primal(X, y, C, strategy, weights)[1], rel=2e-6)


@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
@pytest.mark.parametrize("name", CASES)
def test_the_thirteen_cases(name, strategy):
    case = CASES[name]
    assert_climbs_to_the_optimum(np.array(case["X"], dtype=float), np.array(case["y"]), case["C"], strategy)


@pytest.mark.parametrize("seed", range(12))
def test_random_weighted_problems_with_ties(seed):
    X, y, _, _ = random_problem(seed, grid=seed % 2, sizes=(6, 15))
    weights = np.random.RandomState(seed).uniform(0.5, 2, len(y))
    assert_climbs_to_the_optimum(X / max(1, X.std()), y, 1.0, ("tfm", "ffm")[seed % 3 == 0], weights)


@pytest.mark.parametrize(("amount", "expected"), [(0.2, 0.2), (5, 0.5), (-5, 0)])
def test_a_move_by_hand_is_cut_at_the_bounds(amount, expected):
    dual = Dual(np.eye(2), np.array([0, 1]), "ffm", 1.0)
    assert dual.after(np.zeros((2, 1)), Move(0, 1, 0, amount)).tolist() == [[expected], [expected]]
