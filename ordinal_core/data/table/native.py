"""The calls into the native readers of binary files, which a damaged file can crash or send into an endless loop.

They run in a process of their own. This module imports little, so that the process starts quickly.
"""

import io
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ordinal_core import limits
from ordinal_core.data.table.cost import reading_cost
from ordinal_core.data.table.signatures import OLE
from ordinal_core.errors import InputError, listed, quoted
from ordinal_core.processes import isolated

# What a reader may take beyond its estimate. The largest sheet allowed takes 640 MB even if it is nearly empty.
SPARE_SECONDS = 10
SPARE_MEMORY = 2**30
_ROWS_PER_BATCH = 200


class Variable(NamedTuple):
    """One column of an SPSS or Stata file. `labels` are the words for its values, and `question` those for itself."""

    name: str
    values: list[Any]
    is_numeric: bool
    labels: dict[Any, str]
    question: str
    measure: str
    missing_codes: list[Any]
    missing_ranges: list[dict[str, Any]]


class Sheet(NamedTuple):
    """The sheet `name` among the `names` of a workbook. Its columns count from its `first_column` that is filled.

    `merged` is as in `Grid`. Only for an xls file does this say what is hidden.
    """

    names: tuple[str, ...]
    name: str
    first_column: int
    merged: list[tuple[int, int, int, int]]
    hidden_lines: list[int]
    hidden_columns: list[int]


def run_reader(reader: Callable[..., Iterator[Any]], data: bytes, *options: Any) -> Generator[Any, None, None]:
    """Yield what one of the readers below yields, from a process whose limits follow from the file's size."""
    seconds, memory = reading_cost(data)
    return isolated(reader, (data, *options), SPARE_SECONDS + 2 * seconds, SPARE_MEMORY + memory)


def most_rows(width: int) -> int:
    """Compute the number of rows that an SPSS or Stata file with this many columns may have."""
    return min(limits.TABLE_ROWS, limits.BINARY_FILE_CELLS // max(1, width))


def statistics_columns(data: bytes, program: str) -> Iterator[Any]:
    """Yield the number of columns, and then each one as a `Variable`.

    A file with too many rows gives one more than it may have.
    """
    import pyreadstat

    read: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    width = read(io.BytesIO(data), metadataonly=True, output_format="dict")[1].number_columns
    if width > limits.TABLE_COLUMNS:
        yield width
        return
    columns, about = read(io.BytesIO(data), user_missing=True, row_limit=most_rows(width) + 1, output_format="dict")
    yield width
    for name, values in columns.items():
        yield Variable(
            name or "",
            list(values),
            about.readstat_variable_types.get(name) != "string",
            about.variable_value_labels.get(name, {}),
            about.column_names_to_labels.get(name) or "",
            about.variable_measure.get(name, ""),
            about.missing_user_values.get(name, []),
            about.missing_ranges.get(name, []),
        )


def workbook_rows(data: bytes, chosen: str | None) -> Iterator[Any]:
    """Yield a sheet's rows that are not empty, each with its line, in batches. Before them comes its `Sheet`."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    if chosen is not None and chosen not in names:
        raise InputError(f"The workbook has no sheet {quoted(chosen)}. Choose one of {listed(names)}.")
    name = chosen or (names[0] if len(names) == 1 else _main_sheet(book, names))
    sheet = book.get_sheet_by_name(name)
    if sheet.start is None:
        raise InputError(f"The sheet {quoted(name)} has no rows. Choose a sheet with data from {listed(names)}.")
    first = sheet.start[1]
    merged = [
        (top + 1, bottom + 1, left - first, right - first)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
    ]
    yield Sheet(names, name, first, merged, *(_hidden_in_xls(data, name) if data.startswith(OLE) else ([], [])))
    rows = ((line, row) for line, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row))
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        yield batch


def _hidden_in_xls(data: bytes, name: str) -> tuple[list[int], list[int]]:
    """Return the hidden lines and columns of an xls sheet, which calamine does not read."""
    import xlrd

    sheet = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    ).sheet_by_name(name)
    lines = [row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden]
    return lines, [column for column, about in sheet.colinfo_map.items() if about.hidden]


def _main_sheet(book: Any, names: tuple[str, ...]) -> str:
    """Choose the first sheet that is not much smaller than the largest, which skips covers and notes."""
    from python_calamine import SheetVisibleEnum

    visible = {sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}
    names = tuple(name for name in names if name in visible) or names
    sizes = [sheet.height * sheet.width for sheet in map(book.get_sheet_by_name, names)]
    return next(name for name, size in zip(names, sizes, strict=True) if 2 * size >= max(sizes))
