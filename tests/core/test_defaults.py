"""The estimators are right with their default arguments."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

from ordinal_core import ECOC, MulticlassSVM, OrdinalEnsemble, OrdinalSVM, PRank, ProportionalOdds, SumOfMarginsSVM
from ordinal_core.errors import InputError
from tests.problems import bands

RANKERS = [OrdinalSVM, OrdinalEnsemble, PRank, ProportionalOdds, SumOfMarginsSVM]
X, Y = bands(90, seed=2)
Y = Y.clip(max=2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("estimator", RANKERS)
@pytest.mark.parametrize("words", [["low", "medium", "high"], ["8", "9", "10"], ["Disagree", "Neutral", "Agree"]])
def test_text_labels_are_fitted_in_their_known_order(estimator, words):
    words = np.array(words)
    model = estimator().fit(X, words[Y])
    assert model.ranks_.tolist() == words.tolist()
    assert model.predict(X).tolist() == words[estimator().fit(X, Y).predict(X)].tolist()


def test_prank_learns_from_rows_that_are_sorted_by_rank():
    features, species = load_iris(return_X_y=True)
    assert PRank().fit(features, species).score(features, species) > 0.9
    assert PRank(shuffle=False).fit(features, species).score(features, species) < 0.4
    assert_allclose(PRank().fit(features, species).coef_, PRank().fit(features, species).coef_)


@pytest.mark.parametrize("model", [MulticlassSVM(), ECOC("ovo", joint=True), ECOC("ovr")])
def test_with_an_intercept_an_offset_changes_nothing(model):
    expected = model.fit(X, Y).decision_function(X)
    years = X + 2000
    assert_allclose(model.fit(years, Y).decision_function(years), expected, atol=1e-6)


@pytest.mark.parametrize(("sizes", "median"), [((60, 20, 10), 0), ((20, 50, 20), 1), ((10, 20, 60), 2)])
def test_sum_of_margins_without_a_direction_predicts_the_median_rank(sizes, median):
    features = np.random.RandomState(0).normal(size=(90, 2))
    with pytest.warns(UserWarning, match="a = 0"):
        model = SumOfMarginsSVM(C=10).fit(features, np.repeat([0, 1, 2], sizes))
    assert set(model.predict(features)) == {median}


def test_a_fit_that_one_value_has_spoilt_is_refused_and_the_value_named():
    spoilt = X.copy()
    spoilt[7, 1] = 99_999_999
    with pytest.raises(InputError, match=r"duality gap.*X\[7, 1\] lies very far") as refusal:
        OrdinalSVM(kernel="poly", gamma=1.0).fit(spoilt, Y)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)  # as in a parallel grid search


@pytest.mark.parametrize("estimator", RANKERS)
def test_score_takes_every_label_that_fit_takes(estimator):
    quantiles = pd.qcut(pd.Series(Y + np.linspace(0, 1.5, len(Y))), 3)
    expected = estimator().fit(X, quantiles.cat.codes).score(X, quantiles.cat.codes)
    assert estimator().fit(X, quantiles).score(X, quantiles) == expected
    stars = 3.5 + quantiles.cat.codes.to_numpy() / 2
    assert estimator(ranks=[3.5, 4, 4.5]).fit(X, stars).score(X, stars) == expected
