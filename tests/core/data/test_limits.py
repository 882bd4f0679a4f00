"""Each limit refuses with a message, in a process that cannot take more than 1.2 GB."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tests.problems import ROOT

CAPPED = """
import os, resource, sys
os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # its own reserves 1 GB if the processor's threads leave that much
resource.setrlimit(resource.RLIMIT_DATA, (1200 * 2**20,) * 2)
from ordinal_lab.cli import main
sys.exit(main(sys.argv[1:]))
"""


def sheet(cells):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for place in ("A1", *cells):
        book.active[place] = 1
    book.save(output)
    return output.getvalue()


def archive(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return output.getvalue()


def repeated_text():
    cells = b"<sheetData>%b</sheetData>" % (b'<c r="A1" t="s"><v>0</v></c>' * 10_000)
    return archive(
        {
            "xl/workbook.xml": "",
            "xl/sharedStrings.xml": f"<si><t>{'x' * 30_000}</t></si>",
            "xl/worksheets/sheet1.xml": cells,
        }
    )


def without_places():
    """Cells need not say where they are: one long row, and many rows, span a huge rectangle."""
    rows = b"<row>%b</row>" % (b"<c><v>1</v></c>" * 900) + b"<row><c><v>1</v></c></row>" * 200_000
    with zipfile.ZipFile(io.BytesIO(sheet([]))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    return archive(members | {"xl/worksheets/sheet1.xml": b"<worksheet><sheetData>%b</sheetData></worksheet>" % rows})


TOO_MUCH = {
    "cells without places": (without_places, "when unpacked"),
    "bytes": (lambda: bytes(200 * 2**20 + 1), "200 MB"),
    "rows": (lambda: b"a,y\n" + b"1,2\n" * 1_000_001, "1,000,000 rows"),
    "columns": (lambda: (b"1," * 1_000 + b"1\n") * 3, "1,000 columns"),
    "one endless line": (lambda: b"1," * 50_000_000, "1,000 columns"),
    "ranks": (lambda: b"".join(b"%d,%d\n" % (i % 3, i) for i in range(51)), "50 ranks"),
    "pairs": (lambda: b"".join(b"%d,%d\n" % (i % 3, i % 50) for i in range(410_000)), "20,000,000 pairs"),
    "unpacked": (lambda: archive({"xl/workbook.xml": bytes(201 * 2**20)}), "when unpacked"),
    "one text in every cell": (repeated_text, "when unpacked"),
    "far corner": (lambda: sheet(["XFD1048576"]), "1,000 columns"),
    "empty rectangle": (lambda: sheet(["ALL999999"]), "when unpacked"),
    "picture": (lambda: b"\xff\xd8\xff\xe0" + bytes(range(256)), "a picture"),
    "zip": (lambda: archive({"data.csv": "a,b"}), "an archive"),
    "gzip": (lambda: gzip.compress(b"a,b\n1,2"), "an archive"),
    "binary": (lambda: bytes(range(256)) * 9, "binary data"),
    "empty": (lambda: b"", "no rows"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_refused_under_a_cap_on_memory(name, tmp_path):
    make, cause = TOO_MUCH[name]
    (path := tmp_path / "table.csv").write_bytes(make())
    finished = subprocess.run([sys.executable, "-c", CAPPED, "fit", path], cwd=ROOT, capture_output=True, text=True)
    path.unlink()
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1), finished.stderr
    assert cause in finished.stderr
