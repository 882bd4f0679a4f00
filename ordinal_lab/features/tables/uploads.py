"""Uploads, for every page: opening a file, changing the choices about a table, and reading it as a task.

The reader's libraries are slow to import, so they load only once there is a file.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ordinal_core.data.table.cost import reading_cost
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.data.table.signatures import other_kind
from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.tables import set_aside
from ordinal_lab.features.tables.purpose import Purpose
from ordinal_lab.features.tables.table_costs import encoding_cost, most_features
from ordinal_lab.state.fields import Attachment, Maybe
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.upload import READING, Upload, Uploaded

if TYPE_CHECKING:
    from ordinal_core.data.table.columns import Table
    from ordinal_lab.features.tables.forms import Form

_WHERE_TO_OPEN = {
    "scene": "Open it in the Playground, under Share.",
    "model": "Open it on the page Your data, under “Open a saved model”.",
    "table": "Upload it on the page Your data, or in the Playground under Upload.",
}


@dataclass(frozen=True)
class Tables(Part):
    """The table of the page Your data. It is declared here, since a plane's first upload starts from it.

    `pending_table` is a newer file that gives no data yet. It replaces `table` once it does.
    """

    table: Upload | None = setting(None, Maybe(Uploaded()), fit=True, linked=False)
    pending_table: Upload | None = setting(None, Maybe(Uploaded()), fit=True, linked=False)


@dataclass(frozen=True)
class Slot:
    """A place for a table: the upload `in_use`, and a `pending` one that cannot be used yet."""

    in_use: Upload | None
    pending: Upload | None = None

    @property
    def edited(self) -> Upload | None:
        """The upload that the user's choices apply to."""
        return self.pending or self.in_use

    @property
    def has_two_files(self) -> bool:
        return bool(self.in_use and self.pending and self.pending.file not in (None, self.in_use.file))

    def receiving(self, upload: Upload | None, is_usable: Callable[[Upload], bool]) -> "Slot":
        """Return the slot with this upload, or an empty slot for None. A new file that is not usable stays pending."""
        if upload is None or self.in_use is None:
            return Slot(upload)
        if upload.file is self.in_use.file and self.pending is None:
            return Slot(upload)
        return Slot(upload) if is_usable(upload) else Slot(self.in_use, upload)


def file_of(event: Event) -> File:
    """Return the file that the event carries."""
    return Attachment().read("file", event["value"])


def not_opened(file: File, error: InputError) -> InputError:
    """Return an error that says that the file was not opened, and why."""
    return InputError(f"{quoted(file.name)} was not opened, and your work is unchanged. {error}")


def replaced(old: str, new: str) -> str:
    """Return the notice that the file `new` has replaced the file `old`."""
    return f"{quoted(new)} has taken the place of {quoted(old)}. Undo brings that one back, with your choices."


def _saved_kind(file: File) -> str | None:
    match = re.match(rb'\W{0,9}"format":\s*"ordinal-lab (scene|model)"', file.content[:200])
    return match[1].decode() if match else None


