"""Read saved JSON, which may be damaged, and check every value before it is used.

A document's shape is declared as types, which `convert` checks with msgspec. `require` and `as_array` check the
relations between its parts, which types cannot state.
"""

import json
import re
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError

LONGEST_NAME = 2_000
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Number = Annotated[float, Meta(ge=-limits.MAGNITUDE, le=limits.MAGNITUDE)]
# A parsed value takes up to 30 times the bytes of its text, so the count is limited before parsing.
MAX_VALUES = 12_000_000
_LONGEST_LEAD = 200  # an unreadable file with no opening brace in this many bytes was never a document

Shape = TypeVar("Shape")


@contextmanager
def reading(content: bytes, kind: str, version: int) -> Iterator[dict[str, Any]]:
    """Parse a document of this kind and yield it.

    If the block meets a missing or malformed part, its exception becomes an InputError.
    """
    noun = kind.split()[-1]
    if len(content) > limits.TABLE_BYTES or sum(map(content.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise InputError(f"This is too large to be a {noun}: the limits are 200 MB and {MAX_VALUES:,} values.")
    other_kind = InputError(f"This is not an Ordinal Lab {noun}. Choose a {noun} that the app saved.")
    try:
        with np.errstate(all="ignore"):
            document = msgspec.convert(json.loads(content), dict[str, Any])
            if document.get("format") != kind:
                raise other_kind
            if document["version"] > version:
                raise InputError(f"This {noun} comes from a newer Ordinal Lab. Update the app to open it.")
            require(document["version"] in range(1, version + 1), "a known format version")
            yield document
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        if content and b"{" not in content[:_LONGEST_LEAD]:
            raise other_kind from None
        raise InputError(
            f"This {noun} is damaged or cut short. Save or copy it again from where it was made."
        ) from None


def require(condition: object, what: str) -> None:
    """Refuse the document unless the condition holds. `what` completes the sentence "It must have …"."""
    if not condition:
        raise damaged(what)


def damaged(what: str) -> InputError:
    """Make the error for a document that lacks `what`."""
    return InputError(f"The saved data is damaged: it must have {what}. Save or copy it again.")


def convert(value: Any, shape: type[Shape], expected: str | None = None) -> Shape:
    """Convert parsed JSON to the declared type.

    A refusal says what was `expected`. Without that, it names the part that does not fit, and if there is no such part
    the error is left for `reading` to report.
    """
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        if expected:
            raise damaged(expected) from None
        # The rest of msgspec's message can quote the document, so only the path is shown.
        if path := re.search(r" - at `\$\.([\w.\[\]]+)`$", str(error)):
            raise damaged(f"a valid value at {path[1]}") from None
        raise


def check_count(items: Sized, what: str, most: int) -> None:
    """Raise InputError if there are too many items. Unlike a limit in a msgspec type, it says how many there are."""
    if len(items) > most:
        raise InputError(f"It has {len(items):,} {what}, past the limit of {most:,}. Use fewer.")


def check_text(*texts: str) -> None:
    """Raise ValueError if a text has a lone surrogate, which JSON can hold but nothing can show."""
    "".join(texts).encode()


def as_array(values: ArrayLike, what: str, shape: tuple[int, ...]) -> Floats:
    """Turn saved numbers into an array, and refuse them unless they are finite and have this shape."""
    array = np.asarray(values)
    if array.shape == (0,):  # JSON cannot state the width of a matrix with no rows
        array = array.reshape(0, *shape[1:])
    require(array.dtype.kind in "iuf" and array.shape == shape, f"the right count of numbers in {what}")
    require((np.abs(array) <= limits.MAGNITUDE).all(), f"finite numbers in {what}, none beyond ±{limits.MAGNITUDE:g}")
    return array.astype(float)
