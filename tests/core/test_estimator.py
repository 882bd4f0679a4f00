"""OrdinalSVM as a scikit-learn citizen: labels, weights and messages."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from ordinal_core import OrdinalSVM
from tests.problems import bands

X, y = bands(60, n_ranks=3)
WORDS = np.array(["low", "medium", "high"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("strategy", ["auto", "ffm", "tfm", "explicit"])
def test_scikit_learn_checks(strategy):
    results = check_estimator(OrdinalSVM(strategy))
    assert sum(result["status"] == "passed" for result in results) > 50


def test_pipeline_and_grid_search():
    pipeline = make_pipeline(StandardScaler(), OrdinalSVM(ranks=list(WORDS)))
    search = GridSearchCV(pipeline, {"ordinalsvm__C": [1e-4, 10]}, cv=3, error_score="raise").fit(X * 100, WORDS[y])
    assert search.best_params_ == {"ordinalsvm__C": 10}
    scores = []
    for train, test in StratifiedKFold(3).split(X, y):
        scaled = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
        scores.append((OrdinalSVM(C=10).fit(scaled[train], y[train]).predict(scaled[test]) == y[test]).mean())
    assert search.best_score_ == pytest.approx(np.mean(scores))


@pytest.mark.filterwarnings("error")
def test_every_way_to_state_the_order_gives_one_model():
    plain = OrdinalSVM().fit(X, y)
    categorical = pd.Categorical(WORDS[y], WORDS, ordered=True)
    for ranks, labels, names in [
        (WORDS, WORDS[y], WORDS),
        (None, categorical, WORDS),
        (None, pd.Series(categorical), WORDS),
        (None, np.array([-5, 10, 100])[y], [-5, 10, 100]),
        ([2.5, 1.5, 0.5], 2.5 - y, [2.5, 1.5, 0.5]),
    ]:
        model = OrdinalSVM(ranks=ranks).fit(X, labels)
        assert model.ranks_.tolist() == list(names)
        assert model.classes_.tolist() == sorted(names)
        assert_allclose(model.thresholds_, plain.thresholds_)
        assert model.predict(X).tolist() == np.array(names)[plain.predict(X)].tolist()
        assert (model.classes_[model.decision_function(X).argmax(axis=1)] == model.predict(X)).all()


def test_decision_function_agrees_with_predict_on_a_threshold():
    model = OrdinalSVM(C=10, ranks=["b", "a"]).fit([[0], [2]], ["b", "a"])
    assert model.predict([[1]]) == ["a"]
    assert model.decision_function([[1]]) < 0


def test_warnings_name_the_labels():
    with pytest.warns(UserWarning, match="alphabetical order is in use: 'gold', 'iron', 'tin'"):
        OrdinalSVM().fit(X, np.array(["tin", "gold", "iron"])[y])
    with pytest.warns(UserWarning, match="left out: 'top'"):
        assert len(OrdinalSVM(ranks=[*WORDS, "top"]).fit(X, WORDS[y]).thresholds_) == 2


def test_weights_are_copies_and_zero_is_absence():
    weights = np.random.RandomState(1).randint(0, 4, len(y))
    model = OrdinalSVM("tfm").fit(X, y, weights)
    copies = OrdinalSVM("tfm").fit(X.repeat(weights, axis=0), y.repeat(weights))
    assert_allclose(model.threshold_intervals_, copies.threshold_intervals_)
    assert model.objective_ == pytest.approx(copies.objective_)
    assert model.multipliers_.shape == (60, 2)
    for values in (model.multipliers_, model.slacks_, model.diagnosis_.excess):
        assert not values[weights == 0].any()


def test_class_weight_multiplies_sample_weight():
    weighted = OrdinalSVM(class_weight={0: 3}).fit(X, y, np.full(60, 2))
    assert weighted.objective_ == pytest.approx(OrdinalSVM().fit(X, y, np.where(y == 0, 6, 2)).objective_)


def test_the_input_is_not_changed():
    column = np.asfortranarray(X[:, :1] + 5)
    OrdinalSVM().fit(column, np.sort(y))
    assert (column == X[:, :1] + 5).all()


@pytest.mark.parametrize(
    ("arguments", "features", "labels", "message"),
    [
        ({"strategy": "full"}, X, y, "strategy must be one of 'ffm', 'tfm', 'auto', 'explicit'"),
        ({"solver": "smo"}, X, y, "solver must be one of"),
        ({"kernel": "sigmoid"}, X, y, "kernel must be one of"),
        *[({"C": C}, X, y, "C must be a positive") for C in (0, -1, np.nan, np.inf, "1", None)],
        ({"gamma": -1}, X, y, "gamma must be"),
        ({"degree": 2.5}, X, y, "degree must be"),
        ({"kernel": "poly", "coef0": -1}, X, y, "coef0 must be"),
        ({"kernel": "rbf"}, *bands(10_001), "limited to 10,000 objects"),
        ({"ranks": [0, 1]}, X, y, "y holds '2'"),
        ({"ranks": [0, 1, 1, 2]}, X, y, "more than once"),
        ({"ranks": "012"}, X, y, "ranks must be a list"),
        ({"class_weight": "even"}, X, y, "class_weight must be"),
        ({}, X, np.zeros(60), "at least two ranks"),
        ({}, np.where(X[3, 1] == X, np.nan, X), y, "NaN at row 3, column 1"),
        ({}, X * 1e200, y, "too large"),
        ({}, X, np.where(y == 0, np.nan, y), "y contains NaN"),
        ({}, X, np.array([None, "a"] * 30), "y mixes text"),
        ({}, X, X[:, 0], "continuous"),
        ({}, X, y[1:], "60 rows and y has 59"),
        ({"solver": "cvxopt", "strategy": "ffm"}, *bands(1001), "limited to 4,000 variables"),
        ({}, np.zeros((5000, 1)), np.arange(5000), "20,000,000 pairs"),
    ],
)
def test_bad_input_names_its_cause(arguments, features, labels, message):
    with pytest.raises(ValueError, match=message):
        OrdinalSVM(**arguments).fit(features, labels)
