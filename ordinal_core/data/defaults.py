"""Choose the label and the features when the user has not, and point out columns that may be misused."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.data.table.columns import Column, Table
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.order import is_known_scale
from ordinal_core.data.table.spelling import fold
from ordinal_core.data.table.vocabulary import COLUMN_NAMES, TOOLS, Tool
from ordinal_core.errors import InputError, listed, quoted

TEXT = "text"
FREE_TEXT = "free text"
DATES = "dates"
IDENTIFIER = "identifier"
BOOKKEEPING = "survey bookkeeping"
COUNTING = "counts the rows"
CONSTANT = "constant"
HIDDEN = "hidden in the workbook"
SCALE = "answers on a known scale"

_CAMEL_CASE_ID = re.compile(r"[a-z](ID|Id)$")
# Distinct whole numbers that all have the same length, of at least so many digits, are identifiers.
_IDENTIFIER_DIGITS = 7
# Unless they are Unix times, in seconds or milliseconds.
_UNIX_TIME_DIGITS = (10, 13)
# So many of a tool's ordinary column names show that it made the table.
_ORDINARY_NAMES_NEEDED = 3
_reasons: WeakKeyDictionary[Table, dict[str, str | None]] = WeakKeyDictionary()


def _is_named(column: Column, kind: str) -> bool:
    """Check whether the column has one of the vocabulary's names of this kind."""
    return COLUMN_NAMES[kind].fullmatch(fold(column.name)) is not None


def default_label(table: Table) -> str:
    """Return the last column, but none that the file hides or declares to be the weight."""
    shown = [column for column in table.columns if not (column.declared.is_hidden or column.declared.is_weight)]
    return (shown or table.columns)[-1].name


def likely_label(table: Table) -> str:
    """Return the last column that can be a label as it is, or else the default one."""
    return next(reversed(_possible_labels(table)), default_label(table))


def default_weight(table: Table) -> str | None:
    return next((column.name for column in table.columns if column.declared.is_weight), None)


def counts_cases(column: Column) -> bool:
    """Check whether a column is whole numbers, with a name which says that they count cases."""
    return _is_named(column, "counts") and column.kind == "number" and _are_whole(column.numbers)


def default_query(table: Table, label: str | None) -> str | None:
    """Find a column whose name says that it holds queries. A column's content is never used to guess this."""
    return next((each.name for each in table.columns if each.name != label and _is_named(each, "queries")), None)


def _has_few_values(column: Column, most: float) -> bool:
    """Check for at most so many distinct cells. The first thousand are tried first, which usually settles it."""
    return all(len(cells.spellings) <= most for cells in (column.cells[:1_000], column.cells))


def _has_few_ranks(column: Column, table: Table) -> bool:
    """Check that rows share their values. In a tiny table that is not asked of the last column."""
    least = 3 if column is table.columns[-1] else 0
    return _has_few_values(column, min(limits.RANKS, max(least, len(table) / 2)))


def _possible_labels(table: Table) -> list[str]:
    reasons = reasons_against(table)
    return [
        column.name
        for column in table.columns
        if reasons[column.name] in (None, TEXT, SCALE, FREE_TEXT)
        and not (column.declared.is_weight or counts_cases(column))
        and _has_few_ranks(column, table)
        and len(column.answers[0]) > 1
    ]


def other_labels(table: Table, label: str) -> str:
    """Write a sentence that names the columns which could be the label, or "" if there are none."""
    names = [name for name in _possible_labels(table) if name != label]
    return f" Columns that can be the label: {listed(names, 12)}." if names else ""


def label_notices(table: Table) -> list[Notice]:
    """Warn if the default label has too many values to look like a rank, and another column does look like one."""
    label = default_label(table)
    if _has_few_ranks(table[label], table) or not other_labels(table, label):
        return []
    text = f"The last column, {quoted(label)}, is the label, although few rows share a value of it."
    return [Notice(text + other_labels(table, label), "label", ambiguous=True)]


