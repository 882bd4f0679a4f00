"""The columns that name the objects in a table."""

import numpy as np

from ordinal_core.arrays import Ints
from ordinal_core.data.dataset import Dataset
from ordinal_lab.engine.details import Column


def object_columns(data: Dataset, objects: Ints) -> list[Column]:
    """Return each object's number or line, its features and its rank."""
    columns: list[Column] = [("object", objects) if data.lines is None else ("line", data.lines[objects])]
    columns += [(name, data.features[objects, i]) for i, name in enumerate(data.feature_names) if name]
    return [*columns, (data.label, np.array(data.rank_names, dtype=object)[data.ranks[objects]])]
