"""Read SPSS and Stata files, with all that they declare: value labels, missing codes, orders and the case weight."""

import struct
from contextlib import closing
from dataclasses import replace

import numpy as np

from ordinal_core import limits
from ordinal_core.data.table import grid, native
from ordinal_core.data.table.columns import Declared
from ordinal_core.data.table.cost import SPSS_HEADER_BYTES
from ordinal_core.data.table.grid import Grid, cell_text
from ordinal_core.data.table.missing import likely_codes
from ordinal_core.data.table.native import Variable
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import non_answers, number_in
from ordinal_core.errors import InputError, listed, quoted
from ordinal_core.optional import is_installed


def read_statistics(data: bytes, program: str) -> Grid:
    """Read a file of this program in a separate process, and turn any failure into an InputError."""
    if not is_installed("pyreadstat"):
        raise InputError(f"Only the full app can open {program} files. Export this one as CSV or .xlsx.")
    names: list[str] = []
    numeric = []
    columns = []
    try:
        with closing(native.run_reader(native.statistics_columns, data, program)) as items:
            width = next(items)
            if width > limits.TABLE_COLUMNS:
                raise grid.too_many_columns()
            most = native.most_rows(width)
            for variable in items:
                if len(variable.values) > most:
                    raise grid.too_many_rows() if most == limits.TABLE_ROWS else grid.too_large(unpacked=True)
                if variable.is_numeric:
                    numeric.append(len(names))
                names.append(variable.name)
                columns.append(_column(variable))
        cells = grid.gather(enumerate(zip(*(column for column, _ in columns), strict=True), 1))
        cells.declared = {i: declared for i, (_, declared) in enumerate(columns)}
        if program == "SPSS" and (weight := _weight_among_numeric(data)) is not None:
            cells.declared[numeric[weight]] = replace(cells.declared[numeric[weight]], is_weight=True)
    except InputError:
        raise
    except Exception:  # the reader has failed, or has given values that contradict each other
        raise InputError(f"This {program} file is damaged or cut short. Save it again, or export it as CSV.") from None
    cells.names = names
    cells.separator = "workbook"
    return cells


def _weight_among_numeric(data: bytes) -> int | None:
    """Return the place of SPSS's case weight among the numeric variables, or None. pyreadstat does not report it.

    The header gives its place, from 1, among the variable records that follow. A long text takes several of those.
    """
    order = "<" if data[64] else ">"  # the header has the number 2 or 3 there
    [record_of_weight] = struct.unpack_from(f"{order}i", data, 76)
    if record_of_weight <= 0:
        return None
    position = SPSS_HEADER_BYTES
    n_numeric = 0
    for _ in range(record_of_weight):
        _, text_width, has_label, n_missing = struct.unpack_from(f"{order}4i", data, position)
        position += 32
        if has_label:
            [length] = struct.unpack_from(f"{order}I", data, position)
            position += 4 + -(-length // 4) * 4
        position += 8 * abs(n_missing)
        n_numeric += text_width == 0
    return n_numeric - 1 if text_width == 0 else None


def _column(variable: Variable) -> tuple[list[str], Declared]:
    """Return one column's cells and what the file declares about it.

    The cells are the labels if every real answer has one in words. Otherwise they are the codes, as on a scale from 0
    to 10 that has words only at its ends.
    """
    labels = variable.labels
    distinct = {value for value in variable.values if cell_text(value)}
    present = sorted(distinct, key=lambda value: (isinstance(value, str), value))
    code_of_answer = {
        labels.get(value, cell_text(value)): value for value in [*labels, *present] if variable.is_numeric
    }
    is_non_answer = set(non_answers(code_of_answer or dict.fromkeys(labels.values())))
    missing = {
        value
        for value in present
        if value in variable.missing_codes
        or any(each["lo"] <= value <= each["hi"] for each in variable.missing_ranges)
        or labels.get(value) in is_non_answer
    }
    real = [value for value in present if value not in missing]
    repeats_codes = any(number_in(label) == value for value, label in labels.items())
    is_labelled = bool(real) and not repeats_codes and len({labels.get(value) for value in real} - {None}) == len(real)
    texts = {value: labels[value] if is_labelled and value in labels else cell_text(value) for value in present}
    codes = np.array([value for value in real if is_labelled and isinstance(value, int | float)], dtype=float)
    suspects = tuple(texts[code] for code in likely_codes(codes))
    name = variable.name
    text = (
        f"In {quoted(name)}, the code of {listed(suspects)} lies apart from the others, "
        "and could mark a missing answer."
    )
    declared = Declared(
        order=tuple(texts[value] for value in real) if is_labelled else (),
        is_coded=is_labelled and variable.is_numeric,
        is_ordinal=variable.measure == "ordinal",
        other_names=(variable.question,) if variable.question else (),
        missing=tuple(texts[value] for value in present if value in missing),
        notices=(Notice(text, "missing", ambiguous=True, column=name, codes=suspects),) if suspects else (),
    )
    return [texts.get(value, "") for value in variable.values], declared
