"""The values in the fields under “Type one in”: what the user typed, or else a typical value."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset

if TYPE_CHECKING:
    from ordinal_core.data.description import Description

EPOCH = date(1970, 1, 1)
MAX_SAMPLED_ROWS = 10_000
MAX_SAMPLED_VALUES = 1_000_000


def median_row(data: Dataset) -> Floats:
    """Return the median of each feature over the first rows."""
    rows = min(MAX_SAMPLED_ROWS, MAX_SAMPLED_VALUES // data.features.shape[1])
    return np.median(data.features[:rows], axis=0)


def field_values(encoders: Sequence["Description"], typical: Floats, typed: Mapping[str, str]) -> dict[str, Any]:
    """Return each column's value by name. A column that was not `typed` takes it from the encoded row `typical`."""
    values = {}
    start = 0
    for encoder in encoders:
        end = start + len(encoder.feature_names)
        values[encoder.name] = _field_value(encoder, typical[start:end], typed.get(encoder.name))
        start = end
    return values


def _field_value(encoder: "Description", typical: Floats, typed: str | None) -> Any:
    """Return the typed value if it is valid for this column, or else the typical one."""
    if encoder.levels:
        place = typical.argmax() if encoder.kind == "text" else np.clip(typical[0] - 0.5, 0, len(encoder.levels) - 1)
        return typed if typed in encoder.levels else encoder.levels[int(place)]
    if encoder.kind == "date":
        default = EPOCH + timedelta(days=int(np.clip(typical[0], -100_000, 100_000)))
        return _parsed(date.fromisoformat, typed, default)
    return _parsed(float, typed, float(f"{typical[0]:.12g}"))


def _parsed(parse: Callable[[str], Any], text: str | None, default: Any) -> Any:
    try:
        return default if text is None else parse(text)
    except ValueError:
        return default
