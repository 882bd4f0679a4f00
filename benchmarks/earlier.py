"""An earlier commit of this project, as the peer of a benchmark."""

import io
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.harness import ROOT

RELEASE = "ef47a4e"


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    """Yield a temporary folder with the files of that commit. Python imports its code when run there."""
    archive = subprocess.run(["git", "archive", "--format=zip", commit], cwd=ROOT, capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as name:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(name)
        yield Path(name)
