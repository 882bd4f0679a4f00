"""Writing the static site. Its two large folders are named by their content, and site.json says which are current."""

import json
import re
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from ordinal_core.errors import InputError, listed, quoted
from ordinal_lab.features.pages import full_app, static_site
from ordinal_lab.features.stories.catalogue import in_folder
from ordinal_lab.figures.style import THEMES
from ordinal_lab.hosts.static import engine
from ordinal_lab.hosts.static.archives import Files, bundled, digest_of, unzipped, zipped
from ordinal_lab.hosts.static.bytecode import WITHOUT_DOCSTRINGS, with_bytecode
from ordinal_lab.hosts.static.on_demand import ON_DEMAND
from ordinal_lab.hosts.static.packages import packages
from ordinal_lab.state.points import source_points
from ordinal_lab.state.scene_file import points_part

KIND = "ordinal-lab site"
MANIFEST = "site.json"
LACKS = (
    "This is Ordinal Lab with no server: it all runs in your browser. Models on more than two columns, "
    "experiments, cvxopt and the pages beyond ranks are in the full "
    "app. To get it, install Python 3.11 or newer, get Ordinal Lab's source from whoever gave you this link, and in "
    "its folder run “make run”."
)
_ABSENT_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>{title} · Ordinal Lab</title>
<main style="font: 1.1rem/1.5 sans-serif; max-width: 40rem; margin: 2rem auto; padding: 0 1rem">
<h1>“{title}” needs the full app</h1><p>{lacks}</p><p><a href="../">Open the Playground</a></p></main></html>
"""
_WEB = Path(__file__).with_name("web")
_PYODIDE = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"
# Plotly's partial bundle has the two kinds of trace that we draw, and starts in a third of the full one's time.
_RUNTIME = {*_PYODIDE, "plotly-gl2d.min.js"}
# These packages name their licence, but do not hold its text.
_LICENCES = {"MPL-2.0": "pyodide", "Python-2.0": "python", "MIT": "latex2mathml"}
# Their loaders need pandas and scikit-learn.
_WRITTEN_PRESETS = "tips", "diabetes"
_UNUSED = re.compile(
    r"/(tests|testing|f2py|fft|polynomial|include|_pyinstaller)/|\.data/|\.(pyi|a|pxd|c|h)$|linux-gnu\.so$"
)
# NumPy imports these at its start, and they only give docstrings to its compiled functions.
_ONLY_DOCSTRINGS = "numpy/_core/_add_newdocs.py", "numpy/_core/_add_newdocs_scalars.py"
_NOT_RUN = re.compile(r"__pycache__|/(streamlit|notebook|cli|site|web|stage|estimators)(/|\.py$)")
_LICENCE = re.compile(r"\.dist-info/(.*/)?(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)


def _members(package: Path) -> Iterator[tuple[str, bytes]]:
    if package.suffix == ".whl":
        yield from unzipped(package.read_bytes()).items()
        return
    with tarfile.open(package) as archive:
        for member in archive:
            if content := archive.extractfile(member):
                yield member.name.removeprefix("package/"), content.read()


def _third_party(sources: list[Path]) -> tuple[Files, Files, Files]:
    """Return the files of Pyodide and Plotly, those of the Python libraries, and the licences of all."""
    runtime: Files = {}
    libraries: Files = {}
    licences: Files = {}
    for package in sources:
        for name, content in _members(package):
            if package.suffix != ".whl":
                if name in _RUNTIME:
                    runtime[name] = content
                if name == "LICENSE":
                    licences[f"{package.name.rsplit('-', 1)[0]}/{name}"] = content
                if name.startswith("licenses/") and (kind := Path(name).stem) in _LICENCES:
                    licences[f"{_LICENCES[kind]}/LICENSE.txt"] = json.loads(content)["licenseText"].encode()
            elif _LICENCE.search(name):
                project = package.name.split("-")[0]
                file = name.partition(".dist-info/")[2].removeprefix("licenses/")
                licences[f"{project}/{file}"] = content
            elif name in _ONLY_DOCSTRINGS:
                libraries[name] = b""
            elif not _UNUSED.search(name):
                libraries[name] = content
    licences["VERSIONS.txt"] = "".join(f"{package.name}\n" for package in sources).encode()
    return runtime, libraries, licences


def _python_archives(code: Files, libraries: Files, runtime: Files) -> tuple[Files, Files]:
    """Return the archive of our code, and those of the libraries and the standard library, all as bytecode."""
    pyodide = {name: content for name, content in runtime.items() if name in _PYODIDE}
    groups: dict[str, Files] = {}
    for name, content in with_bytecode(libraries, pyodide, WITHOUT_DOCSTRINGS).items():
        package = name.partition("/")[0]
        groups.setdefault(package if package in ON_DEMAND else "", {})[name] = content
    # What is fetched in the middle of an import is a zip archive, since a browser decompresses only asynchronously.
    theirs = {"libraries.bin": bundled(groups.pop("", {}))}
    theirs |= {f"{package}.zip": zipped(contents) for package, contents in groups.items()}
    if "python_stdlib.zip" in pyodide:
        standard_library = unzipped(pyodide["python_stdlib.zip"])
        theirs["python_stdlib.zip"] = zipped(with_bytecode(standard_library, pyodide, WITHOUT_DOCSTRINGS))
    # Our docstrings stay, since a dataclass that has none takes time to make one up.
    return {"code.bin": bundled(with_bytecode(code, pyodide))}, theirs


def _tree(folder: Path, prefix: str) -> Files:
    return {
        f"{prefix}{path.relative_to(folder).as_posix()}": path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def _code(lessons: Path | None) -> Files:
    """Return what the browser's Python needs of ours: the modules, the lessons and the written presets."""
    code = {
        name: content
        for package in ("ordinal_core", "ordinal_lab")
        for name, content in _tree(Path(str(files(package))), f"{package}/").items()
        if not _NOT_RUN.search(name)
    }
    code |= {f"presets/{name}.json": json.dumps(points_part(source_points(name))).encode() for name in _WRITTEN_PRESETS}
    if lessons:
        if faults := in_folder(lessons)[1]:
            raise InputError("\n".join(["Nothing was written, because of these faults in your lessons:", *faults]))
        code |= {
            f"lessons/{path.name}": path.read_bytes() for path in lessons.iterdir() if path.suffix in (".toml", ".json")
        }
    return code


