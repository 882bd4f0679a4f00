"""Saving and loading the work that the browser stores: versioned JSON, and the files that it refers to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from ordinal_core.data import documents
from ordinal_core.errors import InputError, quoted
from ordinal_lab.state.fields import Attachment, Maybe, Several, Text
from ordinal_lab.state.files import File, Files
from ordinal_lab.state.parts import Key, Part, State, setting

KIND = "ordinal-lab work"
VERSION = 2
MAX_LOSSES = 20
MAX_PARTS = 20_000


@dataclass(frozen=True)
class Losses(Part):
    """Notices of work that could not be restored. They are shown until the user dismisses them."""

    notices: tuple[str, ...] = setting((), Several(Text(), MAX_LOSSES), name="losses", linked=False)

    def adding(self, notices: Iterable[str]) -> "Losses":
        """Return a copy with these notices added, without repeats."""
        return Losses(tuple(dict.fromkeys([*self.notices, *notices]))[:MAX_LOSSES])


@dataclass(frozen=True)
class BeingOpened(Part):
    """A file that is still being read. Its scope is the page's route, a space, and the event that opens the file."""

    file: File | None = setting(None, Maybe(Attachment()), name="being_opened", linked=False)


def lost_file_notice(name: str) -> str:
    what = quoted(name) if name else "your scene file or table"
    return f"Open {what} again. The server no longer has it, and this browser had not stored it."


def as_json(parts: Mapping[Key, Part]) -> str:
    """Write these parts as one versioned JSON document."""
    written = [[scope, kind.__name__, part.saved[0]] for (scope, kind), part in parts.items()]
    return msgspec.json.encode({"format": KIND, "version": VERSION, "parts": written}).decode()


def save(state: State) -> tuple[str, dict[str, File]]:
    """Return the tab's own work as JSON, and its files by their digests, if they are small enough to store.

    The lasting parts are left out, because each of those is stored by itself.
    """
    parts = {key: part for key, part in state.parts.items() if not part.lasting}
    files = {file.digest: file for part in parts.values() for file in part.files if file.fits_in_browser}
    return as_json(parts), files


def load(content: bytes, contents: Mapping[str, bytes], kinds: Iterable[type[Part]]) -> tuple[State, list[str]]:
    """Return the saved state, and a notice for what was left out. A damaged part does not affect the others."""
    by_name = {kind.__name__: kind for kind in kinds}
    files = Files(contents)
    parts: dict[Key, Part] = {}
    faults = []
    try:
        with documents.reading(content, KIND, VERSION) as document:
            entries = documents.convert(document["parts"], list, "a list of parts")
            documents.check_count(entries, "parts", MAX_PARTS)
            for entry in entries:
                try:
                    scope, name, saved = msgspec.convert(entry, tuple[str, str, Any])
                    part = by_name[name].load(saved, files)
                except (ValueError, TypeError, LookupError, AttributeError):
                    faults.append("Some of the work that this browser kept is damaged, and was left out.")
                else:
                    parts[scope, type(part)] = part
    except InputError as error:
        faults.append(f"What this browser kept could not be restored. {error}")
    # The points that were read from a table are a file with no name, and come back with that table.
    named = [name for name in files.missing if name]
    faults += [lost_file_notice(name) for name in named or files.missing]
    return State(parts), list(dict.fromkeys(faults))
