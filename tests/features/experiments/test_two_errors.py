"""The experiment on the two errors, also on the user's scene and with a kernel."""

import numpy as np
import pytest

from ordinal_core import OrdinalSVM
from ordinal_lab import experiments
from ordinal_lab.experiments.trials import Scene, Trial
from ordinal_lab.features.experiments import words
from ordinal_lab.features.experiments.page import rows_of
from ordinal_lab.state.points import source_points
from tests.helpers import opened


def test_the_table_of_two_losses():
    rows = [experiments.error_trial(trial) for trial in experiments.grid(range(100), noise=[0.3, 1, 2])]
    summary = experiments.error_summary(rows, by="noise")
    found = [[line[key] for key in ("tfm", "ffm", "tfm_wrong", "ffm_wrong")] for line in summary]
    known = [[0.340, 0.336, 0.329, 0.326], [0.887, 0.820, 0.600, 0.624], [1.320, 1.136, 0.699, 0.771]]
    np.testing.assert_allclose(found, known, atol=6e-4)
    assert [line["tfm_extra"][1] for line in summary] == pytest.approx([0.002, 0.007, 0.014], abs=6e-4)
    assert "TFM at noise 1 and 2" in words.errors_verdict(summary, "noise").reason


def test_a_trial_with_a_kernel_agrees_with_the_estimator():
    trial = Trial(seed=2, generator="rings", n_ranks=3, size=60, kernel="rbf")
    data, test = trial.training_data(), trial.test_data()
    model = OrdinalSVM(strategy="ffm", kernel="rbf").fit(data.features, data.ranks)
    assert experiments.error_trial(trial)["ffm_wrong"] == pytest.approx(1 - model.score(test.features, test.ranks))


def test_a_resample_keeps_each_ranks_size_and_is_tested_on_the_rest():
    data = source_points("crossing").data
    training, test = Scene(data).resampled(0)
    assert np.array_equal(np.bincount(training.ranks), np.bincount(data.ranks))
    drawn, left_out = (set(map(tuple, each.features.tolist())) for each in (training, test))
    assert not drawn & left_out
    assert len(drawn | left_out) == len(data)


def test_the_page_resamples_the_scene_with_its_what_ifs_and_kernel_and_names_them():
    scene = {"preset": "crossing", "what_if": "merge-3", "kernel": "rbf", "C": "2"}
    work = opened("experiments", experiment="errors", trial_generator="scene", errors_draws="2", **scene)
    rows = rows_of(work.context())
    assert [row["C"] for row in rows] == [0.2, 2, 20, 200] * 2
    caption = words.data_in_words(work.context(), rows)
    for fact in ("Crossed thresholds", "34 objects", "3 ranks", "RBF", "2 draws"):
        assert fact in caption
