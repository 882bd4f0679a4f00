"""The multi-class page's logic and picture."""

import json
import random

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from ordinal_core import ECOC, MulticlassSVM
from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.multiclass.codes import CODES, DECODINGS
from ordinal_lab.features.multiclass import coding, rivals, training
from ordinal_lab.features.multiclass.page import picture
from ordinal_lab.features.multiclass.regions import borders, regions
from ordinal_lab.features.multiclass.settings import BESIDE, CLASSIFIERS, Classifier
from ordinal_lab.features.plane.fits import frame_of
from ordinal_lab.figures.geometry import BEYOND
from ordinal_lab.figures.wire import plain
from ordinal_lab.models.folds import deal
from ordinal_lab.state.points import source_points
from ordinal_lab.state.presets import PRESETS
from tests.helpers import (
    from_link,
    opened,
    scene,
    send,
)

SMALL = [name for name in PRESETS if name not in ("tips", "diabetes")]


def workspace(source="crossing", **settings):
    return scene(source, **{"C": 1.0} | settings)


def turns(outline, points):
    """Positive where a point is on the left of an edge."""
    edges, offsets = np.roll(outline, -1, axis=0) - outline, points[:, None] - outline
    return edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]


@pytest.mark.parametrize("seed", range(63))
def test_the_drawn_regions_are_the_predictions_and_tile_the_plane(seed):
    source = SMALL[seed % len(SMALL)] if seed % 2 else Recipe(list(GENERATORS)[seed % 7], 40, 2 + seed % 5, 0.3, seed)
    kind, decoding = ("ecoc", "joint", "cs")[seed // 3 % 3], DECODINGS[seed % 3]
    work = workspace(source, classifier=kind, code=CODES[seed // 2 % 4], decoding=decoding, intercept=seed % 11 > 0)
    model, frame = training.chosen_model(work), frame_of(work.points)
    found = regions(model, frame)
    points = frame.low + np.random.RandomState(0).uniform(-0.5, 1.5, (400, 2)) * (frame.high - frame.low)
    inside = np.array([(turns(region.outline, points) >= -1e-12).all(axis=1) for region in found])
    assert (inside.sum(axis=0) == 1).all()
    assert model.present[[found[i].winner for i in inside.argmax(axis=0)]].tolist() == model.predict(points).tolist()
    area = sum(turns(region.outline, region.outline[:1]).sum() / 2 for region in found)
    assert area == pytest.approx(np.prod(frame.high - frame.low) * BEYOND**2)

    # A straight walk changes class exactly if it crosses a border.
    starts, ends, _ = borders(model, frame, found)
    for here, there in zip(points[:100], points[100:200], strict=True):
        sides = turns(np.array([here, there]), np.vstack([starts, ends]))[:, 0].reshape(2, -1)
        own = np.array(
            [turns(np.array(edge), np.array([here, there]))[:, 0] for edge in zip(starts, ends, strict=True)]
        )
        crossed = ((sides.prod(axis=0) < 0) & (own.reshape(-1, 2).prod(axis=1) < 0)).sum()
        differs = len(set(model.predict(np.array([here, there])))) > 1
        assert crossed > 0 if differs else crossed != 1


def test_the_page_trains_the_librarys_models_on_centred_points():
    data = PRESETS["crossing"].load()
    X = data.features - data.features.mean(axis=0)
    for kind, model in (("cs", MulticlassSVM(3)), ("ecoc", ECOC("ovo", C=3)), ("joint", ECOC("ovo", True, C=3))):
        shown = training.chosen_model(workspace(classifier=kind, C=3.0))
        assert shown.fit.objective == pytest.approx(model.fit(X, data.ranks).objective_, rel=1e-12)
        assert shown.predicted.tolist() == model.predict(X).tolist()


def test_the_ordinal_model_pays_the_same_price_for_slack():
    work = workspace(Recipe("bands", 40, 2), classifier="ecoc", C=0.7)
    assert training.ordinal_model(work).fit.objective == pytest.approx(2 * training.chosen_model(work).fit.objective)


@pytest.mark.parametrize(
    ("settings", "headline", "words"),
    [
        ({}, "Ignoring the order", "skips a rank"),
        ({"beside": "twin"}, "One model", "C = 0.25 has half the weights"),
        ({"classifier": "joint", "beside": "twin", "code": "ovr"}, "One model", "Crammer–Singer at C = 4"),
        ({"classifier": "joint", "beside": "twin"}, "One model", "equally spaced rows"),
        ({"classifier": "joint", "beside": "twin", "code": "hierarchy"}, "Another code", "With one-vs-rest"),
        ({"classifier": "ecoc", "column": 2}, "Column 2", "“poor” (+1) from “good” (−1)"),
        ({"classifier": "ecoc", "code": "ovr"}, "ECOC (one-vs-rest)", "w = 0"),
        ({"classifier": "ecoc", "code": "pp.pp.np.nn"}, "Cannot train", "'poor' and 'fair' are equal"),
        ({"classifier": "joint", "code": "pp.p0.np.n0"}, "Cannot train", "Column 2 has no −1"),
        ({"classifier": "ecoc", "code": "pn.np"}, "ECOC (one-vs-rest)", "4 classifiers"),
    ],
)
def test_the_verdict_says_what_is_shown(settings, headline, words):
    verdict = picture(workspace(**settings)).verdict
    assert (verdict.headline, words in verdict.reason) == (headline, True), verdict


@pytest.mark.parametrize("seed", range(25))
def test_any_run_of_edits_leaves_a_picture(seed):
    rng, work = random.Random(seed), opened("multiclass", preset=SMALL[seed % len(SMALL)], C="1")
    for _ in range(12):
        kind = rng.choice(["add", "add", "remove", "rank", "probe", "clear", "undo", "new rank"])
        index = 0 if kind in ("remove", "rank") else None
        work.handle({"type": kind, "index": index, "rank": rng.randrange(3), "x": rng.randrange(3), "y": 0})
        choices = {"classifier": CLASSIFIERS, "code": CODES, "decoding": DECODINGS, "beside": BESIDE}
        for name, values in (choices | {"column": range(3), "intercept": [True] * 4 + [False]}).items():
            send(work, name, rng.choice(list(values)))
        shown = work.refresh()
        assert json.dumps(shown.figure, allow_nan=False, default=plain)
        assert shown.verdict.headline not in ("Cannot train", "Not certified", "Rounding")


def test_a_code_with_too_many_columns_is_refused():
    verdict = picture(workspace(Recipe("bands", 60, 20), classifier="ecoc")).verdict
    assert "190 columns, past the page's limit of 80" in verdict.reason


def test_edits_to_the_matrix():
    code, click = np.array([[1.0, 0], [-1, 1]]), {"type": "cell", "row": 0, "column": 0}
    assert [(code := coding.edited(code, click))[0, 0] for _ in range(3)] == [-1, 0, 1]
    assert coding.spelled(coding.edited(code, {"type": "add column"})) == "p0p.npn"
    assert coding.spelled(coding.edited(code, {"type": "remove column", "column": 0})) == "0.p"
    for stale in ({**click, "row": 2}, {**click, "column": -1}, {**click, "column": None}, {}):
        assert coding.spelled(coding.edited(code, stale)) == "p0.np"


@pytest.mark.parametrize("code", ["pn", "pn.p", "px.np", "p" * 81 + "." + "n" * 81, ".", ""])
def test_a_bad_matrix_in_a_link_gives_a_notice(code):
    state, notices = from_link({"code": code})
    assert (state[Classifier].code, len(notices)) == ("ovo", 1)


def test_the_held_out_comparison_is_cross_validation_on_shared_folds():
    points = source_points(Recipe("bent", 45, 3, 0.8))
    data, ticks = points.data, []
    entries = {
        entry.name: entry for entry in rivals.held_out(data, data, points.scaling, Classifier(), 1.0, ticks.append)
    }
    assert (len(entries), ticks[-1], {entry.fault for entry in entries.values()}) == (9, 1, {None})
    for name, model in (("Naive Bayes", GaussianNB()), ("Crammer–Singer", MulticlassSVM())):
        predicted = cross_val_predict(model, data.features, data.ranks, cv=PredefinedSplit(deal(data.ranks, 5)))
        assert entries[name].errors.accuracy.value == pytest.approx((predicted == data.ranks).mean())


def test_a_typed_matrix_stays_in_force_when_a_fold_lacks_a_class():
    points = source_points("disorder")
    entries = rivals.held_out(points.data, points.data, points.scaling, Classifier(code="pp.np.nn"), 1.0)
    typed = [entry for entry in entries if "your code" in entry.name]
    assert [entry.fault for entry in typed] == [None, None]
