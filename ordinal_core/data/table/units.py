"""Find the unit that a column's numbers share, and convert between units."""

import re
from collections import Counter

from ordinal_core.data.table.numbers import Form, read_number
from ordinal_core.data.table.spelling import fold

# A workbook's cell that shows 10% holds 0.1.
PERCENT = "%"
FRACTION = "fraction"
_LONGEST_SUFFIX = 6
_SYNONYMS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹", "percent": PERCENT, "pct": PERCENT}


def shared_unit(sample: list[str]) -> str:
    """Find the unit that follows the number in every cell, as in "5 kg" and "7 / 12", or return "".

    If there are many different values, a tenth of the cells may lack it.
    """
    numbers = [read_number(cell) for cell in sample]
    units = Counter(each.unit if each and (each.has_suffix or each.form == Form.OUT_OF) else "" for each in numbers)
    if len(maxima := [unit for unit in units if is_out_of(unit)]) == 1 and 2 * units[maxima[0]] > len(sample):
        return maxima[0]  # a bare 8 among marks out of 12 is one of them
    unit, count = units.most_common(1)[0] if units else ("", 0)
    needed_share = 0.9 if len(set(sample)) > 12 else 1
    return unit if count >= len(sample) * needed_share and len(unit) <= _LONGEST_SUFFIX else ""


def is_out_of(unit: str) -> bool:
    """Say whether this is the unit of a score such as 7 / 12."""
    return re.fullmatch(r"/[1-9]\d*", unit) is not None


def factor(unit: str, wanted: str) -> float | None:
    """Return the factor that converts a value in `unit` to `wanted`, or None.

    Only shares are converted, since a unit's name alone is not reliable enough. With no unit, 7 / 12 is a fraction.
    """
    unit = _standard_name(unit)
    wanted = _standard_name(wanted)
    if unit == wanted:
        return 1.0
    whole = _whole(unit)
    wanted_whole = 1 if is_out_of(unit) and not wanted else _whole(wanted)
    return wanted_whole / whole if whole and wanted_whole else None


def _whole(unit: str) -> int | None:
    """Return how many of a unit of shares make up the whole, or None for any other unit."""
    return int(unit[1:]) if is_out_of(unit) else {PERCENT: 100, FRACTION: 1}.get(unit)


def _standard_name(unit: str) -> str:
    singular = re.sub(r"(?<=\w\w)s$", "", fold(unit))
    return _SYNONYMS.get(singular, singular)
