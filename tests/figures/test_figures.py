"""What is drawn and said is what the model found."""

import json

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

from ordinal_core.data.dataset import Dataset
from ordinal_core.data.generators import Recipe
from ordinal_lab.features.compare.figures import sweep_figure
from ordinal_lab.features.compare.sweeping import swept
from ordinal_lab.features.plane.compared import comparison, comparison_picture
from ordinal_lab.features.plane.fits import frame_of, trained_of
from ordinal_lab.features.plane.views import fit_picture, with_editor
from ordinal_lab.figures.objects import drawn
from ordinal_lab.figures.style import themed
from ordinal_lab.figures.wire import plain
from ordinal_lab.state.points import own_points
from ordinal_lab.state.presets import PRESETS, TOPICS
from tests.figures.drawn import is_filled, legend, pieces, places, roles
from tests.helpers import scene
from tests.problems import CASES


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("strategy", ["tfm", "ffm", "auto"])
def test_every_preset_is_drawn_as_its_model(name, strategy):
    work = scene(name, strategy=strategy)
    trained = trained_of(work)
    figure = fit_picture(work).figure
    json.dumps(figure, allow_nan=False, default=plain)
    assert_allclose(
        [trained.project(line) for line in pieces(figure, "hyperplanes")],
        np.tile(trained.thresholds, (2, 1)).T,
        atol=1e-9,
    )
    centres = np.array([region.mean(axis=0) for region in pieces(figure, "regions")])
    assert (np.diff(trained.predict(centres)) > 0).all()
    names = {trace["name"] for trace in figure["data"] if trace["name"]}
    assert names == legend(figure).keys()


@pytest.mark.parametrize("name", CASES)
def test_every_hyperplane_of_a_case_is_in_the_first_view(name):
    work = scene(name)
    corners = trained_of(work).project(frame_of(work.points).corners())
    assert corners.min() < trained_of(work).thresholds.min() <= trained_of(work).thresholds.max() < corners.max()


def test_figures_are_valid_plotly():
    work = scene(Recipe(), layers=frozenset({"test", "margins"}), selected=1)
    overlaid = scene(view="overlaid", threshold=1)
    for shown in (fit_picture(work), fit_picture(overlaid), comparison_picture(work), comparison_picture(overlaid)):
        assert len(go.Figure(themed(shown.figure, "dark")).data) == len(shown.figure["data"])


def test_a_violators_segment_is_cut_into_allowed_and_excess():
    # The object at 9 must reach f = h₁ − 1 = 0.25, which is x = 0.5; the allowed 1.75 covers 3.5 of the way.
    figure = fit_picture(scene("one_outlier", selected=2)).figure
    assert_allclose(pieces(figure, "excess"), [[[9, 0], [4, 0]]], atol=1e-12)
    assert_allclose(pieces(figure, "allowed"), [[[4, 0], [0.5, 0]]], atol=1e-12)


def test_no_direction_is_explained_and_not_drawn():
    data = Dataset(np.ones((5, 2)), np.array([0, 1, 1, 1, 2]), ("a", "b"), ("low", "mid", "high"))
    shown = fit_picture(scene(own_points(data, True)))
    assert "a = 0" in shown.verdict.headline
    assert "“mid”" in shown.verdict.reason
    assert not places(shown.figure, "hyperplanes", "direction")


def test_a_solver_limit_keeps_the_points_on_screen():
    shown = with_editor(scene(Recipe(size=3000), solver="cvxopt"), fit_picture)
    assert "4,000 variables" in shown.verdict.reason
    assert len(shown.figure["data"]) == 4


def test_the_sample_of_a_large_scene_favours_violators():
    trained = trained_of(scene(Recipe(size=30_000, n_ranks=5)))
    shown = drawn(trained.data, trained)
    assert len(shown) == 10_000
    assert 0 < len(trained.fit.diagnosis.violators) < 5_000
    assert np.isin(trained.fit.diagnosis.violators, shown).all()


