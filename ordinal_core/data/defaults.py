"""Choose the label and the features when the user has not, and point out columns that may be misused."""

import re

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.data.table.columns import Column, Table
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import fold
from ordinal_core.errors import InputError, listed, quoted

TEXT = "text"
DATES = "dates"
IDENTIFIER = "identifier"
BOOKKEEPING = "survey bookkeeping"
COUNTING = "counts the rows"
CONSTANT = "constant"

_ID_NAME = re.compile(
    r"(?i:^(unnamed: 0|\.\.\.1|_?(uu)?id|(case|resp|row|user|subj|rec)id)$|[ _.-]id$|^id[ _.-])|[a-z](ID|Id)$"
)
# These name an identifier only if no value repeats. Otherwise they get a notice.
_NUMBERING_NAME = re.compile(
    r"(?i)^(index|row|obs|#|n[or°º]\.?|s\.? ?no\.?|serial|seqn?|key)$"
    r"|^(respondent|resp|participant|subject|case|record|row|patient|student|customer|person|employee|serial|order"
    r"|account|invoice|ticket|roll|interview|questionnaire|response)[ _.-]?(#|n[or]\.?|num|number|code)?$"
)
_CODE_NAME = re.compile(r"(?i)(^|[ _.-])(zip|zipcode|postcode|postal code|phone|code)$|#$")
# Qualtrics, SurveyMonkey, LimeSurvey, Microsoft Forms and KoBo, without spaces and signs.
_BOOKKEEPING = re.compile(
    r"durationinseconds|location(latitude|longitude)|ipaddress|recordeddate|distributionchannel|userlanguage"
    r"|recipient(firstname|lastname|email)|external(data)?reference|q(recaptchascore|relevantid.*|totalduration)"
    r"|.*(firstclick|lastclick|pagesubmit|clickcount)|collectorid|customdata\d*|submitdate|lastpage|startlanguage"
    r"|interviewtime|completiontime|submissiontime"
)
# Ordinary names too, so they count only beside one of the above.
_PERHAPS_BOOKKEEPING = re.compile(r"status|progress|finished|seed|(start|end)(date|time)|datestamp|emailaddress")
_COUNT_NAME = re.compile(r"(?i)freq|frequency|counts?|cases|n")
_QUERY_NAME = re.compile(r"(?i)^(q|qid|query|search|topic|group)([ _.-]?(id|no|number|text|term|name))?$")


def default_label(table: Table) -> str:
    return table.columns[-1].name


def default_query(table: Table, label: str | None) -> str | None:
    """Find a column whose name says that it holds queries. A column's content is never used to guess this."""
    return next((name for name in table.names if name != label and _QUERY_NAME.search(name)), None)


def other_labels(table: Table, label: str) -> str:
    """Write a sentence that names the columns which could be the label, or "" if there are none."""
    reasons = reasons_against(table)
    names = [
        column.name
        for column in table.columns
        if column.name != label
        and reasons[column.name] in (None, TEXT)
        and len(column.encoded.dictionary) <= min(limits.RANKS, len(table) / 2)
    ]
    return f" Columns that can be the label: {listed(names, 12)}." if names else ""


class UnsuitableLabelError(InputError):
    """The column cannot be the label. `others` is a sentence that suggests columns which can."""

    def __init__(self, cause: str, others: str) -> None:
        super().__init__(f"{cause} Choose another label.{others}")
        self.cause = cause
        self.others = others


def check_label(table: Table, column: Column) -> None:
    """Raise an error if the last column, which is the label by default, does not look like a rank."""
    reason = BOOKKEEPING if column.name in _bookkeeping_columns(table) else _reason_against(column, table)
    count = len(column.encoded.dictionary) if reason else 0
    has_many_values = count > max(10, len(table) / 4)
    if reason == BOOKKEEPING or (reason in (IDENTIFIER, COUNTING, DATES) and has_many_values):
        cause = f"The last column, {quoted(column.name)}, does not look like a rank ({reason})"
        if count > limits.RANKS:
            cause += f", and has more values than the limit of {limits.RANKS} ranks"
        raise UnsuitableLabelError(f"{cause}.", other_labels(table, column.name))


