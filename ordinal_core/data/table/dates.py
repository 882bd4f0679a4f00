"""Read dates as the number of days since 1 January 1970."""

import re
from datetime import date

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.table.cells import Cells

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:[a-z]+,? )?"
_TIME = r"(?:[ t,]+(?P<time>\d{1,2}:\d\d.*))?"
_YEAR_LAST = re.compile(rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}{_TIME}", re.IGNORECASE)
_PATTERNS = (
    re.compile(rf"(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_TIME}", re.IGNORECASE),
    re.compile(r"(?P<year>\d{4})-(?P<month>0\d|1[012])"),
    _YEAR_LAST,
    re.compile(rf"{_WEEKDAY}(?P<day>\d\d?)[-. ]+{_MONTH}[-, ]+{_YEAR}{_TIME}", re.IGNORECASE),
    re.compile(rf"{_WEEKDAY}{_MONTH}(?: (?P<day>\d\d?)(?:st|nd|rd|th)?)?[-, ]+{_YEAR}{_TIME}", re.IGNORECASE),
)
_CLOCK = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)? ?[a-z]* ?(?:([-+])(\d\d?):?(\d\d)?)?", re.IGNORECASE
)
_EPOCH = date(1970, 1, 1).toordinal()


def _parts(cell: str) -> dict[str, str] | None:
    """Split a date into its named parts, or return None if the cell has the form of none."""
    if len(cell) < 60:
        for pattern in _PATTERNS:
            if match := pattern.fullmatch(cell):
                return match.groupdict()
    return None


def looks_like_date(cell: str) -> bool:
    return _parts(cell) is not None


def order_evidence(cells: Cells) -> tuple[list[str], str | None]:
    """Find the orders of day and month that some cell proves.

    Unless exactly one order is proven, also return a cell that can be read both ways, if there is one.
    """
    is_proven = {"day-first": False, "month-first": False}
    example = None
    for cell in cells.spellings:
        if match := _YEAR_LAST.fullmatch(cell):
            first = int(match["first"])
            second = int(match["second"])
            if first > 12:
                is_proven["day-first"] = True
            if second > 12:
                is_proven["month-first"] = True
            if example is None and first != second and max(first, second) <= 12:
                example = cell
    proven = [order for order in is_proven if is_proven[order]]
    return proven, None if len(proven) == 1 else example


def days(cells: Cells, order: str) -> Floats:
    """Convert the cells to days since 1970, with NaN where there is no date."""
    return cells.each(lambda cell: _days(cell, order), float)


def _days(cell: str, order: str) -> float:
    parts = _parts(cell)
    if parts is None:
        return np.nan
    year = int(parts["year"])
    if len(parts["year"]) == 2:  # from 1950 to 2049, so that the result does not depend on today's date
        year += 2000 if year < 50 else 1900
    if "first" in parts:
        day = int(parts["first"])
        month = int(parts["second"])
        if month > 12 or (order == "month-first" and day <= 12):
            day, month = month, day
    else:
        day = int(parts.get("day") or 1)
        month = int(parts["month"]) if parts["month"].isdigit() else 1 + _MONTHS.index(parts["month"].lower())
    try:
        return date(year, month, day).toordinal() - _EPOCH + _share_of_day(parts.get("time") or "0:00")
    except ValueError:
        return np.nan


def _share_of_day(time: str) -> float:
    """Convert a time to a share of its day, in UTC if it has an offset. Raises ValueError if it is no time."""
    match = _CLOCK.fullmatch(time)
    if match is None or int(match[1]) > 24 or int(match[2]) > 59:
        raise ValueError(time)
    hours, minutes, seconds, half_of_day, sign, offset_hours, offset_minutes = match.groups("0")
    hour = int(hours)
    if half_of_day != "0":
        hour = hour % 12 + (12 if half_of_day.lower() == "p" else 0)
    offset = (60 * int(offset_hours) + int(offset_minutes)) * (-1 if sign == "-" else 1)
    return (3600 * hour + 60 * (int(minutes) - offset) + float(seconds)) / 86_400


def short_year_row(cells: Cells, values: Floats) -> int | None:
    """Find the row of the earliest date whose year has two digits, or None."""

    def has_short_year(cell: str) -> bool:
        parts = None if cell[:4].isdigit() else _parts(cell)
        return parts is not None and len(parts["year"]) == 2

    rows = np.flatnonzero(cells.where(has_short_year) & ~np.isnan(values))
    return int(rows[values[rows].argmin()]) if len(rows) else None


def iso_date(days: float) -> str:
    """Write a number of days since 1970 as an ISO date."""
    return str(np.datetime64(int(np.floor(days)), "D"))