def test_the_shaded_region_is_where_predictions_differ():
    work = scene(view="overlaid")
    pair = comparison(work)
    shaded = pieces(comparison_picture(work).figure, "differ-region")
    probes = np.random.RandomState(0).uniform(0, 5, (2000, 2))
    differs = pair.left.predict(probes) != pair.right.predict(probes)
    assert (is_filled(shaded, probes) == differs).all()


def test_the_opening_scene_passes_through_all_three_verdicts():
    work = scene(solver="cvxopt")
    assert [swept(work).verdict_at(C) for C in (1, 10, 50)] == ["disordered", "violated", "equivalent"]
    assert_allclose(swept(work).paths[-1], swept(work, "ffm").paths[-1])


@pytest.mark.parametrize("name", ["crossing", "thin_middle", "disorder"])
def test_the_sweeps_shading_is_the_verdict_between_its_steps_too(name):
    work = scene(name)
    figure = sweep_figure(swept(work), swept(work, "ffm"), 1.0)
    changes = swept(work).bands[1:]
    assert changes
    for C in [turn * factor for turn, _ in changes for factor in (0.995, 1.005)]:
        shading = [
            trace["name"]
            for trace in figure["data"]
            for box in pieces({"data": [trace]}, "verdict")
            if box[:, 0].min() < C < box[:, 0].max()
        ]
        assert shading == [trained_of(scene(name, C=C)).fit.diagnosis.verdict]


def test_a_comparison_explains_the_selected_object():
    pair = comparison(scene("one_outlier"))
    # At x = 0 the score is 0: clear of TFM's margin at 1.25 − 1, and on FFM's at 1 − 1.
    assert pair.object_summary(0) == (
        "Object 0 is rank 0. TFM predicts rank 0, and does not need it. FFM predicts rank 0, and has it on a margin."
    )


def test_the_opening_picture_points_at_the_outvoted_rank_and_outlines_no_violator():
    work = scene()
    figure = fit_picture(work).figure
    data = work.points.data
    assert_allclose(np.vstack(pieces(figure, "outvoted")), data.features[data.ranks == 2])
    assert_allclose([trained_of(work).project(line)[0] for line in pieces(figure, "crossed")], [6.41, 5.49], atol=0.01)
    assert not {"violators", "slacks", "intervals", "direction"} & roles(figure)
    shapes = [trace for trace in figure["data"] if trace["meta"]["role"] == "objects" and "xaxis" not in trace]
    assert max(shapes, key=lambda trace: trace["marker"]["size"])["name"] == shapes[-1]["name"] == "good"
    support = data.features[trained_of(work).fit.support]
    assert places(figure, "shifted", "on-margin") == {tuple(point) for point in support}


def test_among_many_violators_only_the_worst_are_outlined_and_the_legend_says_so():
    work = scene(Recipe(size=2000, n_ranks=5))
    figure = fit_picture(work).figure
    excess = trained_of(work).diagnosis.excess
    worst = work.points.data.features[np.argsort(-excess)[:20]]
    assert places(figure, "violators") == {tuple(point) for point in worst}
    assert "violator, 20 worst" in legend(figure)


@pytest.mark.parametrize("name", CASES)
def test_only_a_case_of_two_features_has_a_second_axis(name):
    for view in (fit_picture(scene(name)), comparison_picture(scene(name))):
        assert view.figure["layout"]["yaxis"].get("visible", True) == (len(CASES[name]["X"][0]) == 2)


def test_every_preset_is_in_one_topic():
    assert sorted(name for names in TOPICS.values() for name in names) == sorted(PRESETS)


def test_the_names_of_downloads_tell_figures_apart():
    changes = [{}, {"C": 0.1}, {"C": 0.01}, {"strategy": "ffm"}, {"kernel": "rbf"}, {"source": "tips"}]
    views = [*(fit_picture(scene(**each)) for each in changes), comparison_picture(scene())]
    assert len({view.name for view in views}) == len(views)
    assert views[1].name == "crossed-thresholds-tfm-c-0.1-disordered"
    assert views[1].caption == "Preset “Crossed thresholds”: TFM, C = 0.1. Theorem 3's verdict on TFM: disordered."
