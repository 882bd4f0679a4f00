"""The top bar, and running the page that it names. A route equals its file's name."""

from itertools import groupby
from pathlib import Path

import streamlit as st

from ordinal_lab.features.pages import full_app
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.serve import SITE_FOLDER

_HERE = Path(__file__).parent
# Streamlit marks the current page in the top bar, but not the menu that holds it.
_CURRENT_MENU = '[data-testid="stTopNavSection"] { background: rgb(151 166 195 / 0.25); }'


def page_path(route: str) -> Path:
    return SITE_FOLDER / "pages" / f"{route}.py"


def route() -> None:
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "page.css")
    sections = {
        section: [st.Page(page_path(page.route), title=page.title, default=page is full_app().first) for page in pages]
        for section, pages in groupby(full_app().pages.values(), lambda page: page.section)
    }
    chosen = st.navigation(sections, position="top")
    page = full_app().pages.get(chosen.url_path, full_app().first)
    if page.section:
        st.html(f"<style>{_CURRENT_MENU}</style>")
    st.set_page_config(page_title=f"{page.title} · Ordinal Lab")
    with session.page_run(page.route) as destination:
        if destination:
            st.switch_page(page_path(destination))
        chosen.run()
