"""The lift shows the scores as heights, and a kernel's surface as the sum of its bumps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.lift import lift_of
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import Settings
from tests.helpers import from_file, from_link, opened, send, to_file, to_link

RINGS = {"generator": "rings", "n": "40", "ranks": "3", "C": "10", "kernel": "rbf", "gamma": "0.5"}
SCENES = [{}, {"strategy": "ffm"}, RINGS, RINGS | {"kernel": "poly", "degree": "2"}]


def drawn(work, role):
    return [trace for trace in work.refresh().figure["data"] if trace["meta"]["role"] == role]


def places_of_objects(work):
    places = np.zeros((len(work.context().points.data), 2))
    for trace in drawn(work, "objects"):
        places[trace["customdata"]] = np.column_stack([trace["x"], trace["y"]])
    return places


@pytest.mark.parametrize("angle", ["-20", "135"])
@pytest.mark.parametrize("query", SCENES)
def test_from_the_side_the_scale_reads_each_score_and_threshold(query, angle):
    work = opened(lift="1", tilt="90", angle=angle, **query)
    trained = trained_of(work.context())
    (ticks,) = drawn(work, "ticks")
    read = np.poly1d(np.polyfit(ticks["y"], [float(text.replace("−", "-")) for text in ticks["text"]], 1))
    assert_allclose(read(places_of_objects(work)[:, 1]), trained.scores, atol=1e-9)
    for cut, threshold in zip(drawn(work, "cuts"), trained.thresholds, strict=True):
        assert_allclose(read(cut["y"][~np.isnan(cut["y"])]), threshold, atol=1e-9)
    (drops,) = drawn(work, "slacks")
    assert_allclose(drops["x"][::3], drops["x"][1::3])
    slacks = trained.largest_slacks
    assert_allclose(np.abs(read(drops["y"][::3]) - read(drops["y"][1::3])), slacks[slacks > 0], atol=1e-6)


def test_from_above_it_is_the_plane():
    work = opened(lift="1", tilt="0", angle="77")
    places, features = places_of_objects(work), work.context().points.data.features
    scale = np.ptp(places[:, 0]) / np.ptp(features[:, 0])
    assert_allclose(places - places[0], scale * (features - features[0]), atol=1e-12)


@pytest.mark.parametrize(
    ("query", "kernel"),
    [
        (RINGS, lambda z, x: rbf_kernel(z, x, 0.5)),
        (RINGS | {"kernel": "poly"}, lambda z, x: polynomial_kernel(z, x, 3, 0.5, 1)),
    ],
)
def test_the_bumps_add_up_to_the_surface(query, kernel):
    work = opened(lift="1", **query)
    whole = lift_of(work.context())
    trained, points = whole.trained, whole.grid.reshape(-1, 2)
    signs = np.where(trained.ranks[:, None] > np.arange(2), 1, -1)
    expected = kernel(points, trained.data.features) * (signs * trained.fit.multipliers).sum(axis=1)
    total = np.zeros(len(points))
    for count, index in enumerate(whole.bumps.order.tolist()):
        assert_allclose(lift_of(send(work, "bumps", count)).heights.ravel(), total, atol=1e-7)
        bump = lift_of(send(work, "select", index=index)).own_bump.ravel()
        assert_allclose(bump, expected[:, index], atol=1e-7)
        total += bump
    assert_allclose(total, whole.heights.ravel(), atol=1e-6)
    assert send(work, "bumps", len(whole.bumps.order)).settings.bumps == -1


@pytest.mark.parametrize("query", SCENES)
def test_an_object_that_is_dropped_where_it_appears_stays_there(query):
    work = opened(lift="1", **query)
    before = work.context().points.data.features
    x, y = places_of_objects(work)[5]
    assert_allclose(send(work, "move", index=5, x=x, y=y).points.data.features, before, atol=0.03)


def test_a_turn_is_kept_in_a_link_and_a_file_and_stays_within_its_limits():
    work = opened(**RINGS)
    send(work, "lift", True)
    state = send(work, "orbit", tilt=140, angle=200.4).state
    settings = work.context().settings
    assert (settings.lift, settings.tilt, settings.angle) == (True, 90, -160)
    assert from_link(to_link(state))[0][Settings] == from_file(to_file(state))[Settings] == settings


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_lifted_within_the_picture(preset, kernel):
    for tilt in ("0", "25", "60", "90"):
        places = places_of_objects(opened(preset=preset, kernel=kernel, lift="1", tilt=tilt, angle="50"))
        assert (np.abs(places) < [1.65, 1.04]).all()
