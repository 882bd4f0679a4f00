"""What Streamlit shows around the story player."""

import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories.catalogue import glossary
from ordinal_lab.features.stories.page import attempt_of, playground_scene
from ordinal_lab.hosts.streamlit import stage
from ordinal_lab.hosts.streamlit.kept import kept_menu
from ordinal_lab.hosts.streamlit.room import qr_menu
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.state import link


def reader_row(context: Context) -> None:
    with st.container(key="lead", horizontal=True, vertical_alignment="center"):
        st.title("Lessons", width="content")
        st.space("stretch")
        with st.popover("Glossary"), st.container(width=640):
            text_table([{"Word": word, "Meaning": meaning} for word, meaning in glossary().items()])
        kept_menu(context)
        st.button("Present", on_click=sender("present", value=True))


def presenter_row(context: Context) -> None:
    attempt = attempt_of(context)
    with st.container(key="presenter", horizontal=True, vertical_alignment="center"):  # page.css clears the screen
        stage.live_controls()
        route = "compare" if attempt.step.view.startswith("compare") else ""
        qr_menu(route, link.to_query(playground_scene(attempt), context.site.scene_parts))
        st.button("Stop presenting", type="tertiary", on_click=sender("present", value=False))
