"""Read a column's cells as numbers, dates or text."""

import re
from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.data.table import dates, numbers, units
from ordinal_core.data.table.cells import Cells
from ordinal_core.data.table.columns import CODED, Column, Declared
from ordinal_core.data.table.numbers import Form, Numerals
from ordinal_core.data.table.options import DECIMALS, Notice, ReadOptions
from ordinal_core.data.table.scale_ends import with_coded_ends
from ordinal_core.data.table.spelling import code_of, coded, is_non_answer, number_name
from ordinal_core.data.table.vocabulary import MISSING, UNITS
from ordinal_core.errors import quoted

_LONGEST_SCALE = 20


def type_columns(
    names: list[str], cells: list[Cells], declared: list[Declared], separator: str | None, options: ReadOptions
) -> tuple[Column, ...]:
    """Give each column the kind that most of its cells have. The decimal mark is judged from all columns together."""
    columns = []
    numerals = {}
    shared_units = {}
    for i, (name, written, given) in enumerate(zip(names, map(_unquoted, cells), declared, strict=True)):
        own = written if given.is_coded else with_coded_ends(written)
        column = Column(name, "text", own, numbers.is_missing(own), np.broadcast_to(np.nan, len(own)), declared=given)
        sample = _sample(own, column.missing)
        shared_units[i] = units.shared_unit(sample)
        if given.is_coded and not all(map(numbers.looks_numeric, given.order)):
            pass  # the file says that these are answers, however much they look like numbers
        elif len(set(sample)) <= _LONGEST_SCALE and _is_coded_scale(column):
            column = as_codes(column)
        elif shared_units[i] or _is_numeric(sample):
            numerals[i] = Numerals.of(own, column.missing)
        elif 2 * sum(map(dates.looks_like_date, sample)) > len(sample):
            column = as_dates(column, options.dates, separator)
        columns.append(column)
    votes = {mark: sum(each.evidence(mark) for each in numerals.values()) for mark in DECIMALS}
    for i in list(numerals):
        columns[i] = _with_numbers(columns[i], numerals.pop(i), votes, separator, options.decimal, shared_units[i])
    return tuple(replace(column, notices=(*column.declared.notices, *column.notices)) for column in columns)


def _unquoted(cells: Cells) -> Cells:
    """Remove single quotes if they enclose every one of the first cells."""
    if all(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in cells[:20].tolist()):
        return cells.mapped(lambda cell: re.sub("^'(.*)'$", r"\1", cell))
    return cells


def _sample(cells: Cells, missing: Bools) -> list[str]:
    """Pick up to 100 cells that are not missing, the same ones on every reading."""
    rows = np.flatnonzero(~missing)
    if len(rows) > 100:
        rows = rows[np.random.RandomState(0).randint(len(rows), size=100)]
    return cells.take(rows)


def _is_number(cell: str) -> bool:
    """Check for a number that needs no unit to be one. Unlike a score, a blood pressure of 120/80 is none."""
    number = numbers.read_number(cell)
    if number and number.form == Form.OUT_OF:
        return number.value <= int(number.unit[1:])
    return number is not None and not number.has_suffix


def _is_numeric(sample: list[str]) -> bool:
    """Check that most cells are numbers. A few values with a frequent word, as in 2, 4, "more", are categories."""
    words = [cell for cell in sample if not _is_number(cell) and not is_non_answer(cell)]
    sample = [cell for cell in sample if not is_non_answer(cell)]
    categories = len(set(sample)) <= 8 and len(words) >= max(10, len(sample) / 6)
    return 2 * len(words) < len(sample) and not categories


def _is_coded_scale(column: Column) -> bool:
    """Check for whole numbers of which some have a wording that is not a unit, as in "1 - Poor", "2", "3"."""
    if len(column.cells[:1_000].spellings) > 2 * _LONGEST_SCALE:
        return False
    distinct = column.cells.spellings
    if len(distinct) > 2 * _LONGEST_SCALE:
        return False
    answers = [cell for cell in distinct if cell.lower() not in MISSING and not is_non_answer(cell)]
    worded = [coded(cell) for cell in answers if not re.fullmatch(r"[-+]?\d{1,3}", cell)]
    pairs = {pair for pair in worded if pair and not re.fullmatch(UNITS, pair[1])}
    return (
        0 < len(worded) < len(answers)
        and pairs == set(worded)
        and len(pairs) == len(dict(pairs)) == len({words for _, words in pairs})
    )


def as_codes(column: Column) -> Column:
    """Read each answer as the number that it is coded with."""
    spellings = column.cells.spellings
    codes = np.array([code_of(cell) for cell in spellings], dtype=float)
    codes[~np.isfinite(codes)] = np.nan
    example = next((cell for cell in spellings if coded(cell) and not is_non_answer(cell)), None)
    text = f"In {quoted(column.name)}, an answer such as {quoted(example)} was read as its number."
    notices = (Notice(text),) if example else ()
    return replace(column, kind="number", values=codes[column.cells.codes], notices=notices, reading=CODED)


def as_numbers(column: Column, usual: str | None) -> Column:
    """Read the column as numbers, whatever its kind and units. `usual` is the decimal mark if the cells prove none."""
    numerals = Numerals.of(column.cells, column.missing)
    chosen = None if any(map(numerals.evidence, DECIMALS)) else usual
    return _with_numbers(column, numerals, dict.fromkeys(DECIMALS, 0), None, chosen, None)


