"""A damaged binary file gives a table or a refusal, and never ends the process that was asked to read it."""

import io
import itertools
import os
import random
import sys
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from ordinal_core import load_model, read_dataset
from ordinal_core.data.table.cost import reading_cost
from ordinal_core.data.table.read import read_table
from ordinal_core.errors import InputError
from ordinal_core.processes import ProcessFailedError, isolated
from ordinal_lab.features.tables.uploads import Tables
from ordinal_lab.hosts.workers import Workers
from ordinal_lab.state.scene import Plane
from tests.core.data.test_dialects import workbook
from tests.core.data.test_limits import sheet
from tests.helpers import ManualRunner, opened, upload
from tests.problems import FILES, ROOT

CRASHING = FILES / "damaged" / "one-byte-changed.sav"
KINDS = ("sav", "zsav", "dta", "xls", "xlsx")
FILES_PER_KIND = 60


def sample(kind, folder):
    rows = [[1.5 + i * 7 % 11, ["cat", "dog"][i % 2], 4.25 + i * 5 % 7, 1 + i % 3] for i in range(24)]
    names, path = ["hours", "pet", "sleep", "grade"], folder / f"sample.{kind}"
    frame, labels = pd.DataFrame(rows, columns=names), {"grade": {1: "low", 2: "medium", 3: "high"}}
    if kind in ("xls", "xlsx"):
        return workbook({"Notes": [["Read me"]], "Data": [names, *rows]}, kind)
    if kind == "dta":
        frame.to_stata(path, write_index=False, value_labels=labels, version=118)
    else:
        pyreadstat.write_sav(
            frame, path, variable_value_labels=labels, missing_ranges={"hours": [-7]}, compress=kind == "zsav"
        )
    return path.read_bytes()


def with_changed_bytes(content, rng):
    changed = bytearray(content)
    for _ in range(rng.choice([1, 1, 3, 10])):
        changed[rng.randrange(len(changed))] = rng.choice([0, 127, 255, rng.randrange(256)])
    return bytes(changed)


def damaged(content, rng):
    """Half of the xlsx files are damaged inside the archive, since its checksums keep other damage from the reader."""
    if not content.startswith(b"PK") or rng.random() < 0.5:
        return with_changed_bytes(content, rng)
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output, "w") as new:
        victim = rng.choice([name for name in old.namelist() if name.startswith("xl/")])
        for name in old.namelist():
            new.writestr(name, with_changed_bytes(old.read(name), rng) if name == victim else old.read(name))
    return output.getvalue()


def outcome_of_upload(workers, name, content):
    """Upload the file to the Playground, and wait until it is taken or refused."""
    work, changed = opened(runner=workers), threading.Event()
    work.results.notify = changed.set
    before = work.state
    upload(work, "upload", name, content)
    work.refresh()
    while not work.refusal and not work.context()[Plane].upload:
        assert not work.results.is_stopped, f"{name} ended its worker"
        assert changed.wait(120), f"{name} is never answered"
        changed.clear()
        work.refresh()
    work.results.set_job(None)
    if work.refusal is None:
        return "table"
    assert work.refusal.text.startswith(f"'{name}' was not opened, and your work is unchanged. ")
    assert work.state.parts == before.parts
    return "refusal"


@pytest.fixture(scope="module")
def workers():
    made = Workers()
    yield made
    made.close()


@pytest.mark.parametrize("kind", KINDS)
def test_every_damaged_file_gives_a_table_or_a_refusal(kind, workers, tmp_path):
    content = sample(kind, tmp_path)

    def outcome(seed):
        return outcome_of_upload(workers, f"{seed}.{kind}", damaged(content, random.Random(f"{kind} {seed}")))

    with ThreadPoolExecutor(2) as users:
        assert Counter(users.map(outcome, range(FILES_PER_KIND))).keys() == {"table", "refusal"}
    assert outcome_of_upload(workers, f"whole.{kind}", content) == "table"


def test_a_file_that_crashes_its_reader_is_refused_by_the_app_the_command_and_the_library(workers, run):
    assert outcome_of_upload(workers, CRASHING.name, CRASHING.read_bytes()) == "refusal"
    message = "Cannot read 'one-byte-changed.sav'. This SPSS file is damaged or cut short. Save it again, or export"
    assert run("fit", CRASHING) == (2, "", f"{message} it as CSV.\n")
    for read in (read_dataset, load_model(ROOT / "tests/formats/model-1.json").predict):
        with pytest.raises(InputError, match=message):
            read(CRASHING)


@pytest.mark.parametrize("kind", KINDS)
def test_even_a_small_binary_file_is_read_by_a_job(kind, tmp_path):
    runner = ManualRunner()
    work = opened("data", runner)
    assert upload(work, "table", "small", sample(kind, tmp_path))[Tables].table is None
    runner.drain(work)
    assert (runner.submitted[0], work.context()[Tables].table.label) == ("Reading 'small'", "grade")


@pytest.mark.parametrize(
    ("produce", "arguments"),
    [
        (os.abort, ()),
        (sum, (range(10**15),)),
        (time.sleep, (10**6,)),
        (itertools.repeat, ()),
        pytest.param(
            bytearray, (2**30,), marks=pytest.mark.skipif(sys.platform != "linux", reason="the limit is Linux's")
        ),
    ],
    ids=["crash", "endless native loop", "hang", "exception", "memory"],
)
def test_an_isolated_function_fails_alone(produce, arguments):
    with pytest.raises(ProcessFailedError):
        next(isolated(produce, arguments, seconds=1, memory=2**28))


def test_pyodide_reads_a_workbook_without_a_process(tmp_path, monkeypatch):
    content = sample("xlsx", tmp_path)
    expected = read_table(content)
    monkeypatch.setattr("sys.platform", "emscripten")
    monkeypatch.delattr("subprocess.Popen")
    assert (read_table(content).names, len(read_table(content))) == (expected.names, 24)


def test_the_estimate_for_a_packed_file_follows_its_cells_and_not_its_size(tmp_path):
    pyreadstat.write_sav(pd.DataFrame(np.ones((50_000, 20))).add_prefix("v"), tmp_path / "ones", compress=True)
    packed = (tmp_path / "ones").read_bytes()
    without_row_count = packed[:80] + b"\xff" * 4 + packed[84:]
    for content in (packed, without_row_count):
        seconds, memory = reading_cost(content)
        assert (len(content) < 10_000, seconds > 2, memory > 100 * 2**20) == (True, True, True)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b"<c><v>1</v></c>" * 1_000_000)
    seconds, memory = reading_cost(output.getvalue())
    assert (output.tell() < 50_000, seconds > 2, memory > 100 * 2**20) == (True, True, True)


def test_the_estimate_for_a_sheet_with_a_stray_cell_counts_its_empty_rectangle():
    assert reading_cost(sheet(["ALK19000"]))[1] > 32 * 999 * 19_000 > 10 * reading_cost(sheet(["B2"]))[1]
