"""Read numbers as people write them: 1.234,5 and $5, but also 5 kg, 10+, 7 / 12, 4:48 and 1½."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordinal_core import limits
from ordinal_core.arrays import Bools, Floats
from ordinal_core.data.table.cells import Cells
from ordinal_core.data.table.spelling import fold
from ordinal_core.data.table.vocabulary import ABOVE, BELOW, MISSING

_SIGNS = re.compile(
    r" ?((?:US|[ACR])?\$|[€£¥₹₽₩₺₪%‰]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|RUB|CAD|AUD|BRL|PLN|SEK|NOK|DKK|kr)\b|zł|Kč) ?"
)
_AS_TEXT = re.compile(r"^'|^=\"|\"$")  # a spreadsheet's ways to store a number as text
_PLAIN_LETTERS = str.maketrans("\u00a0\u202f\u2009\u2212\u2013", "   --")
_FULL_WIDTH = re.compile("[\uff10-\uff19]")
_NEGATIVE = re.compile(r"\((.*)\)|([\d.,]+)-")
_SUFFIX = re.compile(r"(.*\d) ?([^\W\d][^\s\d\\]*|°[CF]?)")
_OPEN_END = re.compile(rf"(?:([<≤]=?|{BELOW})|([>≥]=?|{ABOVE}))? ?(.*?) ?(?:({BELOW})|(\+|{ABOVE}))?")
_OUT_OF = re.compile(r"(?!0\d)([\d.,]+) ?(?:/|out of|of) ?(?!0|(?:19|20)\d\d$)(\d{1,4})(?:[.,]0+)?")
_FRACTION = re.compile(r"(-?)(?:(\d+)[ -](\d+)/|(?:(\d+) )?(\d+)\u2044)([1-9]\d*)")
_DURATION = re.compile(r"(-?)(\d{1,4}):([0-5]\d(?:\.\d+(?!:))?)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?")


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    """Build the pattern of a number with this decimal mark and this thousands separator."""
    separator = f"[{group}'\u2019 ]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{separator}\d{{2}})*(?:{separator}\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_WITH_POINT = _spelling(".", ",")
_WITH_COMMA = _spelling(",", ".")
_FROM_POINT = str.maketrans("", "", ",'\u2019 ")
_FROM_COMMA = str.maketrans(",", ".", ".'\u2019 ")


class Mark(IntEnum):
    """What a number shows of the decimal mark. 1.234 is `POINT_OR_THOUSANDS`."""

    NONE = 0
    POINT = 1
    COMMA = 2
    POINT_OR_THOUSANDS = 3
    COMMA_OR_THOUSANDS = 4


class Form(IntEnum):
    """How a number is written. `AT_MOST` and `AT_LEAST` are the open ends of a scale."""

    PLAIN = 0
    AT_MOST = 1
    AT_LEAST = 2
    FRACTION = 3
    OUT_OF = 4
    HOURS_MINUTES = 5
    WITH_SECONDS = 6


class Number(NamedTuple):
    """What one cell says. If its mark may separate thousands, `value` takes it for the decimal mark.

    The `unit` of 7 / 12 is "/12". One that `has_suffix` follows the number as a word, as in 5 kg.
    """

    value: float
    mark: Mark = Mark.NONE
    form: Form = Form.PLAIN
    unit: str = ""
    has_suffix: bool = False


def _digits(text: str) -> Number | None:
    """Read digits with any decimal mark and thousands separators."""
    has_point = _WITH_POINT.fullmatch(text)
    has_comma = _WITH_COMMA.fullmatch(text)
    if has_point and not (has_comma and "," in text):
        mark = Mark.POINT_OR_THOUSANDS if "." in text else Mark.NONE
        return Number(float(text.translate(_FROM_POINT)), mark if has_comma else Mark.POINT)
    if has_comma:
        return Number(float(text.translate(_FROM_COMMA)), Mark.COMMA_OR_THOUSANDS if has_point else Mark.COMMA)
    return None


def _signed(cell: str) -> Number | None:
    """Read a number that may have a currency or percent sign, and brackets or a trailing minus for a negative."""
    if number := _digits(cell):
        return number
    if _FULL_WIDTH.search(cell):
        cell = unicodedata.normalize("NFKC", cell)
    cell = _AS_TEXT.sub("", cell).translate(_PLAIN_LETTERS)
    unit = "".join(_SIGNS.findall(cell))
    cell = _SIGNS.sub("", cell)
    if negative := _NEGATIVE.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
    number = _digits(cell)
    return number._replace(unit=unit) if number else None


def looks_numeric(cell: str) -> bool:
    """Check whether a cell is a plain number, perhaps with a currency or percent sign."""
    return len(cell) <= 60 and any(letter.isdigit() for letter in cell) and _signed(cell) is not None


def _duration(match: re.Match[str]) -> Number:
    """Read 4:48 as 4.8, in the unit of its first part."""
    sign, first, minutes, seconds, half_of_day = match.groups()
    hours = int(first)
    if half_of_day:
        hours = hours % 12 + (12 if half_of_day == "p" else 0)
    value = (hours * 3600 + float(minutes) * 60 + float(seconds or 0)) / 3600
    return Number(-value if sign else value, form=Form.WITH_SECONDS if seconds else Form.HOURS_MINUTES)


def read_number(cell: str) -> Number | None:
    """Read a cell as a number in any of the forms that people write, or return None."""
    if number := _signed(cell):
        return number
    if len(cell) > 60:
        return None
    text = fold(cell).replace("\u2212", "-")
    if match := _DURATION.fullmatch(text):
        return _duration(match)
    if match := _FRACTION.fullmatch(text):
        value = int(match[2] or match[4] or 0) + int(match[3] or match[5]) / int(match[6])
        return Number(-value if match[1] else value, form=Form.FRACTION)
    if (match := _OUT_OF.fullmatch(text)) and (number := _digits(match[1])):
        return number._replace(form=Form.OUT_OF, unit=f"/{match[2]}")
    match = _OPEN_END.fullmatch(text)
    if match and match[3] != text and (number := _signed(match[3])):
        return number._replace(form=Form.AT_MOST if match[1] or match[4] else Form.AT_LEAST)
    if (match := _SUFFIX.fullmatch(" ".join(cell.split()))) and (number := _signed(match[1])):
        return number._replace(unit=number.unit + match[2], has_suffix=True)
    return None


def is_missing(cells: Cells) -> Bools:
    """Mark the cells that are empty, or hold one of the usual codes for that."""
    found = ~cells.is_filled
    if len(cells.letters):
        rows = ~found & (cells.letters.take(cells.offsets[1:] - 1) - ord("0") > 9)  # no code ends in a digit
        if rows.any():
            found[rows] = cells.filter(rows).where(lambda cell: cell.lower() in MISSING)
    return found


@dataclass(frozen=True, eq=False)
class Numerals:
    """What `read_number` finds in each of a column's cells. A value is NaN where there is no number.

    `unit_codes` index `units`, whose first is "".
    """

    values: Floats
    marks: NDArray[np.int8]
    forms: NDArray[np.int8]
    units: list[str]
    unit_codes: NDArray[np.int32]
    has_suffix: Bools

    @classmethod
    def of(cls, cells: Cells, missing: Bools) -> "Numerals":
        size = len(cells)
        numerals = cls(
            np.full(size, np.nan),
            np.zeros(size, np.int8),
            np.zeros(size, np.int8),
            [""],
            np.zeros(size, np.int32),
            np.zeros(size, bool),
        )
        others = ~missing & ~numerals._read_plain(cells, ~missing)
        if others.any():
            numerals._read_one_by_one(cells.filter(others), others)
        numerals.values[np.abs(numerals.values) > limits.MAGNITUDE] = np.nan
        return numerals

    def _read_plain(self, cells: Cells, rows: Bools) -> Bools:
        """Read at once all cells of nothing but digits, minus signs and one kind of mark, and return their rows.

        That is most cells of most columns, and it spares them every regular expression.
        """
        other_letters = np.flatnonzero(cells.letters - ord(",") > ord("9") - ord(","))
        rows = rows.copy()
        rows[cells.offsets.searchsorted(other_letters, side="right") - 1] = False
        plain = cells.filter(rows)
        is_comma = plain.letters == ord(",")
        has_commas = is_comma.any()
        if not rows.any() or (has_commas and (plain.letters == ord(".")).any()):
            return np.zeros(len(rows), bool)
        if has_commas:
            letters = is_comma.view(np.uint8)  # reusing this array saves time on a large column
            letters *= ord(".") - ord(",")
            letters += plain.letters
            plain = Cells(letters, plain.offsets)
        try:
            values = plain.as_floats()
        except ValueError:
            return np.zeros(len(rows), bool)
        places = slice(None) if rows.all() else rows
        self.values[places] = values
        self.marks[places] = _marks_of(plain, values, has_commas)
        return rows

    def _read_one_by_one(self, cells: Cells, rows: Bools) -> None:
        numbers = [read_number(cell) or Number(np.nan) for cell in cells.spellings]
        values, marks, forms, units, suffixes = zip(*numbers, strict=True)
        places = {unit: place for place, unit in enumerate(dict.fromkeys(["", *units]))}
        self.units[:] = places
        self.values[rows] = np.array(values)[cells.codes]
        self.marks[rows] = np.array(marks, np.int8)[cells.codes]
        self.forms[rows] = np.array(forms, np.int8)[cells.codes]
        self.unit_codes[rows] = np.array([places[unit] for unit in units])[cells.codes]
        self.has_suffix[rows] = np.array(suffixes)[cells.codes]

    def evidence(self, decimal: str) -> int:
        """Count the cells that are numbers only with this decimal mark."""
        return int(np.count_nonzero(self.marks == (Mark.POINT if decimal == "point" else Mark.COMMA)))

    @property
    def is_ambiguous(self) -> Bools:
        """Mark the cells, such as 1,234, whose value depends on the decimal mark."""
        return self.marks >= Mark.POINT_OR_THOUSANDS

    def with_decimal(self, decimal: str) -> Floats:
        """Return the values, with the ambiguous cells read by this decimal mark."""
        is_grouped = self.marks == (Mark.COMMA_OR_THOUSANDS if decimal == "point" else Mark.POINT_OR_THOUSANDS)
        values = self.values.copy()
        thousands = 1000 * values[is_grouped]
        values[is_grouped] = np.where(np.isclose(thousands, thousands.round(), 1e-12, 0), thousands.round(), thousands)
        return values


def _marks_of(plain: Cells, values: Floats, has_commas: bool) -> NDArray[np.int8]:
    """Return the `Mark` of each plain number, in whose cells any comma has been replaced by a point."""
    is_point = plain.letters == ord(".")
    n_points = np.count_nonzero(is_point)
    if n_points in (0, len(plain)):
        has_mark = np.full(len(plain), n_points > 0)
    else:
        has_mark = np.logical_or.reduceat(is_point, plain.offsets[:-1])
    marks = has_mark * np.int8(Mark.COMMA if has_commas else Mark.POINT)
    rows = np.flatnonzero(is_point.take(plain.offsets[1:] - 4, mode="clip"))
    lengths = plain.offsets[rows + 1] - plain.offsets[rows]
    is_negative = np.signbit(values[rows])
    starts_with_zero = plain.letters[plain.offsets[rows] + is_negative] == ord("0")
    whole_digits = lengths - 4 - is_negative
    could_be_thousands = ~starts_with_zero & (whole_digits >= 1) & (whole_digits <= 3)
    marks[rows[could_be_thousands]] = Mark.COMMA_OR_THOUSANDS if has_commas else Mark.POINT_OR_THOUSANDS
    return marks
