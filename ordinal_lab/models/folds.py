"""Dividing a table's cases among the folds of a cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_lab.models.intervals import counts_of
from ordinal_lab.state.edits import keep

FOLDS = 5


def deal(ranks: Ints, folds: int) -> Ints:
    """Return each row's fold. Rows are assigned in turn, rank by rank, so a rank may even have just one row."""
    order = np.lexsort((np.random.RandomState(0).permutation(len(ranks)), ranks))
    fold_of = np.empty(len(ranks), dtype=np.intp)
    fold_of[order] = np.arange(len(ranks)) % folds
    return fold_of


def has_shared_rows(data: Dataset) -> bool:
    """Return whether some row stands for several cases, as in a frequency table."""
    counts = counts_of(data)
    return counts is not None and bool(counts.max() > 1)


def _filled(data: Dataset, is_training: Bools) -> Dataset:
    """Fill in each missing feature with its median over the training rows."""
    if data.gaps is None:
        return data
    features = data.features.copy()
    for column, gaps in zip(features.T, data.gaps.T, strict=True):
        if gaps.any():
            known = column[~gaps & is_training]
            column[gaps] = np.median(known) if len(known) else 0.0
    return replace(data, features=features)


@dataclass(frozen=True)
class Folds:
    """The folds of a cross-validation.

    Row i of `parts` holds those cases of the row `rows[i]` that are in the fold `fold_of[i]`. The cases of one row go
    to the folds at random: holding them all out together would leave no training data at that place.
    """

    data: Dataset
    parts: Dataset
    rows: Ints
    fold_of: Ints

    @classmethod
    def of(cls, data: Dataset, folds: int) -> "Folds":
        if data.weights is None or not has_shared_rows(data):
            return cls(data, data, np.arange(len(data)), deal(data.ranks, folds))
        counts = np.random.default_rng(0).multinomial(data.weights.astype(np.int64), np.full(folds, 1 / folds))
        rows, fold_of = counts.nonzero()
        return cls(data, replace(keep(data, rows), weights=counts[rows, fold_of].astype(float)), rows, fold_of)

    def __iter__(self) -> Iterator[tuple[Bools, Dataset, Floats]]:
        """Yield, for each fold, a mask of the held-out parts, the training data, and the held-out features."""
        for fold in np.unique(self.fold_of):
            is_held_out = self.fold_of == fold
            weights = 1 if self.parts.weights is None else self.parts.weights
            training_weights = np.bincount(self.rows, ~is_held_out * weights)
            data = _filled(self.data, training_weights > 0)
            if data.weights is not None:
                data = replace(data, weights=training_weights.astype(float))
            yield is_held_out, keep(data, training_weights > 0), data.features[self.rows[is_held_out]]
