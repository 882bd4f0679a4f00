"""The picture of one object's two losses."""

import numpy as np
import pytest

from ordinal_core.data.generators import Recipe
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.models.losses import ObjectLoss
from tests import oracles
from tests.helpers import opened, scene, send


def trace_of(view, role):
    [trace] = [trace for trace in view.figure["data"] if trace["meta"]["role"] == role]
    return trace


@pytest.mark.parametrize("seed", range(5))
def test_the_losses_add_up_to_the_objective_bound_the_errors_and_part_where_18_fails(seed):
    trained = trained_of(scene(Recipe("bands", 40, 5, 0.3, seed)))
    assert trained.diagnosis.verdict == "violated"
    y, h = trained.data.ranks, trained.thresholds
    losses = [ObjectLoss(trained, index) for index in range(len(y))]
    own = {name: np.array([each.losses(np.array([each.score]), name)[0] for each in losses]) for name in ("tfm", "ffm")}
    for name, values in own.items():
        assert values.sum() == pytest.approx(oracles.loss(trained.scores, y, h, name))
    fails = np.array(oracles.theorem3_excess(trained.scores, y, h)) > 1e-7
    assert np.array_equal(own["ffm"] - own["tfm"] > 1e-7, fails)
    assert [("(18) fails" in each.verdict.reason) for each in losses] == fails.tolist()
    scores = np.linspace(h[0] - 3, h[-1] + 3, 301)
    for each in losses[::4]:
        assert (each.losses(scores, "ffm") >= each.ranks_off(scores)).all()
        assert (each.losses(scores, "tfm") >= (each.ranks_off(scores) > 0)).all()


def test_under_disorder_equal_losses_are_not_said_to_pass():
    assert "only because two thresholds have crossed" in opened(loss="10").refresh().verdict.reason


def test_a_drag_moves_the_object_along_the_curves():
    work = opened(C="10", loss="17")
    assert len(trace_of(work.refresh(), "on-loss")["x"]) == 2
    for x, y, count in ((3.3, 2.8, 2), (2.5, 2.1, 1)):
        view = work.preview({"type": "move", "index": 17, "x": x, "y": y})
        marks = trace_of(view, "on-loss")
        assert len(marks["x"]) == count
        for role, height in (("tfm loss", marks["y"].min()), ("ffm loss", marks["y"].max())):
            curve = trace_of(view, role)
            assert np.interp(marks["x"][0], curve["x"], curve["y"]) == pytest.approx(height)


def test_the_picture_follows_the_selection_and_goes_into_links_and_decks():
    work = opened(loss="17")
    send(work, "select", index=3)
    assert work.address()["loss"] == "3"
    send(work, "add to deck")
    work.open("lessons", {"lesson": "my-deck"})
    assert work.refresh().verdict.headline == "Object 3"
    work.visit("playground")
    send(work, "remove", index=0)
    assert "loss" not in work.address()
    assert opened(loss="999").refresh().verdict.headline == "Disorder"
