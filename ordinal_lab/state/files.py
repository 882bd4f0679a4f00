"""The files in a user's work. The browser stores each one once, under its SHA-256 digest."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

LARGEST_STORED_MB = 50
LARGEST_STORED = LARGEST_STORED_MB * 2**20


@dataclass(frozen=True)
class File:
    """A file that the user has opened, held in memory."""

    name: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def size_in_words(self) -> str:
        size = len(self.content)
        return f"{size / 2**20:,.1f} MB" if size >= 2**20 else f"{max(1, round(size / 2**10)):,} kB"

    @property
    def fits_in_browser(self) -> bool:
        """Whether the file is small enough for the browser to store."""
        return len(self.content) <= LARGEST_STORED


class MissingFileError(Exception):
    """The browser did not send back a file that the work refers to. The argument is the file's name."""


class Files:
    """The files that go with saved work.

    Saving collects them in `added`. Loading looks them up in `contents` by digest, and lists the names of those that
    are not there in `missing`.
    """

    def __init__(self, contents: Mapping[str, bytes] | None = None) -> None:
        self.contents = contents or {}
        self.added: dict[str, File] = {}
        self.missing: list[str] = []

    def add(self, file: File) -> list[str]:
        """Collect a file, and return the name and digest by which the JSON refers to it."""
        self.added[file.digest] = file
        return [file.name, file.digest]

    def find(self, name: str, digest: str) -> File:
        if digest not in self.contents:
            self.missing.append(name)
            raise MissingFileError(name)
        return File(name, self.contents[digest])
