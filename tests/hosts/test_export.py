"""`ordinal-lab export`, with stand-ins for Pyodide and the wheels. The browser tests use the real ones."""

import gzip
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

from ordinal_lab.cli import main
from ordinal_lab.hosts.static import packages
from tests.problems import ROOT


def names_in(archive):
    if archive.suffix == ".zip":
        return zipfile.ZipFile(archive).namelist()
    return [name for name, _ in json.loads(gzip.decompress(archive.read_bytes()).partition(b"\n")[0])]


@pytest.fixture
def given(tmp_path, monkeypatch):
    folder = tmp_path / "given"
    folder.mkdir()
    with tarfile.open(folder / "pyodide-1.tgz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("package/pyodide.mjs"), io.BytesIO())
    with zipfile.ZipFile(folder / "numpy-2-py3-none-any.whl", "w") as wheel:
        wheel.writestr("numpy-2.dist-info/licenses/LICENSE.txt", "its licence")
    pins = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(folder.iterdir())}
    monkeypatch.setattr(packages, "PINS", pins)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def export(tmp_path, capsys):
    def command(*flags):
        return main(["export", str(tmp_path / "site"), *map(str, flags)]), capsys.readouterr().err

    return command


def test_an_export_replaces_its_own_files_and_no_others(export, given, tmp_path):
    site, lessons = tmp_path / "site", tmp_path / "lessons"
    site.mkdir()
    (site / "index.html").write_text("mine")
    status, message = export("--packages", given)
    assert (status, [path.name for path in site.iterdir()]) == (2, ["index.html"])
    assert "'index.html', which no export wrote" in message

    (site / "index.html").rename(site / "notes.html")
    assert export("--packages", given) == (0, "")
    assert (site / "licences" / "numpy" / "LICENSE.txt").read_text() == "its licence"
    assert (site / ".nojekyll").exists()
    first = json.loads((site / "site.json").read_bytes())
    (site / "site.json").write_text(json.dumps(first | {"files": [*first["files"], "../given/pyodide-1.tgz"]}))
    lessons.mkdir()
    (lessons / "own.toml").write_text(
        'title = "Own"\n[[steps]]\ntitle = "Step"\ntext = "Look."\nscene = "preset=disorder"'
    )
    assert export("--packages", given, "--lessons", lessons) == (0, "")
    second = json.loads((site / "site.json").read_bytes())
    assert second["runtime"] == first["runtime"]
    assert [path.name for path in site.glob("app-*")] == [second["app"]] != [first["app"]]
    assert (site / "notes.html").read_text() == "mine"
    assert (given / "pyodide-1.tgz").exists()


@pytest.mark.parametrize("has_node", [True, False])
def test_the_sources_stay_where_they_cannot_be_compiled(export, given, tmp_path, monkeypatch, has_node):
    if not has_node:  # with it, compiling fails too, since this Pyodide is a stand-in
        monkeypatch.setenv("PATH", "")
    assert export("--packages", given) == (0, "")
    [code] = (tmp_path / "site").rglob("code.bin")
    assert "ordinal_lab/text.py" in names_in(code)


def test_a_faulty_lesson_stops_the_export(export, given, tmp_path):
    (tmp_path / "broken.toml").write_text("title = ")
    status, message = export("--packages", given, "--lessons", tmp_path)
    assert (status, "broken.toml" in message, (tmp_path / "site").exists()) == (2, True, False)


def test_a_damaged_package_is_named(export, given):
    (given / "pyodide-1.tgz").write_bytes(b"cut")
    status, message = export("--packages", given)
    assert status == 2
    assert "missing or damaged: 'pyodide-1.tgz'" in message


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("no npm", "Install Node.js"),
        ("no network", "no route to the registry"),
        ("other bytes", "not the file that was pinned"),
    ],
)
def test_fetching_fails_with_the_way_out(export, given, monkeypatch, fault, words):
    def fetch(command, cwd, **_):
        for path in given.iterdir() if fault != "no network" else ():
            Path(cwd, path.name).write_bytes(b"other" if fault == "other bytes" else path.read_bytes())
        return subprocess.CompletedProcess(command, 1, "", "no route to the registry\nThe log is in a file.")

    monkeypatch.setattr(packages.subprocess, "run", fetch)
    monkeypatch.setattr(packages.shutil, "which", lambda name: None if fault == "no npm" else name)
    status, message = export()
    assert (status, words in message, "--packages" in message) == (2, True, True)
    fault = "none"
    assert export() == (0, "")
    fault = "no network"
    assert export() == (0, "")  # from the cache


def test_npm_and_pip_give_their_own_reasons_even_in_an_environment_without_pip(tmp_path):
    """Both are told to stay offline, so both fail. Only the standard library and our code are on the path."""
    venv.create(tmp_path / "bare", with_pip=False)
    [python] = (tmp_path / "bare").glob("*/python.exe" if sys.platform == "win32" else "bin/python")
    script = """
import pathlib, sys
from ordinal_lab.hosts.static import packages
for name in ("no-such-package-1.0.0.tgz", "no_such_wheel-1-py3-none-any.whl"):
    try:
        packages._fetch(name, pathlib.Path(sys.argv[1]))
    except ValueError as error:
        print(error)
"""
    offline = {"PIP_NO_INDEX": "1", "npm_config_offline": "true", "npm_config_cache": str(tmp_path / "npm")}
    command = [python, "-c", script, tmp_path]
    said = subprocess.run(
        command, cwd=ROOT, env=os.environ | offline, capture_output=True, text=True, check=True
    ).stdout
    assert "ENOTCACHED" in said or "Install Node.js" in said
    assert "No matching distribution found for no_such_wheel==1" in said
