"""Read SPSS and Stata files, with their value labels and missing codes."""

from contextlib import closing
from typing import Any

import numpy as np

from ordinal_core import limits
from ordinal_core.data.table import grid, native
from ordinal_core.data.table.columns import Declared
from ordinal_core.data.table.grid import Grid, cell_text
from ordinal_core.data.table.missing import likely_codes
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import is_non_answer
from ordinal_core.errors import InputError, listed, quoted


def read_statistics(data: bytes, program: str) -> Grid:
    """Read a file of this program in a separate process, and turn any failure into an InputError."""
    names = []
    columns = []
    try:
        with closing(native.run_reader(native.statistics_columns, data, program)) as items:
            width = next(items)
            if width > limits.TABLE_COLUMNS:
                raise grid.too_many_columns()
            most = native.most_rows(width)
            for name, values, *metadata in items:
                if len(values) > most:
                    raise grid.too_many_rows() if most == limits.TABLE_ROWS else grid.too_large(unpacked=True)
                names.append(name or "")
                columns.append(_column(name, values, *metadata))
        cells = grid.gather(enumerate(zip(*(column for column, _ in columns), strict=True), 1))
    except InputError:
        raise
    except Exception:  # the reader has failed, or has given values that contradict each other
        raise InputError(f"This {program} file is damaged or cut short. Save it again, or export it as CSV.") from None
    cells.names = names
    cells.separator = "workbook"
    cells.declared = {i: declared for i, (_, declared) in enumerate(columns)}
    return cells


def _column(
    name: str, values: list[Any], labels: dict[Any, str], missing_codes: list[Any], ranges: list[dict[str, Any]]
) -> tuple[list[str], Declared]:
    """Return one column's cells and what the file declares about it.

    The cells are the labels if every real answer has one, and otherwise the codes, as on a 1 to 5 scale.
    """
    present = sorted({value for value in values if cell_text(value)}, key=lambda value: (isinstance(value, str), value))
    missing = {
        value
        for value in present
        if value in missing_codes
        or any(each["lo"] <= value <= each["hi"] for each in ranges)
        or (value in labels and is_non_answer(labels[value]))
    }
    real = [value for value in present if value not in missing]
    is_labelled = bool(real) and len({labels.get(value) for value in real} - {None}) == len(real)
    texts = {value: labels[value] if is_labelled and value in labels else cell_text(value) for value in present}
    codes = np.array([value for value in real if is_labelled and isinstance(value, int | float)], dtype=float)
    suspects = tuple(texts[code] for code in likely_codes(codes))
    text = (
        f"In {quoted(name)}, the code of {listed(suspects)} lies apart from the others, "
        "and could mark a missing answer."
    )
    declared = Declared(
        tuple(texts[value] for value in real) if is_labelled else (),
        tuple(texts[value] for value in present if value in missing),
        notices=(Notice(text, "missing", ambiguous=True, column=name, codes=suspects),) if suspects else (),
    )
    return [texts.get(value, "") for value in values], declared
