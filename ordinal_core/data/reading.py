"""The public functions that read a table or a corpus from a file, as the app does."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import msgspec

from ordinal_core.data.dataset import Dataset
from ordinal_core.data.selection import Selection, prepare
from ordinal_core.data.table.options import ColumnChoice, ReadOptions
from ordinal_core.data.table.read import file_bytes, read_file
from ordinal_core.data.tagged import Corpus, parse_corpus
from ordinal_core.errors import InputError


def read_dataset(
    path: str | PathLike[str],
    *,
    label: str | None = None,
    features: Sequence[str] | None = None,
    ranks: Sequence[str] | None = None,
    missing: Sequence[str] | None = None,
    bins: int | Sequence[float] | None = None,
    weight: str | None = None,
    query: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    columns: Mapping[str, Mapping[str, Any]] | None = None,
    fill: bool | None = None,
    weights_are: str | None = None,
) -> Dataset:
    """Read a table as `ordinal-lab fit` does; each argument is the flag of the same name.

    The result has `features` (N, d) in the file's units, `ranks` (N,) counted from 0, `feature_names`,
    `rank_names`, `weights` and `lines`. Dropped rows and ambiguous readings raise warnings. `query` names a
    column of search queries ("query" in a LETOR file), and gives the result `queries` and `query_names`.
    `columns` maps a column's name to any of its `kind`, `unit`, `missing` codes and `order`.
    """
    table = read_file(path, ReadOptions(sheet, encoding, separator, header, decimal, dates))
    cuts = bins if bins is None or isinstance(bins, int) else tuple(bins)
    choices = tuple(_choice(name, given) for name, given in (columns or {}).items())
    selection = Selection(
        label, _texts(features), _texts(ranks), _texts(missing), cuts, weight, query, choices, fill, weights_are
    )
    prepared = prepare(table, selection)
    for notice in prepared.notices:
        if notice.option == "no-fill":
            warnings.warn(f"{notice.text} Choose with fill=...", stacklevel=2)
        elif notice.ambiguous:
            advice = f" Choose with {notice.option}=..." if notice.option else ""
            warnings.warn(notice.text + advice, stacklevel=2)
    if prepared.rows.n_dropped:
        warnings.warn(f"{prepared.rows.summary()}.", stacklevel=2)
    return prepared.dataset


def _texts(values: Sequence[object] | None) -> tuple[str, ...] | None:
    return None if values is None else tuple(map(str, values))


def _choice(name: str, given: Mapping[str, Any]) -> ColumnChoice:
    """Check one entry of the `columns` argument, and convert it."""
    try:
        lists = {key: [*map(str, value)] for key, value in given.items() if isinstance(value, list | tuple)}
        return msgspec.convert(vars(ColumnChoice(name, **{**given, **lists})), ColumnChoice)
    except (TypeError, AttributeError, msgspec.ValidationError):
        raise InputError(
            f"columns[{name!r}] must be a dict with any of kind, unit, a list as missing and a list as order."
        ) from None


def read_corpus(path: str | PathLike[str]) -> Corpus:
    """Read a BIO file. The result's `words` and `tags` are `ChainSVM`'s X and y. Sentences left out raise a warning."""
    corpus = parse_corpus(file_bytes(path))
    for notice in corpus.notices:
        warnings.warn(notice, stacklevel=2)
    return corpus
