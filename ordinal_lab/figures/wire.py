"""A figure on its way to the browser. Until then its coordinates are arrays, with NaN for a gap."""

import base64
import json
from typing import Any

import msgspec
import numpy as np

from ordinal_core.arrays import Floats

_MANY = 400
_COMPACT = (",", ":")


def plain(numbers: Floats) -> Any:
    """A short array as a list, with None for a gap; a long one in Plotly's binary form."""
    array = np.asarray(numbers, dtype="<f8")
    if len(array) > _MANY:
        return {"dtype": "f8", "bdata": base64.b64encode(array.tobytes()).decode()}
    return [value if value == value else None for value in array.tolist()]


def as_json(part: Any) -> str:
    return json.dumps(part, separators=_COMPACT, default=plain)


def as_bytes(part: Any) -> bytes:
    """For the stage, where writing numbers as text would take as long as the refit.

    First comes the count of numbers, then the numbers, all as doubles, and then the JSON. In that, each array is
    `{"span": [start, stop]}`. stage/static/figure.js reads this.
    """
    arrays: list[Floats] = []
    count = 0

    def span(array: Any) -> Any:
        nonlocal count
        if isinstance(array, np.generic):
            return array.item()
        arrays.append(array)
        count += len(array)
        return {"span": (count - len(array), count)}

    text = msgspec.json.encode(part, enc_hook=span)
    return np.concatenate([[count], *arrays], dtype="<f8").tobytes() + text
