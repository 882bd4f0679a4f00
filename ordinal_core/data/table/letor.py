"""LETOR, SVMlight and LIBSVM files: `grade qid:7 1:0.5 3:2 # remark`, perhaps with no qid.

A feature that a line omits is 0. scikit-learn's reader is not used: it takes only numbers as queries, and names no
line when it fails.
"""

import re
from collections.abc import Callable, Iterator

from ordinal_core import limits
from ordinal_core.data.table.grid import MOST_CELLS, Grid, Record, gather, too_large, too_many_columns, too_many_rows

QUERY, GRADE = "query", "grade"
_INDEX = re.compile(r"\s([0-9]{1,9}):")


def is_letor(lines: Iterator[str]) -> bool:
    first = next((line for line in lines if line.partition("#")[0].strip()), "")
    return (
        re.match(r"\s*[^\s,;]+\s+qid:\S+(\s+[0-9]+:|\s*(#|$))|\s*[-+]?[\d.]+(\s+[1-9]\d*:[-+\d.eE]+)+\s*(#|$)", first)
        is not None
    )


def read_letor(lines: Callable[[], Iterator[str]]) -> Grid:
    """The query keeps its `qid:`, so that nothing takes it for a numeric feature. The grade comes last."""
    seen: set[str] = set()
    rows, has_queries = 0, False
    for line in lines():
        content = line.partition("#")[0]
        seen.update(_INDEX.findall(content))
        rows, has_queries = rows + bool(content.strip()), has_queries or "qid:" in content
        if len(seen) > limits.TABLE_COLUMNS - 2:
            raise too_many_columns()
        if rows > limits.TABLE_ROWS:
            raise too_many_rows()
        if rows * (len(seen) + 2) > MOST_CELLS:  # the omitted zeros count too
            raise too_large(unpacked=True)
    indices = sorted(set(map(int, seen)))
    place_of = {index: 1 + indices.index(int(index)) for index in seen}
    contents = ((number, line.partition("#")[0].split()) for number, line in enumerate(lines(), 1))
    grid = gather(_row(number, parts, place_of, len(indices), has_queries) for number, parts in contents if parts)
    grid.names, grid.separator = [QUERY, *(f"feature {index}" for index in indices), GRADE], "letor"
    return grid


def _row(number: int, parts: list[str], place_of: dict[str, int], width: int, has_queries: bool) -> Record:
    """A part that cannot be read fills the features, so that the row is listed among the unusable ones."""
    query = parts[1] if len(parts) > 1 and parts[1].startswith("qid:") and parts[1] != "qid:" else ""
    cells = [query, *["0"] * width, parts[0]]
    for part in parts[2:] if query else () if has_queries else parts[1:]:
        index, colon, value = part.partition(":")
        if not colon or index not in place_of:
            return number, [query, *[f"[{part}]"] * width, parts[0]]
        cells[place_of[index]] = value
    return number, cells
