"""Totals and averages among a table's rows."""

from functools import partial

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.data.table.columns import Column, Table
from ordinal_core.data.table.numbers import matches
from ordinal_core.data.table.options import Notice
from ordinal_core.errors import quoted

_TOTAL = (
    r"(?:grand |sub-? ?|overall )?(?:totals?|totale|totaal|sum|summe|suma|soma|somme)|gesamt\pL*|insgesamt|итого|всего"
)
_STATISTIC = (
    r"overall|all|average|avg|mean|median|min(?:imum)?|max(?:imum)?|count|sd|std\.?(?: ?dev\.?)?|standard deviation"
    r"|mittelwert|durchschnitt|moyenne|media|média|promedio"
)
_MOST_CHECKED = 200


def _named_rows(column: Column) -> Bools:
    """A word such as "average" can be an ordinary answer, so it counts only where it is rare."""
    named = np.zeros(len(column.missing), dtype=bool)
    is_word = np.isnan(column.values) & ~column.missing
    encoded = column.encoded if column.kind == "text" else column.cells.filter(is_word).dictionary_encode()
    either = matches(
        encoded.dictionary, rf"(?i)^(?:class |grand )?(?:{_TOTAL}|{_STATISTIC})(?:$|[ .:(])|\stotal$|合計|合计|总计"
    )
    if either.any():
        words = np.flatnonzero(is_word | (column.kind == "text"))[either[encoded.indices.to_numpy()]]
        cells = column.cells.take(words)
        is_total = matches(cells, rf"(?i)^(?:{_TOTAL})(?:$|[ :(])|\stotal$|合計|合计|总计")
        is_statistic = matches(cells, rf"(?i)^(?:(?:overall|class|grand) )?(?:{_STATISTIC})[.:]?$")
        is_rare = len(set(cells.filter(is_statistic).to_pylist())) == is_statistic.sum()
        named[words[is_total | (is_statistic & is_rare)]] = True
    return named


def _summarises(values: Floats, row: int, others: Bools, is_named: bool) -> bool:
    if np.isnan(values[row]) or not values[row]:
        return False
    is_part = others & ~np.isnan(values)
    is_sum = abs(values[row] - values.sum(where=is_part)) <= (2e-3 if is_named else 1e-9) * abs(values[row])
    if not (is_sum or is_named) or np.count_nonzero(parts := values[is_part]) < (2 if is_named else 5):
        return False
    return bool(is_sum or (parts.std() > 0 and abs(values[row] - parts.mean()) <= 0.03 * parts.std()))


def summary_rows(table: Table) -> tuple[Bools, list[Notice]]:
    """The rows whose numbers prove them sums or means of others, and a notice for any that only a name marks."""
    by_column = [_named_rows(column) for column in table.columns]
    named, proven = np.logical_or.reduce(by_column), np.zeros(len(table), dtype=bool)
    numeric = [column.values for column in table.columns if column.kind == "number"]
    places, start = np.arange(len(table)), 0
    for row in dict.fromkeys([*np.flatnonzero(named)[-_MOST_CHECKED:].tolist(), len(table) - 1]):
        others = ~named & (places != row)
        filled = [values for values in numeric if not np.isnan(values[row])]
        needed = max(1, len(filled) / 2) if named[row] else max(2, len(filled) / 2)
        for block in (others, others & (places >= start) & (places < row))[: 1 + named[row]]:
            fits = partial(_summarises, row=row, others=block, is_named=bool(named[row]))
            proven[row] |= sum(map(fits, filled)) >= needed
        start = row
    doubtful = np.flatnonzero(named & ~proven)
    if not len(doubtful):
        return proven, []
    row, more = doubtful[0], f" (as do {len(doubtful) - 1:,} more lines)" * (len(doubtful) > 1)
    word = next(column.cell(row) for column, rows in zip(table.columns, by_column, strict=True) if rows[row])
    text = f"Line {table.lines[row]:,} holds {quoted(word)}{more}. If it sums up other rows, delete it from the file."
    return proven, [Notice(text, None, True)]
