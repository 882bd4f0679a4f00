"""The top bar, and running the page that it names. A route equals its file's name."""

import threading
from itertools import groupby
from pathlib import Path

import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.features.pages import SITE
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.serve import SITE_FOLDER

_HERE = Path(__file__).parent
# Streamlit marks the current page in the top bar, but not the menu that holds it.
_CURRENT_MENU = '[data-testid="stTopNavSection"] { background: rgb(151 166 195 / 0.25); }'
_run = threading.local()


def page_path(route: str) -> Path:
    return SITE_FOLDER / "pages" / f"{route}.py"


def route() -> None:
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "page.css")
    sections = {
        section: [st.Page(page_path(page.route), title=page.title, default=page is SITE.first) for page in pages]
        for section, pages in groupby(SITE.pages.values(), lambda page: page.section)
    }
    chosen = st.navigation(sections, position="top")
    page = SITE.pages.get(chosen.url_path, SITE.first)
    if page.section:
        st.html(f"<style>{_CURRENT_MENU}</style>")
    st.set_page_config(page_title=f"{page.title} · Ordinal Lab")
    with session.page_run(page.route) as destination:
        if destination:
            st.switch_page(page_path(destination))
        _run.routed = True
        try:
            chosen.run()
        finally:
            _run.routed = False


def open_page() -> Context:
    """Each page begins with this call. A fresh server's first request for a page skips app.py, and is routed here."""
    if not getattr(_run, "routed", False):
        route()
        st.stop()
    return session.current_context()
