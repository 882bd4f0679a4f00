"""Pyodide and the wheels that it needs: pinned in pins.json, fetched once by the user's npm and pip, and checked."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from importlib.util import find_spec
from pathlib import Path

from ordinal_core.errors import InputError, listed, quoted

PINS: dict[str, str] = json.loads(Path(__file__).with_name("pins.json").read_text(encoding="utf-8"))
PYTHON = "3.14"
# MarkupSafe has no wheel for the browser. Any of its wheels runs there without its extension.
PLATFORMS = "pyemscripten_2026_0_wasm32", "manylinux2014_x86_64"
_OFFLINE_ADVICE = "Or run the export on another computer, copy its folder {cache} here, and name that with --packages."


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(base) / "ordinal-lab"


def _matches_pin(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == PINS[path.name]


def _pip() -> list[str]:
    """Return the command that runs pip. An environment made without pip, as by uv, borrows Python's own copy."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if ensurepip := find_spec("ensurepip"):
        for wheel in Path(str(ensurepip.origin)).parent.glob("_bundled/pip-*.whl"):
            return [sys.executable, str(wheel / "pip")]
    if other := shutil.which("pip3") or shutil.which("pip"):
        return [other]
    raise InputError(f"The export fetches wheels with pip, which is not installed. Install it. {_OFFLINE_ADVICE}")


def _command(name: str) -> list[str]:
    """Return the npm or pip command that downloads this file into the current folder."""
    if name.endswith(".tgz"):
        if (npm := shutil.which("npm")) is None:
            raise InputError(
                f"The export fetches Pyodide with npm, which is not installed. Install Node.js. {_OFFLINE_ADVICE}"
            )
        return [npm, "pack", "--loglevel=error", "@".join(name.removesuffix(".tgz").rsplit("-", 1))]
    platforms = ["any"] if name.endswith("-any.whl") else PLATFORMS
    options = ["--no-deps", "--only-binary=:all:", f"--python-version={PYTHON}", "--disable-pip-version-check"]
    options += [f"--platform={each}" for each in platforms]
    return [*_pip(), "download", "--quiet", *options, "==".join(name.split("-")[:2])]


def _fetch(name: str, cache: Path) -> None:
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        run = subprocess.run(_command(name), cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        if not Path(folder, name).is_file():
            tool = "npm" if name.endswith(".tgz") else "pip"
            said = textwrap.indent(run.stderr.strip() or run.stdout.strip() or "(nothing)", "    ")
            raise InputError(
                f"{tool} could not fetch {name}. It said:\n{said}\nMend that, and try again. {_OFFLINE_ADVICE}"
            )
        if not _matches_pin(Path(folder, name)):
            raise InputError(
                f"{name} arrived, but is not the file that was pinned, so it was not used. {_OFFLINE_ADVICE}"
            )
        Path(folder, name).replace(cache / name)


def packages(offline_folder: Path | None = None) -> list[Path]:
    """Return the paths of all pinned packages, fetching into the cache any that are missing.

    With an `offline_folder`, they must all be there already, and nothing is fetched.
    """
    folder = offline_folder or cache_folder()
    missing = [name for name in PINS if not _matches_pin(folder / name)]
    if offline_folder and missing:
        raise InputError(
            f"In {quoted(str(folder))} these are missing or damaged: {listed(missing)}. Leave out --packages to "
            "fetch them."
        )
    try:
        for name in missing:
            print(f"Fetching {name}", flush=True)
            folder.mkdir(parents=True, exist_ok=True)
            _fetch(name, folder)
    except InputError as error:
        raise InputError(str(error).replace("{cache}", str(folder))) from None
    return [folder / name for name in PINS]
