"""Cross-validation, the projected view, the model file and the snippet."""

import csv
import json
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from ordinal_core import OrdinalSVM, ProportionalOdds, load_model
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.saved_model import SavedModel
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.errors import InputError
from ordinal_lab.features.data.snippet import snippet
from ordinal_lab.features.tables.forms import two_columns
from ordinal_lab.models import evaluation, findings
from ordinal_lab.models.evaluation import MEDIAN, ODDS, SVM, Plan, analyse
from ordinal_lab.models.findings import error_rows
from ordinal_lab.models.folds import Folds, deal
from ordinal_lab.models.projection import projected
from ordinal_lab.models.saving import saved_model, training_predictions, with_cells
from ordinal_lab.text import csv_bytes
from tests.core.data.helpers import ranked
from tests.problems import ROOT, bands
from tests.state.test_scene import damaged

X, y = bands(120, d=4, n_ranks=4, noise=0.6)
DATA = Dataset(X * [1, 10, 100, 0.1] + 50, y, tuple("abcd"), tuple("0123"))
TABLE = "it's $x,pet,when,w,y\n" + "".join(
    f"{a:.2f},{['cat', 'dog', ''][i % 3]},2024-03-{1 + i % 28:02},{1 + i % 2},{['=low', 'mid', 'top', 'top'][rank]}\n"
    for i, (a, rank) in enumerate(zip(X.sum(axis=1), y, strict=True))
)
CHOICES = {"features": ("it's $x", "pet", "when"), "ranks": ("=low", "mid", "top"), "weight": "w"}


@pytest.mark.parametrize("balanced", [False, True])
def test_cross_validation_matches_scikit_learn(balanced):
    found, weight = analyse(DATA, Plan(balanced=balanced)), "balanced" if balanced else None
    folds, by_odds = PredefinedSplit(deal(y, 5)), np.zeros_like(y)
    by_svm = cross_val_predict(
        make_pipeline(StandardScaler(), OrdinalSVM(class_weight=weight)), DATA.features, y, cv=folds
    )
    for seen, unseen in folds.split():
        odds = ProportionalOdds().fit(DATA.features[seen], y[seen], compute_sample_weight(weight, y[seen]))
        by_odds[unseen] = (odds.predict_proba(DATA.features[unseen]).cumsum(axis=1) <= 0.5).sum(axis=1)
    for name, expected in ((SVM, by_svm), (ODDS, by_odds)):
        errors = found.errors[name]
        assert (found.predictions[name] == expected).all()
        assert (errors.confusion == metrics.confusion_matrix(y, expected)).all()
        assert errors.mean_absolute.value == pytest.approx(metrics.mean_absolute_error(y, expected))
        assert errors.accuracy.value == pytest.approx(metrics.accuracy_score(y, expected))
        assert errors.kappa == pytest.approx(metrics.cohen_kappa_score(y, expected, weights="quadratic"))
    assert found.errors[MEDIAN].mean_absolute.value == 1


def test_held_out_rows_shape_neither_the_scaling_nor_C():
    plan, ticks = Plan(choose_C=True, held_out=True), []
    before = analyse(DATA, plan, lambda *_: ticks.append(1))
    features = DATA.features.copy()
    features[before.tested[0]] *= 1e4
    after = analyse(replace(DATA, features=features), plan)
    assert (len(before.tested), len(ticks)) == (24, plan.steps(120))
    assert (before.predictions[SVM][1:] == after.predictions[SVM][1:]).all()
    assert before.by_C[before.trained.C] == min(before.by_C.values()) < before.by_C[0.001]


def test_a_rare_rank_is_reported_and_a_failed_fold_still_counts():
    data = Dataset(X[:12], np.array([0] * 11 + [1]), tuple("abcd"), ("usual", "rare"))
    found = analyse(data, Plan())
    assert evaluation.rare_ranks(data) == [("rare", 1)]
    assert [remark[:13] for remark in found.remarks] == ["Fold 2 failed"]
    assert found.errors[SVM].confusion.sum() == 12


def test_the_projected_view_keeps_scores_and_looks_across_them():
    trained = analyse(DATA, Plan(held_out=True)).trained
    flat, rule = projected(trained), trained.scaling.in_own_units(trained.fit.rule)
    assert_allclose(flat.scores, DATA.features @ rule.direction)
    assert (flat.predicted == trained.predicted).all()
    scaled, a = trained.scaling.apply(DATA.features), trained.fit.rule.direction
    widest = np.linalg.svd(scaled - np.outer(scaled @ a, a) / (a @ a), compute_uv=False)[0]
    assert np.linalg.norm(flat.data.features[:, 1]) == pytest.approx(widest)


def test_text_columns_become_one_axis():
    data = two_columns(ranked("use,y\noften,2\nnever,1\nrarely,2\nnever,1\n", features=("use",)))
    assert data.features.ravel().tolist() == [2, 0, 1, 0]


