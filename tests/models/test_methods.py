"""Kernels and the relatives, as the pages draw and save them."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ordinal_core.data.generators import Recipe
from ordinal_core.data.saved_model import SavedModel
from ordinal_lab.features.plane.compared import METHOD, comparison, comparison_picture
from ordinal_lab.features.plane.fits import model_of, trained_of
from ordinal_lab.features.plane.views import fit_picture, with_editor
from ordinal_lab.figures.wire import plain
from ordinal_lab.models.saving import scene_model
from tests.helpers import (
    scene,
)


def coordinates(trace):
    points = np.column_stack([trace["x"], trace["y"]])
    return points[~np.isnan(points[:, 0])]


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_curves_follow_the_thresholds_and_the_model_file_predicts_alike(kernel):
    work = scene(Recipe("rings", 80, 3, 0.1), kernel=kernel, strategy="auto", C=10)
    trained, figure = trained_of(work), fit_picture(work).figure
    assert (trained.predicted == trained.data.ranks).mean() > 0.95
    curve = coordinates(next(trace for trace in figure["data"] if trace["meta"]["role"] == "hyperplanes"))
    assert (
        np.abs(trained.project(curve[np.abs(curve).max(axis=1) < 3])[:, None] - trained.thresholds).min(axis=1).max()
        < 0.02
    )
    model = SavedModel.from_bytes(scene_model(trained).to_bytes())
    assert_allclose(model.project(trained.data.features), trained.scores)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("view", ["side", "overlaid"])
@pytest.mark.parametrize("method", METHOD.names)
def test_every_method_can_stand_on_either_side(method, view, kernel):
    for sides in ({"left": method}, {"right": method}, {"left": method, "right": method}):
        work = scene(view=view, kernel=kernel, threshold=2, **sides)
        shown = comparison_picture(work)
        json.dumps(shown.figure, allow_nan=False, default=plain)
        assert sum(trace["meta"]["role"] == "hyperplanes" for trace in shown.figure["data"]) == 2
    assert len(comparison(work).differing) == 0


def test_the_page_says_why_sum_of_margins_fails():
    for C, words in ((0.01, "unbounded"), (5, "a = 0")):
        assert words in with_editor(scene(Recipe(), left="margins", margins_C=C), comparison_picture).verdict.reason


def test_prank_steps_one_correction_at_a_time():
    before, after = (model_of(scene(step=step), "prank") for step in (4, 5))
    centre = after.rule.centre
    gained = after.rule.direction - before.rule.direction
    moved = before.thresholds - after.thresholds + gained @ centre
    assert before.predicted[after.corrected] != after.data.ranks[after.corrected]
    assert set(np.abs(moved).round(9)) <= {0, 1}
    assert_allclose(gained, moved.sum() * (after.data.features[after.corrected] - centre))
    assert after.remark.startswith("Correction 5 of")
    assert not hasattr(after, "fit")  # it is no optimum, so it has no certificate
