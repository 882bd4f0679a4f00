"""Is this text at all, and in which encoding?"""

import codecs
import re

import chardet

from ordinal_core.data.table.options import Notice
from ordinal_core.errors import InputError, quoted

_NOT_TABLES = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0", "a picture"),
    (rb"%PDF-", "a PDF document"),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar", "an archive"),
    (rb"PAR1\x15|ARROW1\0", "a Parquet or Arrow file"),
    (rb"(\xef\xbb\xbf)?\s*<(?i:!doctype|html|\?xml|table|svg)", "a web page or XML"),
    (rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")', "JSON"),
)
# With cp1250 among them, Spanish and Portuguese are misread.
LEGACY = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_PIECE = 1 << 20


class NotATableError(InputError):
    def __init__(self, kind: str) -> None:
        super().__init__(
            f"This file is {kind}, not a table. Save the data as CSV or as an Excel workbook, and open that."
        )
        self.kind = kind


def choose_encoding(data: bytes, chosen: str | None, is_text: bool = False) -> tuple[str, list[Notice]]:
    """An encoding in which all of `data` can be read."""
    for pattern, kind in () if is_text else _NOT_TABLES:
        if re.match(pattern, data[:1024], re.DOTALL):
            raise NotATableError(kind)
    found = chosen or _detected(data)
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
    text = f"The file is not UTF-8, and was read as {encoding}. If letters look wrong, choose another encoding."
    return encoding, [] if chosen or encoding.startswith("utf") else [Notice(text, "encoding")]


def _detected(data: bytes) -> str | None:
    """Numbers say nothing about the encoding, and would drown a table's few words."""
    words = re.sub(rb"[\d.,;\t-]{2,}", b" ", data)
    allowed = (*_UNICODE, *LEGACY)
    return chardet.detect(words, include_encodings=allowed, max_bytes=len(words) + 1, compat_names=False)["encoding"]


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        b"a".decode(encoding, errors="ignore")  # refuses codecs that do not give text
        decoder = codecs.getincrementaldecoder(encoding)()
        for start in range(0, len(data), _PIECE):
            decoder.decode(data[start : start + _PIECE], final=start + _PIECE >= len(data))
    except (LookupError, ValueError):
        return False
    return True
