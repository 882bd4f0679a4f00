from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest

from ordinal_core.solvers import threshold_loss
from ordinal_core.solvers.threshold_loss import Loss


@pytest.mark.parametrize("weight", [0.1, 1 / 3, 0.7, 1.1])
@pytest.mark.parametrize("half", [400, 2_000, 100_000, 500_000])
def test_a_flat_interval_stays_whole_among_many_weighted_rows(weight, half):
    """Half of the rows lie on each side of a gap, so by symmetry the loss is flat across exactly that gap."""
    places = np.arange(1.0, half + 1)
    weights = np.full(2 * half, weight)
    loss = Loss(np.concatenate([-places, places]), weights, weights[:half].sum())
    assert loss.minimising_interval() == (-1, 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_running_sums_are_the_exact_ones_rounded(seed):
    terms = np.random.RandomState(seed).lognormal(0, 3, 5_000)
    exact = [float(each) for each in accumulate(map(Fraction, terms))]
    np.testing.assert_allclose(threshold_loss._running_sums(terms), exact, rtol=2.3e-16)
