"""Measure each query's ranked list by its wrong pairs, NDCG and average precision."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints

DEPTH = 10


@dataclass(frozen=True, eq=False)
class RankedLists:
    """The ranked list of every query, with its measures.

    `order` lists the documents query by query, best score first, and query q fills `starts[q]:starts[q + 1]`.
    `outranked` counts for each document the worse ones above it. The other arrays have one entry per query. `ndcg` and
    `average_precision` are NaN where a query has no relevant document.
    """

    order: Ints
    starts: Ints
    outranked: Ints
    wrong_pairs: Ints
    ndcg: Floats
    average_precision: Floats

    def of(self, query: int) -> Ints:
        """Return one query's documents, best score first."""
        return self.order[self.starts[query] : self.starts[query + 1]]

    @property
    def mean_ndcg(self) -> float:
        return _mean(self.ndcg)

    @property
    def mean_average_precision(self) -> float:
        return _mean(self.average_precision)


def _mean(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else float("nan")


def ranked_lists(scores: Floats, grades: Floats, queries: Ints, depth: int = DEPTH) -> RankedLists:
    """Sort each query's documents by their scores, and measure the lists.

    A grade r gains 2^r − 1, and is relevant if it is above 0. Among equal scores the worse document comes first, so a
    tie is a wrong pair and no result depends on the order of the file.
    """
    order = np.lexsort((grades, _places(scores), queries))
    n_queries = int(queries.max()) + 1
    sorted_queries = queries[order]
    sorted_grades = grades[order]
    starts = sorted_queries.searchsorted(np.arange(n_queries + 1))
    places = np.arange(len(order)) - starts[sorted_queries]

    def count_above(is_marked: np.ndarray) -> Ints:
        """Count for each document the marked ones above it in its list."""
        before = is_marked.cumsum() - is_marked
        return before - before[starts[sorted_queries]]

    def sum_by_query(values: np.ndarray) -> Floats:
        """Sum the values over each query."""
        return np.bincount(sorted_queries, values, n_queries).astype(float)

    outranked = np.zeros(len(order), dtype=np.intp)
    for grade in np.unique(sorted_grades)[1:]:
        outranked[order[sorted_grades == grade]] = count_above(sorted_grades < grade)[sorted_grades == grade]
    discounts = (places < depth) / np.log2(places + 2)
    relevant = sorted_grades > 0
    with np.errstate(all="ignore"):
        gains = np.maximum(np.exp2(grades) - 1, 0)
        ndcg = sum_by_query(gains[order] * discounts) / sum_by_query(gains[np.lexsort((-grades, queries))] * discounts)
        precision = sum_by_query(relevant * (count_above(relevant) + 1) / (places + 1)) / sum_by_query(relevant)
    return RankedLists(order, starts, outranked, sum_by_query(outranked[order]).astype(np.intp), ndcg, precision)


def _places(scores: Floats) -> Ints:
    """Number the scores from 0 for the best. Scores that differ only by rounding get the same number."""
    order = np.argsort(-scores)
    descending = scores[order]
    places = np.zeros(len(scores), dtype=np.intp)
    tolerance = 1e-14 * np.maximum(np.abs(descending[1:]), 10 * descending.std())
    places[order[1:]] = (descending[:-1] - descending[1:] > tolerance).cumsum()
    return places
