"""Warm starts and merged duplicates save time, and change nothing else."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ordinal_core import OrdinalSVM
from ordinal_core.ordinal import duplicates, spaces, strategies
from ordinal_core.solvers import gram
from ordinal_lab.state.presets import PRESETS
from tests.core.test_optimality import assert_optimal
from tests.problems import bands


def assert_same(one, other, X):
    assert one.objective_ == pytest.approx(other.objective_, rel=1e-9)
    assert max(one.duality_gap_, other.duality_gap_) < 1e-8
    assert one.support_.tolist() == other.support_.tolist()
    assert_allclose(one.project(X), other.project(X), atol=1e-7)
    assert_allclose(one.threshold_intervals_, other.threshold_intervals_, atol=1e-7)
    assert (one.diagnosis_ and one.diagnosis_.verdict) == (other.diagnosis_ and other.diagnosis_.verdict)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("seed", range(16))
def test_any_run_of_changes_gives_the_cold_fits(seed, kernel, monkeypatch):
    monkeypatch.setattr(strategies, "WARM_START_PAIRS", range(10**6))
    rng = np.random.default_rng(seed)
    X, y = bands(int(rng.choice([10, 30, 120])))
    X = np.round(2 * X) / 2 if seed % 4 == 3 else X  # ties leave a choice among multipliers
    warm = OrdinalSVM(["ffm", "tfm", "auto", "explicit"][seed // 4], kernel=kernel, gamma=0.5, warm_start=True)
    for _ in range(8):
        X, change = X.copy(), rng.integers(4)
        X[rng.integers(len(X))] += [0.0, 0.05, 2.0, 0.0][change] * rng.normal(size=2)
        X[0] = X[1] if change == 3 else X[0]
        warm.set_params(C=warm.C * rng.choice([1, 1.1, 0.3, 3])).fit(X, y)
        cold = OrdinalSVM(**warm.get_params() | {"warm_start": False}).fit(X, y)
        assert_same(warm, cold, X)
        assert_allclose(warm.multipliers_, cold.multipliers_, atol=1e-5 * warm.C)


@pytest.mark.parametrize(("kernel", "resume"), [("linear", "resume_linear"), ("rbf", "resume_kernel")])
def test_a_small_move_is_solved_from_the_start(kernel, resume, monkeypatch):
    (X, y), found, real = bands(200), [], getattr(spaces, resume)
    monkeypatch.setattr(spaces, resume, lambda *given: found.append(real(*given)) or found[-1])
    model = OrdinalSVM("ffm", kernel=kernel, gamma=0.5, warm_start=True).fit(X, y)
    X[model.support_[0]] += 0.05
    model.fit(X, y)
    assert [solution is not None for solution in found] == [True]


def test_a_large_rbf_refit_takes_over_the_last_scores_and_they_stay_true():
    (X, y), rng, reuses = bands(500), np.random.default_rng(0), []
    warm = OrdinalSVM("ffm", kernel="rbf", gamma=0.5, warm_start=True).fit(X, y)
    for step in range(24):
        X[rng.choice(warm.support_)] += 1e6 if step == 5 else 0.2 * rng.normal(size=2)
        warm.set_params(C=warm.C * rng.choice([1, 1.05])).fit(X, y)
        reuses += [start.scores.reuses for start in warm._starts.values() if start.scores]
        if step % 4 == 1:
            assert_same(warm, OrdinalSVM("ffm", warm.C, kernel="rbf", gamma=0.5).fit(X, y), X)
    assert 5 < max(reuses) < gram.MAX_SCORE_REUSES
    assert_same(warm.set_params(gamma=0.51).fit(X, y), OrdinalSVM(**warm.get_params()).fit(X, y), X)


def test_a_start_from_other_data_does_no_harm():
    warm = OrdinalSVM("ffm", warm_start=True)
    for X, y in (bands(100), bands(100, d=3), bands(50), (bands(50)[0] * -1e6, bands(50)[1])):
        assert_same(warm.fit(X, y), OrdinalSVM("ffm").fit(X, y), X)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("strategy", ["ffm", "tfm", "auto", "explicit"])
def test_duplicates_give_the_same_model_and_share_equally(strategy, weighted, kernel, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.integers(1, 5, size=(600, 2)).astype(float)
    y = np.digitize(X.sum(axis=1) + rng.normal(size=600), [4, 5, 6.5])
    weights = rng.choice([0.0, 1.0, 2.5], 600) if weighted else np.ones(600)
    assert len(duplicates.find_duplicates(X, y, weights).representatives) < 130
    merged = OrdinalSVM(strategy, kernel=kernel).fit(X, y, weights)
    for row in np.unique(np.column_stack([X, y, weights]), axis=0):
        assert not np.ptp(merged.multipliers_[(np.column_stack([X, y, weights]) == row).all(axis=1)], axis=0).any()
    if (strategy, kernel) == ("ffm", "linear") and not weighted:
        assert_optimal(merged, X, y, weights)
    monkeypatch.setattr(duplicates, "MIN_OBJECTS", np.inf)
    assert_same(merged, OrdinalSVM(strategy, kernel=kernel).fit(X, y, weights), X)


def test_on_a_small_scene_a_warm_fit_is_the_cold_one_to_the_last_bit():
    """So a link shows exactly the picture that a drag ended with."""
    data = PRESETS["crossing"].load()
    rng = np.random.RandomState(0)
    features = data.features.copy()
    starts = {}
    for _ in range(100):
        features[rng.randint(len(features))] += rng.normal(0, 0.3, 2)
        warm = strategies.train(features, data.ranks, "tfm", 1.0, starts=starts)
        cold = strategies.train(features, data.ranks, "tfm", 1.0)
        assert warm.rule.direction.tolist() == cold.rule.direction.tolist()
        assert warm.multipliers.tolist() == cold.multipliers.tolist()
        starts = warm.starts
    assert starts


@pytest.mark.parametrize("seed", range(10, 20))
def test_moves_on_a_grid_are_all_certified_from_warm_and_cold_starts(seed):
    """Points with two decimals often tie. With seed 13, three objects lie on the margins of one threshold."""
    data = PRESETS["crossing"].load()
    rng = np.random.RandomState(seed)
    features = data.features.copy()
    starts = {}
    for _ in range(15):
        index = rng.randint(len(features))
        features[index] = (features[index] + rng.normal(0, 0.5, 2)).round(2)
        warm = strategies.train(features, data.ranks, "tfm", 1.0, starts=starts)
        cold = strategies.train(features, data.ranks, "tfm", 1.0)
        assert (warm.certification_warning, cold.certification_warning) == (None, None)
        assert warm.objective == pytest.approx(cold.objective, rel=1e-12)
        starts = warm.starts
