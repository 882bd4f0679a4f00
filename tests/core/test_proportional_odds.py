"""Proportional odds against statsmodels, its use for calibration, and wrappers that recode labels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier
from sklearn.utils.estimator_checks import check_estimator
from statsmodels.miscmodels.ordinal_model import OrderedModel

from ordinal_core import OrdinalSVM, ProportionalOdds
from ordinal_core.ordinal.proportional_odds import Calibration, train_proportional_odds
from tests.problems import bands

WORDS = np.array(["low", "medium", "high"])


def drawn(seed, size=300):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(size, 3))
    return X, np.digitize(X @ [1.0, -0.5, 0.0] + rng.logistic(size=size), np.linspace(-1, 2, 1 + seed % 4))


@pytest.mark.parametrize("seed", range(6))
def test_it_matches_statsmodels(seed):
    X, y = drawn(seed)
    peer = OrderedModel(y, X, distr="logit").fit(method="newton", disp=False)
    ours = ProportionalOdds().fit(X, y)
    assert_allclose(ours.coef_, peer.params[:3], atol=1e-5)
    assert_allclose(ours.thresholds_, peer.model.transform_threshold_params(peer.params)[1:-1], atol=1e-5)
    assert_allclose(ours.predict_proba(X), peer.predict(X), atol=1e-5)
    assert ours.deviance_ == pytest.approx(-2 * peer.llf)
    assert_allclose(train_proportional_odds(X, y, 0).errors, peer.bse[:3], rtol=1e-3)


def test_weights_count_as_repeated_rows_in_any_units():
    (X, y), counts = drawn(2), np.random.RandomState(0).randint(0, 4, 300)
    weighted = ProportionalOdds().fit(X * [1e6, 1, 1e-6] + [1e9, 0, 0], y, counts)
    repeated = ProportionalOdds().fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(weighted.coef_ * [1e6, 1, 1e-6], repeated.coef_, rtol=1e-6)


def test_separable_ranks_warn_unless_there_is_a_ridge():
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    with pytest.warns(UserWarning, match="no maximum"):
        ProportionalOdds().fit(X, y)
    assert ProportionalOdds(alpha=0.1).fit(X, y).predict(X).tolist() == y


@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_checks():
    assert sum(result["status"] == "passed" for result in check_estimator(ProportionalOdds())) > 50


def test_calibrated_probabilities_are_the_shares_among_new_objects():
    X, y = drawn(2, 20_000)
    scores = OrdinalSVM().fit(X[:500], y[:500]).project(X)
    found = Calibration.learn(scores[500:5000], y[500:5000], 4, None).probabilities(scores[5000:])
    for part in np.array_split(np.argsort(scores[5000:]), 5):
        assert_allclose(found[part].mean(axis=0), np.bincount(y[5000:][part]) / len(part), atol=0.035)


@pytest.mark.parametrize("wrap", [CalibratedClassifierCV, lambda model: BaggingClassifier(model, random_state=0)])
def test_wrappers_keep_the_order_of_rank_numbers(wrap):
    """The way that docs/library.md gives."""
    X, y = bands(300, n_ranks=3, noise=0.1)
    order = list(WORDS)
    wrapped = wrap(OrdinalSVM()).fit(X, [order.index(word) for word in WORDS[y]])
    direct = OrdinalSVM(ranks=order).fit(X, WORDS[y])
    assert (WORDS[wrapped.predict(X)] == direct.predict(X)).mean() > 0.9
