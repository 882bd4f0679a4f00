"""Files that their first bytes show to be no table."""

import re

_NOT_TABLES = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0", "a picture"),
    (rb"%PDF-", "a PDF document"),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar", "an archive"),
    (rb"PAR1\x15|ARROW1\0", "a Parquet or Arrow file"),
    (rb"(\xef\xbb\xbf)?\s*<(?i:!doctype|html|\?xml|table|svg)", "a web page or XML"),
    (rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")', "JSON"),
)


def other_kind(data: bytes) -> str | None:
    return next((kind for pattern, kind in _NOT_TABLES if re.match(pattern, data[:1024], re.DOTALL)), None)
