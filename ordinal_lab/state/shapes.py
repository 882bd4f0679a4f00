"""Checking saved data against msgspec types, with messages that a user can understand."""

from collections.abc import Sized
from typing import Any, TypeVar

import msgspec

from ordinal_core.errors import InputError

Shape = TypeVar("Shape")


def convert(value: Any, shape: type[Shape], expected: str) -> Shape:
    """Convert parsed JSON to the type `shape`. If it does not fit, raise an InputError that says what is `expected`."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError:
        raise InputError(f"The saved data is damaged: it must have {expected}. Save or copy it again.") from None


def check_count(items: Sized, what: str, most: int) -> None:
    """Raise InputError if there are too many items. Unlike a limit in a msgspec type, it says how many there are."""
    if len(items) > most:
        raise InputError(f"It has {len(items):,} {what}, past the limit of {most:,}. Use fewer.")


def check_text(*texts: str) -> None:
    """Raise ValueError if a text has a lone surrogate, which JSON can hold but nothing can show."""
    "".join(texts).encode()
