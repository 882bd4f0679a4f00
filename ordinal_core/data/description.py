"""The description of a column, through which both the training file and every later file are read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Bools, Floats
from ordinal_core.data.table import kinds, units
from ordinal_core.data.table.columns import CODED, Column
from ordinal_core.data.table.grid import MAX_CELLS
from ordinal_core.data.table.numbers import Numerals
from ordinal_core.data.table.options import Kind, Notice
from ordinal_core.data.table.spelling import answer_key, coded, is_non_answer
from ordinal_core.data.table.vocabulary import MISSING
from ordinal_core.errors import InputError, listed, quoted

BLANK = "(blank)"
MAX_LEVELS = 100
Role = Literal["label", "feature", "weight", "query", "unused"]


@dataclass(frozen=True)
class Description:
    """How one column is read and turned into features.

    A date is the number of days since 1970. Text is a 0/1 feature for each of `levels`, and ordered text is its
    position among them, from 1. The `levels` of a coded number are its answers that have words, such as "5 - Strongly
    agree".

    `unit` is None if it was not recorded, and then no unit is checked. `reading` is as in `Column`. `span` holds the
    least and the greatest value in training, and `fill` replaces a missing one. `note` says why a column is unused.
    """

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    role: Role = "feature"
    unit: str | None = None
    missing: tuple[str, ...] = ()
    reading: Literal["point", "comma", "day-first", "month-first", "coded"] | None = None
    span: tuple[float, float] | None = None
    fill: float | None = None
    note: str = ""

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name} = {level}" for level in self.levels] if self.kind == "text" else [self.name]

    def read(self, column: Column) -> Column:
        """Read the column's values as this kind and in this unit, and mark these codes as missing."""
        if self.kind == "number":
            column = self._numbers(column)
        elif self.kind == "date":
            column = self._dates(column)
        missing = column.missing | column.holds(self.missing, by_code=True)
        if self.kind in ("number", "date"):
            column = column.with_missing(missing)
            return self._in_unit(column) if self.kind == "number" and self.unit is not None else column
        if self.kind == "ordered" and missing.any():
            missing &= ~column.holds(self.levels)
        # Text, whatever these rows look like: they may hold only answers such as "2XL".
        column = replace(column, kind="text", missing=missing, notices=())
        return replace(column, values=self._level_numbers(column)) if self.levels else column

    def _resolves_ambiguity(self, column: Column, option: str) -> bool:
        """Check whether the column is ambiguous about this reading option, and the training file has decided it."""
        return self.reading is not None and any(notice.option == option for notice in column.notices)

    def _numbers(self, column: Column) -> Column:
        """Read the column as numbers, or as coded answers if the training file's were."""
        if self.unit is None:
            return column if column.kind == "number" else replace(column, values=np.full(len(column.missing), np.nan))
        if self.reading == CODED:
            return self._checked_codes(kinds.as_codes(column))
        has_scores = units.is_out_of(self.unit) or (column.cells.letters == ord("/")).any()  # each in its own unit
        is_read = column.kind == "number" and not has_scores and not self._resolves_ambiguity(column, "decimal")
        return column if is_read else kinds.as_numbers(column, self.reading)

    def _checked_codes(self, column: Column) -> Column:
        """Refuse a coded answer whose number differs from training, and warn of answers that training lacked."""
        name = quoted(self.name)
        known = {}  # the code and the full answer of each wording in training
        for level in self.levels:
            if pair := coded(level):
                code, words = pair
                known[words] = (code, level)
        if not known:
            return column
        worded = {cell: pair for cell in column.words if (pair := coded(cell)) and not is_non_answer(cell)}
        for cell, (code, words) in worded.items():
            if words in known and known[words][0] != code:
                raise InputError(
                    f"{name} holds {quoted(cell)}, but in training that answer was {quoted(known[words][1])}. "
                    "Number the answers as in the training file."
                )
        new = [cell for cell, (_, words) in worded.items() if words not in known]
        new = [cell for cell in new if not (column.holds([cell]) & column.holds(self.missing, by_code=True)).any()]
        text = f"{name} holds {listed(new)}, which training did not. It was read as its number: check the scale."
        return column.with_notice(Notice(text, ambiguous=True)) if new else column

    def _dates(self, column: Column) -> Column:
        """Read the column as dates, in the training file's order of day and month unless it proves another."""
        if self._resolves_ambiguity(column, "dates") or column.kind != "date":
            proven = kinds.as_dates(column, None)
            column = kinds.as_dates(column, self.reading) if self._resolves_ambiguity(proven, "dates") else proven
        if self.reading and column.reading and column.reading != self.reading:
            text = f"{quoted(self.name)} was read {column.reading} here, but {self.reading} in training."
            return column.with_notice(Notice(text, ambiguous=True))
        return column

    def _in_unit(self, column: Column) -> Column:
        """Convert the values to this unit.

        A bare number is taken to be in it, and one that cannot be converted is NaN.
        """
        name = quoted(self.name)
        wanted = self.unit or ""
        found_unit = next(iter(column.units), "")
        notice = None
        if found_unit and not wanted and not units.is_out_of(found_unit):
            if found_unit not in (units.PERCENT, units.FRACTION):
                wanted = found_unit
                how = "they were taken to be the same"
            elif self.span and max(map(abs, self.span)) <= 1.5:
                wanted = units.FRACTION
                how = "10% was read as 0.1"
            else:
                wanted = units.PERCENT
                how = "10% was read as 10"
            notice = f"{name} has the unit {quoted(found_unit)} here, and had none in training: {how}."
        elif wanted == units.PERCENT and not found_unit and self.span and not np.isnan(column.values).all():
            notice = f"{name} had a percent sign in training, and has none here: 10 was read as 10%, and 0.1 as 0.1%."
        if notice:
            column = column.with_notice(Notice(notice, ambiguous=True))
        if all(units.factor(unit, wanted) == 1 for unit in column.units):
            return column
        written = Numerals.of(column.cells, column.missing)
        factors = [units.factor(unit or column.declared.unit or wanted, wanted) for unit in written.units]
        return replace(column, values=column.values * np.array(factors, dtype=float)[written.unit_codes])

    def _level_numbers(self, column: Column) -> Floats:
        """Give each row's position among `levels`, from 1, or NaN if its answer is not among them."""
        names, codes = column.answers
        place = {answer_key(level): i for i, level in enumerate(self.levels, 1)}
        return np.array([place.get(answer_key(name)) for name in [*names, BLANK]], dtype=float)[codes]

    def unusable(self, column: Column) -> Bools:
        """Mark the rows with no usable value in a column that was `read`. Text with no levels yet can hold anything."""
        return np.isnan(column.values) & (self.kind != "text" or bool(self.levels))

    def encode(self, column: Column, rows: Bools) -> Floats:
        """Turn these rows of a column that was `read` into features, (N, k)."""
        if self.kind == "text":
            return (self._level_numbers(column)[rows, None] == np.arange(1, len(self.levels) + 1)).astype(float)
        values = (column.values if rows.all() else column.values[rows])[:, None]
        return values if self.fill is None else np.where(np.isnan(values), self.fill, values)

    def is_far(self, column: Column) -> Bools:
        """Mark the values that are far from the training values.

        They lie outside the training range by half its length, or below a hundredth of its start, like 50.000 read as
        50.
        """
        low, high = self.span or (-np.inf, np.inf)
        values = column.values
        allowance = (high - low) / 2
        is_tiny = (values > 0) & (values < low / 100) & (self.kind == "number")
        return (values < low - allowance) | (values > high + allowance) | is_tiny

    def fault(self, column: Column, row: int) -> str:
        """Say why this row's cell cannot be used."""
        name = quoted(self.name)
        cell = column.cell(row)
        if self.role == "query":
            name = f"its query, {name},"
        if column.missing[row]:
            is_code = cell and (cell.lower() not in MISSING or cell in self.missing or self.role == "query")
            return f"{name} is {quoted(cell)}, which counts as missing" if is_code else f"{name} is empty"
        if self.role == "weight" and column.values[row] <= 0:
            return f"its weight is {quoted(cell)}, not above 0"
        wanted = f"a {self.kind}" if self.kind in ("number", "date") else "an answer seen in training"
        if self.unit:
            wanted += f" in {self.unit}"
        return f"{name} holds {quoted(cell)}, which is not {wanted}"


def most_encoded_features(n_rows: int) -> int:
    """Compute the limit on the number of features for a table with this many rows."""
    return min(limits.TABLE_COLUMNS, MAX_CELLS // max(1, n_rows))


def check_width(descriptions: Sequence[Description], n_rows: int) -> None:
    """Raise InputError if the columns would give too many features."""
    width = sum(len(each.feature_names) for each in descriptions)
    most = most_encoded_features(n_rows)
    if width > most:
        raise InputError(
            f"Encoding these columns gives {width:,} features, past the limit of {most:,} for this many rows. "
            "Leave out text columns with many different answers."
        )
