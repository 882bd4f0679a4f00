"""Keeps one tab's lasting parts in step with the browser's storage, which all of its tabs share.

A lasting part is one that outlasts its tab and belongs to all tabs: an answer, the student or the deck. Other parts
are stored too, but only for their own tab.

Each lasting part is one entry in the storage. The browser reports every entry whose text has changed, whichever tab
wrote it. It carries out a write only if the entry still has the text that the write was based on. Otherwise the report
of the newer text arrives here, the two are merged, and the result is written instead.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ordinal_lab.state import saved
from ordinal_lab.state.parts import Key, Part, State, default


def entry_name(key: Key) -> str:
    """Return the name under which the browser stores the part."""
    scope, kind = key
    return f"{kind.__name__} {scope}" if scope else kind.__name__


@dataclass(frozen=True)
class Version:
    """A value of a part, and its text in the browser. A part that has its default value has no entry, and no text."""

    part: Part
    text: str | None = None


@dataclass(frozen=True)
class OutsideChange:
    """A change made in another tab, which took the part at `key` from `base` to `theirs`."""

    key: Key
    base: Part
    theirs: Part

    def applied_to(self, mine: Part) -> Part:
        return mine.merged(self.base, self.theirs)


@dataclass
class LastingEntries:
    """Tracks the browser's entries for one tab.

    `stored` is what the browser last reported. `pending_writes` are the writes that it has not reported back yet.
    """

    kinds: Iterable[type[Part]]
    stored: dict[Key, Version] = field(default_factory=dict)
    pending_writes: dict[Key, list[Version]] = field(default_factory=dict)

    def _stored(self, key: Key) -> Version:
        return self.stored.get(key) or Version(default(key[1]))

    def take_new_writes(self, state: State) -> dict[str, dict[str, str | None]]:
        """Return, by their names, the entries that this tab has changed and has not yet asked the browser to write."""
        writes = {}
        for key in {*self.stored, *self.pending_writes, *(key for key in state.parts if key[1].lasting)}:
            part = state.parts.get(key) or default(key[1])
            latest = self.pending_writes[key][-1] if self.pending_writes.get(key) else self._stored(key)
            if part is latest.part or part == latest.part:
                continue
            text = None if part == default(key[1]) else saved.as_json({key: part})
            self.pending_writes.setdefault(key, []).append(Version(part, text))
            writes[entry_name(key)] = {"text": text, "basedOn": self._stored(key).text}
        return writes

    def receive(self, texts: Mapping[str, str | None], is_full_snapshot: bool) -> tuple[list[OutsideChange], list[str]]:
        """Take in the browser's report. Return what other tabs have changed, and a notice for each damaged entry.

        A report that `is_full_snapshot` begins a connection. It lists every entry, and no earlier write is under way.
        """
        reported = self._by_key(texts)
        if is_full_snapshot:
            reported = dict.fromkeys(self.stored) | reported
        changes = []
        notices = []
        for key, text in reported.items():
            if self._confirms_own_write(key, text) or text == self._stored(key).text:
                continue
            base = self._stored(key).part
            theirs = default(key[1])
            if text is not None:
                loaded, faults = saved.load(text.encode(errors="replace"), {}, [key[1]])
                theirs = loaded.parts.get(key, base)
                notices += faults
            self.stored[key] = Version(theirs, text)
            self.pending_writes.pop(key, None)
            changes.append(OutsideChange(key, base, theirs))
        if is_full_snapshot:
            self.pending_writes.clear()
        return changes, notices

    def _by_key(self, texts: Mapping[str, str | None]) -> dict[Key, str | None]:
        """Map the entries' names to keys, skipping the kinds of part that this host does not have."""
        kinds = {kind.__name__: kind for kind in self.kinds if kind.lasting}
        by_key = {}
        for name, text in texts.items():
            kind, _, scope = name.partition(" ")
            if kind in kinds:
                by_key[scope, kinds[kind]] = text
        return by_key

    def _confirms_own_write(self, key: Key, text: str | None) -> bool:
        pending_writes = self.pending_writes.get(key, [])
        for place, version in enumerate(pending_writes):
            if version.text == text:
                self.stored[key] = version
                del pending_writes[: place + 1]
                return True
        return False
