"""Teach me, and check that I understood."""

import streamlit as st

from ordinal_lab.features.stories import ui as lessons
from ordinal_lab.hosts.streamlit.navigation import ensure_routed

ensure_routed()
catalogue, (name, part) = lessons.current_place()
attempt = lessons.attempt_at(catalogue[name], part)

bar = st.container()
text, picture = st.columns([8, 17], gap="medium")
with text:
    lessons.step_text(catalogue[name], attempt)
with picture:
    lessons.live_picture(attempt)
with bar:  # last, since its Next button shows whether the step has just been solved
    lessons.top_bar(catalogue, (name, part))
