"""Collect rows of text cells into compact columns, within the size limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Ints
from ordinal_core.data.table.cells import Cells
from ordinal_core.data.table.columns import Declared
from ordinal_core.data.table.options import Notice
from ordinal_core.errors import InputError

# Titles and headers do not count against the limit on rows, which is checked again without them.
PREAMBLE_ROWS = 60
# A cell and its separator take two bytes, so no table within the size limit holds more.
MAX_CELLS = limits.TABLE_BYTES // 2
PADDING = " \t\r\n\u00a0\u202f\u2009\u3000\u200b\ufeff\x1a"

Record = tuple[int, Sequence[str]]


@dataclass
class Grid:
    """The rows that are not empty: trimmed cells, each row's line, and its number of cells.

    A line is a row's number as a spreadsheet shows it, so a cell with line breaks does not add to it. `merged` lists a
    workbook's merged cells, each by its first and last line, and its first and last column.
    """

    columns: list[Cells]
    lines: Ints
    widths: Ints
    notices: list[Notice] = field(default_factory=list)
    separator: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    names: list[str] | None = None
    declared: dict[int, Declared] = field(default_factory=dict)
    hidden_lines: tuple[int, ...] = ()
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)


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


def cell_text(value: Any) -> str:
    """Write a value from a workbook or a statistics program as a text file would hold it."""
    if isinstance(value, float):
        return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    if value is None:
        return ""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(
            ".000"
        )
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return str(value).strip()


def gather(records: Iterable[Record]) -> Grid:
    """Collect the rows that are not empty into a grid. Only one batch of them exists as Python strings at a time."""
    stream = _within_limits(records)
    batches: list[list[Cells]] = []
    lines: list[Ints] = []
    widths: list[Ints] = []
    count = 0
    width = 0
    size = 200
    while batch := list(islice(stream, size)):
        rows = [[cell.strip(PADDING) for cell in cells] for _, cells in batch]
        filled = [place for place, row in enumerate(rows) if any(row)]
        rows = [rows[place] for place in filled]
        count += len(rows)
        width = max([width, *map(len, rows)])
        if count > limits.TABLE_ROWS + PREAMBLE_ROWS:
            raise too_many_rows()
        if count * width > MAX_CELLS:
            raise too_large(unpacked=True)
        batches.append([Cells.of(column) for column in zip_longest(*rows, fillvalue="")])
        lines.append(np.array([batch[place][0] for place in filled], dtype=np.intp))
        widths.append(np.array([len(row) for row in rows], dtype=np.intp))
        size = min(5_000, 200_000 // max(1, width))
    if count == 0:
        raise no_rows()
    columns = [
        Cells.joined(
            [
                part[i] if i < len(part) else Cells.repeated("", len(rows))
                for part, rows in zip(batches, lines, strict=True)
            ]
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


def with_merged_cells_filled(grid: Grid, start: int) -> list[Cells]:
    """Return the columns from the row `start` on, with the value of each merged cell in every cell that it covers."""
    columns = [column[start:] for column in grid.columns]
    lines = grid.lines[start:]
    texts: dict[int, list[str]] = {}
    for first_line, last_line, first_column, last_column in grid.merged:
        top, bottom = lines.searchsorted([first_line, last_line + 1]).tolist()
        if top == bottom or lines[top] != first_line or not 0 <= first_column < len(columns):
            continue  # it begins among the titles, or is empty
        value = columns[first_column].cell(top)
        for place in range(first_column, min(last_column + 1, len(columns))):
            if place not in texts:
                texts[place] = columns[place].tolist()
            texts[place][top:bottom] = [value] * (bottom - top)
    return [Cells.of(texts[place]) if place in texts else column for place, column in enumerate(columns)]
