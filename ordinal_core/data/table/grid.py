"""Collect rows of text cells into compact columns, within the size limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ordinal_core import limits
from ordinal_core.arrays import Bools, Ints
from ordinal_core.data.table.columns import Declared
from ordinal_core.data.table.options import Notice
from ordinal_core.errors import InputError

# Titles and headers do not count against the limit on rows, which is checked again without them.
PREAMBLE_ROWS = 60
# A cell and its separator take two bytes, so no table within the size limit holds more.
MAX_CELLS = limits.TABLE_BYTES // 2
_PADDING = " \t\r\n\u00a0\u202f\u2009\u3000\u200b\ufeff\x1a"

Record = tuple[int, Sequence[str]]


@dataclass
class Grid:
    """The rows that are not empty: trimmed cells, the line each row starts on, and its number of cells."""

    columns: list[pa.Array]
    lines: Ints
    widths: Ints
    notices: list[Notice] = field(default_factory=list)
    separator: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    names: list[str] | None = None
    declared: dict[int, Declared] = field(default_factory=dict)


def too_large(unpacked: bool = False) -> InputError:
    when = " when unpacked" if unpacked else ""
    return InputError(
        f"The table is larger than the limit of {limits.TABLE_BYTES // 2**20} MB{when}. "
        "Keep fewer rows or columns, and save it again."
    )


def too_many_rows() -> InputError:
    return InputError(f"The table has more than the limit of {limits.TABLE_ROWS:,} rows. Keep a sample of them.")


def too_many_columns() -> InputError:
    return InputError(f"The table has more than the limit of {limits.TABLE_COLUMNS:,} columns. Keep those you need.")


def no_rows() -> InputError:
    return InputError("The file has no rows of data. It needs one row per object, with its features and its rank.")


def is_filled(cells: pa.Array) -> Bools:
    return pc.not_equal(cells, "").to_numpy(zero_copy_only=False)


def trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, _PADDING)


def cell_text(value: Any) -> str:
    """Write a value from a workbook or a statistics program as a text file would hold it."""
    if isinstance(value, float):
        return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    if value is None:
        return ""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return str(value).strip()


def gather(records: Iterable[Record]) -> Grid:
    """Collect the rows that are not empty into a grid. Only one batch of them exists as Python strings at a time."""
    stream = _within_limits(records)
    batches: list[list[pa.Array]] = []
    lines: list[Ints] = []
    widths: list[Ints] = []
    count = 0
    width = 0
    size = 200
    while batch := list(islice(stream, size)):
        rows = pa.array([cells for _, cells in batch], pa.list_(pa.string()))
        cells = trimmed(rows.values)
        offsets = rows.offsets.to_numpy()
        filled = np.add.reduceat(is_filled(cells), offsets[:-1]) > 0
        starts = offsets[:-1][filled]
        lengths = np.diff(offsets)[filled]
        count = count + len(starts)
        width = max(width, lengths.max(initial=0))
        if count > limits.TABLE_ROWS + PREAMBLE_ROWS:
            raise too_many_rows()
        if count * width > MAX_CELLS:
            raise too_large(unpacked=True)
        batches.append([cells.take(pa.array(starts + i, mask=lengths <= i)).fill_null("") for i in range(width)])
        lines.append(np.array([line for line, _ in batch])[filled])
        widths.append(lengths.astype(np.intp))
        size = min(5_000, 200_000 // max(1, width))
    if count == 0:
        raise no_rows()
    columns = [
        pa.concat_arrays(
            [part[i] if i < len(part) else pa.repeat("", len(rows)) for part, rows in zip(batches, lines, strict=True)]
        )
        for i in range(width)
    ]
    return Grid(columns, np.concatenate(lines), np.concatenate(widths))


def _within_limits(records: Iterable[Record]) -> Iterable[Record]:
    """Yield the rows that have cells, and refuse a table with too many lines or filled columns."""
    for line, cells in records:
        if line > 4 * limits.TABLE_ROWS:
            raise too_many_rows()
        if len(cells) > limits.TABLE_COLUMNS:
            if any(cells[limits.TABLE_COLUMNS :]):
                raise too_many_columns()
            yield line, cells[: limits.TABLE_COLUMNS]
        elif cells:
            yield line, cells
