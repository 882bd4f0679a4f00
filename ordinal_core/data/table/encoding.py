"""Check that a file is text, and decode it."""

import re

from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.signatures import other_kind
from ordinal_core.errors import InputError, quoted

# Only these are guessed. With cp1250, Big5 or Mac Roman among them, many more Western files are misread.
LEGACY = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


class NotATableError(InputError):
    def __init__(self, kind: str) -> None:
        super().__init__(
            f"This file is {kind}, not a table. Save the data as CSV or as an Excel workbook, and open that."
        )
        self.kind = kind


def as_utf8(data: bytes, chosen: str | None, is_text: bool = False) -> tuple[bytes, list[Notice]]:
    """Return a file's text as UTF-8, and a notice if its encoding was guessed and is not Unicode."""
    if not is_text and (kind := other_kind(data)):
        raise NotATableError(kind)
    encoding = chosen or _guess(data)
    content = data if encoding == "ascii" and not chosen else _converted(data, encoding)
    content = content.rstrip(b"\0")
    start = content[:8192]
    if len(re.findall(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]", start)) > len(start) // 100:
        raise NotATableError("binary data")
    if chosen or encoding in _UNICODE:
        return content, []
    remark = f"The file is not UTF-8, and was read as {encoding}. If letters look wrong, choose another encoding."
    return content, [Notice(remark, "encoding")]


def _guess(data: bytes) -> str:
    import chardet  # the static site fetches it at this import

    most = 200_000 if data.isascii() else len(data)  # the only accent may be in the last row
    found = chardet.detect(data, include_encodings=(*_UNICODE, *LEGACY), compat_names=False, max_bytes=most)
    if found["encoding"] is None:
        raise NotATableError("binary data")
    return found["encoding"]


def _converted(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode()
    except (LookupError, ValueError):
        raise InputError(
            f"The file cannot be read in the encoding {quoted(encoding)}. Choose another, or save it as UTF-8."
        ) from None
