"""Read Weka's ARFF files. SciPy's reader is not used, since it refuses text attributes and gives no line numbers."""

import re
from collections.abc import Iterator

from ordinal_core import limits
from ordinal_core.data.table.columns import Declared
from ordinal_core.data.table.grid import Grid, Record, gather, no_rows, too_many_columns
from ordinal_core.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|[,\t])\s*({_QUOTED}|[^,\t]*)")
_SPARSE = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")


def is_arff(lines: Iterator[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("%")), "")
    return first.lstrip().lower().startswith("@relation")


def read_arff(lines: Iterator[str]) -> Grid:
    """Read the attributes and the data, and keep the declared order of each nominal attribute."""
    content = ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "%"))
    names: list[str] = []
    orders: dict[int, tuple[str, ...]] = {}
    for _, line in content:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            if attribute[2].startswith("{"):
                orders[len(names)] = tuple(_values(attribute[2][1:].rpartition("}")[0]))
            names.append(_unquoted(attribute[1]))
            if len(names) > limits.TABLE_COLUMNS:
                raise too_many_columns()
    if not names:
        raise no_rows()
    defaults = [orders[i][0] if i in orders else "0" for i in range(len(names))]
    grid = gather(_row(number, line, defaults) for number, line in content)
    grid.names = names
    grid.separator = "arff"
    grid.declared = {i: Declared(order) for i, order in orders.items()}
    return grid


def _row(number: int, line: str, defaults: list[str]) -> Record:
    """Split a line of data into cells. A sparse line gets the `defaults` for the attributes that it omits."""
    if not line.startswith("{"):
        return number, _values(line)
    cells = list(defaults)
    for index, value in _SPARSE.findall(line):
        if int(index) >= len(cells):
            raise InputError(f"Line {number:,} refers to attribute {index}, which is not declared. Mend that line.")
        cells[int(index)] = _unquoted(value)
    return number, cells


def _values(line: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(line)]


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value
