"""What-ifs: named changes to a scene's objects, which can be chained and replayed.

A name is a kind of `KINDS` and then its numbers, with hyphens between them, as in "merge-3". Ranks count from 1 there.
Links hold these names, so what one of them does must never change.
"""

from __future__ import annotations  # so that numpy.random, which is slow to import, waits until it is used

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError, listed, quoted
from ordinal_lab.state import edits
from ordinal_lab.state.fields import Field, Several, Text
from ordinal_lab.text import distinct, shortened

BALANCE = "balance"
MAX_CHAIN = 30
STRETCH = 10
# What a what-if multiplies the two features by. One that changes the units must be here, so that the frame, the
# scaling and the ghost follow.
STRETCHES = {"stretch-1": (STRETCH, 1), "stretch-2": (1, STRETCH), "stretch-1-2": (STRETCH, STRETCH)}
# Thinning keeps one in so many of a rank's objects, and mislabelling changes one in so many of all objects.
THINNED_TO_ONE_IN = 4
MISLABELLED_ONE_IN = 10
# An outlier lies this share of the way between the outer ranks beyond the highest, give or take this share of the
# data's extent. So it is never further from the origin than so many times the farthest object.
_OUTLIER_OVERSHOOT = 0.4
_OUTLIER_SCATTER = 0.1
_OUTLIER_MOST_TIMES_AS_FAR = 2
_LONGEST_NAME = 200

# The numbers in a what-if's name, counted from 0.
Numbers = tuple[int, ...]


@dataclass(frozen=True)
class Kind:
    """One kind of what-if.

    Attributes:
        row: The title of the menu's row in which it stands.
        choices: Gives the numbers of each what-if of this kind that applies to the data. A kind that has no numbers
            uses `_once_if`.
        label: Gives the menu's text for one of them.
        apply: Gives the changed data. All chance comes from the generator that it is given.
        changes_test_data: Whether the test objects that are drawn from a generator get it too.
    """

    row: str
    choices: Callable[[Dataset], Iterable[Numbers]]
    label: Callable[[Dataset, Numbers], str]
    apply: Callable[[Dataset, Numbers, np.random.RandomState], Dataset]
    changes_test_data: bool = False


def _sizes(data: Dataset) -> Ints:
    return np.bincount(data.ranks, minlength=len(data.rank_names))


def _rank_name(data: Dataset, rank: int) -> str:
    return shortened(data.rank_names[rank], 24)


def _count_in_use(data: Dataset) -> int:
    return int(np.count_nonzero(_sizes(data)))


def _once_if(applies: Callable[[Dataset], bool]) -> Callable[[Dataset], list[Numbers]]:
    """Return the `choices` of a kind that has no numbers, and is offered whenever it `applies`."""
    return lambda data: [()] if applies(data) else []


def _has_unequal_ranks(data: Dataset) -> bool:
    sizes = _sizes(data)
    return len(set(sizes[sizes > 0].tolist())) > 1


def _has_two_ranks_or_more(data: Dataset) -> bool:
    return _count_in_use(data) > 1


def _neighbours(data: Dataset) -> list[Numbers]:
    """Return each rank that has objects and whose next rank has too. With only two ranks in use, return none."""
    sizes = _sizes(data)
    if np.count_nonzero(sizes) <= 2:
        return []
    return [(rank,) for rank in range(len(sizes) - 1) if sizes[rank] and sizes[rank + 1]]


def _neighbours_label(joint: str) -> Callable[[Dataset, Numbers], str]:
    return lambda data, numbers: f"{_rank_name(data, numbers[0])} {joint} {_rank_name(data, numbers[0] + 1)}"


def _merge(data: Dataset, numbers: Numbers, _: np.random.RandomState) -> Dataset:
    [lower] = numbers
    names = data.rank_names
    merged = shortened(f"{names[lower]} + {names[lower + 1]}", _LONGEST_NAME)
    new_names = distinct([*names[:lower], merged, *names[lower + 2 :]])
    return replace(data, ranks=data.ranks - (data.ranks > lower), rank_names=tuple(new_names))


