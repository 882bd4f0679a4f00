from ordinal_core.data.selection import Selection, prepare
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.data.table.read import read_table


def read(content, **options):
    return read_table(content.encode() if isinstance(content, str) else content, ReadOptions(**options))


def ranked(content, options=None, **choices):
    return prepare(read(content, **options or {}), Selection(**choices))
