"""Turn values that are already in Python into a table, so that they are read exactly as a file's are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ordinal_core.data.table.columns import Declared, Table
from ordinal_core.data.table.grid import cell_text
from ordinal_core.data.table.kinds import type_columns
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.errors import InputError, listed


def table_from_values(values: Any, names: Sequence[str]) -> Table:
    """Read a DataFrame, a dict of columns, a list of dicts, or rows that hold the columns `names` in order."""
    try:
        if isinstance(values, Mapping):
            values = {name: np.atleast_1d(np.asarray(column, dtype=object)) for name, column in values.items()}
        frame = pd.DataFrame(values)
        if isinstance(frame.columns, pd.RangeIndex):
            frame.columns = list(names)
    except (ValueError, TypeError):
        raise InputError(
            f"Give rows with one value for each of {listed(names)}, or a table with those columns."
        ) from None
    cells = [pa.array([cell_text(cell) for cell in column.tolist()], pa.string()) for _, column in frame.items()]
    columns = type_columns(
        [str(name) for name in frame.columns], cells, [Declared()] * len(cells), "workbook", ReadOptions()
    )
    return Table(columns, np.arange(1, len(frame) + 1), np.zeros(len(frame), dtype=bool), ())
