"""Getting a file from the user, and giving them one."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from ordinal_lab.features.tables.uploads import Slot
from ordinal_lab.hosts.streamlit import internals, messages
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.session import send, sender
from ordinal_lab.hosts.streamlit.stored_work import MAX_MB, size_of
from ordinal_lab.state.files import File
from ordinal_lab.text import markdown, shortened


def _as_file(file: UploadedFile) -> File:
    internals.release_upload(file)
    return File(shortened(file.name, 200), file.getvalue())


def files_picker(label: str, event: str) -> None:
    """Draw an uploader for several files, which sends them in this event and then empties itself."""

    def receive(files: list[object]) -> None:
        if received := [_as_file(file) for file in files or () if isinstance(file, UploadedFile)]:
            send(event, value=received)

    bound(st.file_uploader, label, f"{event}-file", None, receive, accept_multiple_files=True)
    messages.refusal_of(event)


def file_picker(
    label: str, event: str, current: File | None, can_remove: bool = True, then: Callable[[], object] = lambda: None
) -> None:
    """Draw an uploader that sends its file in this event, and name the `current` file under it.

    The uploader empties itself at once, so that the only file named on screen is the one in use.
    """

    def receive(file: object) -> None:
        if isinstance(file, UploadedFile):
            send(event, value=_as_file(file))
            then()

    bound(st.file_uploader, label, f"{event}-file", None, receive)
    messages.refusal_of(event, f"{event} choice")
    if current is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"In use: **{markdown(current.name)}** ({size_of(current)})", width="stretch")
        if can_remove:
            st.button("Remove", key=f"remove-{event}", type="tertiary", on_click=sender(event, value=None))
    if not current.fits_in_browser:
        st.caption(
            f"The browser keeps files of up to {MAX_MB} MB. After a restart or a long pause, open this one again."
        )


def table_picker(label: str, event: str, slot: Slot, pending_setting: str, can_remove: bool = True) -> None:
    """Draw a file picker that also names the file which waits to replace the one in use, from `pending_setting`."""
    if slot.in_use is None or slot.pending is None:
        file_picker(label, event, slot.edited.file if slot.edited else None, can_remove)
        return
    file_picker(label, event, slot.in_use.file, can_remove=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Not in use yet: **{markdown(slot.pending.name)}**", width="stretch")
        st.button("Remove", key=f"remove-{event}", type="tertiary", on_click=sender(pending_setting, value=None))


def download(label: str, content: Callable[[], bytes | str], name: str, key: str | None = None, **options: Any) -> None:
    """Draw a download button. The content is made only when it is clicked."""
    st.download_button(label, content, name, key=key or name, on_click="ignore", **options)
