"""Check that a file is text, and find its encoding."""

import codecs
import re

import chardet

from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.signatures import other_kind
from ordinal_core.errors import InputError, quoted

# With cp1250 among them, Spanish and Portuguese are misread.
LEGACY = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "mac_roman", "cp932", "gb18030", "big5", "cp949")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_PIECE = 1 << 20


class NotATableError(InputError):
    def __init__(self, kind: str) -> None:
        super().__init__(
            f"This file is {kind}, not a table. Save the data as CSV or as an Excel workbook, and open that."
        )
        self.kind = kind


def choose_encoding(data: bytes, chosen: str | None, is_text: bool = False) -> tuple[str, list[Notice]]:
    """Return an encoding in which all of `data` can be read, and a notice if it was guessed and is not Unicode."""
    if not is_text and (kind := other_kind(data)):
        raise NotATableError(kind)
    allowed = (*_UNICODE, *LEGACY)
    found = chosen or chardet.detect(_words(data), include_encodings=allowed, compat_names=False)["encoding"]
    if found is None:
        raise NotATableError("binary data")
    encoding = found if chosen else codecs.lookup(found).name.replace("ascii", "utf-8")
    if not _decodes(data, encoding):
        raise InputError(
            f"The file cannot be read in the encoding {quoted(encoding)}. Choose another, or save it as UTF-8."
        )
    start = data[:8192].decode(encoding, errors="ignore")
    if len(re.findall(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", start.rstrip("\0"))) > len(start) // 100:
        raise NotATableError("binary data")
    if chosen or encoding.startswith("utf"):
        return encoding, []
    text = f"The file is not UTF-8, and was read as {encoding}. If letters look wrong, choose another encoding."
    return encoding, [Notice(text, "encoding")]


def _words(data: bytes) -> bytes:
    """Make a sample for chardet, with each word once, from the first non-ASCII byte on.

    chardet is made for prose, so numbers and repeated answers mislead it.
    """
    if data.isascii() or b"\0" in data[:200]:  # UTF-16 cannot be cut into words by its bytes
        return data
    first_non_ascii = data.translate(bytes(128) + b"\1" * 128).index(1)
    start = max(0, first_non_ascii - 1_000)
    return b" ".join(dict.fromkeys(re.findall(rb"[@-\xff]+", data[start : start + 200_000])))


def _decodes(data: bytes, encoding: str) -> bool:
    """Check that all of the data is valid in this encoding, a piece at a time."""
    if encoding == "utf-8" and data.isascii():
        return True
    try:
        b"a".decode(encoding, errors="ignore")  # refuses codecs that do not give text
        decoder = codecs.getincrementaldecoder(encoding)()
        for start in range(0, len(data), _PIECE):
            decoder.decode(data[start : start + _PIECE], final=start + _PIECE >= len(data))
    except (LookupError, ValueError):
        return False
    return True
