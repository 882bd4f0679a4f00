"""Estimates of the time and memory that reading a file takes, made without unpacking it."""

import re
import struct
import zlib
from functools import lru_cache

from ordinal_core import limits
from ordinal_core.data.table.signatures import ZIP, is_workbook, program_of

SECONDS_PER_BYTE = 4e-7
MEMORY_PER_BYTE = 12
SECONDS_PER_CELL = 1e-5
MEMORY_PER_CELL = 130
# calamine lays out a sheet's whole rectangle, however empty it is.
SECONDS_PER_SHEET_CELL = 2e-7
MEMORY_PER_SHEET_CELL = 32
# A binary file is read with the help of a new process.
PROCESS_SECONDS = 0.5
PROCESS_MEMORY = 50 * 2**20
_MAX_ZLIB_PACKING = 1_032
_ZIP_DIRECTORY_BYTES = 2**18
_MAX_SHEETS = 50
SPSS_HEADER_BYTES = 176


def reading_cost(data: bytes) -> tuple[float, float]:
    """Estimate generously the seconds and bytes that reading this file as a table takes."""
    program = program_of(data)
    size = _unpacked_size(data) if data.startswith(ZIP) else len(data)
    seconds = SECONDS_PER_BYTE * size
    memory = float(MEMORY_PER_BYTE * size)
    if program:
        cells = min(_spss_cells(data) if program == "SPSS" else len(data), limits.BINARY_FILE_CELLS)
        seconds += SECONDS_PER_CELL * cells
        memory += MEMORY_PER_CELL * cells
    if data.startswith(ZIP):
        cells = min(_rectangle_cells(data), limits.BINARY_FILE_CELLS)
        seconds += SECONDS_PER_SHEET_CELL * cells
        memory += MEMORY_PER_SHEET_CELL * cells
    if program or is_workbook(data):
        return seconds + PROCESS_SECONDS, memory + PROCESS_MEMORY
    return seconds, memory


def _unpacked_size(data: bytes) -> int:
    """Add up the sizes in a zip file's directory. `zipfile` would take long over a huge one, and fail on damage."""
    sizes = re.findall(rb"(?s)PK\x01\x02.{20}(.{4})", data[-_ZIP_DIRECTORY_BYTES:])
    return max(len(data), min(sum(int.from_bytes(size, "little") for size in sizes), limits.TABLE_BYTES))


def _rectangle_cells(data: bytes) -> int:
    """Add up the rectangles that the sheets of an xlsx file state in their first bytes, as in "A1:D25"."""
    cells = 0
    offsets = re.findall(rb"(?s)PK\x01\x02.{38}(.{4})xl/worksheets/sheet", data[-_ZIP_DIRECTORY_BYTES:])
    for offset in offsets[:_MAX_SHEETS]:
        header = int.from_bytes(offset, "little")
        try:
            name_length, extra_length = struct.unpack_from("<2H", data, header + 26)
            start = header + 30 + name_length + extra_length
            text = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data[start : start + 2_000], 4_000)
        except (struct.error, zlib.error):
            continue  # the sheet is damaged, or not packed
        if corner := re.search(rb'dimension ref="\w+:([A-Z]+)(\d{1,9})"', text):
            cells += column_number(corner[1].decode()) * int(corner[2])
    return cells


@lru_cache(maxsize=limits.TABLE_COLUMNS)
def column_number(letters: str) -> int:
    """Convert the letters of a sheet's column to its number, from 1 for "A"."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:6])))


def _spss_cells(data: bytes) -> int:
    """Return the number of cells that the header states, or else the most that fit: one in each unpacked byte."""
    most = len(data) * _MAX_ZLIB_PACKING if data.startswith(b"$FL3") else len(data)
    if len(data) < SPSS_HEADER_BYTES:
        return 0
    byte_order = "<" if data[64] else ">"  # the header has the number 2 or 3 there
    width, _, _, height = struct.unpack_from(f"{byte_order}4i", data, 68)
    return min(width * height, most) if width > 0 and height > 0 else most