def _web_files() -> Files:
    """Return our scripts and styles, and the pages' opening views."""
    web = {name: content for name, content in _tree(_WEB, "").items() if name != "index.html"}
    first = {f"first/{route}": update for route in static_site().pages if (update := engine.first_update(route))}
    stage = {
        name: content
        for name, content in _tree(Path(str(files("ordinal_lab.stage") / "static")), "stage/").items()
        if not name.endswith(".ts")
    }
    return web | first | stage


def _entry_pages() -> Files:
    """Return an HTML page for every route of the full app, so that none of its links ends at "not found"."""
    opening = (_WEB / "index.html").read_bytes()
    pages = {"index.html": opening}
    for route, page in full_app().pages.items():
        if route in static_site().pages:
            pages[f"{route}/index.html"] = opening.replace(b'data-root="./"', b'data-root="../"')
        else:
            pages[f"{route}/index.html"] = _ABSENT_PAGE.format(title=page.title, lacks=LACKS).encode()
    return pages


def _folder_name(kind: str, contents: Files) -> str:
    return f"{kind}-{digest_of(contents)[:10]}"


def _own_files(target: Path) -> set[str]:
    """Return the files of an earlier export in this folder, less any name that would lead out of it."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        manifest = json.loads((target / MANIFEST).read_bytes())
        if manifest["format"] == KIND:
            return {
                MANIFEST,
                *(name for name in manifest["files"] if (target / name).resolve().is_relative_to(target.resolve())),
            }
    return set()


def _holds_other(path: Path, content: bytes) -> bool:
    """Whether something is at this path that writing the content would destroy."""
    return path.exists() and not (path.is_file() and path.read_bytes() == content)


def _write(target: Path, site: Files) -> None:
    """Write the site's files. site.json goes last, so that a visitor never meets half an export."""
    own = _own_files(target)
    if foreign := [name for name in site if name not in own and _holds_other(target / name, site[name])]:
        raise InputError(
            f"{quoted(str(target))} already has {listed(foreign)}, which no export wrote. Nothing was written. "
            "Choose another folder, or move that away."
        )
    for name, content in site.items():
        path = target / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_bytes() != content:  # an unchanged file keeps its date, and so stays cached
            path.write_bytes(content)
    for name in own - site.keys():
        (target / name).unlink(missing_ok=True)
        for folder in Path(name).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (target / folder).rmdir()


def export(target: Path, lessons: Path | None = None, given: Path | None = None) -> int:
    """Write the static site into `target`, and return its size in bytes."""
    code = _code(lessons)
    runtime, libraries, licences = _third_party(packages(given))
    our_archives, their_archives = _python_archives(code, libraries, runtime)
    app = _web_files() | our_archives
    # Many servers know no type for ".mjs", and a browser runs no module without one.
    runtime = {name.replace(".mjs", ".js"): content for name, content in runtime.items()} | their_archives
    names = {"app": _folder_name("app", app), "runtime": _folder_name("runtime", runtime)}
    groups = (names["app"], app), (names["runtime"], runtime), ("licences", licences)
    site = {f"{folder}/{name}": content for folder, contents in groups for name, content in contents.items()}
    site |= _entry_pages()
    site[".nojekyll"] = b""  # GitHub Pages then serves every file as it is
    pages = {
        route: {"title": each.title, "hasPicture": each.view is not None, **vars(each.layout)}
        for route, each in static_site().pages.items()
    }
    modules = [name for name in app if name.startswith("stage/") and name.endswith(".js")]
    shown = {"pages": pages, "lacks": LACKS, "themes": THEMES}
    manifest = {
        "format": KIND,
        **names,
        **shown,
        "modules": modules,
        "first": [name for name in app if name.startswith("first/")],
        "files": sorted(site),
    }
    site[MANIFEST] = json.dumps(manifest).encode()
    try:
        _write(target, site)
    except OSError as error:
        raise InputError(
            f"Cannot write {quoted(str(error.filename))}: {error.strerror}. Choose another folder."
        ) from None
    return sum(map(len, site.values()))