def default_features(table: Table, others: tuple[str | None, ...]) -> tuple[list[str], dict[str, str]]:
    """Choose the numeric columns that are not among `others`, or the text and dates if there are none.

    Return their names, and the reason why each remaining column is unused. If nothing varies, the constant columns are
    chosen, so that the fit gives a = 0 instead of an error.
    """
    reasons = {name: reason for name, reason in reasons_against(table).items() if name not in others}
    for fallback in ((None,), (TEXT, DATES), (COUNTING,), (CONSTANT,)):
        chosen = [name for name, reason in reasons.items() if reason in fallback]
        if fallback == (CONSTANT,):
            chosen = [name for name in chosen if table[name].kind == "number"]
        if chosen:
            break
    return chosen, {name: reason or "" for name, reason in reasons.items() if name not in chosen}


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
    if _NUMBERING_NAME.search(column.name) or _CODE_NAME.search(column.name):
        evidence = "its name suggests an identifier"
    elif (steps > 0).all() or (np.ptp(values) < 2 * len(values) and np.diff(np.sort(values)).all()):
        evidence = "it numbers the rows as an identifier would"
    else:
        return []
    text = f"{quoted(column.name)} is used as a feature, but {evidence}. If it is one, leave it out."
    return [Notice(text, "features", ambiguous=True)]


def count_notices(column: Column, role: str) -> list[Notice]:
    """Warn if the column looks like a count of cases, which should be the weight."""
    if not _COUNT_NAME.fullmatch(column.name) or column.kind != "number" or not _are_whole(column.numbers):
        return []
    use = f"{quoted(column.name)} is used as {'the' if role == 'label' else 'a'} {role}"
    text = f"{use}. If it counts the cases that each row stands for, make it the weight instead."
    return [Notice(text, ambiguous=True)]


def _bookkeeping_columns(table: Table) -> set[str]:
    """Find the columns that a survey tool adds for its own records."""
    bare = {name: re.sub(r"[\W_]", "", fold(name)) for name in table.names}
    bookkeeping = {name for name in bare if _BOOKKEEPING.fullmatch(bare[name])}
    return bookkeeping | {name for name in bare if bookkeeping and _PERHAPS_BOOKKEEPING.fullmatch(bare[name])}


def reasons_against(table: Table) -> dict[str, str | None]:
    """Give the reason why each column is not a feature by default, or None for one that is."""
    bookkeeping = _bookkeeping_columns(table)
    return {
        column.name: BOOKKEEPING if column.name in bookkeeping else _reason_against(column, table)
        for column in table.columns
    }


def _reason_against(column: Column, table: Table) -> str | None:
    """Give the reason why the column is not a feature by default, judged by its own name and cells, or None."""
    size = len(column.missing)
    if _ID_NAME.search(column.name):
        return IDENTIFIER
    if column.kind == "text":
        count = len(column.encoded.dictionary)
        count = len(column.answers[0]) if count <= 200 else count
        if count == 1:
            return TEXT if column.missing.any() else CONSTANT  # a box that was ticked or not
        if column.missing.mean() > 0.5:
            return "mostly empty"
        return TEXT if count <= min(30, size / 2) else "free text"
    values = column.numbers
    if len(values) < size / 2:
        return "mostly empty"
    if values.min() == values.max():
        return CONSTANT if len(values) == size else "one value or empty"
    if column.kind == "date":
        return DATES
    if len(values) > 2 and _are_whole(values):
        steps = np.diff(np.sort(values))
        has_no_name = column.name == "column 1" and (table.has_header or np.median(steps) == 1)
        if steps.all() and (has_no_name or _NUMBERING_NAME.search(column.name)):
            return IDENTIFIER
        if (np.diff(values) == 1).all():
            return COUNTING
    return None
