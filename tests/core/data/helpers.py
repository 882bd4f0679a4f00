from ordinal_core.data.selection import Selection, prepare
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.data.table.read import read_table


def read(content, **options):
    return read_table(content.encode() if isinstance(content, str) else content, ReadOptions(**options))


def ranked(content, options=None, **choices):
    return prepare(read(content, **options or {}), Selection(**choices))


def assert_dropped(prepared, facts_by_line):
    """Check that exactly these lines were dropped, and that each one's reason mentions its facts."""
    dropped = list(prepared.rows.dropped())
    assert [line for line, _ in dropped] == list(facts_by_line)
    for line, reason in dropped:
        assert all(fact in reason for fact in facts_by_line[line]), reason
