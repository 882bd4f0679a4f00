"""Recognise kinds of file by their first bytes."""

import re

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"
_PROGRAMS = {"SPSS": rb"\$FL[23]", "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0"}
_NOT_TABLES = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0", "a picture"),
    (rb"%PDF-", "a PDF document"),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar", "an archive"),
    (rb"PAR1\x15|ARROW1\0", "a Parquet or Arrow file"),
    (rb"(\xef\xbb\xbf)?\s*<(?i:!doctype|html|\?xml|table|svg)", "a web page or XML"),
    (rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")', "JSON"),
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLE))


def program_of(data: bytes) -> str | None:
    """Return "SPSS" or "Stata" for a file of that program, and otherwise None."""
    return next((program for program, start in _PROGRAMS.items() if re.match(start, data)), None)


def other_kind(data: bytes) -> str | None:
    """Name the kind of a file that is known not to be a table, such as "a picture", and otherwise return None."""
    return next((kind for pattern, kind in _NOT_TABLES if re.match(pattern, data[:1024], re.DOTALL)), None)
