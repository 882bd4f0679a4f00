"""A certified kernel fit is right, on unscaled data too."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ordinal_core import OrdinalSVM
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.data.generators import bands
from ordinal_core.data.saved_model import SavedModel
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.saving import scene_model
from ordinal_lab.state.scene import Settings
from tests import kernel_trials


@pytest.mark.parametrize("seed", range(60))
def test_no_fit_is_wrong_in_silence(seed):
    assert kernel_trials.outcome(seed) in ("right", "uncertified", "refused")


def test_few_fits_are_uncertified():
    assert [kernel_trials.outcome(seed) for seed in range(60, 100)].count("right") >= 38


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("far", [1e3, 1e6, 99_999_999, -1e12])
def test_a_far_object_spoils_no_rbf_entry(far):
    X, y = bands(np.random.default_rng(0), 100, 3, 0.3, 2)
    X[0, 0] = far
    assert OrdinalSVM("ffm", 10, kernel="rbf", gamma=10).fit(X, y).objective_ == pytest.approx(214.106423, abs=1e-6)


@pytest.mark.filterwarnings("ignore:.*far from")
@pytest.mark.parametrize("names", [("year", "size"), ("year", "")])
def test_a_model_file_keeps_the_digits_of_a_polynomial_on_years(names):
    rng = np.random.default_rng(0)
    X = np.column_stack([2000 + 5 * rng.normal(size=40), rng.normal(size=40) * bool(names[1])])
    data = Dataset(X, np.digitize(np.abs(X[:, 0] - 2000), [2, 5]), names, ("a", "b", "c"))
    trained = train_strategy(data, Scaling.learn(X, False), Settings(strategy="ffm", kernel="poly", gamma=1.0))
    model = SavedModel.from_bytes(scene_model(trained).to_bytes())
    assert (trained.fit.certification_warning, model.rule.polynomial is None) == (None, False)
    assert_allclose(model.project(X[:, : 1 + bool(names[1])]), trained.scores, atol=1e-9)
