"""Each limit refuses with a message, in a process that cannot take more than 1.2 GB."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.problems import ROOT

# Importing the command takes longer than most refusals. So one capped interpreter does that, and then forks a fresh
# process for each path that it reads. A fork inherits the cap, and the memory that already counts against it.
CAPPED = """
import os, resource, sys
os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # its own reserves 1 GB if the processor's threads leave that much
resource.setrlimit(resource.RLIMIT_DATA, (1200 * 2**20,) * 2)
import ordinal_lab.cli.fit_command
from ordinal_lab.cli import main

for path in map(str.rstrip, sys.stdin):
    if os.fork() == 0:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.dup2(os.open(path + ".stderr", os.O_WRONLY | os.O_CREAT), 2)
        os._exit(main(["fit", path]))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.fixture(scope="module")
def capped_fit():
    """A function that runs `ordinal-lab fit` on a path under the cap, and returns its status and standard error."""
    command = [sys.executable, "-c", CAPPED]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as parent:

        def fit(path):
            print(path, file=parent.stdin, flush=True)
            status = int(parent.stdout.readline())
            return status, Path(f"{path}.stderr").read_text()

        yield fit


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
def test_refused_under_a_cap_on_memory(name, tmp_path, capped_fit):
    make, cause = TOO_MUCH[name]
    path = tmp_path / "table.csv"
    path.write_bytes(make())
    status, message = capped_fit(path)
    path.unlink()
    assert (status, message.count("\n")) == (2, 1), message
    assert cause in message
