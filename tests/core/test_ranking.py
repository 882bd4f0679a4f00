import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.metrics import average_precision_score, ndcg_score
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from ordinal_core import RankingSVM
from ordinal_core.ranking import pairs
from ordinal_core.ranking.measures import ranked_lists
from ordinal_core.solvers import screening
from tests import oracles

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
COSTS = {(2, 1): 3.0, (0, 2): 5.0}


def searches(seed, size=40, d=3, queries=4):
    rng = np.random.RandomState(seed)
    X, qid = rng.normal(size=(size, d)), rng.randint(queries, size=size) ** 2
    return X + qid[:, None], np.digitize(X.sum(axis=1) + rng.normal(size=size), [0, 1.5]), qid


def worse_first(scores, y, qid):
    """Pairs on the margin that share a document tie at the optimum, and rounding then decides what scikit-learn sees.

    So every tie is broken here as the docs say, by far more than rounding and far less than any real gap.
    """
    gaps = np.abs(scores[:, None] - scores)[qid[:, None] == qid]
    assert not ((gaps > 1e-12) & (gaps < 1e-7)).any()
    return scores - 1e-9 * y - 1e-11 * np.arange(len(y))


def weighted_differences(X, y, qid, costs=None, normalize=False):
    found = oracles.document_pairs(y, qid)
    counts, costs = Counter(qid[i] for i, _ in found), costs or {}
    tau = [costs.get((y[i], y[j]), costs.get((y[j], y[i]), 1)) for i, j in found]
    mu = [max(counts.values()) / counts[qid[i]] if normalize else 1 for i, _ in found]
    return np.array([X[i] - X[j] for i, j in found]), np.multiply(tau, mu)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_checks():
    assert sum(result["status"] == "passed" for result in check_estimator(RankingSVM())) > 35


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("costs", [None, COSTS])
@pytest.mark.parametrize("seed", range(3))
def test_it_matches_liblinear_on_the_differences(seed, costs, normalize):
    X, y, qid = searches(seed)
    differences, weights = weighted_differences(X, y, qid, costs, normalize)
    signs = np.resize([1, -1], len(weights))
    peer = LinearSVC(loss="hinge", fit_intercept=False, C=0.3, tol=1e-9, max_iter=10**6, random_state=0)
    peer.fit(differences * signs[:, None], signs, weights)
    model = RankingSVM(0.3, costs, normalize).fit(X, y, qid)
    assert model.coef_ == pytest.approx(peer.coef_[0], abs=1e-6)
    assert sorted(map(tuple, model.pairs_.tolist())) == oracles.document_pairs(y, qid)
    assert model.n_pairs_ == len(weights)


@pytest.mark.parametrize("kind", ["grid", "twin", "wide", "offset", "constant"])
@pytest.mark.parametrize("seed", range(5))
def test_degenerate_documents_match_clarabel(seed, kind):
    X, y, qid = searches(seed, 24, 40 if kind == "wide" else 2)
    X = {
        "grid": X.round(),
        "twin": np.c_[X, X[:, 0], qid],
        "offset": X + 1e9 * qid[:, None],
        "constant": qid[:, None],
    }.get(kind, X)
    differences, weights = weighted_differences(X, y, qid)
    C = 10.0 ** (seed - 2)
    _, objective = oracles.strongest_rival(differences, weights, range(len(weights)), C * weights)
    model = RankingSVM(C).fit(X, y, qid)
    assert model.objective_ == pytest.approx(objective, rel=1e-7)
    assert model.multipliers_ @ (X[model.pairs_[:, 0]] - X[model.pairs_[:, 1]]) == pytest.approx(model.coef_, abs=1e-8)


def test_implied_and_screened_rows_give_the_same_model(monkeypatch):
    X, y, qid = searches(0, 700, 5, 12)
    monkeypatch.setattr(pairs, "MAX_STORED_ENTRIES", 0)
    screened = RankingSVM(1.0, COSTS, True).fit(X, y, qid)
    assert screened.n_pairs_ > 5 * screening.MIN_ROWS
    monkeypatch.setattr(screening, "MIN_ROWS", 10**9)
    implied = RankingSVM(1.0, COSTS, True).fit(X, y, qid)
    monkeypatch.setattr(pairs, "MAX_STORED_ENTRIES", 10**9)
    stored = RankingSVM(1.0, COSTS, True).fit(X, y, qid)
    assert np.array([screened.coef_, implied.coef_]) == pytest.approx(np.array([stored.coef_] * 2), rel=1e-10)


def test_the_order_of_rows_and_the_form_of_the_arguments_do_not_matter():
    X, y, qid = searches(1)
    expected, order = RankingSVM(1.0, COSTS).fit(X, y, qid).coef_, np.random.RandomState(0).permutation(len(y))
    words = pd.Series(pd.Categorical.from_codes(y, ["n", "p", "d"], ordered=True))
    models = [
        RankingSVM(1.0, COSTS).fit(X[order], y[order], [f"q{query}" for query in qid[order]]),
        RankingSVM(1.0, lambda better, worse: {(2, 1): 3, (2, 0): 5}.get((better, worse), 1)).fit(X, y, qid),
        RankingSVM(1.0, COSTS).fit(csr_array(X), y, qid),
        RankingSVM(1.0, [[0, 1, 5], [1, 0, 3], [5, 3, 0]]).fit(X, y, qid),
        RankingSVM(1.0, {("d", "p"): 3, ("d", "n"): 5}).fit(X, words, qid),
    ]
    assert np.array([model.coef_ for model in models]) == pytest.approx(np.array([expected] * 5), rel=1e-10)


