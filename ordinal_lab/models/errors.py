"""The two measures of error: the share of wrong ranks and the mean ranks off."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, with_balanced_ranks
from ordinal_lab.models.intervals import as_counts
from ordinal_lab.models.trained import Model
from ordinal_lab.state.points import Points

# What every page, chart and command calls the two measures.
WRONG_RANK = "Wrong rank"
RANKS_OFF = "Mean ranks off"


@dataclass(frozen=True)
class ErrorRates:
    """The share of objects with a `wrong` rank, and the mean number of `ranks_off`."""

    wrong: float
    ranks_off: float

    @property
    def texts(self) -> tuple[str, str]:
        return percent(self.wrong), "<0.01" if 0 < self.ranks_off < 0.005 else f"{self.ranks_off:.2f}"


@dataclass(frozen=True)
class ErrorCurve:
    """The errors of the method `name` at each of the `values` of a setting at which it could be trained."""

    name: str
    values: list[float]
    training: list[ErrorRates]
    new: list[ErrorRates]


def percent(share: float) -> str:
    """Write a share in whole percent, but never as 0% or 100% unless it is that."""
    if 0 < share < 0.005:
        return "<1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}"


@dataclass(frozen=True, eq=False)
class Predictions:
    """The ranks that were `predicted` for the objects of `data`. An object counts as often as its weight says."""

    data: Dataset
    predicted: Ints

    @cached_property
    def ranks_off(self) -> Floats:
        return np.abs(self.predicted - self.data.ranks).astype(float)

    @cached_property
    def is_wrong(self) -> Floats:
        return np.minimum(self.ranks_off, 1)

    @cached_property
    def rates(self) -> ErrorRates:
        return ErrorRates(self.mean(self.is_wrong), self.mean(self.ranks_off))

    def mean(self, values: Floats) -> float:
        """Average one value for each object."""
        weights = self.data.weights
        return float(values.sum() / len(values) if weights is None else values @ weights / weights.sum())

    def standard_error(self, values: Floats) -> float:
        """Return the standard error of that average."""
        counts = as_counts(self.data)
        cases = len(values) if counts is None else counts.sum()
        return float(np.sqrt(self.mean((values - self.mean(values)) ** 2) / max(1, cases - 1)))


def on_training_data(points: Points, model: Model) -> Predictions:
    """Return the model's predictions for its own objects. Balancing weighs them in the fit, but not in the errors."""
    return Predictions(points.data, model.predicted)


def with_equal_ranks(predictions: Predictions) -> Predictions:
    """Return the same predictions, weighted so that every rank counts alike."""
    return replace(predictions, data=with_balanced_ranks(predictions.data))
