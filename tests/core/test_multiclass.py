import itertools

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from ordinal_core import ECOC, MulticlassSVM
from ordinal_core.data.generators import bands
from ordinal_core.multiclass import codes
from ordinal_core.solvers import crammer_singer_solve
from tests import oracles

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


def clouds(seed, kind="plain", size=30):
    rng = np.random.RandomState(seed)
    n_classes, d = rng.randint(2, 6), 40 if kind == "wide" else rng.randint(1, 4)
    y = np.arange(size) % n_classes
    X = rng.normal(size=(size, d)) + rng.choice([0, 1, 3]) * rng.normal(size=(n_classes, d))[y]
    shaped = {"grid": X.round(), "repeated": X[rng.randint(size, size=size)], "twin": np.c_[X, X[:, 0], np.ones(size)]}
    return shaped.get(kind, X * (kind != "origin")), y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning", "ignore:Classes whose weight")
@pytest.mark.parametrize("model", [MulticlassSVM(), ECOC(), ECOC("ovo", joint=True)], ids=repr)
def test_scikit_learn_checks(model):
    assert sum(result["status"] == "passed" for result in check_estimator(model)) > 50


@pytest.mark.parametrize("seed", range(6))
def test_crammer_singer_matches_liblinear(seed):
    X, y = clouds(seed)
    ours = MulticlassSVM(C=0.7, fit_intercept=bool(seed % 2)).fit(X, y)
    peer = LinearSVC(multi_class="crammer_singer", C=0.7, fit_intercept=bool(seed % 2), tol=1e-8, max_iter=10**6)
    centred = X - X.mean(axis=0) * (seed % 2)
    assert ours.decision_function(X) == pytest.approx(peer.fit(centred, y).decision_function(centred), abs=1e-5)


@pytest.mark.parametrize("kind", ["plain", "grid", "repeated", "twin", "wide", "origin"])
@pytest.mark.parametrize("seed", range(8))
def test_joint_codes_match_clarabel(seed, kind):
    X, y = clouds(seed, kind, size=20)
    C, intercept = 10.0 ** (seed % 5 - 2), bool(seed % 2)
    weights = np.random.RandomState(seed).uniform(0.2, 3, len(y)) if seed % 3 == 0 else None
    model = ECOC(codes.CODES[seed % 4], joint=True, C=C, fit_intercept=intercept).fit(X, y, weights)
    centre = np.average(X, axis=0, weights=weights) * intercept
    with_constant = np.c_[X - centre, np.full(len(X), float(intercept))]
    expected, objective = oracles.joint_code(with_constant, y, model.code_, C, weights)
    assert model.objective_ == pytest.approx(objective, rel=1e-7)
    assert np.c_[model.coef_, model.intercept_ + model.coef_ @ centre] == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("kind", ["plain", "grid", "repeated"])
@pytest.mark.parametrize("seed", range(6))
def test_the_multipliers_prove_the_optimum(seed, kind):
    X, y = clouds(seed, kind)
    model, own = MulticlassSVM(C=2.0, fit_intercept=False).fit(X, y), np.eye(y.max() + 1)[y]
    spent, scores = model.multipliers_.sum(axis=1), X @ model.coef_.T
    shortfalls = 1 - own + scores - scores[own > 0][:, None]
    assert pytest.approx(model.coef_, abs=1e-9) == (own * spent[:, None] - model.multipliers_).T @ X
    assert model.slacks_ == pytest.approx(shortfalls.max(axis=1), abs=1e-9)
    assert np.abs(shortfalls - model.slacks_[:, None])[model.multipliers_ > 0].max() < 1e-9
    assert spent[model.slacks_ > 0] == pytest.approx(2.0)
    assert model.multipliers_.min() == 0
    assert spent.max() <= 2 + 1e-12
    assert model.support_.tolist() == np.flatnonzero(spent).tolist()


