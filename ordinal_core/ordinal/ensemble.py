"""An ensemble of weighted two-rank SVMs, after Waegeman and Boullart: one for each threshold, each with a vote."""

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import RankedObjects
from ordinal_core.ordinal.strategies import train


def train_ensemble(
    features: Floats, ranks: Ints, C: float, weights: Floats | None = None, kernel: Kernel | None = None
) -> list[OrdinalFit]:
    """Train one two-rank SVM for each threshold.

    An object's weight grows with its rank's distance from the threshold, and has a mean of one on each side.
    """
    object_weights = np.ones(len(ranks)) if weights is None else weights
    members = []
    for threshold in range(RankedObjects.of(ranks, weights).n_thresholds):
        above = (ranks > threshold).astype(np.intp)
        distances = np.abs(ranks - threshold - 0.5) + 0.5
        means = np.bincount(above, object_weights * distances) / np.bincount(above, object_weights)
        members.append(train(features, above, "ffm", C, "auto", object_weights * distances / means[above], kernel))
    return members
