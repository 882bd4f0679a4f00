"""Screening must not change the answer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ordinal_core import OrdinalSVM
from ordinal_core.ordinal import duplicates
from ordinal_core.solvers import screening
from tests import oracles
from tests.core.test_optimality import assert_optimal
from tests.problems import bands


def problem(kind):
    X, y = bands(3000, d=6 if kind == "wide" else 2, noise={"separable": 0, "no signal": 99}.get(kind, 0.5))
    weights = np.random.RandomState(0).pareto(1, 3000) + 0.01 if kind == "heavy weights" else np.ones(3000)
    if kind == "rare rank":
        y[y == 2] = [2, 2] + [1] * 598
    if kind == "sorted":
        X, y = X[X[:, 0].argsort()], y[X[:, 0].argsort()]
    return np.round(X) if kind == "grid" else X, y, weights


@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("strategy", ["ffm", "tfm", "explicit"])
@pytest.mark.parametrize(
    "kind", ["plain", "wide", "grid", "separable", "no signal", "rare rank", "heavy weights", "sorted"]
)
def test_the_same_model_with_and_without(kind, strategy, C, monkeypatch):
    X, y, weights = problem(kind)
    monkeypatch.setattr(duplicates, "MIN_OBJECTS", np.inf)  # or the grid would shrink to a few hundred objects
    smoothed = OrdinalSVM(strategy, C).fit(X, y, weights)
    rounds, pool = [], screening._pool
    monkeypatch.setattr(screening, "MAX_SMOOTHED_ROWS", 0)
    monkeypatch.setattr(screening, "_pool", lambda *arguments: rounds.append(1) or pool(*arguments))
    sampled = OrdinalSVM(strategy, C).fit(X, y, weights)
    assert rounds
    monkeypatch.setattr(screening, "is_worthwhile", lambda _: False)
    whole = OrdinalSVM(strategy, C).fit(X, y, weights)
    for screened in (smoothed, sampled):
        assert max(screened.duality_gap_, whole.duality_gap_) < 1e-8
        assert_allclose(screened.coef_, whole.coef_, rtol=1e-9, atol=1e-10)
        assert_allclose(screened.threshold_intervals_, whole.threshold_intervals_, rtol=1e-9, atol=1e-9)
        assert screened.support_.tolist() == whole.support_.tolist()


def test_smoothing_comes_so_near_that_nothing_is_pooled(monkeypatch):
    X, y = bands(1000)
    monkeypatch.delattr(screening, "_pool")
    assert_optimal(OrdinalSVM("ffm").fit(X, y), X, y, np.ones(len(y)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_unscaled_features_are_screened_to_the_same_objective(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X, y = bands(800, d=int(rng.integers(1, 6)))
    X = X * 10 ** rng.uniform(-3, 5, X.shape[1]) + 10 ** rng.uniform(0, 6)
    X[0, 0] = rng.choice([X[0, 0], 99_999_999])
    model = OrdinalSVM("ffm", 10 ** rng.uniform(-3, 3))
    screened = model.fit(X, y).objective_
    monkeypatch.setattr(screening, "is_worthwhile", lambda _: False)
    assert screened == pytest.approx(model.fit(X, y).objective_, rel=1e-9)


@pytest.mark.parametrize("most_smoothed", [0, screening.MAX_SMOOTHED_ROWS])
def test_auto_may_start_from_tfm_s_answer(most_smoothed, monkeypatch):
    monkeypatch.setattr(screening, "MAX_SMOOTHED_ROWS", most_smoothed)
    X, y = bands(3000, noise=0.2)
    auto, ffm = (OrdinalSVM(strategy).fit(X, y) for strategy in ("auto", "ffm"))
    assert 0 < len(auto.diagnosis_.violators) < 150
    assert_allclose(auto.multipliers_, ffm.multipliers_, atol=1e-8)


def test_a_screened_fit_matches_clarabel():
    X, y = bands(900)
    assert OrdinalSVM("ffm").fit(X, y).objective_ == pytest.approx(oracles.primal(X, y, 1, "ffm")[1], rel=1e-9)


def test_screening_within_screening_is_optimal_on_the_whole():
    X, y = bands(60_000)
    assert_optimal(OrdinalSVM("ffm").fit(X, y), X, y, np.ones(len(y)))