def test_a_hard_margin_keeps_its_tiny_multipliers():
    X = np.array([[900.0, 0], [0, 900], [-900, -900]])
    model = MulticlassSVM(C=1e6, fit_intercept=False).fit(X, [0, 1, 2])
    assert (model.duality_gap_ < 1e-12, model.support_.tolist()) == (True, [0, 1, 2])


@pytest.mark.parametrize("seed", range(8))
def test_joint_one_vs_rest_is_crammer_singer(seed):
    X, y = clouds(seed)
    single, joint = MulticlassSVM(C=2.0).fit(X, y), ECOC("ovr", joint=True, C=0.5).fit(X, y)
    assert 2 * joint.coef_ == pytest.approx(single.coef_, abs=1e-11)
    assert 4 * joint.objective_ == pytest.approx(single.objective_, rel=1e-12)
    assert (joint.predict(X) == single.predict(X)).all()


@pytest.mark.parametrize("seed", range(8))
def test_joint_one_vs_one_is_crammer_singer_at_K_times_the_C(seed):
    X, y = clouds(seed)
    joint, K = ECOC("ovo", joint=True, C=0.5).fit(X, y), y.max() + 1
    assert joint.code_ @ joint.coef_ == pytest.approx(MulticlassSVM(C=0.5 * K).fit(X, y).coef_, abs=1e-10)
    assert set(codes.row_spreads(joint.code_)) == {K}


@pytest.mark.parametrize("code", codes.CODES)
@pytest.mark.parametrize("seed", range(4))
def test_each_column_is_a_binary_svm(seed, code):
    X, y = clouds(seed)
    model, plain = ECOC(code, C=0.5).fit(X, y), ECOC(code, C=0.5, fit_intercept=False).fit(X, y)
    for i, sides in enumerate(model.code_[y].T):
        used = sides != 0
        direction, twice = oracles.primal(X[used], (sides[used] > 0).astype(int), 1.0, "ffm")
        hinges = np.maximum(0, 1 - sides * model.project(X)[:, i]) * used
        assert model.coef_[i] == pytest.approx(direction, abs=1e-5)
        assert model.coef_[i] @ model.coef_[i] + hinges.sum() == pytest.approx(twice, rel=1e-8)
        assert model.slacks_[:, i] == pytest.approx(hinges, abs=1e-10)
        assert not model.multipliers_[sides == 0, i].any()
        rows = (X * sides[:, None])[sides != 0]
        expected = oracles.strongest_rival(rows, np.ones(len(rows)), range(len(rows)), [0.5] * len(rows))[0]
        assert plain.coef_[i] == pytest.approx(expected, abs=1e-5)


def test_one_vs_rest_predicts_as_scikit_learn_does():
    rng = np.random.RandomState(0)
    y = np.arange(90) % 3
    X = rng.normal(size=(90, 2)) + np.array([[2, 0], [-2, 1], [0, -2]])[y]
    names = np.array(["pear", "apple", "fig"])[y]
    peer, model = OneVsRestClassifier(SVC(kernel="linear", tol=1e-6)).fit(X, names), ECOC().fit(X, names)
    assert model.project(X) == pytest.approx(peer.decision_function(X), abs=1e-4)
    assert model.predict(X).tolist() == peer.predict(X).tolist()


def test_decoding_by_the_numbers():
    code, word = np.array([[1.0, 1, 0], [-1, 0, 1], [0, -1, -1]]), np.array([[0.2, 0.1, 3.0]])
    assert (-codes.closeness(code, word, "hamming")).tolist() == [[0.5, 1.5, 2.5]]
    assert -codes.closeness(code, word, "loss")[0] == pytest.approx([2.7, 2.2, 6.1])
    assert codes.closeness(code, word, "dot")[0] == pytest.approx([0.3, 2.8, -3.1])


def test_classes_with_equal_weights_tie_and_the_first_wins():
    X = np.random.RandomState(0).normal(size=(12, 2))
    model = MulticlassSVM().fit(np.vstack([X, X, X + 5]), np.repeat([0, 1, 2], 12))
    assert set(model.predict(np.random.RandomState(1).normal(size=(300, 2)) * 5)) == {0, 2}


