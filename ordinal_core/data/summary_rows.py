"""Find the rows of a table that are statistics of other rows, such as their total. A name alone proves nothing."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.data.table.columns import Column, Table
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import fold
from ordinal_core.data.table.vocabulary import ROW_NAMES
from ordinal_core.errors import quoted

# The values that a row of each name in the vocabulary may hold.
_STATISTICS: dict[str, Callable[[Floats], Sequence[float]]] = {
    "sum": lambda parts: [parts.sum(), parts.mean()],  # a row of totals averages what cannot be added up
    "mean": lambda parts: [parts.mean(), parts.sum()],
    "median": lambda parts: [float(np.median(parts))],
    "deviation": lambda parts: [parts.std(ddof=1), parts.std()],
    "variance": lambda parts: [parts.var(ddof=1), parts.var()],
    "count": lambda parts: [len(parts)],
    "minimum": lambda parts: [parts.min()],
    "maximum": lambda parts: [parts.max()],
}
_ANY_NAME = re.compile("|".join(f"(?:{pattern.pattern})" for pattern in ROW_NAMES.values()))
# These are seldom the name of a person or an answer, so they get a notice even if the numbers do not fit.
_SELDOM_NAMES = ("sum", "mean", "median", "deviation", "variance", "limit")
_MAX_NAMED = 200
# A row with no known name is checked only among so many at the table's end.
_LAST_ROWS = 8
# A limit such as the points possible is exceeded by at most this share of the rows, as with extra credit.
_SHARE_OVER_LIMIT = 0.1


def _statistic_named(cell: str) -> str:
    """Return the statistic that a cell names, or ""."""
    name = re.sub(r"^(?:overall|class|grand) (?=.)|[.:]$", "", fold(cell)) if len(cell) < 60 else ""
    if not _ANY_NAME.fullmatch(name):
        return ""
    return next(statistic for statistic, pattern in ROW_NAMES.items() if pattern.fullmatch(name))


def _named_rows(table: Table) -> dict[int, tuple[str, str]]:
    """Return the statistic and the cell of each row that has such a name.

    A word such as "average" can be an ordinary answer, so apart from totals it counts only if it is not repeated.
    """
    named: dict[int, tuple[str, str]] = {}
    for column in table.columns:
        is_word = np.isnan(column.values) & ~column.missing
        words = column.cells if column.kind == "text" else column.cells.filter(is_word)
        rows = np.arange(len(table)) if column.kind == "text" else np.flatnonzero(is_word)
        for code, cell in enumerate(words.spellings):
            if statistic := _statistic_named(cell):
                found = rows[words.codes == code].tolist()
                if statistic == "sum" or len(found) == 1:
                    named |= dict.fromkeys(found, (statistic, cell))
                if len(named) > _MAX_NAMED:
                    break
    return dict(sorted(named.items()))


def _rounding(column: Column, row: int) -> float:
    """Return half a unit of the last digit that this cell shows."""
    decimals = re.search(r"[.,](\d+)\D*$", column.cell(row))
    return 0.5 * 10.0 ** -len(decimals[1]) if decimals else 0.5


def _is_statistic(statistic: str, column: Column, row: int, others: Bools) -> bool:
    """Check whether this row's value is that statistic of the others' values, as far as it is rounded."""
    value = column.values[row]
    parts = column.values[others & ~np.isnan(column.values)]
    if len(parts) < 2 or not parts.any():
        return False
    if statistic == "cut-off":
        return bool(value <= parts.max())
    if statistic == "limit":
        return bool(np.mean(parts > value) <= _SHARE_OVER_LIMIT)
    # A whole number would be near many a mean by chance, so rounding excuses only so much.
    tolerance = max(min(_rounding(column, row), 0.1 * parts.std()), 1e-9 * abs(value))
    if statistic in ("sum", "mean"):
        tolerance = max(tolerance, min(0.03 * parts.std(), 2e-3 * abs(value)))
    return any(abs(value - expected) <= tolerance for expected in _STATISTICS[statistic](parts))


def _is_round_limit(column: Column, row: int, others: Bools) -> bool:
    """Check whether this row's value is the largest of the others', or a round number above it."""
    value = column.values[row]
    largest = np.nanmax(column.values[others], initial=-np.inf)
    return bool(value == largest or (value > largest and value % 5 == 0))


def _is_proven(statistic: str, filled: list[Column], row: int, others: Bools) -> bool:
    """Check that the numbers of a row bear out its name. "Max" and "Min" are people too, so those need all of them."""
    matches = sum(_is_statistic(statistic, column, row, others) for column in filled)
    is_at_end = row in (0, len(others) - 1) and len(filled) > 1
    if statistic in ("sum", "maximum") and is_at_end and all(_is_round_limit(each, row, others) for each in filled):
        return True  # such as "Total marks" or "Max" for the most that could be scored
    if statistic in ("sum", "mean"):
        return matches >= max(1, len(filled) / 2)
    return matches == len(filled) > 0 if statistic in ("minimum", "maximum") else matches > len(filled) / 2


def _is_unnamed_summary(filled: list[Column], row: int, others: Bools, sums: dict[str, float]) -> bool:
    """Check whether a row is the sum, mean or deviation of the others, too exactly and too often to be so by chance.

    `sums` holds each column's sum over the others.
    """

    def is_sum(column: Column) -> bool:
        value = column.values[row]
        is_equal = value and abs(value - sums[column.name]) <= 1e-9 * abs(value)
        return bool(is_equal and np.count_nonzero(np.nan_to_num(column.values[others])) >= 5)

    def has_finer_digits(column: Column) -> bool:
        return all(_rounding(column, row) < _rounding(column, other) for other in np.flatnonzero(others[:20]).tolist())

    if len(filled) < 2 or row < 5:
        return False
    if sum(map(is_sum, filled)) >= max(2, len(filled) / 2):
        return True
    return any(map(has_finer_digits, filled)) and any(
        all(_is_statistic(statistic, column, row, others) for column in filled) for statistic in ("mean", "deviation")
    )


def summary_rows(table: Table, candidates: Bools) -> tuple[Bools, list[Notice]]:
    """Mark the rows that are statistics of the other `candidates`, and warn of any that only have such a name."""
    named = _named_rows(table)
    places = np.arange(len(table))
    ordinary = candidates & ~np.isin(places, list(named))
    numeric = [column for column in table.columns if column.kind == "number"]
    filled_in = partial(_filled, numeric)
    proven = np.zeros(len(table), dtype=bool)
    first = max(0, len(table) - _LAST_ROWS)
    sums = {column.name: float(np.nansum(column.values[:first], where=ordinary[:first])) for column in numeric}
    for row in (first + np.flatnonzero(ordinary[first:])).tolist():
        if _is_unnamed_summary(filled_in(row), row, ordinary & (places < row), sums):
            proven[row] = True
            ordinary[row] = False
        else:
            sums |= {column.name: sums[column.name] + column.values[row] for column in filled_in(row)}
    start = 0
    for row, (statistic, _) in list(named.items())[-_MAX_NAMED:]:
        since_last_named = ordinary & (places >= start) & (places < row)  # it may be a subtotal
        unproven = candidates & ~proven & (places != row)  # among them may be a pupil called Max
        blocks = [ordinary, unproven, since_last_named, ordinary | ~candidates]  # a formula counts hidden rows too
        proven[row] = any(_is_proven(statistic, filled_in(row), row, block) for block in blocks if block.any())
        start = row
    doubtful = [row for row, (statistic, _) in named.items() if not proven[row] and statistic in _SELDOM_NAMES]
    if not doubtful:
        return proven, []
    more = f" (and so on, in {len(doubtful):,} lines)" if len(doubtful) > 1 else ""
    line = table.lines[doubtful[0]]
    text = (
        f"Line {line:,} holds {quoted(named[doubtful[0]][1])}{more}. If it sums up other rows, delete it from the file."
    )
    return proven, [Notice(text, ambiguous=True)]


def _filled(columns: list[Column], row: int) -> list[Column]:
    return [column for column in columns if not np.isnan(column.values[row])]
