"""The one reader behind uploads, pasted cells and the command line."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from ordinal_core import limits
from ordinal_core.data.table import arff, delimited, grid, letor, statistics, workbook
from ordinal_core.data.table.columns import Declared, Table
from ordinal_core.data.table.encoding import as_utf8
from ordinal_core.data.table.header import column_names, find_header, other_names
from ordinal_core.data.table.kinds import type_columns
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.data.table.signatures import is_workbook, program_of
from ordinal_core.errors import InputError, quoted


def file_bytes(path: str | PathLike[str]) -> bytes:
    """Read a file, and raise InputError if it is too large or cannot be opened."""
    try:
        if Path(path).stat().st_size > limits.TABLE_BYTES:
            raise grid.too_large()
        with open(path, "rb") as file:
            return file.read(limits.TABLE_BYTES + 1) if not Path(path).is_file() else file.read()
    except OSError as error:
        raise InputError(
            f"Cannot open {quoted(path, 200)}: {error.strerror}. Check the file's name and place."
        ) from None


def read_file(path: str | PathLike[str], options: ReadOptions | None = None) -> Table:
    """Read the table at `path`. A refusal names the file."""
    data = file_bytes(path)
    try:
        return read_table(data, options)
    except InputError as error:
        raise InputError(f"Cannot read {quoted(Path(path).name, 200)}. {error}") from None


def read_table(data: bytes, options: ReadOptions | None = None) -> Table:
    """Read a table from a file's bytes. The kind of file is told from its content, never from its name."""
    options = options or ReadOptions()
    cells = _read_cells(data, options)
    header = find_header(cells, options.header)
    body = grid.with_merged_cells_filled(cells, header.start)
    lines = cells.lines[header.start :]
    if len(lines) == 0:
        raise grid.no_rows()
    if len(lines) > limits.TABLE_ROWS:
        raise grid.too_many_rows()

    overfull = np.zeros(len(lines), dtype=bool)
    for column in body[header.width :]:
        overfull |= column.is_filled
    used = [i for i, column in enumerate(body[: header.width]) if len(column.letters)]
    declared = [cells.declared.get(i, Declared()) for i in used]
    declared = [
        replace(each, other_names=each.other_names + other_names(header, i))
        for i, each in zip(used, declared, strict=True)
    ]
    columns = type_columns(
        column_names(header, used),
        [body[i] for i in used],
        declared,
        cells.separator,
        options,
    )
    if not columns:
        raise grid.no_rows()
    notices = (*cells.notices, *header.notices)
    is_letor = cells.separator == "letor"
    has_header = header.names is not None
    blank = tuple(name for i, name in enumerate(header.names or ()) if name and i not in used)
    return Table(
        columns, lines, overfull, notices, cells.sheets, cells.sheet, is_letor, blank, has_header, cells.hidden_lines
    )


def _read_cells(data: bytes, options: ReadOptions) -> grid.Grid:
    """Split the file into text cells, with the reader for its kind."""
    if len(data) > limits.TABLE_BYTES:
        raise grid.too_large()
    if is_workbook(data):
        return workbook.read_workbook(data, options.sheet)
    if program := program_of(data):
        return statistics.read_statistics(data, program)
    text, notices = as_utf8(data, options.encoding)
    start = text[:1_000_000].decode(errors="ignore").encode()
    if arff.is_arff(delimited.text_lines(start)):
        cells = arff.read_arff(delimited.text_lines(text))
    elif letor.is_letor(delimited.text_lines(start)):
        cells = letor.read_letor(lambda: delimited.text_lines(text))
    else:
        cells = delimited.read_delimited(text, options.separator)
    cells.notices += notices
    return cells
