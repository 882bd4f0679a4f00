"""The controls that open a file, and name the one that is in use."""

from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.page import Context
from ordinal_lab.features.tables.uploads import Slot
from ordinal_lab.state.files import LARGEST_STORED_MB, File


def _remove_button(event: str) -> Control:
    return controls.button(event, "Remove") | {"key": f"remove-{event}", "style": "tertiary"}


def file_controls(event: str, label: str, current: File | None, can_remove: bool = True) -> list[Control]:
    """Return the control that sends a file in this event, and under it the name of the `current` file."""
    shown = [controls.file_opener(event, label)]
    if current is None:
        return shown
    in_use = controls.paragraph(f"In use: {current.name} ({current.size_in_words})")
    shown.append(controls.row(in_use, _remove_button(event)) if can_remove else in_use)
    if not current.fits_in_browser:
        limit = f"The browser keeps files of up to {LARGEST_STORED_MB} MB."
        shown.append(controls.note(f"{limit} After a restart or a long pause, open this one again."))
    return shown


def table_controls(event: str, label: str, slot: Slot, pending_setting: str, can_remove: bool = True) -> list[Control]:
    """Return `file_controls`, and name any file that cannot be used yet. The setting `pending_setting` holds that."""
    in_use = slot.in_use.file if slot.in_use else None
    if slot.pending is None or slot.pending.file is None:
        return file_controls(event, label, in_use, can_remove)
    waiting = controls.paragraph(f"Not in use yet: {slot.pending.name}")
    remove = _remove_button(pending_setting) | {"key": f"remove-{event}"}
    return [*file_controls(event, label, in_use, can_remove=False), controls.row(waiting, remove)]


def paste_section(context: Context, event: str) -> Control:
    box = controls.paste_box(event, "Copy cells in a spreadsheet, with their headings, and paste them here")
    return controls.menu(f"{event}-paste", "Paste cells", [box], context.is_open(f"{event}-paste"))
