"""Teach me, and check that I understood."""

import streamlit as st

from ordinal_lab.features.stories import ui
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.page import attempt_of
from ordinal_lab.hosts.streamlit import messages, stage
from ordinal_lab.hosts.streamlit.navigation import open_page

context = open_page()
(lessons, unreadable), attempt = catalogue(), attempt_of(context)
ui.top_bar(context, lessons, attempt)
messages.notices(unreadable)
text, picture = st.columns([8, 17], gap="medium")
with text:
    ui.step_text(context, attempt)
with picture:
    stage.picture(context, above=262)
    stage.hint()
