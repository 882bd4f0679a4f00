"""The verdict map, held to refits by another solver."""

import numpy as np
import pytest

from ordinal_lab.features.playground import verdict_map
from tests import oracles
from tests.helpers import ManualRunner, opened, scene, send

GOOD = 22


def inside(outlines, point):
    """By the number of edges that a ray to the right crosses."""
    crossings = 0
    for outline in outlines:
        (x, y), (next_x, next_y) = (outline - point).T, (np.roll(outline, -1, axis=0) - point).T
        cut = (y > 0) != (next_y > 0)
        crossings += (x[cut] - y[cut] * (next_x - x)[cut] / (next_y - y)[cut] > 0).sum()
    return crossings % 2 == 1


def shading_at(found, *point):
    [verdict] = [name for name, own in zip(verdict_map.VERDICTS, found.outlines, strict=True) if inside(own, point)]
    return verdict


def refitted(context, index, point):
    X, y = context.points.data.features.copy(), context.points.data.ranks
    X[index] = point
    scores = X @ oracles.primal(X, y, context.settings.C, "tfm")[0]
    h = [np.mean(oracles.flat_bottom(scores, y, "tfm", i, np.ones(len(y)))) for i in range(max(y))]
    if (np.diff(h) < -1e-6).any():
        return "disordered"
    return "violated" if max(oracles.theorem3_excess(scores, y, h)) > 1e-6 else "equivalent"


@pytest.fixture(scope="module")
def opening():
    context, partials = scene(C=10.0), []
    task = verdict_map.map_task(context, GOOD)
    found = task.run(lambda share, text="", partial=None: partials.append(partial)).value
    return context, task, found, list(dict.fromkeys(filter(None, partials)))


def test_the_good_object_has_a_narrow_violated_band_between_two_disordered_regions(opening):
    context, _, found, _ = opening
    assert context.points.data.features[GOOD].tolist() == [3.35, 2.4]
    row = [shading_at(found, x, 2.4) for x in np.linspace(0.01, 5.5, 100)]
    assert [name for i, name in enumerate(row) if i == 0 or name != row[i - 1]] == [
        "disordered",
        "violated",
        "disordered",
    ]
    assert row.count("violated") < 20
    assert "sampled" in found.summary("it", "violated")
    assert "No single move of it helps" in found.summary("it", "violated")
    assert "none makes TFM equivalent" in found.summary("it", "disordered")


def test_the_samples_and_the_shading_are_independent_refits(opening):
    context, task, found, _ = opening
    left, bottom, right, top = task.arguments[3]
    rng, tried = np.random.RandomState(0), np.argwhere(found.tried != verdict_map.UNKNOWN)
    for row, column in tried[rng.choice(len(tried), 60)]:
        point = left + (right - left) * column / 128, bottom + (top - bottom) * row / 128
        assert verdict_map.VERDICTS[found.tried[row, column]] == refitted(context, GOOD, point)
    anywhere = rng.uniform((left, bottom), (right, top), (60, 2))
    assert sum(shading_at(found, *point) == refitted(context, GOOD, point) for point in anywhere) >= 58


def test_it_sharpens_and_goes_on_from_where_it_was_stopped(opening):
    _, task, found, partials = opening
    detail = [sum(map(len, each.outlines[1])) for each in (*partials, found)]
    assert len(detail) == 5
    assert detail == sorted(detail)
    assert "so far" in partials[0].summary("it", "violated")
    reports = []
    resumed = task.run(lambda *_, **__: reports.append(1), earlier=found).value
    assert np.array_equal(resumed.tried, found.tried)
    assert len(reports) < 200


def test_objects_of_one_feature_get_a_map_along_their_line():
    context = scene("one_outlier")
    found = verdict_map.map_task(context, 2).run().value
    assert [shading_at(found, x, 0) for x in (0.5, 9)] == ["equivalent", "violated"]
    assert [refitted(context, 2, (x, 0)) for x in (0.5, 9)] == ["equivalent", "violated"]


def test_the_map_waits_to_be_asked_for_and_a_drag_neither_starts_it_nor_waits_for_it():
    runner = ManualRunner()
    work = opened(runner=runner, preset="one_outlier")
    send(work, "move", index=2, x=8, y=0)
    assert (bool(work.refresh()), runner.active) == (True, [])
    send(work, "select", index=2)
    assert (work.refresh().hint.startswith("Object 2"), runner.active) == (True, [])
    send(work, "map", True)
    work.refresh()
    rerun_key = work.rerun_key()
    send(work, "move", index=2, x=0.5, y=0)
    assert work.refresh().verdict.headline == "Equivalent"
    assert "sampled at 129 places" in runner.drain(work).hint
    assert (runner.submitted, work.rerun_key()) == (["Sampling the verdict map of object 2"], rerun_key)
    held = work.preview({"type": "move", "index": 2, "x": 5, "y": 0})
    assert "map" in {trace["meta"]["role"] for trace in held.figure["data"]}
    send(work, "select", index=1)
    assert ("sampled" in work.refresh().hint, runner.active) == (False, [])


def test_a_map_of_one_colour_is_not_drawn_and_offers_a_C_at_which_it_has_more():
    runner = ManualRunner()
    work = opened(runner=runner)
    send(work, "select", index=0)
    send(work, "map", True)
    view = runner.drain(work)
    assert "map" not in {trace["meta"]["role"] for trace in view.figure["data"]}
    offered = view.offers[0]["event"]
    assert f"At C = {offered['value']:g}" in view.hint
    work.handle(offered)
    found = verdict_map.map_task(work.context(), 0)
    left, bottom, right, top = found.arguments[3]
    places = [(x, y) for x in np.linspace(left, right, 5) for y in np.linspace(bottom, top, 5)]
    assert len({refitted(work.context(), 0, place) for place in places}) > 1
