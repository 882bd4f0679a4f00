"""Changes to the points. Each returns a new data set, so the old one can be the undo step."""

from dataclasses import replace

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Bools, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError, quoted
from ordinal_lab.state.fields import COORDINATE
from ordinal_lab.text import distinct

MAX_DRAGGED = 5_000
FARTHEST = COORDINATE.high


def position(x: float, y: float) -> tuple[float, float]:
    """Return the coordinates as floats. Raises InputError if they are out of range."""
    if not (abs(x) <= FARTHEST and abs(y) <= FARTHEST):
        raise InputError(f"A point's coordinates must be numbers between {-FARTHEST:g} and {FARTHEST:g}.")
    return float(x), float(y)


def move(data: Dataset, index: int, x: float, y: float) -> Dataset:
    features = data.features.copy()
    features[index] = position(x, y)
    return replace(data, features=features)


def add(data: Dataset, x: float, y: float, rank: int, query: int = 0) -> Dataset:
    if len(data) >= MAX_DRAGGED:
        raise InputError(f"A scene can be edited up to {MAX_DRAGGED:,} points. Remove one before you add another.")
    return replace(
        data,
        features=np.vstack([data.features, position(x, y)]),
        ranks=np.append(data.ranks, rank),
        weights=None if data.weights is None else np.append(data.weights, 1.0),
        lines=None if data.lines is None else np.append(data.lines, 0),
        queries=None if data.queries is None else np.append(data.queries, query),
    )


def keep(data: Dataset, rows: Bools | Ints) -> Dataset:
    """Return the data set with only the selected `rows`."""
    return replace(
        data,
        features=data.features[rows],
        ranks=data.ranks[rows],
        weights=None if data.weights is None else data.weights[rows],
        lines=None if data.lines is None else data.lines[rows],
        queries=None if data.queries is None else data.queries[rows],
        gaps=None if data.gaps is None else data.gaps[rows],
    )


def remove(data: Dataset, *indices: int) -> Dataset:
    return keep(data, ~np.isin(np.arange(len(data)), indices))


def clear(data: Dataset) -> Dataset:
    return keep(data, np.zeros(len(data), dtype=bool))


def set_rank(data: Dataset, index: int, rank: int) -> Dataset:
    ranks = data.ranks.copy()
    ranks[index] = rank
    return replace(data, ranks=ranks)


def set_query(data: Dataset, index: int, query: int) -> Dataset:
    queries = 0 if data.queries is None else data.queries
    return replace(data, queries=np.where(np.arange(len(data)) == index, query, queries))


def add_rank(data: Dataset) -> Dataset:
    """Add a new highest rank, named by its number."""
    if len(data.rank_names) >= limits.RANKS:
        raise InputError(f"A scene has at most {limits.RANKS} ranks. Use one of those it has.")
    top = data.rank_names[-1]
    if top.isascii() and top.isdigit() and len(top) < 10:
        name = str(int(top) + 1)
    else:
        noun = "rank" if data.queries is None else "grade"
        name = f"{noun} {len(data.rank_names)}"
    return replace(data, rank_names=tuple(distinct([*data.rank_names, name])))


def reorder_ranks(data: Dataset, order: tuple[str, ...]) -> Dataset:
    """Put the ranks in this order. Every object keeps its rank's name, and ranks that `order` lacks go on top."""
    names = (*order, *(name for name in data.rank_names if name not in order))
    new_rank_of = np.array([names.index(name) for name in data.rank_names])
    return replace(data, ranks=new_rank_of[data.ranks], rank_names=names)


def rename_rank(data: Dataset, rank: int, name: str) -> Dataset:
    if name in data.rank_names and name != data.rank_names[rank]:
        raise InputError(f"Another rank is already called {quoted(name)}. Choose a different name.")
    return replace(data, rank_names=(*data.rank_names[:rank], name, *data.rank_names[rank + 1 :]))


def remove_rank(data: Dataset, rank: int) -> Dataset:
    """Remove a rank and all of its objects."""
    if len(data.rank_names) <= 2:
        raise InputError("A scene needs at least two ranks. Add another before you remove this one.")
    data = keep(data, data.ranks != rank)
    return replace(
        data, ranks=data.ranks - (data.ranks > rank), rank_names=data.rank_names[:rank] + data.rank_names[rank + 1 :]
    )
