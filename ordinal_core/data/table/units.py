"""Find the unit that a cell is written in, and convert between units."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from ordinal_core.data.table.numbers import looks_numeric
from ordinal_core.data.table.spelling import fold

# A workbook's cell that shows 10% holds 0.1.
PERCENT = "%"
FRACTION = "fraction"
_SUFFIX = r"\s?[^\W\d][^\s\d\\]{0,5}|\s?°[CF]?"
_NUMERAL = "[eE][-+]?\\d+|[-+\\d\\s.,'()=\"\u2019\u2212\u2013\u00a0\u202f\u2009\uff0b-\uff0e\uff10-\uff19]"
_SYNONYMS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹", "percent": PERCENT, "pct": PERCENT}


def shared_suffix(sample: list[str]) -> str:
    """Find the unit, such as "kg", that follows the number in every cell, or return "".

    If there are many different values, a tenth of the cells may lack it.
    """
    parts = [re.fullmatch(rf"(.*\d)({_SUFFIX})", cell) for cell in sample]
    units = Counter(part[2].strip() if part and looks_numeric(part[1]) else "" for part in parts)
    unit, count = units.most_common(1)[0] if units else ("", 0)
    needed_share = 0.9 if len(set(sample)) > 12 else 1
    return unit if count >= len(sample) * needed_share else ""


def without_suffix(cells: pa.Array, unit: str) -> pa.Array:
    """Remove this unit from the end of each cell."""
    return pc.replace_substring_regex(cells, rf"\pZ?\Q{unit}\E$", "")


def without_suffixes(cells: pa.Array) -> pa.Array:
    """Remove any unit from the end of each cell."""
    return pc.replace_substring_regex(cells, r"(\d)\s?[\pL°][^\s\d]*$", r"\1")


def cell_units(cells: pa.Array) -> pa.DictionaryArray:
    """Return what is left of each cell without its number."""
    return pc.replace_substring_regex(cells, _NUMERAL, "").dictionary_encode()


def factor(unit: str, wanted: str) -> float | None:
    """Return the factor that converts a value in `unit` to `wanted`, or None.

    Only percentages are converted, since a unit's name alone is not reliable enough.
    """
    unit = _standard_name(unit)
    wanted = _standard_name(wanted)
    if unit == wanted:
        return 1.0
    return {(PERCENT, FRACTION): 0.01, (FRACTION, PERCENT): 100.0}.get((unit, wanted))


def _standard_name(unit: str) -> str:
    singular = re.sub(r"(?<=\w\w)s$", "", fold(unit))
    return _SYNONYMS.get(singular, singular)