@pytest.mark.parametrize("plan", [Plan(), Plan(standardize=False, balanced=True)])
def test_the_snippet_and_the_model_file_repeat_the_fit(plan, tmp_path, capsys):
    (path := tmp_path / "it's.csv").write_text(TABLE)
    prepared = ranked(TABLE, **CHOICES)
    trained, scope = analyse(prepared.dataset, replace(plan, held_out=True)).trained, {}
    exec(snippet(str(path), ReadOptions(), prepared.selection, plan, trained.C), scope)
    printed = capsys.readouterr().out
    assert all(str(row) in printed for row in error_rows(analyse(prepared.dataset, replace(plan, intervals=False))))
    assert scope["svm"].objective_ == pytest.approx(trained.fit.objective, rel=1e-10)
    own = saved_model(trained, prepared.columns)
    assert_allclose(scope["scores"], own.project(path), rtol=1e-8)
    assert_allclose(scope["thresholds"], own.thresholds_, rtol=1e-8)
    assert scope["predicted"].tolist() == own.predict(path).tolist()

    (tmp_path / "model.json").write_bytes(saved_model(trained, prepared.encoders).to_bytes())
    model, expected = load_model(tmp_path / "model.json"), [CHOICES["ranks"][rank] for rank in trained.predicted]
    frame = pd.read_csv(path, parse_dates=["when"])
    for rows in (path, frame.iloc[:, ::-1], frame.iloc[:, :3].to_numpy()):
        assert model.predict(rows).tolist() == expected
    assert_allclose(model.project(path), prepared.dataset.features @ model.coef_)
    assert b'"\'=low"' in with_cells(training_predictions(trained, model, prepared.rows.table), None)


def test_a_text_answer_that_looks_like_a_number_is_still_that_answer():
    prepared = ranked("size,y\n" + "S,1\nM,1\n2XL,2\n" * 5)
    model = saved_model(analyse(prepared.dataset, Plan(held_out=True)).trained, prepared.encoders)
    assert model.predict({"size": "2XL"}).tolist() == ["2"]


def test_the_frozen_model_file_of_format_1_predicts():
    model = load_model(ROOT / "tests/formats/model-1.json")
    rows = {"hours": [1, 7, 12, "?"], "sleep": [6, 6, 6, 6]}
    with pytest.warns(UserWarning, match="'hours' is empty"):
        assert model.predict(rows).tolist() == ["low", "medium", "high", None]
    assert_allclose(model.thresholds_, [4.31647, 6.27557], atol=5e-6)
    with pytest.raises(InputError, match="no column 'sleep'"):
        model.predict({"hours": [1]})


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("version", [1, 2])
def test_any_damage_to_a_model_file_is_refused_or_harmless(version):
    content, refused = (ROOT / f"tests/formats/model-{version}.json").read_bytes(), 0
    for seed in range(300):
        try:
            model = SavedModel.from_bytes(json.dumps(damaged(json.loads(content), random.Random(seed))).encode())
            assert model.predict({"hours": [1], "sleep": [6]})[0] in (*model.ranks, None)
        except InputError:
            refused += 1
    assert refused > 100


def test_downloaded_text_cannot_run_as_a_formula():
    cells = ["=1+1", "+cmd", "-x", "@SUM(A1)", " =1", "\t1", "a;=1", "-2.5", -3]
    header, row = csv.reader(csv_bytes(["=h"], [cells]).decode("utf-8-sig").splitlines())
    assert header + row == ["'=h", "'=1+1", "'+cmd", "'-x", "'@SUM(A1)", "' =1", "'\t1", "a;=1", "-2.5", "-3"]


def test_gaps_are_filled_from_the_training_part_alone():
    gaps, unseen = np.zeros_like(X, dtype=bool), np.arange(120) >= 60
    gaps[[0, 100], 0] = True
    features = DATA.features + 1e3 * unseen[:, None]
    data = replace(DATA, features=features, gaps=gaps)
    _, seen, others = next(iter(Folds(data, data, np.arange(len(data)), 1 - unseen)))
    assert seen.features[0, 0] == others[40, 0] == np.median(features[1:60, 0])


def test_noise_seldom_beats_guessing_and_a_signal_does():
    def headline(data):
        return findings.summary(analyse(data, Plan(intervals=False)), False).headline

    shuffled = [replace(DATA, ranks=np.random.RandomState(seed).permutation(y)) for seed in range(20)]
    assert sum(headline(data) == "The model beats guessing" for data in shuffled) <= 1
    assert headline(DATA) == "The model beats guessing"


def test_a_weight_of_zero_is_explained_where_the_shares_differ():
    counts = {"weak": (30, 50, 20), "strong": (10, 50, 40)}
    rows = [f"{word},{n * 5},{rank}" for word, each in counts.items() for rank, n in enumerate(each)]
    prepared = ranked("\n".join(["say,n,y", *rows]), features=("say",), weight="n")
    found = analyse(prepared.dataset, Plan(references=evaluation.references(prepared.encoders)))
    text = findings.hidden_effect(found, prepared.encoders)
    assert found.trained.rule.is_flat
    assert all(part in text for part in ("20% where say = weak", "40% where say = strong"))


def test_a_frequency_table_has_the_errors_of_its_cases():
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(3000, 2)).astype(float)
    y = np.digitize(X.sum(axis=1) + rng.normal(size=3000), [1.5, 2.5])
    cells, counts = np.unique(np.column_stack([X, y]), axis=0, return_counts=True)
    named, plan = replace(DATA, rank_names=("a", "b", "c"), feature_names=("u", "v")), Plan(intervals=False)
    cases = analyse(replace(named, features=X, ranks=y), plan)
    counted = replace(named, weights=counts * 1.0, weights_are_counts=True)
    table = analyse(replace(counted, features=cells[:, :2], ranks=cells[:, 2].astype(int)), plan)
    assert table.errors[SVM].confusion.sum() == 3000
    for name in (SVM, ODDS, MEDIAN):
        assert table.errors[name].mean_absolute.value == pytest.approx(cases.errors[name].mean_absolute.value, abs=0.02)
