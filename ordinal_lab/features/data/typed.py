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
MOST_SAMPLED_ROWS, MOST_SAMPLED_VALUES = 10_000, 1_000_000


def median_row(data: Dataset) -> Floats:
    """The median of each feature over the first rows."""
    rows = min(MOST_SAMPLED_ROWS, MOST_SAMPLED_VALUES // data.features.shape[1])
    return np.median(data.features[:rows], axis=0)


def field_values(encoders: Sequence["Description"], typical: Floats, typed: Mapping[str, str]) -> dict[str, Any]:
    """Each column's value, by its name. `typical` is a row of encoded features, for the columns not `typed`."""
    values, start = {}, 0
    for encoder in encoders:
        end = start + len(encoder.feature_names)
        values[encoder.name] = _field_value(encoder, typical[start:end], typed.get(encoder.name))
        start = end
    return values


def _field_value(encoder: "Description", typical: Floats, typed: str | None) -> Any:
    """What was typed for a column of this name, if it is still of the column's kind, or else a typical value."""
    if encoder.levels:
        place = typical.argmax() if encoder.kind == "text" else np.clip(typical[0] - 0.5, 0, len(encoder.levels) - 1)
        return typed if typed in encoder.levels else encoder.levels[int(place)]
    if encoder.kind == "date":
        usual = EPOCH + timedelta(days=int(np.clip(typical[0], -100_000, 100_000)))
        return _parsed(date.fromisoformat, typed, usual)
    return _parsed(float, typed, float(f"{typical[0]:.12g}"))


def _parsed(parse: Callable[[str], Any], text: str | None, usual: Any) -> Any:
    try:
        return usual if text is None else parse(text)
    except ValueError:
        return usual
