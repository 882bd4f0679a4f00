"""Turn a label column into ranks: find its missing answers, its bins and its order."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.table.columns import CODED, Column
from ordinal_core.data.table.order import known_order
from ordinal_core.data.table.spelling import answer_key, code_of, fold, number_name
from ordinal_core.errors import InputError, counted, listed, quoted


class UnknownOrderError(InputError):
    """The order of `answers` has to come from the user."""

    def __init__(self, label: str, answers: list[str]) -> None:
        self.cause = f"The order of the ranks in {quoted(label)} is not known: {listed(answers, limits.RANKS)}."
        super().__init__(f"{self.cause} List them from lowest to highest.")
        self.answers = answers


class TooManyRanksError(InputError):
    def __init__(self, column: Column, count: int) -> None:
        self.can_bin = column.kind == "number"
        self.cause = f"{quoted(column.name)} has {count:,} different values, past the limit of {limits.RANKS} ranks."
        super().__init__(f"{self.cause} Choose another label{', or cut this one into bins' if self.can_bin else ''}.")


@dataclass(frozen=True)
class Answers:
    """The label's answers in the usable rows. `codes` index `names`, and are −1 in every other row.

    Bins also have their `order`, and `all_codes`, which covers the unusable rows too.
    """

    names: list[str]
    codes: Ints
    order: list[str] | None = None
    all_codes: Ints | None = None


def label_column(column: Column, missing: Sequence[str], ranks: Sequence[str] = ()) -> Column:
    """Mark only blank cells and the `missing` codes as missing. An answer among `ranks` is never missing."""
    is_code = column.holds(missing, by_code=True)
    if is_code.any():
        is_code = is_code & ~column.holds(ranks)
    return column.with_missing(~column.cells.is_filled | is_code)


def find_answers(column: Column, rows: Bools, bins: int | tuple[float, ...] | None) -> Answers:
    """Find the distinct answers in these rows, or their bins if `bins` is given."""
    if bins is not None:
        return _binned(column, rows, bins)
    if column.kind == "number":
        count = len(np.unique(column.values[rows & ~column.missing]))
        if count > 2 * limits.RANKS:
            raise TooManyRanksError(column, count)
    names, codes = column.answers
    present = np.flatnonzero(np.bincount(codes[rows & (codes >= 0)]))
    if len(present) > 2 * limits.RANKS:
        raise TooManyRanksError(column, len(present))
    renumbered = np.full(len(names) + 1, -1)
    renumbered[present] = np.arange(len(present))
    return Answers([names[code] for code in present], np.where(rows, renumbered[codes], -1))


def suggested_order(column: Column, names: list[str]) -> list[str] | None:
    """Return the order of these answers, or None if it is not known.

    A file's codes come first, then the answers' words, and then a mere list of them in the file. Alphabetical codes or
    lists are what a program makes of any text, so they prove nothing unless the column is declared ordinal.
    """
    declared = [fold(name) for name in column.declared.order]
    in_file = None
    if all(fold(name) in declared for name in names):
        in_file = sorted(names, key=lambda name: declared.index(fold(name)))
    is_evidence = column.declared.is_ordinal or declared != sorted(declared)
    if in_file and is_evidence and column.declared.is_coded:
        return in_file
    codes = [code_of(name) for name in names]
    if column.reading == CODED and None not in codes and len(set(codes)) == len(names):
        return sorted(names, key=lambda name: code_of(name) or 0)
    return known_order(names) or (in_file if is_evidence else None)


def match_answers(given: Sequence[str], names: list[str]) -> list[str | None]:
    """Find the answer that each typed name means, or None. Case, spaces and a number's spelling do not matter."""
    by_key = {answer_key(name): name for name in names} | {fold(name): name for name in names}
    return [by_key.get(fold(str(text))) or by_key.get(answer_key(str(text))) for text in given]


def bin_edges(values: Floats, bins: int | tuple[float, ...]) -> Floats:
    """Return the sorted edges that were given, or for a count those of equally full bins."""
    if isinstance(bins, int):
        return np.unique(np.quantile(values, np.arange(1, bins) / bins, method="lower"))
    return np.unique(bins)


def _binned(column: Column, rows: Bools, bins: int | tuple[float, ...]) -> Answers:
    """Cut a numeric label into bins. A value on an edge goes to the lower bin."""
    if column.kind != "number":
        raise InputError(f"Only numbers can be cut into bins, and {quoted(column.name)} holds none. Use it as it is.")
    count = bins if isinstance(bins, int) else len(bins) + 1
    if not 2 <= count <= limits.RANKS or not np.isfinite(bins).all():
        raise InputError(f"Choose from 2 to {limits.RANKS} bins with finite edges, not {counted(count, 'bin')}.")
    has_value = ~np.isnan(column.values)
    values = column.values[rows & has_value]
    if len(values) == 0:
        return Answers([], np.full(len(rows), -1), [])
    edges = bin_edges(values, bins)
    shown = [number_name(edge) for edge in edges]
    names = [f"up to {shown[0]}", *(f"over {low} to {high}" for low, high in pairwise(shown)), f"over {shown[-1]}"]
    codes = np.where(has_value, edges.searchsorted(column.values, side="left"), -1)
    return Answers(names, np.where(rows, codes, -1), names, codes)
