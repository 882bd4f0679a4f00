"""The numbers and remarks that an analyst reads on the page Your data."""

from dataclasses import replace

import numpy as np
import pytest
from statsmodels.miscmodels.ordinal_model import OrderedModel

from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.data.description import Description
from ordinal_core.errors import InputError
from ordinal_lab.models import explain, findings
from ordinal_lab.models.evaluation import Plan, analyse
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.state.scene import Settings

QUICK = Plan(intervals=False)


def dataset(features, ranks, **more):
    return Dataset(features, ranks, ("u", "v"), tuple("abcdef"[: ranks.max() + 1]), **more)


def test_proportional_odds_is_the_maximum_of_the_likelihood_for_a_year_and_its_square():
    rng = np.random.RandomState(0)
    since = rng.randint(-10, 11, 400).astype(float)
    ranks = np.digitize(0.02 * since**2 + rng.logistic(size=400), [0, 1.5])
    peer = OrderedModel(ranks, np.c_[since, since**2], distr="logit").fit(method="newton", disp=False)
    odds = analyse(dataset(np.c_[since + 2010, (since + 2010) ** 2], ranks), QUICK).odds
    assert [odds.weights[1], odds.half_widths[1]] == pytest.approx([peer.params[1], 1.96 * peer.bse[1]], rel=1e-3)
    assert not odds.separating.any()


def test_a_feature_that_separates_the_ranks_is_named_and_the_other_keeps_its_weight():
    rng = np.random.RandomState(0)
    u = rng.normal(size=200)
    ranks = np.digitize(u + rng.logistic(size=200), [-1, 1])
    only_on_top = (ranks == 2) & (rng.rand(200) < 0.3)
    analysis = analyse(dataset(np.c_[u, only_on_top], ranks), QUICK)
    rest = ~only_on_top
    peer = OrderedModel(ranks[rest], u[rest, None], distr="logit").fit(method="newton", disp=False)
    assert analysis.odds.separating.tolist() == [False, True]
    assert analysis.odds.weights[0] == pytest.approx(peer.params[0], rel=1e-4)
    assert findings.separation(analysis).startswith("'v' separates some ranks")


@pytest.mark.parametrize("seed", range(10))
def test_noise_with_whole_sampling_weights_does_not_beat_guessing(seed):
    rng = np.random.RandomState(seed)
    noise = dataset(rng.normal(size=(60, 2)), rng.randint(3, size=60), weights=rng.randint(800, 4000, 60) * 1.0)
    gain = analyse(noise, QUICK).gain
    assert gain.low <= 0
    assert vars(gain) == pytest.approx(vars(analyse(replace(noise, weights=noise.weights / 7), QUICK).gain), abs=0.1)


def test_a_tiny_difference_of_shares_is_not_offered_as_evidence():
    features = np.repeat([[0.0, 0], [1, 0]], 3, axis=0)
    counts = np.array([90, 840, 70, 80, 840, 80]) * 100.0
    analysis = analyse(dataset(features, np.tile([0, 1, 2], 2), weights=counts, weights_are_counts=True), QUICK)
    remark = findings.hidden_effect(analysis, [Description("u"), Description("v")])
    assert "finds one for 'u'" in remark
    assert "%" not in remark


def test_every_tie_is_named():
    ranks = np.repeat(np.arange(5), [20, 1, 20, 1, 20])
    features = np.c_[np.repeat([0, 10, 1, -10, 2], [20, 1, 20, 1, 20]), np.zeros(62)]
    trained = train_strategy(dataset(features, ranks), Scaling.none(2), Settings(strategy="ffm", C=100))
    assert "h₁ and h₂ tie, h₃ and h₄ tie" in explain.detailed_verdict(trained).reason


def test_a_refused_fit_names_the_cell_that_spoilt_it():
    rng = np.random.RandomState(0)
    features = rng.normal(size=(90, 2))
    ranks = np.digitize(features.sum(axis=1) + rng.normal(size=90), [-1, 1])
    features[7, 1] = 99_999_999
    data = dataset(features, ranks, lines=np.arange(90) + 2)
    with pytest.raises(InputError, match=r"'v' = 99999999 \(line 9\)"):
        train_strategy(data, Scaling.none(2), Settings(kernel="poly", gamma=1.0))
