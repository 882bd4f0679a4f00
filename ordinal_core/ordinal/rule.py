"""A trained decision rule: a score, and thresholds that cut it into ranks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel
from ordinal_core.polynomial import Polynomial


@dataclass(frozen=True)
class Rule:
    """f(x) = a·x, cut at `thresholds`. Scores are computed from `centre` to keep their digits."""

    direction: Floats
    centre: Floats
    thresholds: Floats

    @property
    def is_flat(self) -> bool:
        """With a = 0 every object has the same score, and there are no hyperplanes."""
        return not self.direction.any()

    def project(self, features: Floats) -> Floats:
        """Scores. One that only rounding separates from a threshold is set equal to it."""
        scores, shift = self._scores(features)
        for threshold in self.thresholds:
            rounding = 1e-14 * (1.0 + abs(threshold - shift)) + 2 * np.spacing(abs(threshold))
            scores[np.abs(scores - threshold) <= rounding] = threshold
        return scores

    def _scores(self, features: Floats) -> tuple[Floats, float]:
        shift = float(self.direction @ self.centre)
        return (features - self.centre) @ self.direction + shift, shift

    def predict(self, features: Floats) -> Ints:
        return rank_of(self.project(features), self.thresholds)


@dataclass(frozen=True)
class KernelRule(Rule):
    """f(x) = Σ β_j K(x, x_j), the paper's (7). `direction` holds the β, and `centre` the support objects x_j.

    Where that sum would cancel away its digits, `polynomial` is the same function multiplied out.
    """

    kernel: Kernel
    polynomial: Polynomial | None = None

    def _scores(self, features: Floats) -> tuple[Floats, float]:
        if self.polynomial:
            return self.polynomial.values(features), self.polynomial.constant
        return self.kernel.expansion(features, self.centre, self.direction), 0.0


def layer_edges(thresholds: Floats) -> Floats:
    """Rank i is predicted from `edges[i]` up to `edges[i + 1]`: the first threshold above decides."""
    return np.concatenate([[-np.inf], np.maximum.accumulate(thresholds), [np.inf]])


def rank_of(scores: Floats, thresholds: Floats) -> Ints:
    """A score equal to a threshold goes up."""
    return layer_edges(thresholds)[1:-1].searchsorted(scores, side="right")


def never_predicted(thresholds: Floats) -> Ints:
    """The ranks whose layer a tie or a reversal has closed."""
    return np.flatnonzero(np.diff(layer_edges(thresholds)) == 0)


def vote_heights(rules: Sequence[Rule], features: Floats) -> Floats:
    """(N, m): how far above its own threshold each member puts an object, highest first. Rank = how many are ≥ 0."""
    return -np.sort(np.column_stack([rule.thresholds[0] - rule.project(features) for rule in rules]), axis=1)
