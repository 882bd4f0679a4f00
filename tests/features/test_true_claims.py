"""What the comparison says about C and about the ignored objects is checked against the oracles."""

import re

import numpy as np
import pytest

from ordinal_core.data.generators import Recipe
from ordinal_lab.features.compare.causes import causes_of
from ordinal_lab.features.compare.sweeping import swept
from ordinal_lab.features.plane.compared import comparison
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.state.presets import PRESETS
from tests import oracles
from tests.helpers import ManualRunner, opened, scene, send

SMALL_PRESETS = [{"preset": name} for name in PRESETS if name not in ("tips", "diabetes")]
GENERATED = [{"n": "24", "noise": "0.3", "seed": str(seed)} for seed in range(4)]
KERNELS = [{"n": "16", "noise": "0.5", "kernel": kernel} for kernel in ("rbf", "poly")]


def printed_starts(context):
    return re.findall(r"(\w+) from C = (\S+?)[,.](?: |$)", swept(context).summary)


@pytest.mark.parametrize("query", [*SMALL_PRESETS, *GENERATED, *KERNELS], ids=str)
def test_a_C_that_starts_a_verdict_gives_it_when_typed_or_clicked(query):
    work = opened("compare", **query)
    starts = printed_starts(work.context())
    assert len(starts) == len(swept(work.context()).bands) - 1
    for verdict, text in starts:
        typed = opened("compare", **query)
        assert trained_of(send(typed, "C", text), "tfm").diagnosis.verdict == verdict
        assert (typed.context().settings.C, typed.notices) == (float(text), ())
        assert swept(work.context()).verdict_at(float(text)) == verdict
        clicked = send(work, "sweep click", x=np.log10(float(text)) + 1e-9)
        assert trained_of(clicked, "tfm").diagnosis.verdict == verdict


def oracle_verdict(data, C):
    scores = data.features @ oracles.primal(data.features, data.ranks, C, "tfm")[0]
    weights = np.ones(len(data))
    thresholds = [np.mean(oracles.flat_bottom(scores, data.ranks, "tfm", i, weights)) for i in range(max(data.ranks))]
    if (np.diff(thresholds) < 0).any():
        return "disordered"
    return "violated" if oracles.theorem3_excess(scores, data.ranks, thresholds).max() > 1e-7 else "equivalent"


def test_the_opening_scenes_verdicts_start_at_the_printed_numbers_and_no_earlier():
    context = scene()
    starts = printed_starts(context)
    assert [verdict for verdict, _ in starts] == ["violated", "equivalent"]
    for (verdict, text), last_digit in zip(starts, (0.001, 0.01), strict=True):
        assert oracle_verdict(context.points.data, float(text)) == verdict
        assert oracle_verdict(context.points.data, float(text) - last_digit) != verdict


@pytest.mark.parametrize("route", ["playground", "compare", "worked"])
def test_the_track_has_the_banners_verdict_at_any_typed_C(route):
    runner = ManualRunner()
    work = opened(route, runner, preset="crossing")
    runner.drain(work)
    runner.finish_silent(work)
    for C in np.linspace(26.9, 26.96, 25).tolist():
        send(work, "C", C)
        view = runner.drain(work)
        [option] = [each for each in view.controls[-1]["options"] if each["value"] == C]
        assert option["help"] == view.verdict.headline


@pytest.mark.parametrize("source", ["crossing", *(Recipe("bands", 30, 4, 0.7, seed) for seed in range(5))])
def test_the_ignored_objects_that_are_said_to_push_in_ffm_do(source):
    context = scene(source, C=1.0, left="ffm", right="tfm")
    causes, data = causes_of(comparison(context)), context.points.data
    scores = data.features @ oracles.primal(data.features, data.ranks, 1.0, "ffm")[0]
    weights = np.ones(len(data))
    pushes = []
    for j, i in zip(causes.objects, causes.thresholds, strict=True):
        threshold = np.mean(oracles.flat_bottom(scores, data.ranks, "ffm", i, weights))
        side = 1 if data.ranks[j] > i else -1
        assert data.ranks[j] not in (i, i + 1)
        pushes.append(side * (scores[j] - threshold) < 1 + 1e-6)
    assert causes.pushes_in_ffm.tolist() == pushes
    assert f"in which {sum(pushes)} of them push" in causes.explanation


def test_no_cause_is_named_where_the_strategies_agree_or_are_not_both_shown():
    assert causes_of(comparison(scene(C=50.0))) is None
    assert causes_of(comparison(scene(right="explicit"))) is None
