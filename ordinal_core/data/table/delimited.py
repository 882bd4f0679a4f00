"""Read text tables: find the separator, and split the lines into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise

import numpy as np

from ordinal_core import limits
from ordinal_core.data.table import arrow
from ordinal_core.data.table.cells import Cells
from ordinal_core.data.table.grid import MAX_CELLS, PADDING, Grid, Record, gather, too_many_columns
from ordinal_core.data.table.numbers import looks_numeric
from ordinal_core.data.table.options import SEPARATORS
from ordinal_core.errors import InputError

_LONGEST_LINE = 1 << 21
_HEAD_LINES = 300
_BYTES_IN_A_ROW = 50
_END = "\x03end"
_WRAPPED = re.compile(r'"[^",;\t]*+[,;\t](?:[^"]|"")*+"\s*')
_RULE = re.compile(r"[\s|+:]*[-=]{3}[-=\s|+:]*$|```\w*\s*$")  # a rule or a fence, in Markdown and printouts


def text_lines(data: bytes) -> Iterator[str]:
    """Yield the lines of UTF-8 text, and refuse one that is too long to be a row."""
    stream = io.TextIOWrapper(io.BytesIO(data), "utf-8")
    while line := stream.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise too_many_columns()
        yield line


def read_delimited(data: bytes, separator: str | None) -> Grid:
    """Split a text table into cells. If `separator` is None, use the most plausible one."""
    shortcut = partial(_read_rest_with_arrow, data) if arrow.is_worthwhile(len(data) // _BYTES_IN_A_ROW) else None
    return _read_lines(text_lines(data), separator, shortcut)


def _read_lines(
    lines: Iterator[str], separator: str | None, read_rest: Callable[[list[Record], str], Grid | None] | None
) -> Grid:
    """Split the lines into cells. `read_rest` is a faster reader that is tried on the lines after the first few."""
    head = list(islice(lines, _HEAD_LINES))
    if len(head) > 2 and all(_WRAPPED.fullmatch(line) for line in head if line.strip()):
        # A spreadsheet that opened the file with the wrong separator has saved each whole row as one cell.
        return _read_lines((f"{''.join(row)}\n" for _, row in _records(chain(head, lines), ",")), separator, None)
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        head[0] = "\n"
        separator = separator or next((name for name, mark in SEPARATORS.items() if mark == declared[1]), None)
    head = list(_without_rules(head))
    lines = _without_rules(lines)
    sample = [line[:20_000] for line in head if line.strip()][: max(8, 300_000 // max([1, *map(len, head)]))]
    separator = separator or max(SEPARATORS, key=lambda name: _plausibility(sample, name))
    grid = None
    if read_rest and len(head) == _HEAD_LINES and separator in ("comma", "semicolon", "tab"):
        with suppress(ValueError):  # a quoted cell across the cut, or rows of unequal length
            grid = read_rest(list(_split(head, separator, sample)), SEPARATORS[separator])
    grid = grid or gather(_split(chain(head, lines), separator, sample))
    grid.separator = separator
    return grid


def _read_rest_with_arrow(data: bytes, first_rows: list[Record], delimiter: str) -> Grid | None:
    """Read the rows below the first ones with Arrow, which is many times faster, and return the whole table.

    Return None, or raise ValueError, unless that is sure to give the same table as the csv module.
    """
    head = gather(first_rows)
    cut = re.match(rb"(?:[^\r\n]*\r?\n){%d}" % _HEAD_LINES, data)
    width = len(head.columns)
    if not cut or b"\0" in data:
        return None
    # Arrow treats a space before a quote, and a quote that is never closed, differently from the csv module.
    has_quotes = b'"' in data
    if has_quotes and (delimiter.encode() + b' "' in data or b'\n "' in data or data.count(b'"', cut.end()) % 2):
        return None
    n_lines = np.count_nonzero(np.frombuffer(data, np.uint8, offset=cut.end()) == ord("\n"))
    if n_lines > limits.TABLE_ROWS or n_lines * width > MAX_CELLS:
        return None
    is_padded = not data.isascii() or any(mark in data for mark in {*b' \t"\x1a'} - {ord(delimiter)})
    rest = arrow.csv_columns(data, cut.end(), delimiter, width, PADDING if is_padded else "")
    columns = []
    for top, pieces in zip(head.columns, rest, strict=True):
        column = Cells.joined([top, *(Cells(*piece) for piece in pieces)])
        if has_quotes and (column.letters == ord("\r")).any():  # the csv module gets a line break as "\n"
            column = column.mapped(lambda cell: cell.replace("\r\n", "\n").replace("\r", "\n"))
        columns.append(column)
    count = len(columns[0]) - len(head.lines)
    filled = np.logical_or.reduce([column.is_filled for column in columns])
    lines = np.concatenate([head.lines, len(first_rows) + 1 + np.arange(count)])
    widths = np.concatenate([head.widths, np.full(count, width)])
    return Grid([column.filter(filled) for column in columns], lines[filled], widths[filled])


def _without_rules(lines: Iterable[str]) -> Iterator[str]:
    """Replace each ruled line or code fence by an empty line, which keeps the line numbers right."""
    return ("\n" if line[0] in "-=+|`: " and _RULE.match(line) else line for line in lines)


def _split(lines: Iterable[str], separator: str, sample: list[str]) -> Iterator[Record]:
    """Yield each row's line number and cells. The `sample` lines fix the columns of an aligned table."""
    if separator == "gaps":
        return enumerate((re.split(r"\s{2,}|\t", line.strip()) for line in lines), 1)
    if separator == "aligned":
        spans = _aligned_spans(sample)
        return enumerate(([line[span] for span in spans] for line in lines), 1)
    if separator == "space":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return _records(lines, SEPARATORS[separator])


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    """Parse the lines as CSV, and yield each row's line number and cells.

    A marker line is added after the last. If the parser takes it into a cell, a quote was left open.
    """
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if len(cells) == 1 and cells[0] == _END:
                    return
                break
            yield line, cells
            line += 1
        else:
            return
    except csv.Error:
        pass
    raise InputError(
        f'Line {line:,} opens a quote (") that is never closed, or holds a cell too long to be data. '
        "Mend that line, or save the file again from your spreadsheet."
    )