class UnsuitableLabelError(InputError):
    """The column cannot be the label. `others` is a sentence that suggests columns which can."""

    def __init__(self, cause: str, others: str) -> None:
        super().__init__(f"{cause} Choose another label.{others}")
        self.cause = cause
        self.others = others


def check_label(table: Table, column: Column) -> None:
    """Raise an error if the last column, which is the label by default, does not look like a rank."""
    reason = BOOKKEEPING if column.name in _bookkeeping_columns(table) else _reason_against(column, table)
    count = len(column.cells.spellings) if reason else 0
    has_many_values = count > max(10, len(table) / 4)
    if reason == BOOKKEEPING or (reason in (IDENTIFIER, COUNTING, DATES) and has_many_values):
        cause = f"The last column, {quoted(column.name)}, does not look like a rank ({reason})"
        if count > limits.RANKS:
            cause += f", and has more values than the limit of {limits.RANKS} ranks"
        raise UnsuitableLabelError(f"{cause}.", other_labels(table, column.name))


def default_features(table: Table, others: tuple[str | None, ...]) -> tuple[list[str], dict[str, str]]:
    """Choose the numbers and the answers on a known scale, apart from `others`. With no numbers, add text and dates.

    Return their names, and the reason why each remaining column is unused. If nothing varies, the constant columns are
    chosen, so that the fit gives a = 0 instead of an error.
    """
    reasons = {name: reason for name, reason in reasons_against(table).items() if name not in others}
    first_choice = (None, SCALE) if None in reasons.values() else (SCALE, TEXT, DATES)
    for fallback in (first_choice, (COUNTING,), (CONSTANT,)):
        chosen = [name for name, reason in reasons.items() if reason in fallback]
        if fallback == (CONSTANT,):
            chosen = [name for name in chosen if table[name].kind == "number"]
        if chosen:
            break
    return chosen, {name: reason or "" for name, reason in reasons.items() if name not in chosen}


def default_scales(table: Table, others: tuple[str | None, ...]) -> list[str]:
    """Return the default features that are answers on a scale, and that count as their place on it.

    In a table with no numbers there are none: there every answer gets a feature of its own.
    """
    reasons = {name: reason for name, reason in reasons_against(table).items() if name not in others}
    return [name for name, reason in reasons.items() if reason == SCALE] if None in reasons.values() else []


def unused_notices(reasons: dict[str, str]) -> list[Notice]:
    """List the unused columns by reason. Text and dates may well explain the label, so their notice is a warning."""
    notices = []
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name in reasons if reasons[name] == reason]
        text = f"Not used as features ({reason}): {listed(names)}."
        notices.append(Notice(text, "features", ambiguous=reason in (TEXT, DATES)))
    return notices


def _are_whole(values: Floats) -> bool:
    """Check that all values are whole numbers. The first hundred are tried first, which usually settles it."""
    return all((part == np.round(part)).all() for part in (values[:100], values))


def identifier_notices(column: Column) -> list[Notice]:
    """Warn if a numeric feature might only be an identifier of its rows."""
    values = column.numbers
    if len(values) < 10 or not _are_whole(values):
        return []
    steps = np.diff(values)
    if _is_named(column, "numberings") or _is_named(column, "codes"):
        evidence = "its name suggests an identifier"
    elif (steps > 0).all() or (np.ptp(values) < 2 * len(values) and np.diff(np.sort(values)).all()):
        evidence = "it numbers the rows as an identifier would"
    else:
        return []
    text = f"{quoted(column.name)} is used as a feature, but {evidence}. If it is one, leave it out."
    return [Notice(text, "features", ambiguous=True)]


def count_notices(column: Column, role: str) -> list[Notice]:
    """Warn if the column looks like a count of cases, which should be the weight."""
    if not counts_cases(column):
        return []
    use = f"{quoted(column.name)} is used as {'the' if role == 'label' else 'a'} {role}"
    text = f"{use}. If it counts the cases that each row stands for, make it the weight instead."
    return [Notice(text, ambiguous=True)]


