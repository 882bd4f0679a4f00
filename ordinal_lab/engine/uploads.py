"""The one flow for files: opening one, changing the choices about a table, and reading it as a task.

The reader's libraries are slow to import, so they load only once there is a file.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ordinal_core.data.table.options import ReadOptions
from ordinal_core.data.table.signatures import other_kind
from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.engine.tasks import Task
from ordinal_lab.state.fields import Attachment, Maybe
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.upload import READING, Upload, Uploaded

if TYPE_CHECKING:
    from ordinal_core.data.table.columns import Table
    from ordinal_lab.engine.forms import Form

SECONDS_PER_BYTE, MEMORY_PER_BYTE, PACKING = 4e-7, 12, 5
_PLACES = {
    "scene": "Open it in the Playground, under Share.",
    "model": "Open it on the page Your data, under “Open a saved model”.",
    "table": "Upload it on the page Your data, or in the Playground under Upload.",
}


@dataclass(frozen=True)
class Purpose:
    """What a table is read for: two columns `on_plane`, documents with `queries`, or all its features."""

    on_plane: bool = False
    queries: bool = False
    needs_order: bool = True


PLANE, FEATURES, DOCUMENTS = Purpose(on_plane=True), Purpose(), Purpose(queries=True)


@dataclass(frozen=True)
class Tables(Part):
    """The table of the page Your data. It is declared here, since a plane's first upload starts from it."""

    table: Upload | None = setting(None, Maybe(Uploaded()), fit=True, linked=False)


def file_of(event: Event) -> File:
    return Attachment().read("file", event["value"])


def not_opened(file: File, error: InputError) -> InputError:
    return InputError(f"{quoted(file.name)} was not opened, and your work is unchanged. {error}")


def replaced(old: str, new: str) -> str:
    return f"{quoted(new)} has taken the place of {quoted(old)}. Undo brings that one back, with your choices."


def _saved_kind(file: File) -> str | None:
    found = re.match(rb'\W{0,9}"format":\s*"ordinal-lab (scene|model)"', file.content[:200])
    return found[1].decode() if found else None


def expect_saved(file: File, wanted: str) -> None:
    """Refuse a file that is plainly not a saved `wanted`, "scene" or "model", by saying what it is."""
    if (found := _saved_kind(file)) not in (None, wanted):
        raise InputError(f"It is a {found} file, not a {wanted} file. {_PLACES[found or '']}")
    if not file.content.strip() or file.content[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return
    if kind := other_kind(file.content):
        raise InputError(f"It is {kind}, not a {wanted} file. Choose one that this app saved.")
    raise InputError(f"It looks like a table, not a {wanted} file. {_PLACES['table']}")


def _read(file: File, options: ReadOptions) -> "Table":
    from ordinal_core.data.table.read import read_table

    if found := _saved_kind(file):
        raise InputError(f"It is a {found} file, not a table. {_PLACES[found]}")
    return read_table(file.content, options)


def table_of(context: Context, upload: Upload) -> "Table":
    assert upload.file is not None
    size = len(upload.file.content) * (PACKING if upload.file.content.startswith(b"PK") else 1)
    title, seconds = f"Reading {quoted(upload.name)}", SECONDS_PER_BYTE * size
    return context.result(Task(_read, (upload.file, upload.options), title, seconds, MEMORY_PER_BYTE * size, kept=4))


def form(context: Context, upload: Upload, purpose: Purpose) -> "Form":
    from ordinal_lab.engine.forms import axes_of, fill_in

    # What only the model reads must not make the rows be prepared again.
    bare = replace(upload, standardize=True, balanced=False, test=None, axes=upload.axes if purpose.on_plane else ())
    filled = context.result(Task(fill_in, (table_of(context, upload), bare, purpose), kept=3))
    return replace(filled, upload=replace(upload, axes=axes_of(filled, upload.axes)))


def opened(context: Context, file: File, purpose: Purpose) -> Upload:
    """A new file starts with no choices. One that cannot be read is refused."""
    from ordinal_lab.engine.forms import first_choices

    try:
        return first_choices(Upload(file), table_of(context, Upload(file)), purpose)
    except InputError as error:
        raise not_opened(file, error) from None


def changed(context: Context, upload: Upload, event: Event, purpose: Purpose) -> Upload:
    """The event has the `name` of a choice and its `value`. For a column's description that is the `column` too."""
    from ordinal_lab.engine.forms import first_choices, with_choice, with_column

    name, table = event["name"], table_of(context, upload)
    if name == "column":
        return replace(with_column(form(context, upload, purpose), event["column"], event["value"]), axes=upload.axes)
    new = upload.updated({name: event["value"]})
    if name not in READING:
        return with_choice(upload, new, name, table)
    try:
        again = table_of(context, new)
    except InputError as error:
        raise InputError(f"{quoted(upload.name)} cannot be read that way, so nothing was changed. {error}") from None
    return new if again.names == table.names else first_choices(new, again, purpose)


def events(
    slot: str, purpose: Purpose, find: Callable[[State], Upload | None], put: Callable[[Context, Upload | None], State]
) -> dict[str, Handler]:
    """The event `slot` opens a file, or removes it if its value is None. "`slot` choice" changes a choice about it."""

    def open_file(context: Context, event: Event) -> State:
        old, new = find(context.state), None if event["value"] is None else opened(context, file_of(event), purpose)
        if old and old.file and new:
            context.notices.append(replaced(old.name, new.name))
        return put(context, new)

    def choose(context: Context, event: Event) -> State:
        upload = find(context.state)
        return put(context, changed(context, upload, event, purpose)) if upload and upload.file else context.state

    return {slot: open_file, f"{slot} choice": choose}
