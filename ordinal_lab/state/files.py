"""The files in a user's work. The browser keeps each one once, under its digest."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

LARGEST_KEPT = 50 * 2**20


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def is_kept(self) -> bool:
        return len(self.content) <= LARGEST_KEPT


class MissingFileError(Exception):
    """The browser did not hand back a file that the work names. Its argument is the file's name."""


class Files:
    """What saving adds files to, and what loading finds their `contents` in. `missing` are the names not found."""

    def __init__(self, contents: Mapping[str, bytes] | None = None) -> None:
        self.contents = contents or {}
        self.added: dict[str, File] = {}
        self.missing: list[str] = []

    def add(self, file: File) -> list[str]:
        self.added[file.digest] = file
        return [file.name, file.digest]

    def find(self, name: str, digest: str) -> File:
        if digest not in self.contents:
            self.missing.append(name)
            raise MissingFileError(name)
        return File(name, self.contents[digest])