def _order(data: Dataset, numbers: Sequence[int], _: np.random.RandomState) -> Dataset:
    return edits.reorder_ranks(data, tuple(data.rank_names[rank] for rank in numbers))


def _swap(data: Dataset, numbers: Numbers, random: np.random.RandomState) -> Dataset:
    [lower] = numbers
    order = list(range(len(data.rank_names)))
    order[lower : lower + 2] = [lower + 1, lower]
    return _order(data, order, random)


def _reverse(data: Dataset, _: Numbers, random: np.random.RandomState) -> Dataset:
    return _order(data, range(len(data.rank_names))[::-1], random)


def _axes_to_stretch(data: Dataset) -> list[Numbers]:
    """Return each feature that varies, and both together, unless they would leave the range of coordinates."""
    if len(data) == 0 or data.features.shape[1] != 2 or STRETCH * np.abs(data.features).max() > edits.FARTHEST:
        return []
    varying = tuple(np.flatnonzero(np.ptp(data.features, axis=0)).tolist())
    return [(0,), (1,), (0, 1)] if len(varying) == 2 else [(axis,) for axis in varying]


def _stretch_label(data: Dataset, axes: Numbers) -> str:
    return "both axes" if len(axes) == 2 else shortened(data.feature_names[axes[0]], 24)


def _stretch(data: Dataset, axes: Numbers, _: np.random.RandomState) -> Dataset:
    features = data.features.copy()
    names = list(data.feature_names)
    for axis in axes:
        features[:, axis] *= STRETCH
        names[axis] = f"{shortened(names[axis], _LONGEST_NAME)} × {STRETCH}"
    return replace(data, features=features, feature_names=tuple(names))


def _ranks_to_thin(data: Dataset) -> list[Numbers]:
    return [(rank,) for rank, size in enumerate(_sizes(data)) if size > 1]


