"""Read LETOR, SVMlight and LIBSVM files, whose lines are `grade qid:7 1:0.5 3:2 # remark`, perhaps with no qid.

A feature that a line omits is 0. scikit-learn's reader is not used: it takes only numbers as queries, and names no
line when it fails.
"""

import re
from collections.abc import Callable, Iterator

from ordinal_core import limits
from ordinal_core.data.table.grid import MAX_CELLS, Grid, Record, gather, too_large, too_many_columns, too_many_rows

QUERY = "query"
GRADE = "grade"
_FIRST_LINE = re.compile(
    r"\s*[^\s,;]+\s+qid:\S+(\s+[0-9]+:|\s*(#|$))"  # with a query
    r"|\s*[-+]?[\d.]+(\s+(0|[1-9]\d*):[-+\d.eE]+)+\s*(#|$)"  # with none
)
_INDEX = re.compile(r"\s([0-9]{1,9}):")


def is_letor(lines: Iterator[str]) -> bool:
    first = next((line for line in lines if line.partition("#")[0].strip()), "")
    return _FIRST_LINE.match(first) is not None


def read_letor(lines: Callable[[], Iterator[str]]) -> Grid:
    """Read the file into columns: the query, the features and the grade.

    The query keeps its `qid:`, so that it is never taken for a numeric feature.
    """
    seen: set[str] = set()
    rows = 0
    has_queries = False
    for line in lines():
        content = line.partition("#")[0]
        seen.update(_INDEX.findall(content))
        if content.strip():
            rows += 1
        if "qid:" in content:
            has_queries = True
        width = len(seen) + (2 if has_queries else 1)  # with the grade, and any query
        if width > limits.TABLE_COLUMNS:
            raise too_many_columns()
        if rows > limits.TABLE_ROWS:
            raise too_many_rows()
        if rows * width > MAX_CELLS:  # the omitted zeros count too
            raise too_large(unpacked=True)
    indices = sorted(set(map(int, seen)))
    place_of = {index: 1 + indices.index(int(index)) for index in seen}
    contents = ((number, line.partition("#")[0].split()) for number, line in enumerate(lines(), 1))
    records = (_row(number, parts, place_of, len(indices), has_queries) for number, parts in contents if parts)
    first = 0 if has_queries else 1
    grid = gather((number, cells[first:]) for number, cells in records)
    grid.names = [QUERY, *(f"feature {index}" for index in indices), GRADE][first:]
    grid.separator = "letor"
    return grid


def _row(number: int, parts: list[str], place_of: dict[str, int], width: int, has_queries: bool) -> Record:
    """Turn one line into cells. A part that cannot be read is put in every feature, which makes the row unusable."""
    query = parts[1] if len(parts) > 1 and parts[1].startswith("qid:") and parts[1] != "qid:" else ""
    cells = [query, *["0"] * width, parts[0]]
    if query:
        features = parts[2:]
    elif has_queries:  # the row lacks its query, so it is unusable anyway
        features = []
    else:
        features = parts[1:]
    for part in features:
        index, colon, value = part.partition(":")
        if not colon or index not in place_of:
            return number, [query, *[f"[{part}]"] * width, parts[0]]
        cells[place_of[index]] = value
    return number, cells