def _holds_statuses(column: Column, tool: Tool) -> bool:
    if not tool.status_names.fullmatch(fold(column.name)) or not _has_few_values(column, 10):
        return False
    answers = set(map(fold, column.answers[0]))
    return any(statuses[-1] in answers and answers <= set(statuses) for statuses in tool.status_values)


def _bookkeeping_columns(table: Table) -> set[str]:
    """Find the columns that a survey tool adds for its own records."""
    spellings = {name: (fold(name), re.sub(r"[\W_]", "", fold(name))) for name in table.names}

    def matching(pattern: re.Pattern[str]) -> set[str]:
        return {name for name, both in spellings.items() if any(map(pattern.fullmatch, both))}

    found = set()
    for tool in TOOLS:
        distinctive = matching(tool.distinctive)
        ordinary = matching(tool.ordinary)
        if distinctive or len(ordinary) >= _ORDINARY_NAMES_NEEDED:
            found |= distinctive | ordinary
        found |= {column.name for column in table.columns if _holds_statuses(column, tool)}
    return found


def reasons_against(table: Table) -> dict[str, str | None]:
    """Give the reason why each column is not a numeric feature by default, or None for one that is."""
    if table not in _reasons:
        bookkeeping = _bookkeeping_columns(table)
        _reasons[table] = {
            column.name: BOOKKEEPING if column.name in bookkeeping else _reason_against(column, table)
            for column in table.columns
        }
    return _reasons[table]


def _reason_against(column: Column, table: Table) -> str | None:
    """Give the reason why the column is not a numeric feature by default, judged by its own name and cells."""
    if column.declared.is_hidden:
        return HIDDEN
    if _is_named(column, "identifiers") or _CAMEL_CASE_ID.search(column.name):
        return IDENTIFIER
    if column.kind == "text":
        return _reason_against_text(column)
    size = len(column.missing)
    values = column.numbers
    if column.declared.missing:
        values = column.with_missing(column.missing | column.holds(column.declared.missing)).numbers
    if len(values) < size / 2:
        return "mostly empty"
    if values.min() == values.max():
        return CONSTANT if len(values) == size else "one value or empty"
    if column.kind == "date":
        return DATES
    if len(values) > 2 and _are_whole(values):
        steps = np.diff(np.sort(values))
        has_no_name = column.name == "column 1" and (table.has_header or np.median(steps) == 1)
        if steps.all() and (has_no_name or _is_named(column, "numberings") or _are_serial_numbers(values)):
            return IDENTIFIER
        if (np.diff(values) == 1).all():
            return COUNTING
    return None


def _are_serial_numbers(values: Floats) -> bool:
    """Check whether distinct whole numbers are all equally long, and too long and seldom round to be measurements."""
    shortest, longest = (len(f"{value:.0f}") for value in (values.min(), values.max()))
    is_unix_time = longest in _UNIX_TIME_DIGITS and values.max() < 2 * 10 ** (longest - 1)
    is_long = len(values) >= 10 and values.min() > 0 and shortest == longest >= _IDENTIFIER_DIGITS
    return bool(is_long and not is_unix_time and np.mean(values % 10 == 0) < 0.5)


def _reason_against_text(column: Column) -> str:
    size = len(column.missing)
    count = len(column.answers[0] if _has_few_values(column, 200) else column.cells.spellings)
    if count == 1:
        return TEXT if column.missing.any() else CONSTANT  # a box that was ticked or not
    if (column.missing | column.holds(column.declared.missing)).mean() > 0.5:
        return "mostly empty"
    if count > min(30, size / 2):
        return FREE_TEXT
    answered = column.with_missing(column.missing | column.holds([*column.declared.missing, *column.non_answers]))
    answers = answered.answers[0]
    is_declared = column.declared.is_ordinal and column.declared.is_coded and len(answers) > 1
    return SCALE if answered.missing.mean() <= 0.5 and (is_declared or is_known_scale(answers)) else TEXT
