"""The errors agree with scikit-learn's, and the remarks are made where they should be."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, zero_one_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from benchmarks import remarks
from ordinal_core import OrdinalSVM
from ordinal_core.data.generators import Recipe
from ordinal_lab.features.plane.fits import model_of
from ordinal_lab.models.assessment import assess
from ordinal_lab.models.errors import on_training_data, percent
from ordinal_lab.models.folds import deal
from ordinal_lab.models.new_data import on_new_data
from ordinal_lab.state.points import own_points, source_points
from ordinal_lab.state.scene import Settings
from tests.helpers import ManualRunner, opened, scene, send

MEMORISED = {"n": "60", "ranks": "3", "noise": "0.5", "kernel": "rbf", "gamma": "30", "C": "1000"}


def by_sklearn(y, predicted, weights=None):
    wrong = zero_one_loss(y, predicted, sample_weight=weights)
    return pytest.approx((wrong, mean_absolute_error(y, predicted, sample_weight=weights)))


def both(predictions):
    return predictions.rates.wrong, predictions.rates.ranks_off


@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
@pytest.mark.parametrize("weighting", ["none", "balanced", "cases"])
def test_the_errors_in_training_and_by_cross_validation(strategy, weighting):
    data = source_points("crossing").data
    X, y = data.features, data.ranks
    weights = np.random.RandomState(0).uniform(0.5, 2, len(y)) if weighting == "cases" else None
    points = own_points(replace(data, weights=weights), standardize=False)
    estimator = OrdinalSVM(strategy=strategy)
    if weighting == "balanced":
        points = points.after("balance")
        estimator.set_params(class_weight="balanced")
    predicted = estimator.fit(X, y, sample_weight=weights).predict(X)
    assert both(on_training_data(points, model_of(scene(points), strategy))) == by_sklearn(y, predicted, weights)
    held_out = cross_val_predict(estimator, X, y, cv=PredefinedSplit(deal(y, 5)), params={"sample_weight": weights})
    assert both(on_new_data(points, Settings(strategy=strategy))) == by_sklearn(y, held_out, weights)


def test_fresh_draws_get_the_ranks_and_units_of_the_what_ifs():
    recipe = Recipe("bands", 60, 4, 0.3, 1)
    points = source_points(recipe).after("merge-1", "mislabel", "stretch-2", "reverse")
    fresh = recipe.fresh(2_000)
    y = 2 - np.maximum(fresh.ranks - 1, 0)
    predicted = (
        OrdinalSVM(strategy="tfm").fit(points.data.features, points.data.ranks).predict(fresh.features * [1, 10])
    )
    assert both(on_new_data(points, Settings())) == by_sklearn(y, predicted)


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(share) for share in (0, 0.001, 0.124, 0.999, 1)] == ["0%", "<1%", "12%", ">99%", "100%"]


def test_new_data_waits_for_a_pause_and_a_drag_starts_no_job():
    runner = ManualRunner()
    work = opened(runner=runner)
    assert work.refresh().errors.rows == [["Wrong rank", "12%", "…"], ["Mean ranks off", "0.15", "…"]]
    waiting = list(runner.silent)
    assert work.preview({"type": "C", "value": 100}).errors.rows[0] == ["Wrong rank", "6%", "…"]
    assert runner.silent == waiting
    assert runner.finish_silent(work).errors.rows == [["Wrong rank", "12%", "15%"], ["Mean ranks off", "0.15", "0.18"]]
    assert work.refresh().notes == []


@pytest.mark.parametrize("route", ["playground", "compare"])
@pytest.mark.parametrize(
    ("query", "headline"),
    [
        (MEMORISED, "Overfits"),
        ({"generator": "clusters"}, "Misordered ranks"),
        ({"generator": "rings"}, "No better than guessing"),
        ({"generator": "blobs", "what_if": "swap-2"}, "Misordered ranks"),
    ],
)
def test_a_fault_gets_a_remark_and_no_green_and_its_button_helps(route, query, headline):
    runner = ManualRunner()
    work = opened(route, runner, **query)
    runner.drain(work)
    view = runner.finish_silent(work)
    assert view.errors.alert == headline
    assert view.verdict.tone != "good"
    before = float(view.errors.rows[1][2])
    work.handle(view.notes[-1].offers[0]["event"])
    runner.drain(work)
    assert float(runner.finish_silent(work).errors.rows[1][2]) < before - 0.04


def test_own_data_in_a_meaningless_order_is_found_out_by_cross_validation():
    points = source_points(Recipe("clusters")).as_own_data()
    assert assess(points, Settings(strategy="ffm")).remark.cure.event_value == "order-2-4-1-3"


@pytest.mark.parametrize("seed", range(4))
def test_generated_data_with_a_rank_of_its_own_is_cross_validated(seed):
    context = send(opened(n="20", ranks="10", C="100", seed=str(seed)), "new rank")
    assert len(on_new_data(context.points, context.settings).data) == 20
    assert assess(context.points, context.settings).new.wrong > 0.3


def test_few_remarks_are_false_on_a_sample_of_the_benchmarks_cases():
    small = [case for case in remarks.cases(1) if case[0].size <= 60]
    made = [is_true for case in small[::17] for _, headline, is_true in remarks.outcomes(*case) if headline]
    assert len(made) >= 20
    assert np.mean(made) >= 0.95


def test_the_charts_of_the_errors_have_the_tables_values_and_a_click_goes_there():
    work = opened(**MEMORISED)
    send(work, "section", True, name="errors")
    _, against_C, against_gamma = work.refresh().details[0]["blocks"]
    send(work, against_gamma["figure"]["layout"]["meta"]["pick"]["type"], x=-0.9)
    assert work.context().settings.gamma == 0.1
    [curve] = [trace for trace in against_gamma["figure"]["data"] if trace["meta"]["role"] == "wrong new data"]
    assert (
        curve["y"][list(curve["x"]).index(0.1)]
        == on_new_data(work.context().points, work.context().settings).rates.wrong
    )
    assert send(work, against_C["figure"]["layout"]["meta"]["pick"]["type"], x=99).settings.C == 10_000


def test_wrong_ranks_are_marked_in_both_panels():
    marks = [trace for trace in opened(layers="errors").refresh().figure["data"] if trace["meta"]["role"] == "errors"]
    assert [len(trace["x"]) for trace in marks] == [4, 4]


@pytest.mark.parametrize("seed", range(3))
def test_least_squares_and_one_vs_rest_predict_as_scikit_learn_does(seed):
    context = scene(Recipe("blobs", 60, 4, 0.6, seed), C=4.0)
    X, y = context.points.data.features, context.points.data.ranks
    grid = np.random.RandomState(seed).uniform(-4, 4, (500, 2))
    rounded = np.clip(np.rint(LinearRegression().fit(X, y).predict(grid)), 0, 3)
    assert np.array_equal(model_of(context, "regression").predict(grid), rounded)
    for kernel in ("linear", "rbf"):
        own = model_of(context, "ovr", replace(context.settings, kernel=kernel)).predict(grid)
        peer = OneVsRestClassifier(SVC(kernel=kernel, C=2.0, tol=1e-8)).fit(X, y).predict(grid)
        assert (own == peer).mean() > 0.99


def test_proportional_odds_has_curves_that_add_up_to_one():
    figure = opened("compare", right="odds").refresh().figure
    curves = [trace["y"] for trace in figure["data"] if trace["meta"]["role"] == "probability"]
    assert len(curves) == 4
    assert np.sum(curves, axis=0) == pytest.approx(4 * 0.3 + 0.68)
