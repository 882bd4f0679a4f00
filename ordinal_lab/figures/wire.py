"""A figure on its way to the browser. Until then its coordinates are arrays, with NaN for a gap."""

import base64
import json
import math
from typing import Any

import msgspec
import numpy as np

from ordinal_core.arrays import Floats

_LONGEST_LIST = 400
_COMPACT = (",", ":")


def plain(numbers: Floats) -> Any:
    """Return a short array as a list, with None for a gap, and a long one in Plotly's binary form."""
    array = np.asarray(numbers, dtype="<f8")
    if len(array) > _LONGEST_LIST:
        return {"dtype": "f8", "bdata": base64.b64encode(array.tobytes()).decode()}
    return [None if math.isnan(value) else value for value in array.tolist()]


def as_json(part: Any) -> str:
    """Write a figure, or anything that holds one, as JSON that Plotly can read."""
    return json.dumps(part, separators=_COMPACT, default=plain)


def as_bytes(part: Any) -> bytes:
    """Write a figure, or anything that holds one, for the stage. Numbers as text would take as long as the refit.

    First comes the count of numbers, then the numbers, all as doubles, and then the JSON. In that, each array is
    `{"span": [start, stop]}`. stage/static/figure.js reads this.
    """
    arrays: list[Floats] = []
    count = 0

    def span(array: Any) -> Any:
        nonlocal count
        if type(array) is not np.ndarray:
            return array.item()
        arrays.append(array)
        start = count
        count += len(array)
        return {"span": (start, count)}

    text = msgspec.json.encode(part, enc_hook=span)
    return np.concatenate([[count], *arrays], dtype="<f8").tobytes() + text
