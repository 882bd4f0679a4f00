"""Read numbers as people write them: with decimal commas, thousands separators, currency and percent signs."""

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
    """Build the pattern of a number with this decimal mark and this thousands separator."""
    separator = f"[{group}'\u2019 ]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{separator}\d{{2}})*(?:{separator}\d{{3}})+)"
    return rf"^[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}$"


SPELLINGS = {"point": _spelling(".", ","), "comma": _spelling(",", ".")}
_CLEANUP_RULES = (
    (r"^'|^=\"|\"$", ""),  # a spreadsheet's ways to store a number as text
    (_GAP, " "),
    ("[\u2212\u2013]", "-"),
    (rf" ?(?:{_SIGNS}) ?", ""),
    (r"^\((.*)\)$", r"-\1"),
    (r"^([\d.,]+)-$", r"-\1"),
)
_ANY_NUMBER = re.compile("|".join(SPELLINGS.values()), re.ASCII)


def looks_numeric(cell: str) -> bool:
    """Check whether one cell is a number with either decimal mark."""
    if len(cell) > 60 or not any(letter.isdigit() for letter in cell):
        return False
    if _ANY_NUMBER.match(cell):
        return True
    cell = unicodedata.normalize("NFKC", cell) if re.search(_FULL_WIDTH, cell) else cell
    for pattern, replacement in _CLEANUP_RULES:
        cell = re.sub(pattern, replacement, cell)
    return bool(_ANY_NUMBER.match(cell))


def matches(cells: pa.Array, pattern: str) -> Bools:
    """Mark the cells in which the pattern is found."""
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _cell_bytes(cells: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Return the bytes of all cells, and the offsets between cells. NumPy scans them faster than Arrow."""
    offsets = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def is_missing(cells: pa.Array) -> Bools:
    """Mark the cells that are empty, or hold one of the usual codes in `MISSING`."""
    letters, offsets = _cell_bytes(cells)
    found = offsets[1:] == offsets[:-1]
    if len(letters):
        rows = ~found & (letters.take(offsets[1:] - 1) - ord("0") > 9)  # no code ends in a digit
        words = (cells if rows.all() else cells.filter(rows)).dictionary_encode()
        is_code = pc.is_in(pc.ascii_lower(words.dictionary), pa.array(sorted(MISSING)))
        found[rows] = is_code.to_numpy(zero_copy_only=False)[words.indices.to_numpy()]
    return found


@dataclass(frozen=True, eq=False)
class _PlainNumbers:
    """A column of only digits, minus signs and one kind of `decimal` mark. `marked` counts the cells with a mark."""

    decimal: str
    values: Floats
    marked: int
    ambiguous_cells: Bools


def _parse_plain(cells: pa.Array, missing: Bools) -> _PlainNumbers | None:
    """Parse a column of plain numbers quickly, or return None if it holds anything else."""
    rows = ~missing if missing.any() else slice(None)
    cells = cells.filter(rows) if missing.any() else cells
    letters, offsets = _cell_bytes(cells)
    if not len(letters) or letters.min() < ord(",") or letters.max() > ord("9"):
        return None
    is_comma = letters == ord(",")
    points = np.count_nonzero(letters == ord("."))
    commas = np.count_nonzero(is_comma)
    if commas and points:
        return None
    with_points = letters + is_comma.view(np.uint8) * np.uint8(ord(".") - ord(",")) if commas else letters
    values = np.full(len(missing), np.nan)
    ambiguous_cells = np.zeros(len(missing), dtype=bool)
    try:
        values[rows] = pa.StringArray.from_buffers(len(cells), *map(pa.py_buffer, (offsets, with_points))).cast(
            "float64"
        )
    except pa.ArrowInvalid:
        return None
    has_three_decimals = (with_points.take(offsets[1:] - 4, mode="clip") == ord(".")) & (np.diff(offsets) > 4)
    has_three_decimals[has_three_decimals] = matches(cells.filter(has_three_decimals), r"^-?[1-9]\d{0,2}[.,]")
    ambiguous_cells[rows] = has_three_decimals
    return _PlainNumbers("comma" if commas else "point", values, int(commas + points), ambiguous_cells)


class Numerals:
    """A column's cells, read with a decimal point and with a decimal comma."""

    def __init__(self, cells: pa.Array, missing: Bools) -> None:
        self.cells = cells
        self._plain = _parse_plain(cells, missing)
        if self._plain:  # most columns; it spares them every regular expression
            self._ambiguous_cells = self._plain.ambiguous_cells
            return
        if not (matches(cells, _ANY_NUMBER.pattern) | missing).all():
            if (wide := matches(cells, _FULL_WIDTH)).any():
                cells = pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
            for pattern, replacement in _CLEANUP_RULES:
                cells = pc.replace_substring_regex(cells, pattern, replacement)
        self.cells = cells
        self.valid = {decimal: matches(cells, spelling) for decimal, spelling in SPELLINGS.items()}
        self._ambiguous_cells = self.valid["point"] & self.valid["comma"] & matches(cells, "[.,]")

    def evidence(self, decimal: str) -> int:
        """Count the cells that are numbers only with this decimal mark."""
        if self._plain:
            if decimal != self._plain.decimal:
                return 0
            return int(self._plain.marked - np.count_nonzero(self._ambiguous_cells))
        return int((self.valid[decimal] & ~self.valid["comma" if decimal == "point" else "point"]).sum())

    def ambiguous_cells(self) -> Bools:
        """Mark the cells, such as 1,234, whose value depends on the decimal mark."""
        return self._ambiguous_cells

    def values(self, decimal: str) -> Floats:
        """Convert the cells, with NaN where there is no number. `decimal` decides only the ambiguous cells."""
        if self._plain:
            values = self._plain.values
            readings = []
            if decimal != self._plain.decimal:
                readings.append((decimal, self._ambiguous_cells))
        else:
            values = np.full(len(self.cells), np.nan)
            other = "comma" if decimal == "point" else "point"
            readings = [(decimal, self.valid[decimal]), (other, self.valid[other] & ~self.valid[decimal])]
        for mark, chosen in readings:
            cells = self.cells.filter(chosen)
            for separator in ("." if mark == "comma" else ",", "'", "\u2019", " "):
                cells = pc.replace_substring(cells, separator, "")
            cells = pc.replace_substring(cells, ",", ".")
            values[chosen] = pc.cast(pc.ascii_ltrim(cells, "+"), pa.float64()).to_numpy()
        values[np.abs(values) > limits.MAGNITUDE] = np.nan
        return values
