"""The navigation bar. Each page in features/pages.py has a script in pages/, named after its route."""

from pathlib import Path
from typing import Any

import streamlit as st

from ordinal_lab.features.pages import full_app
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.serve import SITE_FOLDER

_HERE = Path(__file__).parent


def page_path(route: str) -> Path:
    return SITE_FOLDER / "pages" / f"{route}.py"


def run_chosen_page() -> None:
    """Draw the navigation bar and the page that the address names. Streamlit calls this for every run."""
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "frame.css")
    st.html(_HERE / "forms.css")
    sections: dict[str, list[Any]] = {}
    for page in full_app().pages.values():
        entry = st.Page(page_path(page.route), title=page.title, default=page is full_app().first)
        sections.setdefault(page.section, []).append(entry)
    chosen = st.navigation(sections, position="top")
    page = full_app().pages.get(chosen.url_path, full_app().first)
    if page.section:
        st.html('<span class="ol-in-section"></span>')  # for frame.css
    st.set_page_config(page_title=f"{page.title} · Ordinal Lab")
    with session.page_run(page.route) as destination:
        if destination:
            st.switch_page(page_path(destination))
        chosen.run()
