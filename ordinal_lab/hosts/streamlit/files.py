"""Getting a file from the user, and giving them one."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from ordinal_lab.engine.controls import Control
from ordinal_lab.hosts.streamlit import internals, messages
from ordinal_lab.hosts.streamlit.bound import bound, close_menus
from ordinal_lab.hosts.streamlit.session import send
from ordinal_lab.state.files import File
from ordinal_lab.text import shortened


def _as_file(file: UploadedFile) -> File:
    internals.release_upload(file)
    return File(shortened(file.name, 200), file.getvalue())


def uploader(control: Control) -> None:
    """Draw an uploader that sends its files and then empties itself, so that it never names one that is not in use."""
    event = control["name"]
    takes_several = control.get("takesSeveral", False)

    def receive(value: Any) -> None:
        files = [
            _as_file(each) for each in (value if takes_several else [value]) or () if isinstance(each, UploadedFile)
        ]
        if not files:
            return
        send(event, value=files if takes_several else files[0])
        if control.get("closesMenu"):
            close_menus()

    bound(st.file_uploader, control["label"], f"{event}-file", None, receive, accept_multiple_files=takes_several)
    messages.refusal_of(event, f"{event} choice")


def paste_form(control: Control) -> None:
    """Draw a box whose text is sent as a file."""
    key = f"{control['name']}-pasted"

    def read() -> None:
        send(control["name"], value=File(control["value"], st.session_state[key].encode()))

    with st.form(f"{key}-form", border=False):
        st.text_area(control["label"], key=key, height=160)
        st.form_submit_button("Read them", on_click=read)


def download(label: str, content: Callable[[], bytes | str], name: str, key: str | None = None, **options: Any) -> None:
    """Draw a download button. The content is made only when it is clicked."""
    st.download_button(label, content, name, key=key or name, on_click="ignore", **options)
