"""Crammer and Singer's PRank: a perceptron with thresholds, which learns from one object at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.ordinal.pairs import sides
from ordinal_core.ordinal.rule import Rule, rank_of

_BATCH_SIZE = 64


class Correction(NamedTuple):
    """One wrong prediction, and the rule after it. `moved` is the g of each threshold that was corrected, else 0."""

    epoch: int
    row: int
    predicted: int
    moved: Floats
    rule: Rule


def starting_rule(n_features: int, n_thresholds: int) -> Rule:
    return Rule(np.zeros(n_features), np.zeros(n_features), np.zeros(n_thresholds))


def corrections(features: Floats, ranks: Ints, epochs: int, rule: Rule) -> Iterator[Correction]:
    """Pass over the objects in their order, and yield each correction. A pass with no mistake is the last."""
    for epoch in range(epochs):
        start = 0
        has_no_mistake = True
        while start < len(ranks):
            # The rule changes only at a mistake, so the objects up to the next one are judged together.
            scores = features[start : start + _BATCH_SIZE] @ rule.direction
            predicted = rank_of(scores, rule.thresholds)
            wrong = (predicted != ranks[start : start + _BATCH_SIZE]).nonzero()[0]
            if len(wrong) == 0:
                start += _BATCH_SIZE
                continue
            first = wrong[0]
            index = start + int(wrong[0])
            side = sides(ranks[index : index + 1], len(rule.thresholds))[0]
            moved = side * (side * (scores[first] - rule.thresholds) <= 0)
            rule = Rule(rule.direction + moved.sum() * features[index], rule.centre, rule.thresholds - moved)
            start = index + 1
            has_no_mistake = False
            yield Correction(epoch, index, int(predicted[first]), moved, rule)
        if has_no_mistake:
            return
