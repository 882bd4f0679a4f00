"""How a lesson prints a number."""

import math

from ordinal_core.errors import InputError
from ordinal_lab.text import number

NOT_PRINTABLE = "it gives something that is neither a number, a word nor a list of those. Name a fact, as in tfm.h[1]"


def printed_number(value: float) -> str:
    """Return a number without trailing zeros."""
    if math.isnan(value):
        raise InputError("it gives no number")
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = number(value)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
