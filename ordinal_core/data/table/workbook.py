"""Read Excel workbooks with calamine, after checking that they fit in memory."""

import io
import posixpath
import re
import warnings
import zipfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import chain
from xml.etree.ElementTree import fromstring
from xml.parsers import expat

from ordinal_core import limits
from ordinal_core.data.table import grid, native
from ordinal_core.data.table.columns import Declared
from ordinal_core.data.table.cost import column_number
from ordinal_core.data.table.encoding import NotATableError
from ordinal_core.data.table.grid import Grid
from ordinal_core.data.table.native import Sheet
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.signatures import ZIP
from ordinal_core.data.table.units import FRACTION
from ordinal_core.errors import InputError, listed, quoted

_ROWS_FOR_FORMATS = 500
_PERCENT_STYLE = re.compile(rb"""numFmtId=["'](?:9|10)["']|%""")


def read_workbook(data: bytes, chosen: str | None) -> Grid:
    """Read the chosen sheet, or else the main one, in a separate process."""
    try:
        parts = _measured_sheets(zipfile.ZipFile(io.BytesIO(data))) if data.startswith(ZIP) else {}
        with closing(native.run_reader(native.workbook_rows, data, chosen)) as items:
            sheet: Sheet = next(items)
            rows = chain.from_iterable(items)
            cells = grid.gather((line, [grid.cell_text(cell) for cell in row]) for line, row in rows)
        names, name = sheet.names, sheet.name
        if data.startswith(ZIP):
            cells.declared = _percent_columns(data, name, sheet.first_column)
            if part := parts.get(_part_of_sheet(data, name)):
                sheet = sheet._replace(hidden_lines=part.hidden_lines, hidden_columns=part.hidden_columns)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # in Pyodide calamine runs in this process, and its panic is no Exception
        raise InputError(
            "This file cannot be opened as a workbook: it is damaged, has a password, or is another kind of archive. "
            "Save it again as .xlsx or CSV."
        ) from None
    for column in sheet.hidden_columns:
        place = column - sheet.first_column
        cells.declared[place] = replace(cells.declared.get(place, Declared()), is_hidden=True)
    cells.hidden_lines = tuple(sheet.hidden_lines)
    cells.merged = sheet.merged
    cells.sheets = names
    cells.sheet = name
    cells.separator = "workbook"
    if chosen is None and len(names) > 1:
        cells.notices.append(Notice(f"Read the sheet {quoted(name)} out of {listed(names)}.", "sheet", ambiguous=True))
    return cells


def _part_of_sheet(data: bytes, name: str) -> str:
    """Return the path in an xlsx archive of the sheet with this name."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    [sheet] = [
        each for each in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet") if each.get("name") == name
    ]
    [key] = [value for attribute, value in sheet.attrib.items() if attribute.endswith("}id")]
    [target] = [
        each.get("Target", "")
        for each in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        if each.get("Id") == key
    ]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _percent_columns(data: bytes, name: str, first: int) -> dict[int, Declared]:
    """Find the columns that are formatted as percentages, numbered from the sheet's `first` filled column.

    This uses openpyxl, since calamine does not read formats.
    """
    styles = zipfile.ZipFile(io.BytesIO(data))
    if "xl/styles.xml" not in styles.namelist() or not _PERCENT_STYLE.search(styles.read("xl/styles.xml")):
        return {}
    import openpyxl

    votes: Counter[int] = Counter()
    with warnings.catch_warnings(action="ignore"):
        sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        for row in sheet.iter_rows(max_row=_ROWS_FOR_FORMATS):
            for place, cell in enumerate(row):
                if cell.value is not None and cell.data_type == "n":
                    votes[place] += 1 if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format) else -1
    return {place - first: Declared(unit=FRACTION) for place, count in votes.items() if count > 0}


def _measured_sheets(archive: zipfile.ZipFile) -> dict[str, "_SheetLayout"]:
    """Return each sheet's layout by its path. Raises InputError if this is no workbook, or it would be too large."""
    members = [member.filename for member in archive.infolist()]
    if "xl/workbook.xml" not in members:
        raise NotATableError("an archive or a document of another kind")
    if sum(member.file_size for member in archive.infolist()) > limits.TABLE_BYTES:
        raise grid.too_large(unpacked=True)
    shared = b"".join(archive.read(name) for name in members if name.lower().endswith("sharedstrings.xml"))
    lengths = [match.end() - match.start() for match in re.finditer(rb"(?s)<(?:\w+:)?t[ >].*?</(?:\w+:)?si>", shared)]
    layouts = {}
    for name in members:
        if b"sheetData" in archive.read(name):  # a sheet can have any name
            with archive.open(name) as member:
                layouts[name] = _SheetLayout(lengths)
                layouts[name].parser.ParseFile(member)
    return layouts


class _SheetLayout:
    """Notes a sheet's size and what is hidden while its XML is parsed, and refuses one that is too large.

    As in calamine, a cell or a row with no stated position follows the one before it.
    """

    def __init__(self, text_lengths: list[int]) -> None:
        self.text_lengths = text_lengths
        self.row = 0
        self.column = 0
        self.height = 0
        self.width = 0
        self.repeated = 0  # the total length of the long shared texts in the cells so far
        self.is_shared = False
        self.hidden_lines: list[int] = []
        self.hidden_columns: list[int] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self.start

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """Handle the start of an XML element: move to its cell or row, and grow the rectangle if it holds a value."""
        tag = tag.rpartition(":")[2]
        if tag == "c":
            place = attributes.get("r", "")
            letters = place.rstrip("0123456789")
            self.column = column_number(letters) if letters else self.column + 1
            self.row = int(place[len(letters) :] or self.row)
            self.is_shared = attributes.get("t") == "s"
        elif tag == "row":
            self.row = int(attributes.get("r", self.row + 1))
            self.column = 0
            if attributes.get("hidden") in ("1", "true"):
                self.hidden_lines.append(self.row)
        elif tag == "col" and attributes.get("hidden") in ("1", "true"):
            last = min(int(attributes["max"]), limits.TABLE_COLUMNS)
            self.hidden_columns = sorted({*self.hidden_columns, *range(max(0, int(attributes["min"]) - 1), last)})
        elif tag in ("v", "is"):
            self.parser.CharacterDataHandler = self.shared_text if self.is_shared else None
            if self.row > self.height or self.column > self.width:
                self.height = max(self.height, self.row)
                self.width = max(self.width, self.column)
                self.check()

    def shared_text(self, index: str) -> None:
        """Count the length of a long shared text again for each cell that uses it."""
        if index.isdigit() and int(index) < len(self.text_lengths) and self.text_lengths[int(index)] > 100:
            self.repeated += self.text_lengths[int(index)]
            self.check()

    def check(self) -> None:
        """Raise InputError if the sheet so far is past a limit."""
        if self.width > limits.TABLE_COLUMNS:
            raise grid.too_many_columns()
        if self.height > limits.TABLE_ROWS + grid.PREAMBLE_ROWS:
            raise grid.too_many_rows()
        if self.height * self.width > limits.BINARY_FILE_CELLS or self.repeated > limits.TABLE_BYTES:
            raise grid.too_large(unpacked=True)