def _thin(data: Dataset, numbers: Numbers, random: np.random.RandomState) -> Dataset:
    members = random.permutation(np.flatnonzero(data.ranks == numbers[0]))
    remaining = -(-len(members) // THINNED_TO_ONE_IN)  # rounded up
    return edits.remove(data, *members[remaining:].tolist())


def _mislabel(data: Dataset, _: Numbers, random: np.random.RandomState) -> Dataset:
    """Give some objects another of the ranks in use, at random. The first object of each rank keeps it."""
    present, firsts = np.unique(data.ranks, return_index=True)
    candidates = np.setdiff1d(np.arange(len(data)), firsts)
    chosen = random.permutation(candidates)[: max(1, len(data) // MISLABELLED_ONE_IN)]
    steps = random.randint(1, len(present), size=len(chosen))
    ranks = data.ranks.copy()
    ranks[chosen] = present[(present.searchsorted(ranks[chosen]) + steps) % len(present)]
    return replace(data, ranks=ranks)


def _can_be_mislabelled(data: Dataset) -> bool:
    return 1 < _count_in_use(data) < len(data)


def _has_room_for_outlier(data: Dataset) -> bool:
    if len(data) >= edits.MAX_DRAGGED or data.features.shape[1] != 2 or _count_in_use(data) < 2:
        return False
    return bool(_OUTLIER_MOST_TIMES_AS_FAR * np.abs(data.features).max() <= edits.FARTHEST)


def _add_outlier(data: Dataset, _: Numbers, random: np.random.RandomState) -> Dataset:
    """Add an object of the lowest rank beyond the middle of the highest rank, as seen from its own."""
    lowest = int(data.ranks.min())
    own_middle = data.features[data.ranks == lowest].mean(axis=0)
    far_middle = data.features[data.ranks == data.ranks.max()].mean(axis=0)
    scatter = _OUTLIER_SCATTER * np.ptp(data.features, axis=0) * random.uniform(-1, 1, 2)
    x, y = far_middle + _OUTLIER_OVERSHOOT * (far_middle - own_middle) + scatter
    return edits.add(data, x, y, lowest)


# Balancing leaves the data as it is. `Points.weighted` gives the weights, so that they follow later edits.
KINDS = {
    BALANCE: Kind("Ranks", _once_if(_has_unequal_ranks), lambda *_: "Balance the ranks", lambda data, *_: data),
    "reverse": Kind(
        "Ranks", _once_if(_has_two_ranks_or_more), lambda *_: "Reverse the order", _reverse, changes_test_data=True
    ),
    "merge": Kind("Merge", _neighbours, _neighbours_label("+"), _merge, changes_test_data=True),
    "swap": Kind("Swap", _neighbours, _neighbours_label("↔"), _swap, changes_test_data=True),
    "order": Kind(
        "Ranks", lambda _: [], lambda *_: "Reorder the ranks", _order, changes_test_data=True
    ),  # only a remark offers it
    "thin": Kind("Thin out", _ranks_to_thin, lambda data, numbers: _rank_name(data, numbers[0]), _thin),
    "stretch": Kind(f"Stretch × {STRETCH}", _axes_to_stretch, _stretch_label, _stretch, changes_test_data=True),
    "mislabel": Kind("Objects", _once_if(_can_be_mislabelled), lambda *_: "Mislabel some", _mislabel),
    "outlier": Kind("Objects", _once_if(_has_room_for_outlier), lambda *_: "Add an outlier", _add_outlier),
}


def name_of(kind: str, numbers: Iterable[int]) -> str:
    return "-".join([kind, *(str(number + 1) for number in numbers)])


def parse(name: str) -> tuple[str, Numbers]:
    """Split a what-if's name into its kind and its numbers. Raises InputError if it is no such name."""
    kind, *digits = name.split("-")
    if kind not in KINDS or not all(each.isascii() and each.isdigit() for each in digits):
        raise InputError(f"what_if must be one of {listed(KINDS, len(KINDS))}, with its numbers, not {quoted(name)}.")
    return kind, tuple(int(each) - 1 for each in digits)


def applicable(data: Dataset) -> Iterator[str]:
    """Yield the name of each what-if that a menu can offer for the data."""
    for kind, each in KINDS.items():
        for numbers in each.choices(data):
            yield name_of(kind, numbers)


def applies(name: str, data: Dataset) -> bool:
    kind, numbers = parse(name)
    if kind == "order":
        return sorted(numbers) == list(range(len(data.rank_names)))
    return name == BALANCE or numbers in KINDS[kind].choices(data)


def apply(name: str, data: Dataset, earlier: Sequence[str]) -> Dataset:
    """Return the data after a what-if. Raises InputError if it does not apply to this data.

    Its seed is the number of `earlier` what-ifs that changed the data, so that a second one draws other objects.
    """
    if not applies(name, data):
        raise InputError(f"The what-if {quoted(name)} does not apply to these points.")
    kind, numbers = parse(name)
    seed = sum(each != BALANCE for each in earlier)
    return KINDS[kind].apply(data, numbers, np.random.RandomState(seed))


def replay(chain: Sequence[str], data: Dataset) -> Dataset:
    """Apply the what-ifs in turn."""
    for place, name in enumerate(chain):
        data = apply(name, data, chain[:place])
    return data


def stretch_of(chain: Iterable[str]) -> Floats:
    """Return what these what-ifs multiply the two features by."""
    factors = np.ones(2)
    for name in chain:
        factors *= STRETCHES.get(name, 1)
    return factors


class _Name(Field):
    def read(self, name: str, value: Any) -> str:
        return name_of(*parse(Text(100).read(name, value)))


CHAIN = Several(_Name(), MAX_CHAIN)
