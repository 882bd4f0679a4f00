"""A table of named columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import answer_key, code_of, fold, number_in, number_name
from ordinal_core.errors import InputError, listed, quoted

CODED = "coded"


@dataclass(frozen=True)
class Declared:
    """What a file says about a column apart from its cells, as ARFF, SPSS, Stata and a workbook's formats do."""

    order: tuple[str, ...] = ()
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
    cells: pa.Array
    missing: Bools
    values: Floats
    notices: tuple[Notice, ...] = ()
    declared: Declared = Declared()
    units: tuple[str, ...] = ()
    reading: str | None = None

    def cell(self, row: int) -> str:
        return str(self.cells[int(row)].as_py())

    @property
    def numbers(self) -> Floats:
        """The values that are not NaN."""
        absent = np.isnan(self.values)
        return self.values[~absent] if absent.any() else self.values

    @cached_property
    def encoded(self) -> pa.DictionaryArray:
        return self.cells.dictionary_encode()

    @cached_property
    def answers(self) -> tuple[list[str], Ints]:
        """The distinct answers, each in its commonest spelling, and each row's index among them, or −1 if missing."""
        spellings = self.encoded.dictionary.to_pylist()
        codes = self.encoded.indices.to_numpy()
        counts = np.bincount(codes[~self.missing], minlength=len(spellings))
        by_value = len(spellings) < 200 and self.kind == "number" and self.reading != CODED
        places: dict[str, int] = {}
        names: list[str] = []
        answer_of = np.full(len(spellings), -1)
        for i in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
            value = self.values[np.argmax(codes == i)] if by_value else np.nan
            name = " ".join(spellings[i].split()) if np.isnan(value) else number_name(value)
            answer_of[i] = places.setdefault(fold(name), len(names))
            if answer_of[i] == len(names):
                names.append(name)
        return names, answer_of[codes]

    @cached_property
    def words(self) -> list[str]:
        """The distinct cells that are not blank, and not simply a number or a date."""
        is_all = self.reading == CODED or np.isnan(self.values).all()
        cells = self.encoded.dictionary if is_all else pc.unique(self.cells.filter(np.isnan(self.values)))
        return [cell for cell in cells.to_pylist() if cell]

    def holds(self, answers: Iterable[str], by_code: bool = False) -> Bools:
        """Mark the rows with one of these answers, in any spelling. With `by_code`, "9" also finds "9 - skipped"."""
        keys = {answer_key(answer) for answer in answers}
        if not keys:
            return np.zeros(len(self.missing), dtype=bool)
        numbers = {number for key in keys if (number := number_in(key)) is not None}
        spellings = pc.unique(self.cells).to_pylist() if self.kind == "date" else self.words
        found = [cell for cell in spellings if answer_key(cell) in keys or (by_code and code_of(cell) in numbers)]
        rows = pc.is_in(self.cells, pa.array(found, pa.string())).to_numpy(zero_copy_only=False)
        if self.kind == "number" and numbers:
            return rows | np.isin(self.values, list(numbers))
        return rows

    def with_notice(self, notice: Notice) -> "Column":
        return replace(self, notices=(*self.notices, notice))

    def with_missing(self, rows: Bools) -> "Column":
        """Return the column with exactly these rows marked as missing."""
        if np.array_equal(rows, self.missing):
            return self
        return replace(self, missing=rows, values=np.where(rows, np.nan, self.values))


@dataclass(frozen=True, eq=False)
class Table:
    """The columns that were read from a file, with each row's line number.

    `overfull` marks rows with more cells than the header, whose values may be in the wrong columns.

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

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> Column:
        """Look up a column by name. Letter case and spaces are ignored if that matches exactly one."""
        found = [column for column in self.columns if column.name == name]
        found = found or [column for column in self.columns if fold(column.name) == fold(name)]
        if len(found) == 1:
            return found[0]
        if not found and fold(name) in map(fold, self.blank):
            return Column(name, "text", pa.repeat("", len(self)), np.ones(len(self), bool), np.full(len(self), np.nan))
        if self.is_letor and re.fullmatch(r"feature \d+", name):  # the file leaves out one that is 0 throughout
            return Column(name, "number", pa.repeat("0", len(self)), np.zeros(len(self), bool), np.zeros(len(self)))
        raise InputError(f"The table has no column {quoted(name)}. Its columns are {listed(self.names, 12)}.")
