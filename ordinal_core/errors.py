"""The exception for bad input, and helpers that word its messages."""

from collections.abc import Iterable


class InputError(ValueError):
    """The input cannot be used. The message names the cause and says how to fix it."""


def quoted(value: object, longest: int = 60) -> str:
    """Quote a user's value for a message, cut to `longest` characters."""
    text = " ".join(str(value).split())
    return f"'{text}'" if len(text) <= longest else f"'{text[: longest - 1]}…'"


def listed(values: Iterable[object], most: int = 8) -> str:
    """Quote the values and join them with commas. Those after the first `most` are only counted."""
    items = list(values)
    shown = ", ".join(quoted(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in '1 row' and '2 rows'."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
