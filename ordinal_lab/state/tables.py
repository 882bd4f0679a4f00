"""A data set as a table to download."""

from ordinal_core.data.dataset import Dataset
from ordinal_lab.text import csv_bytes, distinct


def points_csv(data: Dataset) -> bytes:
    """Write the objects as CSV: their features, weights and queries, and then their ranks."""
    columns = [(name, data.features[:, i].tolist()) for i, name in enumerate(data.feature_names) if name]
    if data.weights is not None:
        columns.append(("weight", data.weights.tolist()))
    if data.queries is not None:
        columns.append(("query", [data.query_names[query] for query in data.queries]))
    columns.append((data.label, [data.rank_names[rank] for rank in data.ranks]))
    return csv_bytes(distinct(name for name, _ in columns), zip(*(values for _, values in columns), strict=True))
