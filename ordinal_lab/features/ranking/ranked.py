"""A ranking model together with its training documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ranking.fit import RankingFit
from ordinal_core.ranking.measures import RankedLists, ranked_lists
from ordinal_core.ranking.pairs import pairs_per_query


def queries_of(data: Dataset) -> Ints:
    """Return each document's query. Data without queries counts as one query."""
    return np.zeros(len(data), dtype=np.intp) if data.queries is None else data.queries


def pair_counts(data: Dataset) -> Ints:
    """Count the pairs in each named query, including those that have no documents."""
    counts = pairs_per_query(data.ranks, queries_of(data)) if len(data) else np.zeros(0, dtype=np.intp)
    return np.pad(counts, (0, len(data.query_names) - len(counts)))


def relevance(data: Dataset) -> Floats:
    """Return each document's relevance r: its grade's name if those are small numbers rising from 0, or its index."""
    numbers = [int(name) for name in data.rank_names if name.isascii() and name.isdigit() and len(name) < 3]
    are_numbered = len(numbers) == len(data.rank_names) and numbers[0] == 0 and numbers == sorted(numbers)
    return np.array(numbers if are_numbered else range(len(data.rank_names)), dtype=float)[data.ranks]


@dataclass(frozen=True, eq=False)
class Ranked:
    """A trained ranking model.

    A pair-wise model has a `fit`, and a point-wise model has `thresholds`. `direction` applies to scaled features.
    """

    data: Dataset
    scaling: Scaling
    name: str
    direction: Floats
    objective: float
    certification_warning: str | None
    fit: RankingFit | None = None
    thresholds: Floats | None = None

    @cached_property
    def scores(self) -> Floats:
        return self.scaling.apply(self.data.features) @ self.direction

    @cached_property
    def lists(self) -> RankedLists:
        return self.lists_of(self.data)

    def lists_of(self, data: Dataset) -> RankedLists:
        """Rank the documents of any data set. A single feature is padded with zeros, as it was for training."""
        padding = len(self.direction) - data.features.shape[1]
        features = np.pad(data.features, ((0, 0), (0, padding)))
        return ranked_lists(self.scaling.apply(features) @ self.direction, relevance(data), queries_of(data))
