"""Numbers as people write them: decimal commas, thousands separators, currency and percent signs."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ordinal_core import limits
from ordinal_core.arrays import Bools, Floats

# "None" is absent on purpose: it is a usual lowest rank.
MISSING = frozenset(
    [
        *("", "na", "n/a", "n.a.", "nan", "null", "<na>", "nat", "\\n", "?", "-", "--", "\u2013", "\u2014", ".", ".."),
        *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv"),
    ]
)
_SIGNS = r"(?:US|[ACR])?\$|[€£¥₹₽₩₺₪%‰]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|RUB|CAD|AUD|BRL|PLN|SEK|NOK|DKK|kr)\b|zł|Kč"
_GAP = "[ \u00a0\u202f\u2009]"
_FULL_WIDTH = "[\uff10-\uff19]"
_EXPONENT = r"(?:[eE][-+]?\d+)?"


def _spelling(decimal: str, group: str) -> str:
    separator = f"[{group}'\u2019 ]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{separator}\d{{2}})*(?:{separator}\d{{3}})+)"
    return rf"^[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}$"


SPELLINGS = {"point": _spelling(".", ","), "comma": _spelling(",", ".")}
_TIDYING = (
    (r"^'|^=\"|\"$", ""),  # a spreadsheet's ways to store a number as text
    (_GAP, " "),
    ("[\u2212\u2013]", "-"),
    (rf" ?(?:{_SIGNS}) ?", ""),
    (r"^\((.*)\)$", r"-\1"),
    (r"^([\d.,]+)-$", r"-\1"),
)
_EITHER = re.compile("|".join(SPELLINGS.values()), re.ASCII)


def looks_numeric(cell: str) -> bool:
    if len(cell) > 60 or not any(letter.isdigit() for letter in cell):
        return False
    if _EITHER.match(cell):
        return True
    cell = unicodedata.normalize("NFKC", cell) if re.search(_FULL_WIDTH, cell) else cell
    for pattern, replacement in _TIDYING:
        cell = re.sub(pattern, replacement, cell)
    return bool(_EITHER.match(cell))


def matches(cells: pa.Array, pattern: str) -> Bools:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _letters(cells: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The bytes of all cells, and where each starts and the last ends. NumPy scans them faster than Arrow."""
    offsets = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def is_missing(cells: pa.Array) -> Bools:
    letters, offsets = _letters(cells)
    found = offsets[1:] == offsets[:-1]
    if len(letters):
        rows = ~found & (letters.take(offsets[1:] - 1) - ord("0") > 9)  # no code ends in a digit
        words = (cells if rows.all() else cells.filter(rows)).dictionary_encode()
        is_code = pc.is_in(pc.ascii_lower(words.dictionary), pa.array(sorted(MISSING)))
        found[rows] = is_code.to_numpy(zero_copy_only=False)[words.indices.to_numpy()]
    return found


@dataclass(frozen=True, eq=False)
class _Plain:
    """A column that has nothing but digits, minus signs and one `decimal` mark a cell. `marked` cells have one."""

    decimal: str
    values: Floats
    marked: int
    two_ways: Bools


def _plain(cells: pa.Array, missing: Bools) -> _Plain | None:
    rows = ~missing if missing.any() else slice(None)
    cells = cells.filter(rows) if missing.any() else cells
    letters, offsets = _letters(cells)
    if not len(letters) or letters.min() < ord(",") or letters.max() > ord("9"):
        return None
    is_comma, points = letters == ord(","), np.count_nonzero(letters == ord("."))
    if (commas := np.count_nonzero(is_comma)) and points:
        return None
    pointed = letters + is_comma.view(np.uint8) * np.uint8(ord(".") - ord(",")) if commas else letters
    values, two_ways = np.full(len(missing), np.nan), np.zeros(len(missing), dtype=bool)
    try:
        values[rows] = pa.StringArray.from_buffers(len(cells), *map(pa.py_buffer, (offsets, pointed))).cast("float64")
    except pa.ArrowInvalid:
        return None
    has_three = (pointed.take(offsets[1:] - 4, mode="clip") == ord(".")) & (np.diff(offsets) > 4)
    has_three[has_three] = matches(cells.filter(has_three), r"^-?[1-9]\d{0,2}[.,]")
    two_ways[rows] = has_three
    return _Plain("comma" if commas else "point", values, int(commas + points), two_ways)


class Numerals:
    """A column's cells, read with a decimal point and with a decimal comma."""

    def __init__(self, cells: pa.Array, missing: Bools) -> None:
        self.cells, self._plain = cells, _plain(cells, missing)
        if self._plain:  # most columns; it spares them every regular expression
            self._two_ways = self._plain.two_ways
            return
        if not (matches(cells, _EITHER.pattern) | missing).all():
            if (wide := matches(cells, _FULL_WIDTH)).any():
                cells = pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
            for pattern, replacement in _TIDYING:
                cells = pc.replace_substring_regex(cells, pattern, replacement)
        self.cells = cells
        self.valid = {decimal: matches(cells, spelling) for decimal, spelling in SPELLINGS.items()}
        self._two_ways = self.valid["point"] & self.valid["comma"] & matches(cells, "[.,]")

    def evidence(self, decimal: str) -> int:
        """How many cells are numbers only with this decimal mark."""
        if self._plain:
            return int(self._plain.marked - np.count_nonzero(self._two_ways)) * (decimal == self._plain.decimal)
        return int((self.valid[decimal] & ~self.valid["comma" if decimal == "point" else "point"]).sum())

    def two_ways(self) -> Bools:
        """Cells such as 1,234 whose value depends on the decimal mark."""
        return self._two_ways

    def values(self, decimal: str) -> Floats:
        """NaN where there is no number. A cell that can be read in one way only is read in that way."""
        if self._plain:
            values, readings = self._plain.values, [(decimal, self._two_ways)] * (decimal != self._plain.decimal)
        else:
            values, other = np.full(len(self.cells), np.nan), "comma" if decimal == "point" else "point"
            readings = [(decimal, self.valid[decimal]), (other, self.valid[other] & ~self.valid[decimal])]
        for mark, chosen in readings:
            cells = self.cells.filter(chosen)
            for separator in ("." if mark == "comma" else ",", "'", "\u2019", " "):
                cells = pc.replace_substring(cells, separator, "")
            cells = pc.replace_substring(cells, ",", ".")
            values[chosen] = pc.cast(pc.ascii_ltrim(cells, "+"), pa.float64()).to_numpy()
        values[np.abs(values) > limits.MAGNITUDE] = np.nan
        return values
