"""Refuse a fit that is too far from the optimum to be used, and name the likely cause."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError

LARGEST_GAP = 1e-3
# A value is extreme if it is so many times farther from its feature's median than the usual value is.
_EXTREME = 100


class UnsolvedError(InputError):
    """The relative duality gap is too large.

    `extreme` is the row and column of a value that is the likely cause, and `name` is what to call that value.
    """

    def __init__(self, gap: float, extreme: tuple[int, int] | None, name: str = "") -> None:
        super().__init__(gap, extreme, name)
        self.gap = gap
        self.extreme = extreme
        self.name = name

    def __str__(self) -> str:
        start = f"No reliable model was found: the relative duality gap is {self.gap:.0e}. The likely cause is"
        if self.extreme is None:
            return (
                f"{start} features of very different sizes, or an extreme C or kernel. Standardise the features, or "
                "choose a smaller C or degree."
            )
        name = self.name or f"X[{self.extreme[0]}, {self.extreme[1]}]"
        return (
            f"{start} that {name} lies very far from the other values. If it is a mistake or a code for a missing "
            "value, remove it."
        )


def check_gap(gap: float, features: Floats) -> None:
    """Raise UnsolvedError unless the relative duality gap of a fit to these features is small."""
    if not gap <= LARGEST_GAP:
        raise UnsolvedError(gap, _extreme_value(features))


def _extreme_value(features: Floats) -> tuple[int, int] | None:
    distances = np.abs(features - np.median(features, axis=0))
    usual = np.array([np.median(column[column > 0]) if column.any() else 1.0 for column in distances.T])
    ratios = distances / usual
    row, column = np.unravel_index(ratios.argmax(), ratios.shape)
    return (int(row), int(column)) if ratios[row, column] > _EXTREME else None
