"""Sets of files in memory, and their archives."""

import gzip
import hashlib
import io
import json
import zipfile

Files = dict[str, bytes]


def zipped(contents: Files) -> bytes:
    """Return a zip archive. The same contents always give the same bytes."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in sorted(contents.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def bundled(contents: Files) -> bytes:
    """Return the files in the form that web/bundles.js reads, ten times as fast as Pyodide unpacks a zip archive.

    One line of JSON lists each file's name and size, their contents follow, and gzip compresses it all.
    """
    names = sorted(contents)
    index = json.dumps([[name, len(contents[name])] for name in names])
    return gzip.compress(b"".join([index.encode(), b"\n", *(contents[name] for name in names)]), 6, mtime=0)


def digest_of(contents: Files) -> str:
    """Return a SHA-256 digest of the files' names and contents."""
    return hashlib.sha256(b"".join(name.encode() + content for name, content in sorted(contents.items()))).hexdigest()
