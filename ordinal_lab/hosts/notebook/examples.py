"""Converting the app's data sets to pandas tables, and a user's arrays to a data set."""

from typing import Any

import numpy as np
import pandas as pd

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_core.estimators.labels import rank_labels
from ordinal_lab.state.fields import Choice
from ordinal_lab.state.points import Generated, source_points
from ordinal_lab.state.presets import PRESETS

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def as_tables(data: Dataset, columns: int, labels: Any = None) -> tuple[pd.DataFrame, pd.Series]:
    """Return the first `columns` features as X, and the ranks as y.

    y is an ordered Categorical of the `labels`. They default to the ranks' names, as integers if all are numbers.
    """
    if labels is None:
        labels = data.rank_names
        if all(name.isdecimal() for name in labels):
            labels = [int(name) for name in labels]
    ranks = pd.Categorical.from_codes(data.ranks, list(labels), ordered=True)
    X = pd.DataFrame(data.features[:, :columns].copy(), columns=data.feature_names[:columns])
    return X, pd.Series(ranks, name=data.label)


def load_preset(name: str = "crossing") -> tuple[pd.DataFrame, pd.Series]:
    """Return X and y of one of the Playground's presets. `name` is its name in links."""
    points = source_points(Choice(PRESETS).read("name", name))
    return as_tables(points.data, 1 if points.is_on_line else 2)


def generate(
    generator: str = "bands", n: int = 60, ranks: int = 4, noise: float = 0.3, seed: int = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Return X and y from one of the Playground's generators. The same values in a link give the same points."""
    chosen = Generated().updated({"generator": generator, "n": n, "ranks": ranks, "noise": noise, "seed": seed})
    return as_tables(chosen.recipe.generate(), 2)


def checked_features(X: Any) -> tuple[Floats, tuple[str, ...]]:
    """Check X, and return its numbers and the names of its columns."""
    try:
        features = np.array(X, dtype=float)
    except (TypeError, ValueError):
        raise InputError("X must hold only numbers, in rows of equal length. Encode any text first.") from None
    if features.ndim == 1:
        features = features[:, None]
    if features.ndim != 2 or features.size == 0 or not np.isfinite(features).all():
        raise InputError(
            "X must be a table of finite numbers, with a row for each object. Drop or fill what is missing."
        )
    numbered = [f"x{i + 1}".translate(_SUBSCRIPTS) for i in range(features.shape[1])]
    return features, tuple(map(str, X.columns if isinstance(X, pd.DataFrame) else numbered))


def as_dataset(X: Any, y: Any, order: Any = None) -> tuple[Dataset, list[Any]]:
    """Check X and y, and return them as a data set, together with the labels from lowest to highest."""
    features, names = checked_features(X)
    labels = rank_labels(y, len(features), order, None, None)
    title = str(getattr(y, "name", None) or "rank")
    return Dataset(features, labels.ranks, names, tuple(map(str, labels.names)), title), labels.names.tolist()
