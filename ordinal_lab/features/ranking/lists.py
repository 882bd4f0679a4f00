"""The ranked lists as a table to download."""

from collections.abc import Iterator

import numpy as np

from ordinal_lab.features.ranking.ranked import Ranked
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import csv_bytes


def lists_csv(model: Ranked) -> bytes:
    """Write every query's ranked list as CSV, with a row for each document."""
    data = model.data
    lists = model.lists

    def rows() -> Iterator[list[object]]:
        for query in range(len(lists.ndcg)):
            measures = [
                None if np.isnan(value) else float(value)
                for value in (lists.ndcg[query], lists.average_precision[query])
            ]
            for place, index in enumerate(lists.of(query).tolist(), 1):
                document = [object_name(data, index), data.rank_names[data.ranks[index]], float(model.scores[index])]
                yield [data.query_names[query], place, *document, int(lists.outranked[index]), *measures]

    header = (
        "query",
        "place",
        "document",
        "grade",
        "score",
        "worse documents above",
        "query NDCG@10",
        "query average precision",
    )
    return csv_bytes(header, rows())
