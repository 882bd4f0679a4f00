"""Find values that look like codes for a missing answer. They only get a notice, since a file cannot prove them."""

import re

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.table.columns import CODED, Column
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import code_of, number_name
from ordinal_core.errors import counted, listed, quoted

_HIGH_CODE = re.compile(r"9*[7-9]|9+[0-6]|([5-8])\1+|9{2,}\.9+")
_LOW_CODE = re.compile(rf"-(?:\d|1\d?|10+|(\d)\1+|{_HIGH_CODE.pattern})")
# In days since 1970: before 2 January 1900, and from the year 2999.
_EARLIEST = -25_566
_LATEST = 375_835


def likely_codes(values: Floats) -> list[float]:
    """Find usual codes, such as −99 or 999, that a gap sets apart from all other values."""
    if not len(values) or not (_LOW_CODE.fullmatch(number_name(values.min())) or _is_high_code(values.max())):
        return []
    distinct = np.unique(values)
    low = next((i for i, value in enumerate(distinct) if not _LOW_CODE.fullmatch(number_name(value))), len(distinct))
    high = next((i for i, value in enumerate(distinct[::-1]) if not _is_high_code(value)), len(distinct))
    rest = distinct[low : len(distinct) - high]
    if len(rest) < 2:
        return []
    gaps = np.diff(distinct)
    least_gap = 1.5 * np.diff(rest).max()
    below = [i + 1 for i in range(low) if gaps[i] > least_gap]
    # One negative value under a long run of others, as −1 beside 0 to 10, needs no gap.
    if low and rest[0] >= 0 and (rest[-1] > -4 * distinct[0] or rest[0] - distinct[low - 1] > 1):
        below.append(low)
    above = [i + 1 for i in range(high) if gaps[-1 - i] > least_gap]
    return [*distinct[: max(below, default=0)].tolist(), *distinct[len(distinct) - max(above, default=0) :].tolist()]


def _is_high_code(value: float) -> bool:
    return bool(_HIGH_CODE.fullmatch(number_name(value)))


def code_notices(column: Column, taken_as: str) -> list[Notice]:
    """Warn of likely missing codes in a column from which the known codes have been removed."""
    if column.kind == "date":
        is_odd = (column.values < _EARLIEST) | (column.values >= _LATEST)
        codes = sorted(column.cells.filter(is_odd).spellings)
        codes = codes if len(codes) <= 3 else []
    elif column.kind == "number" and column.reading != CODED:
        codes = [number_name(code) for code in likely_codes(column.numbers)]
    else:
        by_code = {code_of(answer): answer for answer in column.answers[0]}
        codes = [by_code[code] for code in likely_codes(np.array([code for code in by_code if code is not None]))]
    if not codes:
        return []
    text = (
        f"{quoted(column.name)} holds {listed(codes)} in {counted(int(column.holds(codes).sum()), 'row')}, apart from "
        f"its other values. That was taken as {taken_as}, but could be a code for a missing answer."
    )
    return [Notice(text, "missing", ambiguous=True, column=column.name, codes=tuple(codes))]
