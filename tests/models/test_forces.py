"""The tug of war, held to the multipliers and to counts made by hand, and what the pages say with it."""

import re
from dataclasses import replace

import numpy as np
import pytest

from ordinal_core.data.generators import Recipe
from ordinal_lab.features.compare.sweeping import swept
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.models import explain
from ordinal_lab.models.forces import Tug, ignored_shifts, votes, with_all_objects_counted
from ordinal_lab.state.points import own_points
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import Settings
from tests import oracles
from tests.helpers import ManualRunner, opened, scene, send


def weighted_scene(seed, **settings):
    data = Recipe(["bands", "thin"][seed % 2], 30, 4, 0.2 + seed % 5 / 2, seed).generate()
    weights = np.random.RandomState(seed).randint(1, 4, len(data)) / 2 if seed % 3 == 0 else None
    return scene(own_points(replace(data, weights=weights), False), **settings)


@pytest.mark.parametrize(
    ("threshold", "pairs", "up", "down"), [(1, "tfm", 6, 2), (2, "tfm", 3, 4), (1, "ffm", 6, 6), (2, "ffm", 9, 4)]
)
def test_the_counts_of_the_opening_scene(threshold, pairs, up, down):
    found = votes(trained_of(scene()), threshold, 5.95, pairs)
    assert (found.up.sum(), found.down.sum()) == (up, down)


def test_show_why_says_who_outvotes_whom():
    cause = (
        "At 5.92, “good”, with only 3 objects, is outvoted: “fair” pushes h₂ up, 6 to 2, and “excellent” pushes h₃ "
        "down, 4 to 3."
    )
    assert cause in opened(threshold="2").refresh().grid["explanation"]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
def test_at_the_optimum_the_forces_are_the_multipliers_of_the_shifted_objects(seed, strategy):
    trained = trained_of(weighted_scene(seed, strategy=strategy, C=0.7))
    for i, h in enumerate(trained.thresholds):
        found, shifted = votes(trained, i, h), trained.fit.multipliers[:, i] * (trained.fit.slacks[:, i] > 0)
        by_rank = np.bincount(trained.ranks, shifted)
        assert (found.up + found.down) * 0.7 / 2 == pytest.approx(by_rank)
        assert (found.up[i + 1 :].sum(), found.down[: i + 1].sum()) == (0, 0)


def test_every_reversal_is_explained_and_a_rank_that_is_said_to_lose_does():
    losses = 0
    for seed in range(60):
        trained = trained_of(weighted_scene(seed))
        found, reason = trained.fit.diagnosis, explain.verdict_details(trained)
        if len(found.disordered) and not found.orderable and not trained.rule.is_flat:
            scores = re.findall(r"(?:up|down), ([\d.]+\d|\d) to (\d+(?:\.\d+)?)", reason)
            assert len(scores) / 2 + reason.count("only the midpoints cross") == len(found.disordered)
            assert all(float(winners) > float(losers) for winners, losers in scores)
            losses += len(scores)
    assert losses > 30


@pytest.mark.parametrize("preset", ["crossing", "disorder", "thin_middle"])
def test_the_votes_that_are_quoted_are_those_at_the_place_that_is_named(preset):
    for threshold in trained_of(scene(preset)).outvoted[0] + np.arange(2):
        work = opened(preset=preset, threshold=str(threshold))
        place, score = re.search(
            r"back at (\S+), .* outvotes .*, (\d+ to \d+)\.", work.refresh().verdict.reason
        ).groups()
        held = work.preview({"type": "pull", "panel": 1, "x": float(place.replace("−", "-")), "y": 0})
        assert re.search(rf"is pushed (up|down), {score},", held.verdict.reason)
        assert f"At {place}," in explain.verdict_details(trained_of(scene(preset)))


def test_a_threshold_that_is_not_at_fault_points_to_the_one_that_is():
    assert opened(C="24", threshold="2").refresh().verdict.reason.endswith("Some would push h₃.")


