"""Merge objects with equal features and rank, which are common in surveys, into one object with their total weight."""

from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import Pairs, RankedObjects

MIN_OBJECTS = 500
_PER_OBJECT = "excess", "shift", "allowed", "side"


@dataclass(frozen=True)
class Duplicates:
    """Groups of equal objects.

    Object j is in the group `groups[j]`. Object `representatives[group]` stands for it, with the weight
    `totals[group]`.
    """

    groups: Ints
    representatives: Ints
    totals: Floats

    def expand(self, fit: OrdinalFit, objects: RankedObjects, weights: Floats | None, C: float) -> OrdinalFit:
        """Convert a fit of the groups to a fit of all objects. Duplicates get equal shares of their bounds."""
        bounds = self.totals[:, None] * (C / 2)
        shares = np.divide(fit.multipliers, bounds, out=np.zeros(fit.multipliers.shape), where=bounds > 0)
        multipliers = shares.T.take(self.groups, axis=1)
        diagnosis = fit.diagnosis
        multipliers *= C / 2 if weights is None else weights * (C / 2)
        if diagnosis:
            per_object = {name: getattr(diagnosis, name)[self.groups] for name in _PER_OBJECT}
            diagnosis = replace(diagnosis, violators=np.flatnonzero(per_object["excess"]), **per_object)
        slacks = fit.slacks.T.take(self.groups, axis=1).T
        n_pairs = len(Pairs(objects, fit.pairs, C))
        return replace(fit, multipliers=multipliers.T, slacks=slacks, n_pairs=n_pairs, diagnosis=diagnosis)


def find_duplicates(features: Floats, ranks: Ints, weights: Floats | None) -> Duplicates | None:
    """Group the equal objects, or return None if a sample shows too few to be worth a sort.

    Objects of weight 0 form groups of their own.
    """
    if len(ranks) < MIN_OBJECTS:
        return None
    # Equal objects have equal projections on this arbitrary direction, and others almost never do.
    direction = np.sin(np.arange(1.0, features.shape[1] + 1) ** 2)
    sample = np.sort(features[:: max(1, int(len(ranks) ** 0.5) // 16)] @ direction)
    if np.count_nonzero(sample[1:] == sample[:-1]) < 0.2 * len(sample) ** 2 / len(ranks):
        return None
    kinds = ranks if weights is None else np.where(weights > 0, ranks, -1 - ranks)
    order = (features @ direction + kinds * np.e).argsort()
    in_order = features.take(order, axis=0)
    kinds = kinds[order]
    is_first = np.ones(len(order), dtype=bool)
    is_first[1:] = kinds[1:] != kinds[:-1]
    for column in in_order.T:
        is_first[1:] |= column[1:] != column[:-1]
    groups = np.empty(len(order), dtype=np.intp)
    groups[order] = is_first.cumsum() - 1
    return Duplicates(groups, order[is_first], np.bincount(groups, weights).astype(float))
