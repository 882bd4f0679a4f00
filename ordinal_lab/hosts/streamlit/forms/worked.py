"""What stands above the worked solution: the way to a smaller scene, or its downloads as LaTeX."""

import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.features.worked.page import SMALL_SCENE, documents, too_large
from ordinal_lab.features.worked.steps import MOST_OBJECTS
from ordinal_lab.hosts.streamlit.files import download
from ordinal_lab.hosts.streamlit.session import sender


def offers(context: Context) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, (name, content) in documents(context).items():
            download(label, content, name, key=label)
        if text := too_large(context):
            st.text(text, width="stretch")
            st.button(
                "Work out a small scene",
                type="primary",
                on_click=sender("preset", value=SMALL_SCENE),
                help=f"Up to {MOST_OBJECTS} objects are written out in full. Undo brings this scene back.",
            )
