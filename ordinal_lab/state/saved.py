"""The browser's copy of the work: the whole state as versioned JSON, beside the files that it names."""

from collections.abc import Iterable, Mapping

import msgspec

from ordinal_core.data import documents
from ordinal_core.errors import InputError, listed
from ordinal_lab.state.files import LARGEST_KEPT, File, Files
from ordinal_lab.state.parts import Key, Part, State

KIND = "ordinal-lab work"
VERSION = 1
LARGEST_STATE = 4 * 2**20


def save(state: State) -> tuple[str, dict[str, File]]:
    """The JSON, and by their digests the files that are small enough to keep."""
    parts = [[scope, kind.__name__, part.saved[0]] for (scope, kind), part in state.parts.items()]
    text = msgspec.json.encode({"format": KIND, "version": VERSION, "parts": parts}).decode()
    return text, {file.digest: file for part in state.parts.values() for file in part.files if file.is_kept}


def lasting(state: State, kinds: Iterable[type[Part]]) -> dict[str, str]:
    """The JSON of the parts that outlast the tab. Each kind has its own, so that two tabs seldom write the same one."""
    own = {kind: {key: part for key, part in state.parts.items() if key[1] is kind} for kind in kinds if kind.lasting}
    return {kind.__name__: save(State(parts))[0] for kind, parts in own.items() if parts}


def load(content: bytes, contents: Mapping[str, bytes], kinds: Iterable[type[Part]]) -> tuple[State, list[str]]:
    """The state, and a notice for what had to be left out. A part that cannot be read costs only itself."""
    by_name, files = {kind.__name__: kind for kind in kinds}, Files(contents)
    parts: dict[Key, Part] = {}
    faults = []
    try:
        with documents.reading(content, KIND, VERSION) as document:
            for scope, name, saved in documents.sequence(document["parts"], "parts", 5_000):
                try:
                    part = by_name[name].load(saved, files)
                except (ValueError, TypeError, LookupError, AttributeError):
                    faults.append("Some of the work that this browser kept is damaged, and was left out.")
                else:
                    parts[str(scope), type(part)] = part
    except InputError as error:
        faults.append(f"What this browser kept could not be restored. {error}")
    if files.missing:
        names = list(dict.fromkeys(filter(None, files.missing)))
        faults.append(
            f"Open {listed(names) if names else 'your scene file or table'} again. The server no longer has it, and "
            f"this browser did not keep it: it keeps files of up to {LARGEST_KEPT // 2**20} MB, if it has room."
        )
    return State(parts), list(dict.fromkeys(faults))