@pytest.mark.parametrize("seed", range(20))
def test_the_ignored_shifts_are_what_ffm_would_add_to_tfms_loss(seed):
    trained = trained_of(weighted_scene(seed))
    shifts, given = ignored_shifts(trained), (trained.scores, trained.ranks, trained.thresholds)
    assert shifts.sum() == pytest.approx(oracles.loss(*given, "ffm") - oracles.loss(*given, "tfm"), abs=1e-7)
    assert shifts.any() or trained.fit.diagnosis.solves_ffm


def test_the_sweep_says_where_the_verdict_turns():
    assert swept(scene()).summary.endswith("violated from C = 8.208, equivalent from C = 26.94.")


@pytest.mark.parametrize("preset", ["crossing", "thin_middle", "disorder"])
def test_a_click_on_the_sweep_lands_in_the_band_that_was_clicked(preset):
    work = opened("compare", preset=preset)
    turns = [turn for turn, _ in swept(work.context()).bands[1:]]
    for C in [turn * factor for turn in turns for factor in (0.99, 1.01)]:
        landed = trained_of(send(work, "sweep click", x=np.log10(C)), "tfm")
        assert landed.fit.diagnosis.verdict == trained_of(scene(preset, C=C)).fit.diagnosis.verdict
        assert float(f"{landed.C:.3g}") == landed.C


@pytest.mark.parametrize(("offset", "verdict"), [(-0.46, "violated"), (0.46, "disordered"), (0.49, "disordered")])
def test_a_click_on_an_experiments_bar_opens_the_verdict_of_that_part(offset, verdict):
    work = opened("experiments", verdicts_draws="20")
    context = send(work, "cell", column=5, row=1, x=5 + offset)
    assert (context.points.source.noise, trained_of(context).fit.diagnosis.verdict) == (2, verdict)


def in_role(view, role, axis="x2"):
    return [trace for trace in view.figure["data"] if (trace["meta"]["role"], trace.get("xaxis", "x")) == (role, axis)]


def totals(view, axis="x4"):
    return [trace["text"][0] for trace in in_role(view, "totals", axis)]


def arrow_directions(view, role):
    return [int(np.sign(step)) for trace in in_role(view, role) for step in trace["x"][1::3] - trace["x"][::3]]


@pytest.mark.parametrize(("threshold", "up", "down", "more_up", "more_down"), [(2, 6, 2, 0, 4), (3, 3, 4, 6, 0)])
def test_a_pulled_threshold_draws_those_counts_as_arrows_and_totals(threshold, up, down, more_up, more_down):
    work = opened(threshold=str(threshold))
    before = work.refresh()
    view = work.preview({"type": "pull", "panel": 1, "x": 5.95, "y": 0})
    assert sorted(arrow_directions(view, "forces")) == [-1] * down + [1] * up
    assert sorted(arrow_directions(view, "ignored-forces")) == [-1] * more_down + [1] * more_up
    assert {f"{up} push it up", f"{down} push it down", f"{more_up + more_down} more ignored"} < set(totals(view))
    assert np.sign(in_role(view, "knot", "x4")[0]["x"][0]) == np.sign(up - down)
    assert "held at 5.95" in view.verdict.headline
    send(work, "pull", 1.0)
    assert work.refresh() is before


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
def test_the_totals_balance_at_rest_and_their_difference_is_the_slope_of_the_loss(seed, strategy):
    trained = trained_of(weighted_scene(seed, strategy=strategy, C=0.7))
    for i in range(len(trained.thresholds)):
        optimum = Tug(trained, i)
        assert optimum.forces * 0.7 / 2 == pytest.approx(trained.fit.multipliers[:, i])
        assert optimum.votes.up.sum() == pytest.approx(optimum.votes.down.sum())
        pulled = Tug(trained, i, np.random.RandomState(seed + i).uniform(-2, 2))
        before, here, beyond = (
            0.7 * oracles.loss(trained.scores, trained.ranks, each, strategy, trained.data.weights)
            for each in (
                trained.thresholds,
                pulled.shown.thresholds,
                replace(pulled, pull=pulled.pull + 1e-7).shown.thresholds,
            )
        )
        assert pulled.loss_and_rise[1] == pytest.approx(here - before, abs=1e-8)
        assert 0.7 * (pulled.votes.down.sum() - pulled.votes.up.sum()) == pytest.approx(
            (beyond - here) / 1e-7, abs=1e-5
        )


