"""Explicit order, sum of margins, PRank and the ensemble, each against a check of its own."""

from itertools import combinations_with_replacement

import clarabel
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from ordinal_core import OrdinalEnsemble, OrdinalSVM, PRank, SumOfMarginsSVM
from tests import oracles
from tests.problems import bands, random_problem


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model", [SumOfMarginsSVM(), PRank(), OrdinalEnsemble(), OrdinalSVM(kernel="rbf", gamma=0.5)], ids=repr
)
def test_scikit_learn_checks(model):
    assert sum(result["status"] == "passed" for result in check_estimator(model)) > 45


@pytest.mark.parametrize("solver", ["auto", "cvxopt"])
@pytest.mark.parametrize("seed", range(40))
def test_explicit_order(seed, solver):
    X, y, C, weights = random_problem(seed, grid=seed % 2, sizes=(6, 8))
    model = OrdinalSVM("explicit", C, solver=solver).fit(X, y, weights)
    assert model.objective_ == pytest.approx(oracles.primal(X, y, C, "explicit", weights)[1], rel=1e-7)
    assert (model.diagnosis_, model.duality_gap_ < 1e-9) == (None, True)
    scores = model.project(X)
    ordered = np.array(list(combinations_with_replacement(np.unique(np.add.outer(scores, [-1, 1])), y.max())))
    losses = sum(weights[j] * np.maximum(0, 1 - g * (scores[j] - ordered[:, i])) for j, i, g in oracles.pairs(y, "tfm"))
    best = ordered[losses < losses.min() + 1e-10]
    assert_allclose(model.threshold_intervals_, np.column_stack([best.min(axis=0), best.max(axis=0)]), atol=1e-8)


def cone_program(X, y, C, weights):
    """Variables a, then p and q in turn, then the slacks."""
    d, size, counted = X.shape[1], 2 * y.max(), oracles.pairs(y, "tfm")
    unit = np.eye(d + size + len(counted))
    rows = [unit[d + i] - unit[d + i + 1] for i in range(size - 1)] + list(-unit[d + size :])
    rows += [
        g * (unit[d + 2 * i + (g > 0)] - X[j] @ unit[:d]) - unit[d + size + k] for k, (j, i, g) in enumerate(counted)
    ]
    costs = [0] * d + [1, -1] * y.max() + [C * weights[j] for j, _, _ in counted]
    cones = [clarabel.NonnegativeConeT(len(rows)), clarabel.SecondOrderConeT(d + 1)]
    x, value = oracles.minimise(
        0 * unit, costs, [*rows, 0 * unit[0], *-unit[:d]], [0] * len(rows) + [1] + [0] * d, cones
    )
    return x[:d], value


@pytest.mark.filterwarnings("ignore:Sum of margins gives a = 0")
@pytest.mark.parametrize("seed", range(40))
def test_sum_of_margins_matches_the_cone_program(seed):
    X, y, _, weights = random_problem(seed, grid=seed % 2)
    C = [1.1, 2, 5, 100][seed % 4] / min(weights[y == 0].sum(), weights[y == y.max()].sum())
    model, (direction, value) = SumOfMarginsSVM(C).fit(X, y, weights), cone_program(X, y, C, weights)
    assert model.objective_ == pytest.approx(value, abs=1e-6)
    assert_allclose(model.coef_, direction if value < -1e-6 else 0, atol=1e-3)
    assert (np.diff(model.margins_.ravel()) >= 0).all()
    assert model.duality_gap_ < 1e-8


def test_sum_of_margins_by_hand():
    model = SumOfMarginsSVM(10).fit([[0], [1], [3], [4], [8], [9]], [0, 0, 1, 1, 2, 2])
    assert_allclose([*model.margins_.ravel(), *model.thresholds_, model.objective_], [1, 3, 4, 8, 2, 6, -6])


def test_sum_of_margins_says_why_it_fails_and_its_default_works():
    X, y = bands(200)
    with pytest.raises(ValueError, match=r"unbounded.*at least 0\.025"):
        SumOfMarginsSVM(0.02).fit(X, y)
    with pytest.warns(UserWarning, match="a = 0"):
        SumOfMarginsSVM(1).fit(X, y)
    assert SumOfMarginsSVM().fit(X, y).coef_ @ [1, 1] > 0.95 * np.sqrt(2)


@pytest.mark.parametrize("seed", range(20))
def test_prank_matches_its_definition(seed):
    X, y, _, _ = random_problem(seed, grid=seed % 2, sizes=(15, 150))
    a, h = np.zeros(X.shape[1]), [0.0] * y.max()
    for x, rank in [*zip(X, y, strict=True)] * 3:
        f = a @ x
        if next((i for i in range(len(h)) if f < h[i]), len(h)) != rank:
            for i in range(len(h)):
                g = 1 if rank > i else -1
                if g * (f - h[i]) <= 0:
                    a, h[i] = a + g * x, h[i] - g
    model = PRank(epochs=3, shuffle=False).fit(X, y)
    assert_allclose([*model.coef_, *model.thresholds_], [*a, *h], atol=1e-9)
    assert (np.diff(model.thresholds_) >= 0).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_ensemble_is_a_vote_of_weighted_svcs(kernel):
    X, y = bands(80, n_ranks=4, noise=0.7)
    probes, votes = np.random.RandomState(1).normal(size=(300, 2)), 0
    for i in range(1, 4):
        weights = np.where(y >= i, y - i + 1, i - y).astype(float)
        for side in (y >= i, y < i):
            weights[side] /= weights[side].mean()
        votes += SVC(kernel=kernel, C=1, tol=1e-9).fit(X, y >= i, weights).predict(probes)
    assert (OrdinalEnsemble(2, kernel).fit(X, y).predict(probes) == votes).all()
