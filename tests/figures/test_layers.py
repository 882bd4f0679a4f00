"""Each layer draws what the model found, and the legend lists exactly what is drawn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ordinal_core.data.generators import Recipe
from ordinal_lab.features.plane.compared import comparison_picture, comparison_with_forces
from ordinal_lab.features.plane.fits import frame_of, trained_of
from ordinal_lab.features.plane.menus import layers_menu
from ordinal_lab.features.plane.tug import tug_view
from ordinal_lab.features.plane.views import fit_picture
from ordinal_lab.figures.layers import LAYERS
from ordinal_lab.figures.traces import LEGEND_KEY
from ordinal_lab.state.scene import Settings
from tests.figures.drawn import is_filled, legend, pieces, roles
from tests.helpers import from_link, opened, scene

EVERY_LAYER = frozenset(LAYERS)
# Texts, and the lines that divide or connect the parts of a picture, explain themselves.
SELF_EXPLAINING = {"labels", "values", "totals", "sums", "knot", "balance", "middle", "rows", "loss-edge", "stem"}
SCENES = {
    "overlapping": {},
    "ten ranks": {"source": Recipe(size=200, n_ranks=10)},
    "rbf": {"kernel": "rbf", "C": 10.0},
    "polynomial": {"source": Recipe(size=60), "kernel": "poly"},
}


def offered(context):
    """Return the text of the Layers menu."""
    return repr(layers_menu(context))


def test_each_layer_is_filed_under_its_own_name():
    assert [layer.name for layer in LAYERS.values()] == list(LAYERS)
    assert {name for name, layer in LAYERS.items() if layer.is_default} == Settings().layers


@pytest.mark.parametrize("name", LAYERS)
def test_each_layer_is_in_the_menu_and_adds_to_the_legend(name):
    sources = ["crossing", "disorder_of_midpoints", Recipe(size=60, n_ranks=5)]
    added = set()
    for source in sources:
        with_it = fit_picture(scene(source, layers=frozenset({name}))).figure
        without = fit_picture(scene(source, layers=frozenset())).figure
        added |= legend(with_it).keys() - legend(without).keys()
        assert roles(without) == {"objects", "rows"}
    assert added
    assert LAYERS[name].label in offered(scene(Recipe()))


def test_a_link_may_still_name_the_map_to_no_effect():
    state, faults = from_link({"layers": "margins,map"})
    assert not faults
    assert state[Settings].layers == {"margins"}
    assert "map" not in offered(scene())


@pytest.mark.parametrize("source", ["crossing", "one_outlier", "binary_no_free", Recipe(size=800, n_ranks=5)])
@pytest.mark.parametrize(
    ("draw", "settings"),
    [
        (fit_picture, {"selected": 1}),
        (tug_view, {"threshold": 1}),
        (comparison_picture, {}),
        (comparison_with_forces, {"threshold": 1, "view": "overlaid"}),
    ],
)
def test_the_legend_lists_everything_that_is_drawn_once_and_nothing_else(source, draw, settings):
    figure = draw(scene(source, layers=EVERY_LAYER, **settings)).figure
    listed = [trace["name"] for trace in figure["data"] if trace["showlegend"]]
    drawn = {trace["name"] for trace in figure["data"] if trace["meta"]["role"] not in {LEGEND_KEY, *SELF_EXPLAINING}}
    assert sorted(listed) == sorted(drawn)
    assert "" not in drawn


@pytest.mark.parametrize("route", ["playground", "compare", "multiclass"])
def test_the_two_kinds_of_support_object_differ_in_the_legend_at_any_size(route):
    entries = legend(opened(route, preset="crossing").refresh().figure)
    on_margin = entries["support, on margin"]["marker"]
    shifted = entries["support, shifted"]["marker"]
    assert on_margin["symbol"] != shifted["symbol"]
    assert on_margin["color"] != shifted["color"]


@pytest.mark.parametrize("C", [0.01, 1.0, 100.0])
def test_two_ranks_have_nothing_about_disorder_or_theorem_3(C):
    context = scene(Recipe(size=60, n_ranks=2), C=C, layers=EVERY_LAYER, selected=0)
    figure = fit_picture(context).figure
    assert not roles(figure) & {"disorder", "crossed", "outvoted", "outvoted-row", "violators", "excess", "allowed"}
    assert "@alarm" not in repr(figure)
    assert "TFM" not in repr(figure)
    assert "disorder" not in offered(context)
    assert "violators" not in offered(context)


@pytest.mark.parametrize("name", SCENES)
def test_the_bands_cover_the_points_within_1_of_a_threshold(name):
    context = scene(**SCENES[name])
    trained = trained_of(context)
    frame = frame_of(context.points)
    probes = np.random.RandomState(0).uniform(frame.low, frame.high, (500, 2))
    distances = np.abs(trained.project(probes)[:, None] - trained.thresholds).min(axis=1)
    is_clear_of_edges = np.abs(distances - 1) > 0.05  # curves are traced on a grid
    is_shaded = is_filled(pieces(fit_picture(context).figure, "bands"), probes)
    assert (is_shaded == (distances < 1))[is_clear_of_edges].all()


@pytest.mark.parametrize("name", ["overlapping", "ten ranks", "rbf"])
def test_a_bracket_spans_its_own_margin_through_the_thresholds_name(name):
    context = scene(**SCENES[name])
    trained = trained_of(context)
    figure = fit_picture(context).figure
    names = np.vstack(pieces(figure, "labels"))
    brackets = pieces(figure, "brackets")
    assert len(brackets) == len(trained.thresholds)
    whole = [(bracket, h) for bracket, h in zip(brackets, trained.thresholds, strict=True) if len(bracket) == 8]
    assert whole  # with a kernel, a margin may have no edge near the name
    for bracket, threshold in whole:
        low_end, middle, _, high_end = bracket[2:6]
        assert_allclose(trained.project(np.array([low_end, middle, high_end])) - threshold, [-1, 0, 1], atol=0.05)
        assert (names == middle).all(axis=1).any()


@pytest.mark.parametrize(("strategy", "rows"), [("tfm", [0, 1]), ("ffm", [0, 1, 2, 3])])
def test_on_the_score_axis_a_margin_covers_the_rows_that_its_threshold_listens_to(strategy, rows):
    context = scene(strategy=strategy, threshold=1)
    threshold = trained_of(context).thresholds[0]
    probes = np.array([[threshold - 0.9, 0], [threshold + 0.9, 1], [threshold + 0.9, 2], [threshold + 0.9, 3]])
    outlines = pieces(tug_view(context).figure, "bands", "x2")
    assert np.flatnonzero(is_filled(outlines, probes)).tolist() == rows
    assert not is_filled(outlines, np.array([[threshold + 0.9, 0], [threshold - 0.9, 1]])).any()


def test_a_multiclass_margin_is_a_band_along_the_borders():
    figure = opened("multiclass", preset="crossing").refresh().figure
    middles = np.array([border.mean(axis=0) for border in pieces(figure, "hyperplanes")])
    assert is_filled(pieces(figure, "bands"), middles).all()
    assert not is_filled(pieces(figure, "bands"), np.array([[0.0, 0.0], [6.0, 5.0]])).any()
