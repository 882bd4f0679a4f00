"""Estimates of the seconds and bytes that work on a table takes. They are on the high side, and quick to make."""

from typing import TYPE_CHECKING

from ordinal_lab.state.upload import Upload

if TYPE_CHECKING:
    from ordinal_core.data.table.columns import Table

_SECONDS_PER_COLUMN = 1e-3
_SECONDS_PER_CELL = 1e-7
_MEMORY_PER_CELL = 80
_SECONDS_PER_ANSWER = 4e-6
# One feature of one row is a double, which is copied once by encoding and once by sending.
_SECONDS_PER_VALUE = 4e-8
_MEMORY_PER_VALUE = 24


def encoding_cost(table: "Table", n_features: int) -> tuple[float, float]:
    """Estimate the cost of checking the table's cells and turning each row into this many features."""
    cells = len(table) * len(table.columns)
    values = len(table) * n_features
    answers = sum(len(column.cells.spellings) for column in table.columns if column.kind == "text")
    seconds = _SECONDS_PER_COLUMN * len(table.columns) + _SECONDS_PER_CELL * cells + _SECONDS_PER_ANSWER * answers
    return seconds + _SECONDS_PER_VALUE * values, _MEMORY_PER_CELL * cells + _MEMORY_PER_VALUE * values


def most_features(table: "Table", upload: Upload) -> int:
    """Return an upper bound on the number of features. A text column gives one for each answer."""
    from ordinal_core.data.description import MAX_LEVELS, most_encoded_features

    chosen = upload.axes or upload.features
    chosen_as_text = {each.name for each in upload.columns if each.kind == "text"}
    count = 0
    for column in table.columns:
        if chosen and column.name not in chosen:
            continue
        if column.name in chosen_as_text:
            count += MAX_LEVELS
        elif column.kind == "text":
            count += min(len(column.cells.spellings), MAX_LEVELS)
        else:
            count += 1
    return min(count, most_encoded_features(len(table)))


def csv_cost(n_rows: int, n_columns: int) -> tuple[float, float]:
    """Estimate the cost of writing a table of this size as CSV."""
    cells = n_rows * n_columns
    return 2e-6 * cells, 120 * cells
