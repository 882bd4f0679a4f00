"""A table of named columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.table.cells import Cells
from ordinal_core.data.table.numbers import looks_numeric, read_number
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import answer_key, code_of, fold, non_answers, number_in, number_name
from ordinal_core.errors import InputError, listed, quoted

CODED = "coded"
# A column is searched for non-answers among at most so many of its distinct words.
MAX_WORDS = 1_000


@dataclass(frozen=True)
class Declared:
    """What a file says about a column apart from its cells, as ARFF, SPSS, Stata and a workbook's formats do.

    `order` lists its answers. That order `is_coded` if it comes from their numbers, and is not only a list. A column
    that `is_ordinal` is declared to have an order. `other_names` are its question, or its further headings.
    """

    order: tuple[str, ...] = ()
    is_coded: bool = False
    is_ordinal: bool = False
    is_weight: bool = False
    is_hidden: bool = False
    other_names: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    unit: str = ""
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells and values.

    `kind` is "number", "date" or "text". `values` is NaN where a cell is not of that kind.

    `units` are those of its numbers, commonest first. `reading` is the decimal mark or the order of day and month, if
    any cell shows one, or CODED where "5 - Strongly agree" stands for 5.
    """

    name: str
    kind: str
    cells: Cells
    missing: Bools
    values: Floats
    notices: tuple[Notice, ...] = ()
    declared: Declared = Declared()
    units: tuple[str, ...] = ()
    reading: str | None = None

    def cell(self, row: int) -> str:
        return self.cells.cell(row)

    @property
    def numbers(self) -> Floats:
        """The values that are not NaN."""
        absent = np.isnan(self.values)
        return self.values[~absent] if absent.any() else self.values

    @cached_property
    def answers(self) -> tuple[list[str], Ints]:
        """The distinct answers, each in its commonest spelling, and each row's index among them, or −1 if missing."""
        spellings = self.cells.spellings
        codes = self.cells.codes
        counts = np.bincount(codes[~self.missing], minlength=len(spellings))
        by_value = len(spellings) < 200 and self.kind == "number" and self.reading != CODED
        places: dict[str, int] = {}
        names: list[str] = []
        answer_of = np.full(len(spellings), -1)
        for i in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
            value = self.values[np.argmax(codes == i)] if by_value and not _is_worded(spellings[i]) else np.nan
            name = " ".join(spellings[i].split()) if np.isnan(value) else number_name(value)
            answer_of[i] = places.setdefault(fold(name), len(names))
            if answer_of[i] == len(names):
                names.append(name)
        return names, answer_of[codes]

    @cached_property
    def words(self) -> list[str]:
        """The distinct cells that are not blank, and not simply a number or a date."""
        is_all = self.reading == CODED or np.isnan(self.values).all()
        cells = self.cells if is_all else self.cells.filter(np.isnan(self.values))
        return [cell for cell in cells.spellings if cell]

    @cached_property
    def non_answers(self) -> list[str]:
        """The answers such as "Don't know". Those that the file's codes put on its scale are not among them."""
        on_scale = self.declared.order if self.declared.is_coded else ()
        words = [word for word in self.words[:MAX_WORDS] if word not in on_scale]
        if self.kind == "number" and self.reading != CODED and words:  # the numbers around a coded word count too
            words += [number_name(value) for value in np.unique(self.numbers)[:MAX_WORDS]]
        return non_answers({word: code_of(word) for word in words})

    def holds(self, answers: Iterable[str], by_code: bool = False) -> Bools:
        """Mark the rows with one of these answers, in any spelling. With `by_code`, "9" also finds "9 - skipped"."""
        keys = {answer_key(answer) for answer in answers}
        if not keys:
            return np.zeros(len(self.missing), dtype=bool)
        numbers = {number for key in keys if (number := number_in(key)) is not None}
        rows = np.isin(self.values, list(numbers)) if self.kind == "number" else np.zeros(len(self.missing), bool)
        # In a column of numbers only the other cells need a look, unless an answer such as "10+" is one of its numbers.
        has_worded = any(_is_worded(key) for key in keys)
        is_all = self.kind != "number" or self.reading == CODED or has_worded
        searched = np.full(len(rows), True) if is_all else np.isnan(self.values)
        rows[searched] |= self.cells.filter(searched).where(
            lambda cell: cell and (answer_key(cell) in keys or (by_code and code_of(cell) in numbers))
        )
        return rows

    def with_notice(self, notice: Notice) -> "Column":
        return replace(self, notices=(*self.notices, notice))

    def with_missing(self, rows: Bools) -> "Column":
        """Return the column with exactly these rows marked as missing."""
        if np.array_equal(rows, self.missing):
            return self
        return replace(self, missing=rows, values=np.where(rows, np.nan, self.values))


def _is_worded(cell: str) -> bool:
    """Say whether a number is written in a form that its value would not name, as 10+ and 1½ are."""
    number = None if looks_numeric(cell) else read_number(cell)
    return number is not None and not number.has_suffix


@dataclass(frozen=True, eq=False)
class Table:
    """The columns that were read from a file, with each row's line number.

    `overfull` marks rows with more cells than the header, whose values may be in the wrong columns.
    `hidden_lines` are those that a workbook hides or filters out.

    `blank` names the columns that have a heading and nothing else. They are not among `columns`, but can be looked up.
    """

    columns: tuple[Column, ...]
    lines: Ints
    overfull: Bools
    notices: tuple[Notice, ...]
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    is_letor: bool = False
    blank: tuple[str, ...] = ()
    has_header: bool = True
    hidden_lines: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> Column:
        """Look up a column by its name. If that matches exactly one, case, spaces and its other names will do."""
        found = [column for column in self.columns if column.name == name]
        found = found or [column for column in self.columns if fold(column.name) == fold(name)]
        found = found or [column for column in self.columns if fold(name) in map(fold, column.declared.other_names)]
        if len(found) == 1:
            return found[0]
        if not found and fold(name) in map(fold, self.blank):
            return Column(
                name, "text", Cells.repeated("", len(self)), np.ones(len(self), bool), np.full(len(self), np.nan)
            )
        if self.is_letor and re.fullmatch(r"feature \d+", name):  # the file leaves out one that is 0 throughout
            return Column(
                name, "number", Cells.repeated("0", len(self)), np.zeros(len(self), bool), np.zeros(len(self))
            )
        raise InputError(f"The table has no column {quoted(name)}. Its columns are {listed(self.names, 12)}.")