@pytest.mark.parametrize("n_classes", [2, 3, 4, 5, 9, 20])
def test_named_codes_are_valid_and_have_their_known_distances(n_classes):
    made = {name: codes.named_code(name, n_classes, np.random.RandomState(1)) for name in codes.CODES}
    assert [codes.code_faults(code, range(n_classes)) for code in made.values()] == [[]] * 4
    assert codes.row_distance(made["ovr"]) == 2
    assert codes.row_distance(made["ovo"]) == (n_classes * (n_classes - 1) / 2 + 1) / 2
    assert made["hierarchy"].shape == (n_classes, n_classes - 1)


@pytest.mark.parametrize("seed", range(40))
def test_errors_corrected_is_what_trying_every_code_word_finds(seed):
    rng = np.random.RandomState(seed)
    code = rng.choice([-1.0, 1, 0], size=(rng.randint(2, 5), 8), p=[[0.5, 0.5, 0], [0.4, 0.4, 0.2]][seed % 2])
    words = np.array(list(itertools.product([-1, 1], repeat=8)))
    distances = (1 - words[:, None] * code).sum(axis=2) / 2
    fewest = min(
        (words * row < 0).sum(axis=1)[np.delete(distances, k, axis=1).min(axis=1) <= distances[:, k]].min()
        for k, row in enumerate(code)
    )
    assert codes.errors_corrected(code) == fewest - 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"code": [[1, 1], [1, 1], [-1, -1]]}, "rows of 'a' and 'b' are equal"),
        ({"code": [[1, 1], [-1, 0], [0, 1]]}, "Column 2 has no −1"),
        ({"code": [[1], [-1]]}, "2 rows, but y has 3 classes"),
        ({"code": [[2, 1], [-1, 0], [0, 1]]}, "only -1, 0 and 1"),
        ({"code": [[1, 1], [-1]]}, "only -1, 0 and 1"),
        ({"code": "all"}, "'ovr', 'ovo'"),
        ({"decoding": "vote"}, "decoding must be one of"),
        ({"joint": "yes"}, "joint must be True or False"),
        ({"C": 0}, "C must be a positive"),
    ],
)
def test_a_wrong_argument_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        ECOC(**arguments).fit([[0], [1], [2]], ["a", "b", "c"])


def test_too_many_joint_weights_are_refused():
    with pytest.raises(ValueError, match="limit of 4,000"):
        MulticlassSVM().fit(np.random.RandomState(0).normal(size=(200, 100)), np.arange(200) % 50)


def test_a_fit_too_large_to_finish_says_so_and_is_still_close(monkeypatch):
    X, y = clouds(0)
    exact = MulticlassSVM().fit(X, y)
    monkeypatch.setattr(crammer_singer_solve, "MAX_STORED_ENTRIES", 0)
    with pytest.warns(ConvergenceWarning, match="could not be certified"):
        assert MulticlassSVM().fit(X, y).coef_ == pytest.approx(exact.coef_, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_crowded_ties_are_finished_by_projections_to_the_same_model(seed, monkeypatch):
    X, y = bands(np.random.RandomState(seed), 600, 10, 0.3, 2)
    monkeypatch.setattr(crammer_singer_solve, "MANY_TIES_PER_WEIGHT", np.inf)
    written_out = MulticlassSVM().fit(X, y)
    monkeypatch.setattr(crammer_singer_solve, "MANY_TIES_PER_WEIGHT", 0)
    monkeypatch.setattr(crammer_singer_solve, "MAX_STORED_ENTRIES", 0)
    projected = MulticlassSVM().fit(X, y)
    assert projected.coef_ == pytest.approx(written_out.coef_, abs=1e-9)
    assert projected.objective_ == pytest.approx(written_out.objective_, rel=1e-11)
