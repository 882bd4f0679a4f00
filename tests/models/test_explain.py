"""What is said of a model is what the model found."""

import re

import numpy as np
import pytest

from ordinal_core.data.dataset import Dataset
from ordinal_lab.features.plane.compared import comparison
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.models import explain
from ordinal_lab.state.points import own_points
from ordinal_lab.state.presets import PRESETS
from tests.helpers import scene


@pytest.mark.parametrize("name", [name for name in PRESETS if name not in ("tips", "diabetes")])
def test_every_verdict_is_one_short_sentence(name):
    context = scene(name)
    verdicts = [explain.verdict(trained_of(context, strategy)) for strategy in ("tfm", "ffm", "auto", "explicit")]
    for verdict in [*verdicts, comparison(context).verdict()]:
        assert re.findall(r"\.(?: |$)", verdict.reason) == ["."]
        assert len(verdict.reason.split()) <= 30


@pytest.mark.parametrize(
    ("name", "strategy", "words"),
    [
        ("one_outlier", "tfm", "Object 2 breaks Theorem 3. It is shifted by 4.25 where 1.75 is allowed"),
        ("disorder_of_midpoints", "tfm", "ordered optimal thresholds exist too"),
        ("ffm_tie", "ffm", "h₁ and h₂ tie, so rank 1 is never predicted"),
        ("separable", "auto", "Theorem 3 holds"),
        ("midpoint_fails_other_passes", "auto", "other optimal thresholds pass"),
        ("disorder", "auto", "h₁ = 2.40 lies above h₂ = 1.70"),
    ],
)
def test_verdicts(name, strategy, words):
    assert words in explain.detailed_verdict(trained_of(scene(name), strategy)).reason


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("not_necessary", "give the same rule"),
        ("midpoint_fails_other_passes", "other optimal thresholds pass"),
        ("passes_but_midpoints_differ", "a midpoint differs"),
        ("disorder", "8.1° apart"),  # atan(1/2) − atan(1/3)
        ("one_outlier", "TFM's margin is 4.00 wide and FFM's 5.00, yet they give each"),  # 2 / 0.5 and 2 / 0.4
    ],
)
def test_comparisons(name, words):
    assert words in comparison(scene(name)).verdict().reason


def test_no_comparison_claims_a_difference_of_zero():
    reasons = []
    for seed in range(150):
        rng = np.random.RandomState(seed)
        data = Dataset(rng.randint(5, size=(7, 2)) * [1.0, seed % 2], np.arange(7) % 3, ("x", "y"), ("a", "b", "c"))
        reasons.append(comparison(scene(own_points(data, False))).verdict().reason)
    claims = " ".join(reason for reason in reasons if reason.startswith("TFM is not FFM"))
    assert " 0.0°" not in claims
    assert "on 0 of" not in claims
    assert all(words in claims for words in ("° apart", "point the same way", "a = 0", "not on the thresholds"))


def test_an_objects_summary_names_the_line_that_fails():
    summary = explain.object_summary(trained_of(scene()), 16)
    assert summary.endswith("0.94 at h₁. It breaks Theorem 3, as all of its rank do, because h₂ and h₃ are reversed.")
    summary = explain.object_summary(trained_of(scene("one_outlier")), 2)
    assert summary.endswith("4.25 at h₁. At h₁, Theorem 3 allows only 1.75, the distance to h₂.")


def test_the_ranks_that_a_disorder_is_said_to_make_violators_are_violators():
    trained = trained_of(scene())
    assert explain.verdict_details(trained).endswith("All of “fair” and “excellent” then break Theorem 3.")
    assert set(np.flatnonzero(np.isin(trained.ranks, (1, 3)))) <= set(trained.fit.diagnosis.violators)
