"""The unit that a cell is written in, and when two units measure alike."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from ordinal_core.data.table.numbers import looks_numeric
from ordinal_core.data.table.spelling import fold

# A workbook's cell that shows 10% holds 0.1.
PERCENT, FRACTION = "%", "fraction"
_SUFFIX = r"\s?[^\W\d][^\s\d\\]{0,5}|\s?°[CF]?"
_NUMERAL = "[eE][-+]?\\d+|[-+\\d\\s.,'()=\"\u2019\u2212\u2013\u00a0\u202f\u2009\uff0b-\uff0e\uff10-\uff19]"
_SAME = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹", "percent": PERCENT, "pct": PERCENT}


def shared_suffix(sample: list[str]) -> str:
    """The "kg" of a column whose cells are a number and that unit. Among many values, a tenth may be something else."""
    parts = [re.fullmatch(rf"(.*\d)({_SUFFIX})", cell) for cell in sample]
    units = Counter(part[2].strip() if part and looks_numeric(part[1]) else "" for part in parts)
    unit, count = units.most_common(1)[0] if units else ("", 0)
    return unit if count >= len(sample) * (0.9 if len(set(sample)) > 12 else 1) else ""


def without_suffix(cells: pa.Array, unit: str) -> pa.Array:
    return pc.replace_substring_regex(cells, rf"\pZ?\Q{unit}\E$", "")


def without_suffixes(cells: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(cells, r"(\d)\s?[\pL°][^\s\d]*$", r"\1")


def cell_units(cells: pa.Array) -> pa.DictionaryArray:
    """What each cell has beside its number."""
    return pc.replace_substring_regex(cells, _NUMERAL, "").dictionary_encode()


def factor(unit: str, wanted: str) -> float | None:
    """What a value in `unit` is multiplied by. Only percentages are converted: a unit's name proves too little."""
    unit, wanted = (_SAME.get(key, key) for key in (re.sub(r"(?<=\w\w)s$", "", fold(each)) for each in (unit, wanted)))
    return 1.0 if unit == wanted else {(PERCENT, FRACTION): 0.01, (FRACTION, PERCENT): 100.0}.get((unit, wanted))
