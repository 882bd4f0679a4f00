"""Compressing bytes into text for a link, and back."""

import base64
import zlib

from ordinal_core.errors import InputError

LONGEST_PACKED = 40_000
_LONGEST_UNPACKED = 300_000


def deflated(content: bytes) -> str:
    """Compress the content with zlib, and encode it as URL-safe Base64."""
    return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def is_short_enough(text: str, content: bytes) -> bool:
    """Return whether `content`, which compresses to `text`, is short enough for a link."""
    return len(text) <= LONGEST_PACKED and len(content) < _LONGEST_UNPACKED


def inflated(text: str, too_long: str, limit_factor: int = 1) -> bytes:
    """Reverse `deflated`, or return no bytes if the text is damaged.

    Past the limits on its size, which `limit_factor` multiplies, it raises InputError with the message `too_long`.
    """
    if len(text) > limit_factor * LONGEST_PACKED:
        raise InputError(too_long)
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(text + "=="), limit_factor * _LONGEST_UNPACKED)
    except (ValueError, zlib.error):
        return b""
    if len(content) == limit_factor * _LONGEST_UNPACKED:
        raise InputError(too_long)
    return content if inflater.eof else b""
