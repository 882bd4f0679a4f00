"""A ranking model together with the documents it was made for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ranking.fit import RankingFit
from ordinal_core.ranking.measures import RankedLists, ranked_lists
from ordinal_core.ranking.pairs import pairs_per_query


def queries_of(data: Dataset) -> Ints:
    return np.zeros(len(data), dtype=np.intp) if data.queries is None else data.queries


def pair_counts(data: Dataset) -> Ints:
    """One for each named query, even an empty one."""
    counts = pairs_per_query(data.ranks, queries_of(data)) if len(data) else np.zeros(0, dtype=np.intp)
    return np.pad(counts, (0, len(data.query_names) - len(counts)))


def relevance(data: Dataset) -> Floats:
    """Each document's r: its grade's own number if the grades are rising small numbers from 0, or else its place."""
    numbers = [int(name) for name in data.rank_names if name.isascii() and name.isdigit() and len(name) < 3]
    are_own = len(numbers) == len(data.rank_names) and numbers[0] == 0 and numbers == sorted(numbers)
    return np.array(numbers if are_own else range(len(data.rank_names)), dtype=float)[data.ranks]


@dataclass(frozen=True, eq=False)
class Ranked:
    """A pair-wise model has a `fit`, and the point-wise one `thresholds`. `direction` is for scaled features."""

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
        features = np.pad(
            data.features, ((0, 0), (0, len(self.direction) - data.features.shape[1]))
        )  # as `own_points` does
        return ranked_lists(self.scaling.apply(features) @ self.direction, relevance(data), queries_of(data))