def expect_saved(file: File, wanted: str) -> None:
    """Raise InputError if the file is clearly not the `wanted` kind, "scene" or "model", and say what it is."""
    saved_kind = _saved_kind(file)
    if saved_kind is not None and saved_kind != wanted:
        raise InputError(f"It is a {saved_kind} file, not a {wanted} file. {_WHERE_TO_OPEN[saved_kind]}")
    if not file.content.strip() or file.content[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return
    if kind := other_kind(file.content):
        raise InputError(f"It is {kind}, not a {wanted} file. Choose one that this app saved.")
    raise InputError(f"It looks like a table, not a {wanted} file. {_WHERE_TO_OPEN['table']}")


def _read(file: File, options: ReadOptions) -> "Table":
    from ordinal_core.data.table.read import read_table

    if saved_kind := _saved_kind(file):
        raise InputError(f"It is a {saved_kind} file, not a table. {_WHERE_TO_OPEN[saved_kind]}")
    table = read_table(file.content, options)
    encoding_cost(table, 0)  # this caches each column's answers, so that the server need not count them again
    return table


def table_of(context: Context, upload: Upload) -> "Table":
    """Read the upload's file. A binary file is always a job, since its estimate includes the start of a process."""
    assert upload.file is not None
    title = f"Reading {quoted(upload.name)}"
    cost = reading_cost(upload.file.content)
    return context.result(Task(_read, (upload.file, upload.options), title, *cost, cache_size=5))


def form(context: Context, upload: Upload, purpose: Purpose) -> "Form":
    """Return the upload form for these choices, with the data that they give."""
    from ordinal_lab.features.tables.forms import axes_of, fill_in

    # Leave the choices that only affect the model out of the cache's key, so that they do not prepare the rows again.
    axes = upload.axes if purpose.on_plane else ()
    bare = replace(upload, standardize=True, balanced=False, test=None, set_aside=(), axes=axes)
    table = table_of(context, upload)
    title = f"Preparing {quoted(upload.name)}"
    cost = encoding_cost(table, most_features(table, bare))
    filled = context.result(Task(fill_in, (table, bare, purpose), title, *cost, cache_size=3))
    return replace(filled, upload=replace(upload, axes=axes_of(filled, upload.axes)))


def opened(context: Context, file: File, purpose: Purpose) -> Upload:
    """Read a new file, and return it with the default choices. Raises InputError if it cannot be read."""
    from ordinal_lab.features.tables.choices import first_choices

    try:
        return first_choices(Upload(file), table_of(context, Upload(file)), purpose)
    except InputError as error:
        raise not_opened(file, error) from None


def changed(context: Context, upload: Upload, event: Event, purpose: Purpose) -> Upload:
    """Apply an event that gives a choice's `name` and `value`, and for a column's description also the `column`."""
    from ordinal_lab.features.tables.choices import AXES, with_axis, with_choice, with_column

    name = event["name"]
    value = None if event["value"] == "" else event["value"]
    table = table_of(context, upload)
    if name in READING:
        return _read_again(context, upload, name, value, purpose)
    if name == "column":
        new = replace(with_column(form(context, upload, purpose), event["column"], event["value"]), axes=upload.axes)
    elif name in AXES:
        axes = with_axis(form(context, upload, purpose).upload.axes, AXES.index(name), value)
        new = with_choice(upload, upload.updated({"axes": axes}), "axes", table)
    else:
        new = with_choice(upload, upload.updated({name: value}), name, table)
    if new.label == upload.label:
        return new
    new = replace(new, set_aside=set_aside.including(upload, table))
    earlier = next((each for each in set_aside.for_table(new, table) if each.label == new.label), None)
    if earlier is None or new.ranks or new.missing:
        return new
    return replace(new, ranks=earlier.ranks, missing=earlier.missing, bins=earlier.bins)


def _read_again(context: Context, upload: Upload, option: str, value: object, purpose: Purpose) -> Upload:
    """Change one reading option. A sheet or a set of columns that was seen before gets its choices back."""
    from ordinal_lab.features.tables.choices import first_choices, without_unfitting_orders

    new = upload.updated({option: value})
    table = table_of(context, upload)
    if option == "sheet" and new.sheet != table.sheet and (seen := set_aside.for_sheet(upload, new.sheet)):
        new = replace(new, **seen.reading)
    try:
        again = table_of(context, new)
    except InputError as error:
        raise InputError(f"{quoted(upload.name)} cannot be read that way, so nothing was changed. {error}") from None
    if set_aside.is_same_layout(table, again):
        return new
    if earlier := set_aside.for_table(upload, again):
        new = replace(earlier[0], file=new.file, **new.reading)
    elif again.names != table.names:
        new = first_choices(new, again, purpose)
    else:
        new = without_unfitting_orders(new, again)
    return replace(new, set_aside=set_aside.including(upload, table))


def _replacement_notices(before: Slot, after: Slot) -> list[str]:
    """Return a notice if another file has pushed one out of the slot."""
    held = [each.file for each in (after.in_use, after.pending) if each]
    for old in (before.in_use, before.pending):
        if after.edited and old and old.file and not any(old.file is file for file in held):
            return [replaced(old.name, after.edited.name)]
    return []


def events(
    name: str, purpose: Purpose, find: Callable[[State], Slot], put: Callable[[Context, Upload | None], State]
) -> dict[str, Handler]:
    """Return the two event handlers of a slot. `find` reads the slot from the state, and `put` stores an upload.

    The event `name` opens a file, or removes it if its value is None. The event "`name` choice" changes a choice about
    the file.
    """

    def open_file(context: Context, event: Event) -> State:
        state = put(context, None if event["value"] is None else opened(context, file_of(event), purpose))
        context.notices += _replacement_notices(find(context.state), find(state))
        return state

    def choose(context: Context, event: Event) -> State:
        before = find(context.state)
        if before.edited is None or before.edited.file is None:
            return context.state
        state = put(context, changed(context, before.edited, event, purpose))
        if before.has_two_files:
            context.notices += _replacement_notices(before, find(state))
        return state

    return {name: open_file, f"{name} choice": choose}
