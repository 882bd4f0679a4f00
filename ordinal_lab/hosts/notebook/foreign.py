"""Any fitted classifier or regressor on one or two features, wrapped so that the app's figures can draw it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError
from ordinal_core.ordinal.rule import Rule, rank_of
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.models.trained import Classifying, Uncertified

# A regressor's y with more values than this is cut into so many bands of equal size.
MOST_RANKS = 20
BANDS = 5
# A classifier is asked at so many places around each point of the grid, which is this share of the frame wide.
_SAMPLES = 17
_CELL = 1 / 60
_GOLDEN_RATIO = (1 + 5**0.5) / 2

Predict = Callable[[Floats], Any]


def predictor(model: Any, X: Any, width: int) -> Predict:
    """Return the model's `predict` for points of the plane, in the form of the `X` that it is drawn with."""

    def predict(points: Floats) -> Any:
        own = points[:, :width]
        return np.ravel(model.predict(pd.DataFrame(own, columns=X.columns) if isinstance(X, pd.DataFrame) else own))

    return predict


@dataclass(frozen=True, eq=False, kw_only=True)
class ForeignClassifier(Classifying):
    """A classifier of which only `ranks_at` is known. Its `votes` are shares of nearby places, for smooth borders."""

    ranks_at: Callable[[Floats], Ints]

    def predict(self, features: Floats) -> Ints:
        return self.ranks_at(features)


def _shares_nearby(ranks_at: Callable[[Floats], Ints], count: int, frame: Frame, points: Floats) -> Floats:
    """Return each rank's share among evenly spread places around each point."""
    shares = np.zeros((len(points), count))
    for sample in range(_SAMPLES):
        offset = np.array([(sample + 0.5) / _SAMPLES, sample * _GOLDEN_RATIO % 1]) - 0.5
        shares[np.arange(len(points)), ranks_at(points + offset * _CELL * frame.size)] += 1 / _SAMPLES
    return shares


def as_classifier(name: str, predict: Predict, labels: list[Any], data: Dataset, frame: Frame) -> ForeignClassifier:
    """Wrap a classifier whose `labels` are the ranks of `data`, lowest first."""

    def ranks_at(points: Floats) -> Ints:
        return np.asarray(pd.Index(labels).get_indexer(predict(points)), dtype=np.intp)

    votes = partial(_shares_nearby, ranks_at, len(labels), frame)
    present = np.arange(len(labels))
    return ForeignClassifier(data, Scaling.none(2), "", name, np.nan, present, votes=votes, ranks_at=ranks_at)


@dataclass(frozen=True)
class _PredictedValue(Rule):
    """A regressor's prediction as a score. It has no direction."""

    predict_value: Predict

    @property
    def is_flat(self) -> bool:
        return False

    def _scores(self, features: Floats) -> tuple[Floats, float]:
        return np.array(self.predict_value(features), dtype=float), 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class ForeignRegressor(Uncertified):
    @property
    def is_linear(self) -> bool:
        return False


def as_regressor(name: str, predict: Predict, y: Any, data: Dataset) -> ForeignRegressor:
    """Wrap a regressor. Its prediction is rounded to the nearest value of y, or else cut into bands."""
    try:
        values = np.array(y, dtype=float).ravel()
    except (TypeError, ValueError):
        raise InputError("A regressor is drawn against the numbers that it was trained on. Pass those as y.") from None
    levels = np.unique(values)
    if len(levels) < 2 or not np.isfinite(levels).all():
        raise InputError("y must hold finite numbers, and at least two different ones.")
    if len(levels) <= MOST_RANKS:
        cuts = (levels[:-1] + levels[1:]) / 2
        names = [f"{level:.10g}" for level in levels]
    else:
        cuts = np.unique(np.quantile(levels, np.arange(1, BANDS) / BANDS))
        names = [f"{low:.4g} to {high:.4g}" for low, high in pairwise([levels[0], *cuts, levels[-1]])]
    data = replace(data, ranks=rank_of(values, cuts), rank_names=tuple(names))
    rule = _PredictedValue(np.zeros(2), np.zeros(2), cuts, predict)
    return ForeignRegressor(data, Scaling.none(2), "", name, np.nan, np.arange(len(names)), current=rule)
