"""Turn values that are already in Python into a table, so that they are read exactly as a file's are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ordinal_core.data.table.cells import Cells
from ordinal_core.data.table.columns import Declared, Table
from ordinal_core.data.table.grid import cell_text
from ordinal_core.data.table.kinds import type_columns
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.errors import InputError, listed


def _named_columns(values: Any, names: Sequence[str]) -> list[tuple[object, list[Any]]]:
    """Return each column's name and values. Raises ValueError or TypeError if the values are no table."""
    if hasattr(values, "columns"):  # a DataFrame
        is_numbered = list(values.columns) == list(range(len(values.columns)))
        columns = [column.astype(object).where(column.notna(), None).tolist() for _, column in values.items()]
        return list(zip(names if is_numbered else values.columns, columns, strict=True))
    if isinstance(values, Mapping):
        return [(name, np.atleast_1d(np.asarray(column, dtype=object)).tolist()) for name, column in values.items()]
    rows = list(values)
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = dict.fromkeys(key for row in rows for key in row)
        return [(key, [row.get(key) for row in rows]) for key in keys]
    table = np.array(rows, dtype=object).reshape(len(rows), -1)
    return list(zip(names, table.T.tolist(), strict=True))


def table_from_values(values: Any, names: Sequence[str]) -> Table:
    """Read a DataFrame, a dict of columns, a list of dicts, or rows that hold the columns `names` in order."""
    try:
        named = _named_columns(values, names)
        [size] = {len(column) for _, column in named}
    except (ValueError, TypeError):
        raise InputError(
            f"Give rows with one value for each of {listed(names)}, or a table with those columns."
        ) from None
    cells = [Cells.of([cell_text(cell) for cell in column]) for _, column in named]
    columns = type_columns(
        [str(name) for name, _ in named], cells, [Declared()] * len(cells), "workbook", ReadOptions()
    )
    return Table(columns, np.arange(1, size + 1), np.zeros(size, dtype=bool), ())
