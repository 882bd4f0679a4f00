"""Read dates as the number of days since 1 January 1970."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ordinal_core.arrays import Floats

_TIME = r"(?:[ T,]+\d{1,2}:\d\d.*)?$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = re.compile(rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}|\d{{4}}-(?:0\d|1[012])$")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](?:\d{{4}}|\d\d){_TIME}")
_IN_WORDS = re.compile(
    rf"(?:[a-z]+,? )?(?:\d\d?[-. ]+{_MONTH}|{_MONTH}(?: \d\d?(?:st|nd|rd|th)?)?)[-, ]+(?:\d{{4}}|\d\d){_TIME}",
    re.IGNORECASE,
)
_SHORT_YEAR = re.compile(rf"^((?:\d\d?[-/.]\d\d?[-/.]|[^:]*?[a-z][^:]*?[-, ]))(\d\d)({_TIME})", re.IGNORECASE)


def looks_like_date(cell: str) -> bool:
    return len(cell) < 60 and any(pattern.match(cell) for pattern in (_YEAR_FIRST, _YEAR_LAST, _IN_WORDS))


def order_evidence(cells: pa.Array) -> tuple[list[str], str | None]:
    """Find the orders of day and month that some cell proves.

    Unless exactly one order is proven, also return a cell that can be read both ways, if there is one.
    """
    is_proven = {"day-first": False, "month-first": False}
    example = None
    for cell in pc.unique(cells).to_pylist():
        if match := _YEAR_LAST.match(cell):
            first = int(match[1])
            second = int(match[2])
            if first > 12:
                is_proven["day-first"] = True
            if second > 12:
                is_proven["month-first"] = True
            if example is None and first != second and max(first, second) <= 12:
                example = cell
    proven = [order for order in is_proven if is_proven[order]]
    return proven, None if len(proven) == 1 else example


def days(cells: pa.Array, order: str) -> Floats:
    """Convert the cells to days since 1970, with NaN where there is no date."""
    encoded = cells.dictionary_encode()
    distinct = np.array(encoded.dictionary.to_pylist(), dtype=object)
    values = np.full(len(distinct), np.nan)
    for pattern, style in (
        (_YEAR_FIRST, "ISO8601"),
        (_YEAR_FIRST, "mixed"),
        (_YEAR_LAST, "mixed"),
        (_IN_WORDS, "mixed"),
    ):
        chosen = [i for i in np.flatnonzero(np.isnan(values)) if pattern.match(distinct[i])]
        if chosen:
            day_first = pattern is _YEAR_LAST and order == "day-first"
            full = [cell if pattern is _YEAR_FIRST else _with_century(cell) for cell in distinct[chosen]]
            moments = pd.to_datetime(full, format=style, dayfirst=day_first, errors="coerce", utc=True)
            since = moments.tz_localize(None).to_numpy().astype("datetime64[us]") - np.datetime64(0, "us")
            values[chosen] = since / np.timedelta64(1, "D")
    return values[encoded.indices.to_numpy()]


def _with_century(cell: str) -> str:
    """Expand a year of two digits to one from 1950 to 2049, so that the result does not depend on today's date."""

    def expand(match: re.Match[str]) -> str:
        before, year, time = match.groups()
        century = 20 if year < "50" else 19
        return f"{before}{century}{year}{time}"

    return _SHORT_YEAR.sub(expand, cell)


def short_year_row(cells: pa.Array, values: Floats) -> int | None:
    """Find the row of the earliest date whose year has two digits, or None."""
    short = [cell for cell in pc.unique(cells).to_pylist() if not _YEAR_FIRST.match(cell) and _SHORT_YEAR.match(cell)]
    rows = np.flatnonzero(pc.is_in(cells, pa.array(short, pa.string())).to_numpy(False) & ~np.isnan(values))
    return int(rows[values[rows].argmin()]) if len(rows) else None


def iso_date(days: float) -> str:
    """Write a number of days since 1970 as an ISO date."""
    return str(np.datetime64(int(np.floor(days)), "D"))
