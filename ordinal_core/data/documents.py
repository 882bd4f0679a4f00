"""Reading saved JSON, which anyone may have damaged: every value is checked before it is used."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError

LONGEST_NAME = 2_000
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Number = Annotated[float, Meta(ge=-limits.MAGNITUDE, le=limits.MAGNITUDE)]
# A parsed value takes up to 30 times the bytes of its text, so the count is limited before parsing.
MOST_VALUES = 12_000_000


@contextmanager
def reading(content: bytes, kind: str, version: int) -> Iterator[dict[str, Any]]:
    """The document, if it is of this kind. A missing or misshapen part, met inside the block, becomes a message."""
    noun = kind.split()[-1]
    if len(content) > limits.TABLE_BYTES or sum(map(content.count, (b",", b"[", b"{"))) > MOST_VALUES:
        raise InputError(f"This is too large to be a {noun}: the limits are 200 MB and {MOST_VALUES:,} values.")
    try:
        with np.errstate(all="ignore"):
            document = mapping(json.loads(content))
            if document.get("format") != kind:
                raise InputError(f"This is not an Ordinal Lab {noun}. Choose a {noun} that the app saved.")
            if document["version"] > version:
                raise InputError(f"This {noun} comes from a newer Ordinal Lab. Update the app to open it.")
            require(document["version"] in range(1, version + 1), "a known format version")
            yield document
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError(
            f"This {noun} is damaged or cut short. Save or copy it again from where it was made."
        ) from None


def require(condition: object, what: str) -> None:
    if not condition:
        raise InputError(f"The saved data is damaged: it must have {what}. Save or copy it again.")


def mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise TypeError(value)
    return value


def sequence(value: Any, what: str, most: int) -> list[Any]:
    require(isinstance(value, list), f"a list of {what}")
    if len(value) > most:
        raise InputError(f"It has {len(value):,} {what}, past the limit of {most:,}. Use fewer.")
    return list(value)


def names(value: Any, what: str, most: int, distinct: bool = True) -> tuple[str, ...]:
    items = sequence(value, what, most)
    require(all(isinstance(item, str) and len(item) <= LONGEST_NAME for item in items), f"short texts as {what}")
    require(not distinct or len(set(items)) == len(items), f"different names for its {what}")
    "".join(items).encode()  # JSON can spell half a character, which nothing can show
    return tuple(items)


def numbers(value: Any, what: str, shape: tuple[int, ...]) -> Floats:
    array = np.asarray(value)
    require(array.dtype.kind in "iuf" and array.shape == shape, f"the right count of numbers in {what}")
    require((np.abs(array) <= limits.MAGNITUDE).all(), f"finite numbers in {what}, none beyond ±{limits.MAGNITUDE:g}")
    return array.astype(float)