@pytest.mark.parametrize("seed", range(20))
def test_with_the_ignored_objects_tfms_direction_gets_its_best_thresholds_in_order(seed):
    truncated = trained_of(weighted_scene(seed))
    held, weights = with_all_objects_counted(truncated), truncated.data.weights
    weights = np.ones(len(truncated.data)) if weights is None else weights
    for i, h in enumerate(held.thresholds):
        assert h == pytest.approx(np.mean(oracles.flat_bottom(truncated.scores, truncated.ranks, "ffm", i, weights)))
        assert Tug(held, i).votes.up.sum() == pytest.approx(Tug(held, i).votes.down.sum())
    assert (np.diff(held.thresholds) >= 0).all()


@pytest.mark.parametrize("route", ["playground", "compare"])
def test_the_three_stages_of_the_opening_scene(route):
    work = opened(route)
    work.handle(work.refresh().offers[0]["event"])
    assert "“fair” still outvotes “good”, 6 to 2. It ignores 6 of “excellent”" in work.refresh().verdict.reason
    send(work, "tug", "all")
    assert "slides from 6.41 to 5.90, and rests where the pushes balance, 6 to 6" in work.refresh().verdict.reason
    assert opened(route, **work.address()).refresh().verdict == work.refresh().verdict
    send(work, "tug", "turned")
    assert "turns by 9.2°" in work.refresh().verdict.reason
    assert (send(work, "threshold", 0).settings.tug, work.refresh().tools) == ("own", ())


def test_many_forces_are_summed_by_rank():
    view = opened(n="2000", ranks="5", noise="1", threshold="2").refresh()
    trained = trained_of(scene(Recipe(size=2000, n_ranks=5, noise=1)))
    expected = np.bincount(trained.ranks, 2 * trained.fit.multipliers[:, 1])[1:3]
    assert arrow_directions(view, "forces") == [1, -1]
    assert [float(text) for text in in_role(view, "sums")[-1]["text"]] == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_stage_of_every_preset_can_be_drawn_and_pulled(preset):
    settings = [{"strategy": each} for each in ("tfm", "ffm", "auto", "explicit")] + [{"tug": "all"}, {"kernel": "rbf"}]
    pairs = [
        {"tug": "turned"},
        {"left": "prank", "right": "tfm"},
        {"view": "overlaid"},
        {"left": "ensemble", "right": "prank"},
    ]
    for route, changes in [*(("playground", each) for each in settings), *(("compare", each) for each in pairs)]:
        work = opened(route, preset=preset, threshold="1", **changes)
        work.state = work.state.set(Settings, is_presenting=True, hidden=frozenset({"details"}))
        for view in (work.refresh(), work.preview({"type": "pull", "value": 1e9})):
            assert view.tools
            assert "nan" not in view.verdict.reason
            assert as_bytes(view)


def test_the_grid_is_banded_for_tfm_and_full_for_ffm():
    assert opened().refresh().grid is None  # it belongs to Show why
    truncated, full = (method["pushes"] for method in opened(threshold="2").refresh().grid["methods"])
    assert truncated == [[1, -1, 0, 0], [0, 1, -1, 0], [0, 0, 1, -1]]
    assert full == [[1, -1, -1, -1], [1, 1, -1, -1], [1, 1, 1, -1]]


@pytest.mark.parametrize("preset", ["crossing", "thin_middle", "disorder"])
def test_each_step_of_the_track_has_its_verdict_and_every_band_is_reached_and_played(preset):
    runner = ManualRunner()
    work = opened(runner=runner, preset=preset)
    assert work.refresh().controls[-1]["isAwaited"]
    outline, control = work.rerun_key(), runner.finish_silent(work).controls[-1]
    assert work.rerun_key() == outline

    def verdict(C):
        return trained_of(scene(preset, C=C)).diagnosis.verdict

    assert [option["tone"] for option in control["options"]] == [verdict(each["value"]) for each in control["options"]]
    bands = {name for _, name in swept(scene(preset)).bands}
    assert {option["tone"] for option in control["options"]} == set(map(verdict, control["played"])) == bands
