"""Reading a column's cells as numbers, dates or text."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ordinal_core.arrays import Bools
from ordinal_core.data.table import dates, numbers, units
from ordinal_core.data.table.columns import CODED, Column, Declared
from ordinal_core.data.table.numbers import Numerals
from ordinal_core.data.table.options import DECIMALS, Notice, ReadOptions
from ordinal_core.data.table.scales import UNITS
from ordinal_core.data.table.spelling import code_of, coded, is_non_answer, number_name
from ordinal_core.errors import quoted

_LONGEST_SCALE = 20


def type_columns(
    names: list[str], cells: list[pa.Array], declared: list[Declared], separator: str | None, options: ReadOptions
) -> tuple[Column, ...]:
    """A column is of the kind that most of its cells are. All columns vote on the decimal mark."""
    columns, numerals = [], {}
    for i, (name, own, given) in enumerate(zip(names, map(_unquoted, cells), declared, strict=True)):
        column = Column(name, "text", own, numbers.is_missing(own), np.broadcast_to(np.nan, len(own)), declared=given)
        sample = _sample(own, column.missing)
        if len(set(sample)) <= _LONGEST_SCALE and _is_coded_scale(column):
            column = as_codes(column)
        elif (suffix := units.shared_suffix(sample)) or _is_numeric(sample):
            numerals[i] = Numerals(units.without_suffix(own, suffix) if suffix else own, column.missing)
        elif 2 * sum(map(dates.looks_like_date, sample)) > len(sample):
            column = as_dates(column, options.dates, separator)
        columns.append(column)
    votes = {mark: sum(each.evidence(mark) for each in numerals.values()) for mark in DECIMALS}
    for i in list(numerals):
        columns[i] = _with_numbers(columns[i], numerals.pop(i), votes, separator, options.decimal)
    return tuple(replace(column, notices=(*column.declared.notices, *column.notices)) for column in columns)


def _unquoted(cells: pa.Array) -> pa.Array:
    """Single quotes around every cell are quoting, not text."""
    if all(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in cells[:20].to_pylist()):
        return pc.replace_substring_regex(cells, "^'(.*)'$", r"\1")
    return cells


def _sample(cells: pa.Array, missing: Bools) -> list[str]:
    rows = np.flatnonzero(~missing)
    return list(
        cells.take(rows[np.random.RandomState(0).randint(len(rows), size=100)] if len(rows) > 100 else rows).to_pylist()
    )


def _is_numeric(sample: list[str]) -> bool:
    """Mostly numbers. A few values with one frequent word among them, as in 2, 4, "more", are categories."""
    words = [cell for cell in sample if not numbers.looks_numeric(cell)]
    categories = len(set(sample)) <= 8 and len(words) >= max(10, len(sample) / 6)
    return 2 * len(words) < len(sample) and not categories


def _is_coded_scale(column: Column) -> bool:
    """Whole numbers, of which some carry words of their own that are no unit."""
    if len(distinct := pc.unique(column.cells)) > 2 * _LONGEST_SCALE:
        return False
    answers = [cell for cell in distinct.to_pylist() if cell.lower() not in numbers.MISSING and not is_non_answer(cell)]
    worded = [coded(cell) for cell in answers if not re.fullmatch(r"[-+]?\d{1,3}", cell)]
    pairs = {pair for pair in worded if pair and not re.fullmatch(UNITS, pair[1])}
    return (
        0 < len(worded) < len(answers)
        and pairs == set(worded)
        and len(pairs) == len(dict(pairs)) == len({words for _, words in pairs})
    )


def as_codes(column: Column) -> Column:
    encoded = column.cells.dictionary_encode()
    spellings = encoded.dictionary.to_pylist()
    codes = np.array([code_of(cell) for cell in spellings], dtype=float)
    codes[~np.isfinite(codes)] = np.nan
    example = next((cell for cell in spellings if coded(cell) and not is_non_answer(cell)), None)
    text = f"In {quoted(column.name)}, an answer such as {quoted(example)} was read as its number."
    notices = (Notice(text),) * bool(example)
    return replace(column, kind="number", values=codes[encoded.indices.to_numpy()], notices=notices, reading=CODED)


def as_numbers(column: Column, usual: str | None) -> Column:
    """Whatever it was taken for, and whatever units its cells have. `usual` is the decimal mark if they prove none."""
    numerals = Numerals(units.without_suffixes(column.cells), column.missing)
    chosen = None if any(map(numerals.evidence, DECIMALS)) else usual
    return _with_numbers(column, numerals, dict.fromkeys(DECIMALS, 0), None, chosen)


def _with_numbers(
    column: Column, numerals: Numerals, votes: dict[str, int], separator: str | None, chosen: str | None
) -> Column:
    own = {mark: numerals.evidence(mark) for mark in votes}
    proof = own if any(own.values()) else votes
    two_ways, name = numerals.two_ways(), quoted(column.name)
    example = column.cell(int(two_ways.argmax()))
    # With commas between cells or in a workbook, a point is a decimal point unless the column shows otherwise.
    point_is_safe = separator in ("comma", "workbook", "arff", "letor") and "," not in example and not own["comma"]
    if point_is_safe:
        decimal = chosen if chosen and separator == "comma" else "point"
    elif proof["point"] != proof["comma"]:
        decimal = chosen or max(proof, key=lambda mark: proof[mark])
    else:
        decimal = chosen or ("comma" if separator == "semicolon" and "," in example else "point")
    values = numerals.values(decimal)

    notices = []
    if two_ways.any() and not (chosen or point_is_safe) and sum(map(bool, own.values())) != 1:
        text = f"In {name}, {quoted(example)} was read as {number_name(values[two_ways.argmax()])}, "
        notices.append(Notice(f"{text}with a decimal {decimal}. It could also be read the other way.", "decimal", True))
    elif all(own.values()):
        notices.append(Notice(f"{name} mixes decimal points and decimal commas. Both were read as decimals."))
    found = [column.declared.unit] * bool(column.declared.unit)
    if numerals.cells is not column.cells:
        counts = pc.value_counts(units.cell_units(column.cells.filter(np.nan_to_num(values) != 0))).to_pylist()
        written = [each["values"] for each in sorted(counts, key=lambda each: -each["counts"])]
        found += filter(None, written)
        if {units.PERCENT, ""} <= set(written) and not column.declared.unit:
            text = f"Only some cells of {name} have a percent sign: 5% and 5 were both read as 5, and 0.05 as 0.05."
            notices.append(Notice(text, None, True))
    reading = decimal if separator != "workbook" and (two_ways.any() or any(own.values())) else None
    return replace(column, kind="number", values=values, notices=tuple(notices), units=tuple(found), reading=reading)


def as_dates(column: Column, chosen: str | None, separator: str | None = None) -> Column:
    orders, example = dates.order_evidence(column.cells)
    proven = orders[0] if len(orders) == 1 else None
    order = chosen or proven
    order = order or ("day-first" if separator == "semicolon" or "." in (example or "")[:3] else "month-first")
    values, notices, start = dates.days(column.cells, order), [], f"In {quoted(column.name)},"
    if example and not chosen:
        text = f"{start} {quoted(example)} was read {order}. It could also be read the other way."
        notices.append(Notice(text, "dates", True))
    if len(orders) > 1:
        notices.append(
            Notice(f"{start} some dates are day-first and others month-first. Write them alike.", None, True)
        )
    if (row := dates.short_year_row(column.cells, values)) is not None:
        text = f"{start} {quoted(column.cell(row))} was read as {dates.written(values[row])}: a year of two digits"
        notices.append(
            Notice(f"{text} counts as one from 1950 to 2049. Write four digits if that is wrong.", None, True)
        )
    return replace(
        column, kind="date", values=values, notices=tuple(notices), reading=order if proven or example else None
    )