def _aligned_spans(sample: list[str]) -> list[slice]:
    """Find the columns of a printout. Cut where every line has a space, and the first line has a name after it."""
    if not sample:
        return []
    taken = {i for line in sample for i, letter in enumerate(line[:2_000]) if not letter.isspace()}
    starts = sorted(i for i in taken if i - 1 not in taken)
    cuts = [start for start, stop in pairwise([*starts, None]) if start is not None and sample[0][start:stop].strip()]
    return [slice(start, stop) for start, stop in pairwise([0, *(cut for cut in cuts if cut > starts[0]), None])]


def _plausibility(sample: list[str], separator: str) -> float:
    """Score a separator. The score is high if the rows are equally long and their cells look like single values."""
    rows: list[list[str]] = []
    with suppress(InputError):  # the sample may end inside a quoted cell
        rows.extend([cell.strip() for cell in cells] for _, cells in _split(sample, separator, sample))
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths:
        return 0.0
    usual_length, n_usual = lengths.most_common(1)[0]
    cells = [cell for row in rows if len(row) == usual_length for cell in row if cell]
    cells = cells[:: 1 + len(cells) // 400 * 2]
    other_separators = "".join(mark for mark in '\t;|,"' if mark != SEPARATORS[separator])
    cell_score = sum(_single_value_score(cell, other_separators) for cell in cells) / max(1, len(cells))
    # Spaces also occur inside values, so they must do clearly better than a mark that does not.
    priors = {"tab": 1.3, "semicolon": 1.2, "comma": 1.0, "bar": 1.1, "gaps": 0.9, "space": 0.88, "aligned": 0.8}
    return priors[separator] * (n_usual / len(rows)) ** 2 * cell_score


def _single_value_score(cell: str, other_separators: str) -> float:
    """Score from 0 to 1 how much a cell looks like a single value."""
    if looks_numeric(cell):
        return 1.0
    if re.search(r"\d\s+-?\d|^[\d.,]+\s+\w+$", cell) and not re.search(r"\d:\d", cell):
        return 0.3
    return 0.2 if any(mark in cell for mark in other_separators) else 0.7
