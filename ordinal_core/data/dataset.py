"""Ranked objects in their own units, and the scaling under which a model sees them."""

from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.ordinal.rule import KernelRule, Rule


@dataclass(frozen=True, eq=False)
class Dataset:
    """Objects with their features and ranks.

    `ranks` index `rank_names`, lowest first. `lines` are the rows' line numbers in their file, if they had one. Search
    results also have `queries`, which index `query_names`. If `ordered` is False, the ranks are classes with no order.
    `gaps` marks the features that were missing, and were filled in. Unless `weights_are_counts`, a weight is only
    the importance of one case.
    """

    features: Floats
    ranks: Ints
    feature_names: tuple[str, ...]
    rank_names: tuple[str, ...]
    label: str = "rank"
    weights: Floats | None = None
    lines: Ints | None = None
    queries: Ints | None = None
    query_names: tuple[str, ...] = ()
    ordered: bool = True
    gaps: Bools | None = None
    weights_are_counts: bool = False

    def __len__(self) -> int:
        return len(self.ranks)


@dataclass(frozen=True, eq=False)
class Scaling:
    """The transformation z = (x − centre) / scale."""

    centre: Floats
    scale: Floats

    @classmethod
    def none(cls, n_features: int) -> "Scaling":
        return cls(np.zeros(n_features), np.ones(n_features))

    @classmethod
    def learn(cls, features: Floats, standardize: bool = True) -> "Scaling":
        """Standardise by the mean and the population standard deviation. A constant column is only centred."""
        if not standardize or not len(features):
            return cls.none(features.shape[1])
        shifted = features - features[0]  # exact zeros for a constant column, and no digits lost to an offset
        deviation = shifted.std(axis=0)
        return cls(features[0] + shifted.mean(axis=0), np.where(deviation > 0, deviation, 1.0))

    @property
    def is_identity(self) -> bool:
        return not self.centre.any() and bool((self.scale == 1).all())

    def apply(self, features: Floats) -> Floats:
        return (features - self.centre) / self.scale

    def offset(self, rule: Rule) -> float:
        """Compute the constant that is added to every score when the rule is rewritten for unscaled features."""
        return 0.0 if isinstance(rule, KernelRule) else float(rule.direction / self.scale @ self.centre)

    def in_own_units(self, rule: Rule) -> Rule:
        """Rewrite a linear rule for unscaled features."""
        if isinstance(rule, KernelRule):
            raise AttributeError("Only a model with the linear kernel has weights.")
        direction = rule.direction / self.scale
        centre = self.centre + rule.centre * self.scale
        return Rule(direction, centre, rule.thresholds + self.offset(rule))


def numbered_ranks(count: int) -> tuple[str, ...]:
    return tuple(str(rank) for rank in range(count))


def with_balanced_ranks(data: Dataset) -> Dataset:
    """Multiply the weights as scikit-learn's "balanced" does: by the inverse of each rank's share of objects."""
    sizes = np.bincount(data.ranks)
    balance = len(data) / (np.count_nonzero(sizes) * sizes[data.ranks])
    return replace(data, weights=balance if data.weights is None else balance * data.weights, weights_are_counts=False)
