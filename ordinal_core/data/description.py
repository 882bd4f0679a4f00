"""What was decided about a column. The training file and every later one are read through this same description."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Bools, Floats
from ordinal_core.data.table import kinds, units
from ordinal_core.data.table.columns import CODED, Column
from ordinal_core.data.table.grid import MOST_CELLS
from ordinal_core.data.table.numbers import MISSING
from ordinal_core.data.table.options import Kind, Notice
from ordinal_core.data.table.spelling import answer_key, coded, is_non_answer
from ordinal_core.errors import InputError, listed, quoted

BLANK = "(blank)"
MOST_LEVELS = 100
Role = Literal["label", "feature", "weight", "query", "unused"]


@dataclass(frozen=True)
class Description:
    """A date counts days since 1970. Text is a 0/1 feature for each of `levels`; ordered text counts them from 1.

    The `levels` of a coded number are its answers that have words, such as "5 - Strongly agree".
    `unit` is None if it was not recorded, and then none is checked. `reading` is as in `Column`. `span` holds the least
    and the greatest value in training, and `fill` stands in for a missing one. `note` says why a column is unused.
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
        """The column with this kind's values, in this unit, and with these codes missing."""
        if self.kind == "number":
            column = self._numbers(column)
        elif self.kind == "date":
            column = self._dates(column)
        missing = column.missing | column.holds(self.missing, by_code=True)
        if self.kind in ("number", "date"):
            column = column.with_missing(missing)
            return self._in_unit(column) if self.kind == "number" and self.unit is not None else column
        missing &= ~column.holds(self.levels) if missing.any() and self.kind == "ordered" else True
        # Text, whatever these rows look like: they may hold only answers such as "2XL".
        column = replace(column, kind="text", missing=missing, notices=())
        return replace(column, values=self._places(column)) if self.levels else column

    def _settles(self, column: Column, option: str) -> bool:
        """Whether this column left open a question that the training file has answered."""
        return self.reading is not None and any(notice.option == option for notice in column.notices)

    def _numbers(self, column: Column) -> Column:
        if self.unit is None:
            return column if column.kind == "number" else replace(column, values=np.full(len(column.missing), np.nan))
        if self.reading == CODED:
            return self._checked_codes(kinds.as_codes(column))
        is_read = column.kind == "number" and not self._settles(column, "decimal")
        return column if is_read else kinds.as_numbers(column, self.reading)

    def _checked_codes(self, column: Column) -> Column:
        """The same words must have the same codes as in training."""
        known, name = {pair[1]: (pair[0], level) for level in self.levels if (pair := coded(level))}, quoted(self.name)
        worded = {cell: pair for cell in column.words if known and (pair := coded(cell)) and not is_non_answer(cell)}
        for cell, (code, words) in worded.items():
            if words in known and known[words][0] != code:
                raise InputError(
                    f"{name} holds {quoted(cell)}, but in training that answer was {quoted(known[words][1])}. "
                    "Number the answers as in the training file."
                )
        new = [cell for cell, (_, words) in worded.items() if words not in known]
        new = [cell for cell in new if not (column.holds([cell]) & column.holds(self.missing, by_code=True)).any()]
        text = f"{name} holds {listed(new)}, which training did not. It was read as its number: check the scale."
        return replace(column, notices=(*column.notices, Notice(text, None, True))) if new else column

    def _dates(self, column: Column) -> Column:
        if self._settles(column, "dates") or column.kind != "date":
            proven = kinds.as_dates(column, None)
            column = kinds.as_dates(column, self.reading) if self._settles(proven, "dates") else proven
        if self.reading and column.reading and column.reading != self.reading:
            text = f"{quoted(self.name)} was read {column.reading} here, but {self.reading} in training."
            return replace(column, notices=(*column.notices, Notice(text, None, True)))
        return column

    def _in_unit(self, column: Column) -> Column:
        """A bare number is taken to be in this unit. One in another unit is unusable."""
        name, wanted, own = quoted(self.name), self.unit or "", next(iter(column.units), "")
        notice = None
        if own and not wanted:
            is_share, is_small = own in (units.PERCENT, units.FRACTION), self.span and max(map(abs, self.span)) <= 1.5
            wanted = own if not is_share else units.FRACTION if is_small else units.PERCENT
            how = f"10% was read as {0.1 if is_small else 10}" if is_share else "they were taken to be the same"
            notice = f"{name} has the unit {quoted(own)} here, and had none in training: {how}."
        elif wanted == units.PERCENT and not own and self.span and not np.isnan(column.values).all():
            notice = f"{name} had a percent sign in training, and has none here: 10 was read as 10%, and 0.1 as 0.1%."
        column = replace(column, notices=(*column.notices, Notice(notice, None, True))) if notice else column
        if all(units.factor(unit, wanted) == 1 for unit in column.units):
            return column
        written = units.cell_units(column.cells)
        factors = [
            units.factor(unit or column.declared.unit or wanted, wanted) for unit in written.dictionary.to_pylist()
        ]
        return replace(column, values=column.values * np.array(factors, dtype=float)[written.indices.to_numpy()])

    def _places(self, column: Column) -> Floats:
        """Each row's place among `levels`, from 1."""
        names, codes = column.answers
        place = {answer_key(level): i for i, level in enumerate(self.levels, 1)}
        return np.array([place.get(answer_key(name)) for name in [*names, BLANK]], dtype=float)[codes]

    def unusable(self, column: Column) -> Bools:
        """Of a column that was `read`. Before its levels are learned, text can hold anything."""
        return np.isnan(column.values) & (self.kind != "text" or bool(self.levels))

    def encode(self, column: Column, rows: Bools) -> Floats:
        """(N, k) for those rows of a column that was `read`."""
        if self.kind == "text":
            return (self._places(column)[rows, None] == np.arange(1, len(self.levels) + 1)).astype(float)
        values = (column.values if rows.all() else column.values[rows])[:, None]
        return values if self.fill is None else np.where(np.isnan(values), self.fill, values)

    def is_far(self, column: Column) -> Bools:
        """Outside the training values by half their range, or under a hundredth of them, like 50.000 read as 50."""
        low, high = self.span or (-np.inf, np.inf)
        values, reach = column.values, (high - low) / 2
        is_tiny = (values > 0) & (values < low / 100) & (self.kind == "number")
        return (values < low - reach) | (values > high + reach) | is_tiny

    def fault(self, column: Column, row: int) -> str:
        name, cell = quoted(self.name), column.cell(row)
        name = f"its query, {name}," if self.role == "query" else name
        if column.missing[row]:
            is_code = cell and (cell.lower() not in MISSING or cell in self.missing or self.role == "query")
            return f"{name} is {quoted(cell)}, which counts as missing" if is_code else f"{name} is empty"
        if self.role == "weight" and column.values[row] <= 0:
            return f"its weight is {quoted(cell)}, not above 0"
        wanted = f"a {self.kind}" if self.kind in ("number", "date") else "an answer seen in training"
        return f"{name} holds {quoted(cell)}, which is not {wanted}{f' in {self.unit}' if self.unit else ''}"


def most_encoded_features(n_rows: int) -> int:
    return min(limits.TABLE_COLUMNS, MOST_CELLS // max(1, n_rows))


def check_width(descriptions: Sequence[Description], n_rows: int) -> None:
    width = sum(len(each.feature_names) for each in descriptions)
    most = most_encoded_features(n_rows)
    if width > most:
        raise InputError(
            f"Encoding these columns gives {width:,} features, past the limit of {most:,} for this many rows. "
            "Leave out text columns with many different answers."
        )
