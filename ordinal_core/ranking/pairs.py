"""Every pair of documents of one query and of different grades, and the rows x⁺ − x⁻ that they make."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError
from ordinal_core.solvers.rows import Rows, StoredRows

MAX_STORED_ENTRIES = 100_000


def _worse_ranges(grades: Ints, queries: Ints) -> tuple[Ints, Ints, Ints]:
    """Sort the documents by query and descending grade.

    Return that order, and for each document where the worse ones of its query start, and how many they are.
    """
    keys = queries * (grades.max() + 1) - grades
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    queries = queries[order]
    starts = keys.searchsorted(keys, side="right")
    return order, starts, queries.searchsorted(queries, side="right") - starts


def pairs_per_query(grades: Ints, queries: Ints) -> Ints:
    """Count each query's pairs without building them. Grades and queries are numbered from 0."""
    order, _, counts = _worse_ranges(grades, queries)
    return np.bincount(queries[order], counts).astype(np.intp)


def check_pair_count(total: int) -> None:
    """Raise InputError if there are no pairs, or too many."""
    if total > limits.RANKING_PAIRS:
        raise InputError(
            f"These documents make {total:,} pairs, past the limit of {limits.RANKING_PAIRS:,}. "
            "Keep fewer queries or fewer documents in each, and check that every row names its query."
        )
    if total == 0:
        raise InputError(
            "There are no pairs to learn from: in every query all documents are of one class. "
            "Give some query two documents of different grades, and check that the right column names the queries."
        )


def build_pairs(grades: Ints, queries: Ints) -> tuple[Ints, Ints]:
    """List the better and the worse document of each pair."""
    order, starts, counts = _worse_ranges(grades, queries)
    total = int(counts.sum())
    check_pair_count(total)
    offsets = np.arange(total) - (counts.cumsum() - counts).repeat(counts)
    return order.repeat(counts), order[starts.repeat(counts) + offsets]


@dataclass(frozen=True)
class DifferenceRows:
    """The rows x⁺ − x⁻, which are not stored.

    `features` is (N, d), and pairs that share their better document are adjacent.

    The Gram matrix is Xᵀ L X for the Laplacian L of the pairs, which costs O(pairs · d + N d²).
    """

    features: Floats
    better: Ints
    worse: Ints

    @property
    def n_features(self) -> int:
        return self.features.shape[1]

    @property
    def width(self) -> int:
        return self.n_features

    @cached_property
    def feature_magnitudes(self) -> Floats:
        return np.ptp(self.features, axis=0)

    @property
    def sections(self) -> tuple[int, ...]:
        return (len(self.better),)

    @property
    def speedup(self) -> float:
        return max(2, self.n_features / 30)

    @cached_property
    def _row_starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.better, prepend=-1, append=-1))

    def _per_document(self, side: Ints, values: Floats) -> Any:
        return np.bincount(side, values, len(self.features))

    def section_sums(self, weights: Floats) -> Floats:
        return self.combine(weights)[None]

    def apply(self, point: Floats) -> Floats:
        scores = self.features @ point
        return scores[self.better] - scores[self.worse]

    def combine(self, multipliers: Floats) -> Floats:
        net = self._per_document(self.better, multipliers) - self._per_document(self.worse, multipliers)
        return net @ self.features

    def gram(self, weights: Floats) -> Floats:
        from scipy.sparse import csr_array

        starts = self._row_starts
        adjacency = csr_array((weights, self.worse, starts), shape=(len(starts) - 1, len(self.features)))
        mixed = self.features[self.better[starts[:-1]]].T @ (adjacency @ self.features)
        degrees = self._per_document(self.better, weights) + self._per_document(self.worse, weights)
        scaled = self.features * np.sqrt(degrees)[:, None]
        return np.ascontiguousarray(scaled.T @ scaled - mixed - mixed.T)

    def block(self, indices: Ints) -> Floats:
        return self.features[self.better[indices]] - self.features[self.worse[indices]]

    def fastest(self) -> Rows:
        """Return the same rows in the form that is fastest at this size."""
        if len(self.better) * self.width > MAX_STORED_ENTRIES:
            return self
        return StoredRows(np.ascontiguousarray(self.block(np.arange(len(self.better))).T), self.width, self.sections)
