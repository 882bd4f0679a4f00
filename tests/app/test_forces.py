"""The tug of war, held to the multipliers and to counts made by hand, and what the pages say with it."""

import re
from dataclasses import replace

import numpy as np
import pytest

from ordinal_core.data.generators import Recipe
from ordinal_lab.engine import explain
from ordinal_lab.engine.forces import ignored_shifts, tug
from ordinal_lab.engine.methods import trained_of
from ordinal_lab.features.compare.page import swept
from ordinal_lab.state.points import own_points
from tests import oracles
from tests.app.helpers import opened, scene, send


def weighted_scene(seed, **settings):
    data = Recipe(["bands", "thin"][seed % 2], 30, 4, 0.2 + seed % 5 / 2, seed).generate()
    weights = np.random.RandomState(seed).randint(1, 4, len(data)) / 2 if seed % 3 == 0 else None
    return scene(own_points(replace(data, weights=weights), False), **settings)


@pytest.mark.parametrize(
    ("threshold", "pairs", "up", "down"), [(1, "tfm", 6, 2), (2, "tfm", 3, 4), (1, "ffm", 6, 6), (2, "ffm", 9, 4)]
)
def test_the_counts_of_the_opening_scene(threshold, pairs, up, down):
    found = tug(trained_of(scene()), threshold, 5.95, pairs)
    assert (found.up.sum(), found.down.sum()) == (up, down)


def test_the_verdict_says_who_outvotes_whom():
    cause = (
        "Between h₃ and h₂, “good” is outvoted: “fair” pushes h₂ up, 6 to 2, and “excellent” pushes h₃ down, 4 to 3."
    )
    assert cause in explain.verdict(trained_of(scene())).reason


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
def test_at_the_optimum_the_forces_are_the_multipliers_of_the_shifted_objects(seed, strategy):
    trained = trained_of(weighted_scene(seed, strategy=strategy, C=0.7))
    for i, h in enumerate(trained.thresholds):
        found, shifted = tug(trained, i, h), trained.fit.multipliers[:, i] * (trained.fit.slacks[:, i] > 0)
        by_rank = np.bincount(trained.ranks, shifted)
        assert (found.up + found.down) * 0.7 / 2 == pytest.approx(by_rank)
        assert (found.up[i + 1 :].sum(), found.down[: i + 1].sum()) == (0, 0)


def test_every_reversal_is_explained_and_a_rank_that_is_said_to_lose_does():
    losses = 0
    for seed in range(60):
        trained = trained_of(weighted_scene(seed))
        found, reason = trained.fit.diagnosis, explain.verdict(trained).reason
        if len(found.disordered) and not found.orderable and not trained.rule.is_flat:
            scores = re.findall(r"(?:up|down), ([\d.]+\d|\d) to (\d+(?:\.\d+)?)", reason)
            assert len(scores) / 2 + reason.count("only the midpoints cross") == len(found.disordered)
            assert all(float(winners) > float(losers) for winners, losers in scores)
            losses += len(scores)
    assert losses > 30


@pytest.mark.parametrize("seed", range(20))
def test_the_ignored_shifts_are_what_ffm_would_add_to_tfms_loss(seed):
    trained = trained_of(weighted_scene(seed))
    shifts, given = ignored_shifts(trained), (trained.scores, trained.ranks, trained.thresholds)
    assert shifts.sum() == pytest.approx(oracles.loss(*given, "ffm") - oracles.loss(*given, "tfm"), abs=1e-7)
    assert shifts.any() or trained.fit.diagnosis.solves_ffm


def test_the_sweep_says_where_the_verdict_turns():
    assert swept(scene()).summary.endswith("violated from C = 8.21, equivalent from C = 26.9.")


@pytest.mark.parametrize("preset", ["crossing", "thin_middle", "disorder"])
def test_a_click_on_the_sweep_lands_in_the_band_that_was_clicked(preset):
    work = opened("compare", preset=preset)
    turns = [turn for turn, _ in swept(work.context()).changes]
    for C in [turn * factor for turn in turns for factor in (0.99, 1.01)]:
        landed = trained_of(send(work, "sweep click", x=np.log10(C)), "tfm")
        assert landed.fit.diagnosis.verdict == trained_of(scene(preset, C=C)).fit.diagnosis.verdict
        assert float(f"{landed.C:.3g}") == landed.C


@pytest.mark.parametrize(("offset", "verdict"), [(-0.46, "violated"), (0.46, "disordered"), (0.49, "disordered")])
def test_a_click_on_an_experiments_bar_opens_the_verdict_of_that_part(offset, verdict):
    work = opened("experiments", verdicts_draws="20")
    context = send(work, "cell", column=5, row=1, x=5 + offset)
    assert (context.points.source.noise, trained_of(context).fit.diagnosis.verdict) == (2, verdict)
