"""The dual's climb on the Playground."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ordinal_lab.features.plane.climb import position_of
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import Settings
from tests.helpers import from_link, opened, send, to_link


def tool(work, name):
    return next(each for each in work.refresh().tools if each["name"] == name)


def test_the_start_counts_the_multipliers_of_each_strategy():
    assert "TFM has 48 multipliers" in opened(dual="0").refresh().verdict.reason
    assert "FFM has 102 multipliers" in opened(dual="0", strategy="ffm").refresh().verdict.reason


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
@pytest.mark.parametrize("preset", sorted(PRESETS.keys() - {"tips", "diabetes"}))
def test_it_ends_on_the_apps_own_model(preset, strategy, kernel):
    work = opened(preset=preset, strategy=strategy, kernel=kernel, dual="1")
    assert work.refresh().figure["data"]
    end = position_of(send(work, "dual", 9999))
    trained = trained_of(work.context())
    assert 2 * end.values[-1] == pytest.approx(trained.fit.objective, rel=1e-5)
    assert np.diff(end.values).min() >= -1e-9
    assert_allclose(end.model.scores, trained.scores)
    assert "takes another way" in work.refresh().verdict.reason


def test_a_long_climb_jumps_to_its_end_and_says_so():
    assert "jumps to the end" in opened(C="100", dual="9999").refresh().verdict.reason


def test_the_pushes_end_where_the_direction_does():
    work = opened(dual="6")
    traces = work.refresh().figure["data"]
    (arrow,) = (np.array([t["x"], t["y"]]) for t in traces if t["meta"]["role"] == "sum")
    pushes = np.hstack([np.array([np.diff(t[c])[::3] for c in "xy"]) for t in traces if t["meta"]["role"] == "pushes"])
    drawn, direction = np.diff(arrow).ravel(), position_of(work.context()).model.rule.direction
    assert_allclose(pushes.sum(axis=1), drawn, atol=1e-3)
    assert_allclose(drawn / np.linalg.norm(drawn), direction / np.linalg.norm(direction))


def test_a_multiplier_set_by_hand_keeps_the_balance_and_goes_into_the_link():
    work = opened(dual="3")
    send(work, "select", index=12)
    assert "should be the full 0.50" in work.refresh().hint
    send(work, "multiplier", 0.3)
    send(work, "partner", tool(work, "partner")["options"][-1]["value"])
    context = send(work, "multiplier", 0.2)
    position = position_of(context)
    assert (len(position.own_moves), position.multipliers[12].sum()) == (1, pytest.approx(0.2))
    assert_allclose((position.climb.dual.sides * position.multipliers).sum(axis=0), 0, atol=1e-12)
    assert position.values[-1] < position.climb.values[4]
    assert from_link(to_link(context.state))[0][Settings] == context.settings
    assert position_of(send(work, "dual", 4)).own_moves == []


def test_steps_by_hand_that_name_no_object_are_ignored():
    assert position_of(opened(dual="2", own_moves="9,0,1,0.5,0,500,1,0.5,0,1").context()).own_moves == []


def test_a_large_scene_offers_a_smaller_one():
    work = opened(generator="bands", n="200")
    send(work, "climb", True)
    view = work.refresh()
    assert "at most 60" in view.verdict.reason
    work.handle(view.offers[0]["event"])
    assert work.refresh().verdict.headline == "The start"
