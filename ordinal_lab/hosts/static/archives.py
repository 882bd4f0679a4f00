"""Sets of files in memory, and their zip archives."""

import hashlib
import io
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


def digest_of(contents: Files) -> str:
    """Return a SHA-256 digest of the files' names and contents."""
    return hashlib.sha256(b"".join(name.encode() + content for name, content in sorted(contents.items()))).hexdigest()
