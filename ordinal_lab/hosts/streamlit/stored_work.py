"""The menu that says what the browser keeps of the user's work, and clears it."""

import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import close_menus
from ordinal_lab.state.files import LARGEST_STORED_MB
from ordinal_lab.text import markdown


def stored_work(context: Context) -> None:
    """Say what the browser keeps, with the button that clears it."""
    st.markdown(
        "**This browser keeps your work**, so it survives a reload, a lost connection or a restart of the server. "
        "Points and settings stay until you close this tab. Your deck, answers and homework stay until you "
        "clear them, but Safari erases them after a week without a visit. "
        f"Files of up to {LARGEST_STORED_MB} MB stay on this computer, and are deleted once unused for a week."
    )
    files = {file.name: file for part in context.state.parts.values() for file in part.files if file.name}
    for file in files.values():
        too_large = "" if file.fits_in_browser else ", too large to keep: open it again after a restart"
        st.caption(markdown(f"{file.name} ({file.size_in_words}{too_large})"))
    st.caption(
        "To keep something for longer, save it as a file. "
        "Clearing cannot be undone. Other open tabs keep their points and settings."
    )
    st.button("Clear my work on every page", on_click=_clear, width="stretch")


def _clear() -> None:
    session.send("forget")
    close_menus()