def _with_numbers(
    column: Column,
    numerals: Numerals,
    votes: dict[str, int],
    separator: str | None,
    chosen: str | None,
    unit: str | None,
) -> Column:
    """Choose the decimal mark, and give the column its values, units and notices.

    `votes` is the evidence for each mark in the whole table, and `chosen` is the user's choice. `unit` is the one that
    the cells share, and then a number with another word after it is none. With None, every unit is read.
    """
    column_votes = {mark: numerals.evidence(mark) for mark in votes}
    evidence = column_votes if any(column_votes.values()) else votes
    ambiguous_cells = numerals.is_ambiguous
    name = quoted(column.name)
    example = column.cell(int(ambiguous_cells.argmax()))
    # With commas between cells or in a workbook, a point is a decimal point unless the column shows otherwise.
    point_is_safe = (
        separator in ("comma", "workbook", "arff", "letor") and "," not in example and not column_votes["comma"]
    )
    if point_is_safe:
        decimal = chosen if chosen and separator == "comma" else "point"
    elif evidence["point"] != evidence["comma"]:
        decimal = chosen or max(evidence, key=lambda mark: evidence[mark])
    else:
        decimal = chosen or ("comma" if separator == "semicolon" and "," in example else "point")
    values = numerals.with_decimal(decimal)

    notices = _read_written_forms(column, numerals, values, unit)
    if ambiguous_cells.any() and not (chosen or point_is_safe) and sum(map(bool, column_votes.values())) != 1:
        text = f"In {name}, {quoted(example)} was read as {number_name(values[ambiguous_cells.argmax()])}, "
        notices.append(
            Notice(f"{text}with a decimal {decimal}. It could also be read the other way.", "decimal", ambiguous=True)
        )
    elif all(column_votes.values()):
        notices.append(Notice(f"{name} mixes decimal points and decimal commas. Both were read as decimals."))
    found_units = [column.declared.unit] if column.declared.unit else []
    if len(numerals.units) > 1:
        counts = np.bincount(numerals.unit_codes[np.nan_to_num(values) != 0], minlength=1)
        written = [numerals.units[code] for code in np.argsort(-counts, kind="stable") if counts[code]]
        if unit == "":  # scores that share no maximum have become fractions
            written = [each for each in written if not units.is_out_of(each)]
        found_units += filter(None, written)
        if {units.PERCENT, ""} <= set(written) and not column.declared.unit:
            text = f"Only some cells of {name} have a percent sign: 5% and 5 were both read as 5, and 0.05 as 0.05."
            notices.append(Notice(text, ambiguous=True))
    reading = decimal if separator != "workbook" and (ambiguous_cells.any() or any(column_votes.values())) else None
    return replace(
        column, kind="number", values=values, notices=tuple(notices), units=tuple(found_units), reading=reading
    )


def _read_written_forms(column: Column, numerals: Numerals, values: Floats, unit: str | None) -> list[Notice]:
    """Settle in `values` the cells whose meaning depends on their column, and say how such cells are read."""
    if not (numerals.forms.any() or numerals.has_suffix.any()):
        return []
    if unit is not None:
        has_other_unit = np.array([each != unit for each in numerals.units])[numerals.unit_codes]
        values[numerals.has_suffix & has_other_unit] = np.nan
    if unit == "":
        factors = [units.factor(each, "") if units.is_out_of(each) else 1 for each in numerals.units]
        values *= np.array(factors)[numerals.unit_codes]
    is_short_duration = numerals.forms == Form.HOURS_MINUTES
    mixes_durations = bool(is_short_duration.any() and (numerals.forms == Form.WITH_SECONDS).any())
    if mixes_durations:  # beside 1:02:30, 4:48 is minutes and seconds
        values[is_short_duration] /= 60
    examples = [int((numerals.forms == form).argmax()) for form in np.unique(numerals.forms) if form != Form.PLAIN]
    readings = [f"{quoted(column.cell(row))} as {values[row]:.6g}" for row in examples]
    if not readings:
        return []
    return [
        Notice(
            f"{quoted(column.name)} has cells such as these, which were read as numbers: {', '.join(readings)}.",
            ambiguous=mixes_durations,
        )
    ]


def as_dates(column: Column, chosen: str | None, separator: str | None = None) -> Column:
    """Read the column as dates. `chosen` is the user's order of day and month, if they gave one."""
    orders, example = dates.order_evidence(column.cells)
    proven = orders[0] if len(orders) == 1 else None
    usual = "day-first" if separator == "semicolon" or "." in (example or "")[:3] else "month-first"
    order = chosen or proven or usual
    values = dates.days(column.cells, order)
    notices = []
    start = f"In {quoted(column.name)},"
    if example and not chosen:
        text = f"{start} {quoted(example)} was read {order}. It could also be read the other way."
        notices.append(Notice(text, "dates", ambiguous=True))
    if len(orders) > 1:
        notices.append(
            Notice(f"{start} some dates are day-first and others month-first. Write them alike.", ambiguous=True)
        )
    if (row := dates.short_year_row(column.cells, values)) is not None:
        text = f"{start} {quoted(column.cell(row))} was read as {dates.iso_date(values[row])}: a year of two digits"
        notices.append(
            Notice(f"{text} counts as one from 1950 to 2049. Write four digits if that is wrong.", ambiguous=True)
        )
    return replace(
        column, kind="date", values=values, notices=tuple(notices), reading=order if proven or example else None
    )
