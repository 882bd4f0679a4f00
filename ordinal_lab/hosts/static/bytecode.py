"""Compiles the site's Python during the export, so that a browser need not compile it at every visit.

Bytecode belongs to one version of Python, so the pinned Pyodide compiles it, under Node.js.
"""

import hashlib
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from ordinal_lab.hosts.static.archives import Files, digest_of, unzipped, zipped
from ordinal_lab.hosts.static.packages import cache_folder

MAX_CACHED = 12
WITHOUT_DOCSTRINGS = 2  # the level of optimisation of `python -OO`
_RUN_IN_PYODIDE = """
import fs from "node:fs";
const python = await (await import("./pyodide.mjs")).loadPyodide({ indexURL: process.cwd() });
const sources = python.toPy(new Uint8Array(fs.readFileSync("sources.zip")));
python.runPython(process.argv[1])(sources, Number(process.argv[2]));
fs.writeFileSync("compiled.zip", python.FS.readFile("/compiled.zip"));
"""
# A module that does not compile, such as a template, is left out, and so stays as source.
_COMPILE = """
import compileall, io, pathlib, py_compile, zipfile

def compile_archive(content, optimisation):
    zipfile.ZipFile(io.BytesIO(content)).extractall("/site")
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir("/site", quiet=2, legacy=True, optimize=optimisation, invalidation_mode=unchecked)
    with zipfile.ZipFile("/compiled.zip", "w") as archive:
        for path in pathlib.Path("/site").rglob("*.pyc"):
            archive.write(path, path.relative_to("/site"))

compile_archive
"""


def with_bytecode(contents: Files, pyodide: Files, optimisation: int = 0) -> Files:
    """Return the files with bytecode in place of each Python module. `pyodide` are the files of Pyodide itself.

    Without a Node.js that can run Pyodide the sources stay, and the site only starts more slowly.
    """
    sources = {name: content for name, content in contents.items() if name.endswith(".py")}
    key = hashlib.sha256(f"{digest_of(pyodide)} {digest_of(sources)} {optimisation}".encode()).hexdigest()[:20]
    cached = cache_folder() / "bytecode" / f"{key}.zip"
    try:
        compiled = unzipped(cached.read_bytes())
        with suppress(OSError):
            cached.touch()  # the cache drops what was used longest ago
    except OSError:
        compiled = _compile(sources, pyodide, optimisation)
        if compiled:
            _store(cached, zipped(compiled))
    return {name: content for name, content in contents.items() if f"{name}c" not in compiled} | compiled


def _compile(sources: Files, pyodide: Files, optimisation: int) -> Files:
    """Return the bytecode of these modules, or nothing if Node.js is missing or fails."""
    node = shutil.which("node")
    if node is None:
        return {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in (pyodide | {"sources.zip": zipped(sources)}).items():
            (folder / file).write_bytes(content)
        command = [node, "--input-type=module", "--eval", _RUN_IN_PYODIDE, _COMPILE, str(optimisation)]
        if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode != 0:
            return {}
        return unzipped((folder / "compiled.zip").read_bytes())


def _store(path: Path, content: bytes) -> None:
    """Put a file into the cache, whole or not at all, and drop the oldest. The export works without a cache."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as unfinished:
            unfinished.write(content)
        Path(unfinished.name).replace(path)
        newest_first = sorted(path.parent.glob("*.zip"), key=lambda each: -each.stat().st_mtime)
        for old in newest_first[MAX_CACHED:]:
            old.unlink()
