"""Getting a file from the user, and giving them one."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ordinal_lab.features.tables.uploads import Slot
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.session import send, sender
from ordinal_lab.hosts.streamlit.stored_work import MOST_MB, size_of
from ordinal_lab.state.files import File
from ordinal_lab.text import markdown, shortened


def _taken(file: UploadedFile) -> File:
    if run := get_script_run_ctx():  # Streamlit would hold its copy until the session ends
        with suppress(AttributeError):
            run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]
    return File(shortened(file.name, 200), file.getvalue())


def files_picker(label: str, event: str) -> None:
    """For many files at once. It too empties itself."""

    def receive(files: list[object]) -> None:
        if taken := [_taken(file) for file in files or () if isinstance(file, UploadedFile)]:
            send(event, value=taken)

    bound(st.file_uploader, label, f"{event}-file", None, receive, accept_multiple_files=True)
    messages.refusal_of(event)


def file_picker(
    label: str, event: str, current: File | None, can_remove: bool = True, then: Callable[[], object] = lambda: None
) -> None:
    """The uploader empties itself at once, so that the one file named here is the one in use."""

    def receive(file: object) -> None:
        if isinstance(file, UploadedFile):
            send(event, value=_taken(file))
            then()

    bound(st.file_uploader, label, f"{event}-file", None, receive)
    messages.refusal_of(event, f"{event} choice")
    if current is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"In use: **{markdown(current.name)}** ({size_of(current)})", width="stretch")
        if can_remove:
            st.button("Remove", key=f"remove-{event}", type="tertiary", on_click=sender(event, value=None))
    if not current.is_kept:
        st.caption(
            f"The browser keeps files of up to {MOST_MB} MB. After a restart or a long pause, open this one again."
        )


def table_picker(label: str, event: str, slot: Slot, pending_setting: str, can_remove: bool = True) -> None:
    """A file picker that also names a file which waits to replace the one in use. `pending_setting` holds that one."""
    if slot.in_use is None or slot.pending is None:
        file_picker(label, event, slot.edited.file if slot.edited else None, can_remove)
        return
    file_picker(label, event, slot.in_use.file, can_remove=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Not in use yet: **{markdown(slot.pending.name)}**", width="stretch")
        st.button("Remove", key=f"remove-{event}", type="tertiary", on_click=sender(pending_setting, value=None))


def download(label: str, content: Callable[[], bytes | str], name: str, key: str | None = None, **options: Any) -> None:
    """The content is made only when the button is clicked."""
    st.download_button(label, content, name, key=key or name, on_click="ignore", **options)
