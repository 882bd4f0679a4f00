"""SPSS and Stata files, with their value labels and missing codes."""

import io
import re
from typing import Any

import numpy as np

from ordinal_core import limits
from ordinal_core.data.missing import likely_codes
from ordinal_core.data.spelling import is_non_answer
from ordinal_core.data.table import grid
from ordinal_core.data.table.columns import Declared
from ordinal_core.data.table.grid import Grid, cell_text
from ordinal_core.data.table.options import Notice
from ordinal_core.errors import InputError, listed, quoted

_STARTS = {"SPSS": rb"\$FL[23]", "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0"}
_MOST_CELLS = 20_000_000


def program_of(data: bytes) -> str | None:
    return next((program for program, start in _STARTS.items() if re.match(start, data)), None)


def read_statistics(data: bytes, program: str) -> Grid:
    import pyreadstat

    read: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        width = read(io.BytesIO(data), metadataonly=True)[1].number_columns
        if width > limits.TABLE_COLUMNS:
            raise grid.too_many_columns()
        most = min(limits.TABLE_ROWS, _MOST_CELLS // max(1, width))
        values, about = read(io.BytesIO(data), user_missing=True, row_limit=most + 1, output_format="dict")
    except InputError:
        raise
    except Exception:
        raise InputError(f"This {program} file is damaged or cut short. Save it again, or export it as CSV.") from None
    if any(len(column) > most for column in values.values()):
        raise grid.too_many_rows() if most == limits.TABLE_ROWS else grid.too_large(unpacked=True)
    columns = [_column(name, list(column), about) for name, column in values.items()]
    cells = grid.gather(enumerate(zip(*(column for column, _ in columns), strict=True), 1))
    cells.names, cells.separator = list(values), "workbook"
    cells.declared = {i: declared for i, (_, declared) in enumerate(columns)}
    return cells


def _column(name: str, values: list[Any], about: Any) -> tuple[list[str], Declared]:
    """The cells are the labels if every real answer has one, and otherwise the codes, as on a 1 to 5 scale."""
    labels, ranges = about.variable_value_labels.get(name, {}), about.missing_ranges.get(name, [])
    present = sorted({value for value in values if cell_text(value)}, key=lambda value: (isinstance(value, str), value))
    missing = {
        value
        for value in present
        if value in about.missing_user_values.get(name, ())
        or any(each["lo"] <= value <= each["hi"] for each in ranges)
        or is_non_answer(labels.get(value, ""))
    }
    real = [value for value in present if value not in missing]
    is_labelled = bool(real) and len({labels.get(value) for value in real} - {None}) == len(real)
    texts = {value: labels[value] if is_labelled and value in labels else cell_text(value) for value in present}
    codes = np.array([value for value in real if is_labelled and isinstance(value, int | float)], dtype=float)
    odd = tuple(texts[code] for code in likely_codes(codes))
    text = f"In {quoted(name)}, the code of {listed(odd)} lies apart from the others, and could mark a missing answer."
    declared = Declared(
        tuple(texts[value] for value in real) if is_labelled else (),
        tuple(texts[value] for value in present if value in missing),
        notices=(Notice(text, "missing", True, name, odd),) * bool(odd),
    )
    return [texts.get(value, "") for value in values], declared
