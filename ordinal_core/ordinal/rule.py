"""A trained decision rule: a score, and thresholds that cut it into ranks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel
from ordinal_core.polynomial import Polynomial


@dataclass(frozen=True)
class Rule:
    """The linear score f(x) = a·x, cut at `thresholds`. It is computed relative to `centre`, to avoid cancellation."""

    direction: Floats
    centre: Floats
    thresholds: Floats

    @property
    def is_flat(self) -> bool:
        """Whether a = 0, so that every object has the same score and there are no hyperplanes."""
        return np.count_nonzero(self.direction) == 0

    def project(self, features: Floats) -> Floats:
        """Compute the scores. A score that differs from a threshold only by rounding is set equal to it."""
        scores, shift = self._scores(features)
        for threshold in self.thresholds.tolist():
            rounding = 1e-14 * (1.0 + abs(threshold - shift)) + 2 * math.ulp(threshold)
            scores[np.abs(scores - threshold) <= rounding] = threshold
        return scores

    def _scores(self, features: Floats) -> tuple[Floats, float]:
        """Return the scores, and the constant that was added to all of them."""
        shift = float(self.direction @ self.centre)
        return (features - self.centre) @ self.direction + shift, shift

    def predict(self, features: Floats) -> Ints:
        return rank_of(self.project(features), self.thresholds)


@dataclass(frozen=True)
class KernelRule(Rule):
    """The kernel score f(x) = Σ β_j K(x, x_j), which is the paper's (7).

    `direction` holds the β, and `centre` the support objects x_j. Where that sum would lose too many digits,
    `polynomial` is the same function multiplied out.
    """

    kernel: Kernel
    polynomial: Polynomial | None = None

    def _scores(self, features: Floats) -> tuple[Floats, float]:
        if self.polynomial:
            return self.polynomial.values(features), self.polynomial.constant
        return self.kernel.expansion(features, self.centre, self.direction), 0.0


def layer_edges(thresholds: Floats) -> Floats:
    """Compute the edges between predicted ranks: rank i is predicted from `edges[i]` up to `edges[i + 1]`.

    If the thresholds are out of order, the first one above a score decides its rank.
    """
    return np.concatenate([[-np.inf], np.maximum.accumulate(thresholds), [np.inf]])


def rank_of(scores: Floats, thresholds: Floats) -> Ints:
    """Predict the rank of each score. A score equal to a threshold gets the higher rank."""
    return layer_edges(thresholds)[1:-1].searchsorted(scores, side="right")


def never_predicted(thresholds: Floats) -> Ints:
    """Find the ranks that no score gets, because their thresholds are tied or reversed."""
    edges = layer_edges(thresholds)
    return (edges[1:] == edges[:-1]).nonzero()[0]


def vote_heights(rules: Sequence[Rule], features: Floats) -> Floats:
    """Compute how far each member of an ensemble scores an object above its threshold, (N, m), highest first.

    The predicted rank is the number of these values that are at least 0.
    """
    return -np.sort(np.column_stack([rule.thresholds[0] - rule.project(features) for rule in rules]), axis=1)
