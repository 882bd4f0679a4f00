"""Track which of a table's rows can be used, and why each of the others cannot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.description import Description
from ordinal_core.data.summary_rows import summary_rows
from ordinal_core.data.table.columns import Column, Table
from ordinal_core.data.table.options import Notice
from ordinal_core.errors import counted, quoted


@dataclass(frozen=True)
class _Fault:
    """A callable that says why a row's cell cannot be used. Unlike a closure, it can be sent between processes."""

    description: Description
    column: Column

    def __call__(self, row: int) -> str:
        return self.description.fault(self.column, row)


@dataclass
class Rows:
    """The usable rows of a table, with the first reason against each of the others.

    `columns` holds the required columns as they were read. `is_object` is False for hidden rows and for statistics.
    """

    table: Table
    usable: Bools = field(init=False)
    is_object: Bools = field(init=False)
    columns: dict[str, Column] = field(default_factory=dict)
    notices: list[Notice] = field(init=False)
    _faults: list[tuple[Ints, str | Callable[[int], str]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.usable = np.ones(len(self.table), dtype=bool)
        self.drop(self.table.overfull, "it has more cells than the header")
        is_hidden = np.isin(self.table.lines, self.table.hidden_lines)
        self.drop(is_hidden, "it is hidden or filtered out in the workbook")
        summaries, self.notices = summary_rows(self.table, ~is_hidden)
        self.drop(summaries, "it holds a total, an average, the most possible or another statistic of other rows")
        self.is_object = ~(summaries | is_hidden)

    def drop(self, rows: Bools, reason: str | Callable[[int], str]) -> None:
        """Mark these rows as unusable. `reason` is a text, or a function that gives the text for a row."""
        if (rows & self.usable).any():
            self._faults.append((np.flatnonzero(rows & self.usable), reason))
            self.usable = self.usable & ~rows

    def drop_for(self, rows: Bools, description: Description, column: Column) -> None:
        """Mark these rows as unusable because of their cells in this column."""
        self.drop(rows, _Fault(description, column))

    def require(self, description: Description, can_fill: bool = False) -> Column:
        """Read a column, and drop the rows in which it is unusable and cannot be filled in."""
        column = description.read(self.table[description.name])
        self.columns[description.name] = column
        is_filled = column.missing & (can_fill or description.fill is not None)
        self.drop_for(description.unusable(column) & ~is_filled, description, column)
        return column

    def require_query(self, column: Column) -> None:
        """Drop the rows that name no query."""
        self.drop_for(column.missing, Description(column.name, "text", role="query"), column)

    def features(self, descriptions: Sequence[Description]) -> Floats:
        """Encode the usable rows, (N, d). The array is in column order, which is what the solver needs."""
        return np.vstack([each.encode(self.columns[each.name], self.usable).T for each in descriptions]).T

    @property
    def n_dropped(self) -> int:
        return int((~self.usable).sum())

    def _reason(self, fault: int, row: int) -> str:
        reason = self._faults[fault][1]
        return reason if isinstance(reason, str) else reason(row)

    def dropped(self) -> Iterator[tuple[int, str]]:
        """Yield the line and the reason of each unusable row, in the file's order."""
        fault_of = np.zeros(len(self.table), dtype=np.intp)
        for fault, (rows, _) in enumerate(self._faults):
            fault_of[rows] = fault
        for row in np.flatnonzero(~self.usable).tolist():
            yield int(self.table.lines[row]), self._reason(fault_of[row], row)

    def commonest_reasons(self, most: int = 3) -> str:
        """Describe the reasons that cost the most rows. A row counts only under its first reason."""
        places = sorted(range(len(self._faults)), key=lambda fault: -len(self._faults[fault][0]))
        largest = [(fault, self._faults[fault][0]) for fault in places[:most]]
        return "; ".join(
            f"{counted(len(rows), 'row')}, as where {self._reason(fault, int(rows[0]))}" for fault, rows in largest
        )

    @property
    def lost_to_features(self) -> Bools:
        """Mark the rows that were dropped because of a feature."""
        lost = np.zeros(len(self.table), dtype=bool)
        for rows, reason in self._faults:
            lost[rows] = isinstance(reason, _Fault) and reason.description.role == "feature"
        return lost

    @property
    def has_unusable_features(self) -> bool:
        return bool(self.lost_to_features.any())

    def summary(self, most: int = 3) -> str:
        """Say how many rows cannot be used, with the first few as examples."""
        examples = [f"line {line:,}: {reason}" for line, reason in islice(self.dropped(), most)]
        more = "; …" if self.n_dropped > most else ""
        return f"{counted(self.n_dropped, 'row')} cannot be used ({'; '.join(examples)}{more})"


def losses_by_rank(names: Sequence[str], before: Ints, after: Ints) -> list[Notice]:
    """Report how many rows each rank lost, and warn if a chi-squared test finds the losses uneven."""
    lost = before - after
    if not lost.any():
        return []
    shares = lost / before
    share = lost.sum() / before.sum()
    chi_square = (before * (shares - share) ** 2).sum() / (share * (1 - share))
    freedom = max(1, len(names) - 1)
    at_five_percent = freedom * (1 - 2 / (9 * freedom) + 1.645 * np.sqrt(2 / (9 * freedom))) ** 3  # Wilson and Hilferty
    is_lopsided = np.ptp(shares) >= 0.1 and lost.sum() >= 3 and chi_square > at_five_percent
    counts = ", ".join(
        f"{gone:,} of {size:,} {quoted(name)}" for name, gone, size in zip(names, lost, before, strict=True)
    )
    text = f"Dropped rows by rank: {counts}."
    if is_lopsided:
        return [
            Notice(f"{text} That is lopsided, so the rows that remain may give a biased model.", "fill", ambiguous=True)
        ]
    return [Notice(text)]
