"""Seeded problems against oracles that share no code with the solver."""

from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from ordinal_core import OrdinalSVM
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.thresholds import intervals_from_multipliers
from ordinal_core.solvers.refusal import UnsolvedError
from tests import oracles
from tests.problems import bands, random_problem

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
both = pytest.mark.parametrize("strategy", ["ffm", "tfm"])


def assert_optimal(model, X, y, weights):
    """The optimality conditions, from the public attributes alone."""
    g = np.where(y[:, None] > np.arange(y.max()), 1, -1)
    bounds = np.broadcast_to(weights[:, None] * model.C / 2, g.shape)
    counted = np.zeros(g.shape, bool)
    for j, i, _ in oracles.pairs(y, "tfm" if model.strategy == "tfm" else "ffm"):
        counted[j, i] = True
    values, centred = model.multipliers_, X - X[0]
    shortfall = 1 - g * (model.project(X)[:, None] - model.thresholds_)
    assert ((values >= 0) & (values <= bounds)).all()
    assert (values[~counted | (shortfall < -1e-7)] == 0).all()
    assert (values == bounds)[model.slacks_ > 0].all()
    assert_allclose(model.slacks_, np.maximum(shortfall, 0) * counted, atol=1e-7)
    assert_allclose((g * values).sum(axis=0), 0, atol=1e-11 * values.sum())
    assert_allclose((g * values).sum(axis=1) @ centred, model.coef_, atol=1e-11 * values.sum() * abs(centred).max())


@both
@pytest.mark.parametrize("seed", range(40))
def test_matches_clarabel_and_cvxopt(seed, strategy):
    X, y, C, weights = random_problem(seed, grid=seed % 2)
    direction, objective = oracles.primal(X, y, C, strategy, weights)
    model, dense = (OrdinalSVM(strategy, C, solver=solver).fit(X, y, weights) for solver in ("auto", "cvxopt"))
    assert model.objective_ == pytest.approx(objective, rel=1e-7)
    assert_allclose(model.coef_, direction, atol=2e-4)
    assert_allclose(dense.coef_, model.coef_, atol=1e-9)
    assert_allclose(dense.threshold_intervals_, model.threshold_intervals_, atol=1e-9)
    assert dense.support_.tolist() == model.support_.tolist()
    assert_optimal(model, X, y, weights)
    assert_optimal(dense, X, y, weights)


@both
@pytest.mark.parametrize("seed", range(60))
def test_theorems_1_and_2_give_the_order_statistic_intervals(seed, strategy):
    X, y, C, weights = random_problem(seed, grid=seed % 2)
    model = OrdinalSVM(strategy, C).fit(X, y, weights)
    scores, m = model.project(X), y.max()
    by_theorem = intervals_from_multipliers(
        scores, sides(y, m), model.multipliers_, weights * C / 2, counted_pairs(y, m, strategy)
    )
    assert_allclose(by_theorem, model.threshold_intervals_, atol=1e-8)
    by_trial = [oracles.flat_bottom(scores, y, strategy, i, weights) for i in range(m)]
    assert_allclose(by_trial, model.threshold_intervals_, atol=1e-8)


@both
@pytest.mark.parametrize("seed", range(25))
def test_the_support_is_the_largest_and_twins_are_alike(seed, strategy):
    X, y, C, _ = random_problem(seed, grid=True, sizes=(8, 14))
    model = OrdinalSVM(strategy, C).fit(X, y)
    assert model.support_.tolist() == oracles.possible_support(X, y, C, strategy, model.coef_, model.thresholds_)
    for j, k in np.argwhere((X[:, None] == X).all(axis=2) & (y[:, None] == y)):
        assert_allclose(model.multipliers_[j], model.multipliers_[k], rtol=1e-9)


@pytest.mark.parametrize("seed", range(80))
def test_diagnosis_and_auto(seed):
    X, y, C, weights = random_problem(seed, grid=seed % 2, sizes=(6, 9, 20))
    tfm, ffm, auto = (OrdinalSVM(strategy, C).fit(X, y, weights) for strategy in ("tfm", "ffm", "auto"))
    excess = oracles.theorem3_excess(tfm.project(X), y, tfm.thresholds_)
    assert_allclose(tfm.diagnosis_.excess, excess, atol=1e-9)
    assert tfm.diagnosis_.violators.tolist() == np.flatnonzero(excess > 1e-9).tolist()
    assert tfm.diagnosis_.disordered.tolist() == np.flatnonzero(np.diff(tfm.thresholds_) < 0).tolist()
    equal_values = ffm.objective_ - tfm.objective_ < 1e-10 * ffm.objective_
    assert (auto.strategy_used_ == "tfm") == equal_values
    assert equal_values or tfm.diagnosis_.verdict != "equivalent"
    assert (np.diff(ffm.thresholds_) >= 0).all()
    for name in ("coef_", "threshold_intervals_", "slacks_", "objective_"):
        assert_allclose(getattr(auto, name), getattr(ffm, name), atol=1e-9, err_msg=name)
    assert_optimal(auto, X, y, weights)


