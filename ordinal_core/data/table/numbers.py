"""Numbers as people write them: decimal commas, thousands separators, currency and percent signs."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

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


def is_missing(cells: pa.Array) -> Bools:
    return pc.is_in(pc.ascii_lower(cells), pa.array(sorted(MISSING))).to_numpy(zero_copy_only=False)


def _simple_values(cells: pa.Array, missing: Bools) -> tuple[str, Floats] | None:
    """The decimal mark and the values of a column that has nothing but digits, minus signs and one such mark a cell."""
    cells = cells.filter(~missing) if missing.any() else cells
    offsets, letters = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset :], cells.buffers()[2]
    marks = letters[offsets[0] : offsets[len(cells)]].to_pybytes().translate(None, b"-0123456789") if letters else b""
    decimal = "comma" if marks.startswith(b",") else "point"
    if marks.strip(b"," if decimal == "comma" else b"."):
        return None
    values = np.full(len(missing), np.nan)
    try:
        values[~missing] = pc.cast(pc.replace_substring(cells, ",", ".") if decimal == "comma" else cells, pa.float64())
    except pa.ArrowInvalid:
        return None
    return decimal, values


class Numerals:
    """A column's cells, read with a decimal point and with a decimal comma."""

    def __init__(self, cells: pa.Array, missing: Bools) -> None:
        self.cells, self._simple = cells, _simple_values(cells, missing)
        if self._simple:  # most columns; it spares them every regular expression
            decimal = self._simple[0]
            place = pc.find_substring(cells, "," if decimal == "comma" else ".").to_numpy()
            self._two_ways = (place >= 0) & (pc.binary_length(cells).to_numpy() - place == 4) & ~missing
            self._two_ways[self._two_ways] = matches(cells.filter(self._two_ways), r"^-?[1-9]\d{0,2}[.,]")
            self.valid = dict.fromkeys(SPELLINGS, (self._two_ways | (place < 0)) & ~missing) | {decimal: ~missing}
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
        return int((self.valid[decimal] & ~self.valid["comma" if decimal == "point" else "point"]).sum())

    def two_ways(self) -> Bools:
        """Cells such as 1,234 whose value depends on the decimal mark."""
        return self._two_ways

    def values(self, decimal: str) -> Floats:
        """NaN where there is no number. A cell that can be read in one way only is read in that way."""
        other = "comma" if decimal == "point" else "point"
        values = self._simple[1] if self._simple else np.full(len(self.cells), np.nan)
        readings = [(decimal, self.valid[decimal]), (other, self.valid[other] & ~self.valid[decimal])]
        for mark, chosen in [(decimal, self._two_ways)] * (decimal != self._simple[0]) if self._simple else readings:
            cells = self.cells.filter(chosen)
            for separator in ("." if mark == "comma" else ",", "'", "\u2019", " "):
                cells = pc.replace_substring(cells, separator, "")
            cells = pc.replace_substring(cells, ",", ".")
            values[chosen] = pc.cast(pc.ascii_ltrim(cells, "+"), pa.float64()).to_numpy()
        values[np.abs(values) > limits.MAGNITUDE] = np.nan
        return values
