"""Objects with equal features and rank, as survey answers are: one object with their total weight stands for them."""

from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import Pairs, RankedObjects

FEWEST_OBJECTS = 500
_PER_OBJECT = "excess", "shift", "allowed", "side"


@dataclass(frozen=True)
class Twins:
    """Object j belongs to the group `groups[j]`, for which object `firsts[group]` stands with `totals[group]`."""

    groups: Ints
    firsts: Ints
    totals: Floats

    def expanded(self, fit: OrdinalFit, objects: RankedObjects, weights: Floats | None, C: float) -> OrdinalFit:
        """The groups' fit for each object. Twins get equal shares of their bounds."""
        bounds = self.totals[:, None] * (C / 2)
        shares = np.divide(fit.multipliers, bounds, out=np.zeros(fit.multipliers.shape), where=bounds > 0)
        multipliers, diagnosis = shares.T.take(self.groups, axis=1), fit.diagnosis
        multipliers *= C / 2 if weights is None else weights * (C / 2)
        if diagnosis:
            own = {name: getattr(diagnosis, name)[self.groups] for name in _PER_OBJECT}
            diagnosis = replace(diagnosis, violators=np.flatnonzero(own["excess"]), **own)
        slacks, n_pairs = fit.slacks.T.take(self.groups, axis=1).T, len(Pairs(objects, fit.pairs, C))
        return replace(fit, multipliers=multipliers.T, slacks=slacks, n_pairs=n_pairs, diagnosis=diagnosis)


def find_twins(features: Floats, ranks: Ints, weights: Floats | None) -> Twins | None:
    """None unless a sample shows enough twins to be worth a sort. Objects of weight 0 form groups of their own."""
    if len(ranks) < FEWEST_OBJECTS:
        return None
    mixture = np.sin(np.arange(1.0, features.shape[1] + 1) ** 2)
    probe = np.sort(features[:: max(1, int(len(ranks) ** 0.5) // 16)] @ mixture)
    if np.count_nonzero(probe[1:] == probe[:-1]) < 0.2 * len(probe) ** 2 / len(ranks):
        return None
    kinds = ranks if weights is None else np.where(weights > 0, ranks, -1 - ranks)
    order = (features @ mixture + kinds * np.e).argsort()
    in_order, kinds = features.take(order, axis=0), kinds[order]
    is_first = np.ones(len(order), dtype=bool)
    is_first[1:] = kinds[1:] != kinds[:-1]
    for column in in_order.T:
        is_first[1:] |= column[1:] != column[:-1]
    groups = np.empty(len(order), dtype=np.intp)
    groups[order] = is_first.cumsum() - 1
    return Twins(groups, order[is_first], np.bincount(groups, weights).astype(float))
