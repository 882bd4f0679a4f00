"""Find the rows of a table that are totals or averages of other rows."""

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
_MAX_CHECKED = 200


def _named_rows(column: Column) -> Bools:
    """Mark the rows in which this column has a word such as "Total".

    A word such as "average" can be an ordinary answer, so it counts only if it is not repeated.
    """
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
    """Check whether this row's value is the sum of the others', or in a row that is named as a summary, their mean."""
    value = values[row]
    if np.isnan(value) or not value:
        return False
    is_part = others & ~np.isnan(values)
    tolerance = 2e-3 if is_named else 1e-9
    is_sum = abs(value - values.sum(where=is_part)) <= tolerance * abs(value)
    if not (is_sum or is_named):
        return False
    parts = values[is_part]
    fewest_parts = 2 if is_named else 5
    if np.count_nonzero(parts) < fewest_parts:
        return False
    return bool(is_sum or (parts.std() > 0 and abs(value - parts.mean()) <= 0.03 * parts.std()))


def summary_rows(table: Table) -> tuple[Bools, list[Notice]]:
    """Mark the rows whose numbers are sums or means of others, and warn of any that only have such a name."""
    by_column = [_named_rows(column) for column in table.columns]
    named = np.logical_or.reduce(by_column)
    proven = np.zeros(len(table), dtype=bool)
    numeric = [column.values for column in table.columns if column.kind == "number"]
    places = np.arange(len(table))
    start = 0
    for row in dict.fromkeys([*np.flatnonzero(named)[-_MAX_CHECKED:].tolist(), len(table) - 1]):
        others = ~named & (places != row)
        filled = [values for values in numeric if not np.isnan(values[row])]
        needed = max(1, len(filled) / 2) if named[row] else max(2, len(filled) / 2)
        blocks = [others]
        if named[row]:  # it may be a subtotal of the rows since the last named one
            blocks.append(others & (places >= start) & (places < row))
        for block in blocks:
            n_matches = sum(_summarises(values, row, block, bool(named[row])) for values in filled)
            proven[row] |= n_matches >= needed
        start = row
    doubtful = np.flatnonzero(named & ~proven)
    if not len(doubtful):
        return proven, []
    row = doubtful[0]
    more = f" (as do {len(doubtful) - 1:,} more lines)" if len(doubtful) > 1 else ""
    word = next(column.cell(row) for column, rows in zip(table.columns, by_column, strict=True) if rows[row])
    text = f"Line {table.lines[row]:,} holds {quoted(word)}{more}. If it sums up other rows, delete it from the file."
    return proven, [Notice(text, ambiguous=True)]