@both
@pytest.mark.parametrize("C", [1e-4, 1e-2, 1e3, 1e6])
@pytest.mark.parametrize("kind", ["plain", "separable", "grid", "float32 grid", "mixed units", "wide", "noise"])
def test_hard_problems_are_certified(kind, C, strategy):
    for seed in range(4):
        X, y = bands(50, seed, d=80 if kind == "wide" else 3, noise={"separable": 0, "noise": 50}.get(kind, 0.4))
        X = {
            "grid": np.round(X),
            "float32 grid": (np.round(X) * 0.1 + 0.3).astype(np.float32).astype(float),
            "mixed units": X * np.resize([1e-3, 1, 1e4], X.shape[1]),
        }.get(kind, X)
        model = OrdinalSVM(strategy, C).fit(X, y)
        assert model.duality_gap_ < 1e-8
        assert_optimal(model, X, y, np.ones(len(y)))


def test_a_far_outlier_does_not_jam_the_solver():
    X, y = bands(300, d=1, n_ranks=4, noise=0)
    X[X.argmin()] = -1e6
    assert_optimal(OrdinalSVM("ffm", 1e5).fit(X, y), X, y, np.ones(300))


@pytest.mark.parametrize("C", [1e-4, 1, 1e6])
def test_no_direction_is_exactly_zero(C):
    X = np.array([[0.1, 0.7], [0.3, 0.2], [0.9, 0.4]] * 3)
    assert OrdinalSVM("ffm", C).fit(X, np.repeat([0, 1, 2], 3)).coef_.tolist() == [0, 0]
    assert OrdinalSVM("tfm", C).fit(np.ones((4, 2)), [0, 1, 1, 2]).coef_.tolist() == [0, 0]


def test_two_ranks_are_the_usual_svm_at_half_the_C():
    X, y = bands(80, n_ranks=2)
    model, peer = OrdinalSVM(C=3).fit(X, y), SVC(kernel="linear", C=1.5, tol=1e-9).fit(X, y)
    assert_allclose(model.decision_function(X), peer.decision_function(X), atol=1e-4)
    assert model.support_.tolist() == sorted(peer.support_)


@pytest.fixture
def cut_short(monkeypatch):
    """Limits the solver's steps, since which extreme inputs defeat it depends on the processor's rounding."""
    monkeypatch.setattr("ordinal_core.solvers.solve.finish", lambda *_: None)
    return lambda steps: monkeypatch.setattr("ordinal_core.solvers.interior_point.MAX_STEPS", steps)


def test_a_fit_that_is_close_but_cannot_be_certified_says_so(cut_short):
    cut_short(8)
    with pytest.warns(ConvergenceWarning, match="could not be certified"):
        model = OrdinalSVM("ffm").fit(*bands(60, seed=1))
    assert 1e-8 < model.duality_gap_ <= 1e-3


def test_a_fit_that_is_far_from_the_optimum_is_refused(cut_short):
    cut_short(2)
    with pytest.raises(UnsolvedError, match="duality gap"):
        OrdinalSVM("ffm").fit(*bands(60, seed=1))


@pytest.mark.filterwarnings("ignore:This fit could not be certified")
@pytest.mark.parametrize("seed", range(10))
def test_an_extreme_fit_is_right_or_refused(seed):
    X, y = bands(60, seed=seed)
    with suppress(UnsolvedError):
        model = OrdinalSVM("ffm", 1e40).fit(X * 1e20, y)
        least_loss = oracles.primal(X, y, 1e8, "ffm")[1] / 1e8
        loss = oracles.loss(model.project(X * 1e20), y, model.thresholds_, "ffm")
        assert [model.objective_ / 1e40, loss] == pytest.approx([least_loss] * 2, rel=1e-6)


@pytest.mark.parametrize(("noise", "counts"), [(0.1, (88, 12, 0)), (2, (0, 46, 54))])
def test_how_often_tfm_fails_on_the_benchmark_data(noise, counts):
    verdicts = Counter(OrdinalSVM("tfm").fit(*bands(100, seed, noise=noise)).diagnosis_.verdict for seed in range(100))
    assert (verdicts["equivalent"], verdicts["violated"], verdicts["disordered"]) == counts
