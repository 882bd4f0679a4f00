"""Shortcuts for large tables, where pyarrow is installed. The reader gives the same table without them.

Text goes in and comes out as its UTF-8 letters and the offsets between its cells, which is also how Arrow holds it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordinal_core.arrays import Floats, Ints
from ordinal_core.optional import is_installed

# With fewer cells than this in a column, importing Arrow costs more than it saves.
LEAST_CELLS = 20_000

Letters = NDArray[np.uint8]
Offsets = NDArray[np.int32]


def is_worthwhile(n_cells: int) -> bool:
    return n_cells >= LEAST_CELLS and is_installed("pyarrow")


def _array(letters: Letters, offsets: Offsets) -> Any:
    import pyarrow as pa

    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(letters))


def distinct(letters: Letters, offsets: Offsets) -> tuple[list[str], Ints]:
    """Return the distinct cells in the order of their first rows, and each row's index among them."""
    encoded = _array(letters, offsets).dictionary_encode()
    return encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices).astype(np.int32, copy=False)


def as_floats(letters: Letters, offsets: Offsets) -> Floats:
    """Convert the cells to numbers. Raises ValueError if one is none."""
    numbers = np.from_dlpack(_array(letters, offsets).cast("float64"))  # to_numpy would import pandas
    return numbers.astype(np.float64, copy=False)


def csv_columns(
    data: bytes, start: int, delimiter: str, width: int, padding: str
) -> Iterator[list[tuple[Letters, Offsets]]]:
    """Yield each column of the CSV text from the byte `start` on, in pieces, with `padding` trimmed from its cells.

    Raises ValueError unless every row has `width` cells or none.
    """
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import csv

    names = list(map(str, range(width)))
    table = csv.read_csv(
        pa.BufferReader(pa.py_buffer(data)[start:]),
        csv.ReadOptions(column_names=names),
        csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False, newlines_in_values=b'"' in data),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    for _ in names:  # one at a time, so that the table is never in memory twice
        chunks = [pc.utf8_trim(chunk, padding) if padding else chunk for chunk in table.column(0).chunks]
        table = table.remove_column(0)
        yield [_parts(chunk) for chunk in chunks]


def _parts(array: Any) -> tuple[Letters, Offsets]:
    offsets = np.frombuffer(array.buffers()[1], np.int32)[array.offset : array.offset + len(array) + 1]
    return np.frombuffer(array.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]