@pytest.mark.parametrize("key", [(7, 0), ("2", "1")])
def test_a_weight_for_a_grade_that_is_not_there_warns(key):
    with pytest.warns(UserWarning, match="grades that y does not have"):
        RankingSVM(pair_weights={key: 5}).fit(*searches(0))


def test_a_grid_search_scores_within_queries_or_says_that_it_cannot():
    X, y, qid = searches(0, 80)
    search = GridSearchCV(RankingSVM(), {"C": [1]}, cv=GroupKFold(2))
    with pytest.warns(UserWarning, match="enable_metadata_routing"):
        search.fit(X, y, groups=qid, qid=qid)
    with config_context(enable_metadata_routing=True):
        search.fit(X, y, groups=qid, qid=qid)
    folds = GroupKFold(2).split(X, y, qid)
    scores = [RankingSVM().fit(X[a], y[a], qid[a]).score(X[b], y[b], qid[b]) for a, b in folds]
    assert search.best_score_ == pytest.approx(np.mean(scores))


def test_a_weight_of_zero_leaves_its_pairs_out():
    X, y, qid = searches(2)
    model = RankingSVM(1.0, {(2, 1): 0, (2, 0): 0}).fit(X, y, qid)
    assert model.coef_ == pytest.approx(RankingSVM().fit(X[y < 2], y[y < 2], qid[y < 2]).coef_, rel=1e-10)


def test_queries_without_pairs_are_reported():
    model = RankingSVM().fit([[0], [1], [2], [3], [4]], [0, 1, 1, 1, 0], ["a", "a", "b", "b", "c"])
    assert (model.n_pairs_, model.queries_without_pairs_.tolist()) == (1, ["b", "c"])


def test_too_many_pairs_are_refused_before_any_are_built():
    X, y = np.zeros((20_000, 1)), np.arange(20_000) % 2
    tracemalloc.start()
    with pytest.raises(ValueError, match="100,000,000 pairs, past the limit of 2,000,000"):
        RankingSVM().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2_000_000


@pytest.mark.parametrize(
    ("costs", "y", "qid", "words"),
    [
        (None, [1, 1, 0], [0, 0, 1], "no pairs"),
        (None, ["a", "b", "c"], None, "grades must be numbers"),
        (None, [0, 1, 2], [0, 1], "one query for each row"),
        (None, [0, 1, 2], [0, np.nan, 1], "qid has missing values"),
        ({(2, 1): -1}, [0, 1, 2], None, "0 or more"),
        ({(2, 1): 2, (1, 2): 3}, [0, 1, 2], None, "one weight"),
        ({2: 5}, [0, 1, 2], None, "must be a dict"),
        ([1, 2, 3], [0, 1, 2], None, "3 × 3 matrix"),
        ({(1, 0): 0}, [0, 1, 1], None, "τ = 0"),
    ],
)
def test_bad_input_is_named(costs, y, qid, words):
    with pytest.raises(ValueError, match=words):
        RankingSVM(pair_weights=costs).fit([[0], [1], [2]], y, qid)


@pytest.mark.parametrize("seed", range(10))
def test_the_measures_match_scikit_learn(seed):
    X, y, qid = searches(seed, 60)
    model = RankingSVM().fit(X, y, qid)
    scores, found = worse_first(model.predict(X), y, qid), model.evaluate(X, y, qid, k=5)
    lists = [qid == query for query in set(qid) if y[qid == query].any()]
    assert found["ndcg"] == pytest.approx(np.mean([ndcg_score([2 ** y[own] - 1], [scores[own]], k=5) for own in lists]))
    assert found["map"] == pytest.approx(np.mean([average_precision_score(y[own] > 0, scores[own]) for own in lists]))
    wrong = [scores[i] <= scores[j] for i, j in oracles.document_pairs(y, qid)]
    assert (found["wrong_pairs"], found["pairs"]) == (sum(wrong), len(wrong))
    assert model.score(X, y, qid) == pytest.approx(1 - np.mean(wrong))


@pytest.mark.parametrize("seed", range(10))
def test_the_measures_do_not_depend_on_how_ties_are_rounded(seed):
    rng = np.random.RandomState(seed)
    y, qid = np.arange(30) % 3, np.zeros(30, dtype=int)
    scores = rng.randint(1, 6, 30) * (1 + np.finfo(float).eps * rng.randint(-4, 5, 30))
    lists, broken = ranked_lists(scores, y.astype(float), qid), worse_first(scores, y, qid)
    assert lists.mean_ndcg == pytest.approx(ndcg_score([2**y - 1], [broken], k=10))
    assert lists.mean_average_precision == pytest.approx(average_precision_score(y > 0, broken))


def test_a_tie_is_a_wrong_pair_and_a_query_with_nothing_relevant_has_no_ndcg():
    lists = ranked_lists(np.array([0.3, 0.1 + 0.2, 1, 2]), np.array([0.0, 1, 0, 0]), np.array([0, 0, 1, 1]))
    assert lists.wrong_pairs.tolist() == [1, 0]
    assert lists.mean_ndcg == pytest.approx(1 / np.log2(3))
