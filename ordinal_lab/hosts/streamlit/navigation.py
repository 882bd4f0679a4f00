"""The pages and their routes. A route equals its file's name."""

import threading
from pathlib import Path

import streamlit as st

_HERE = Path(__file__).parent
# In a wheel the site lies inside the package; in a clone, beside it.
_PACKAGE = _HERE.parents[1]
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent

PAGES = {
    "": {
        "playground": "Playground",
        "compare": "TFM vs FFM",
        "data": "Your data",
        "lessons": "Lessons",
        "experiments": "Experiments",
    },
    "Beyond ranks": {"multiclass": "Multi-class", "sequences": "Sequences", "ranking": "Search ranking"},
}
TITLES = {route: title for pages in PAGES.values() for route, title in pages.items()}
# Streamlit marks the current page in the top bar, but not the menu that holds it.
_CURRENT_MENU = '[data-testid="stTopNavSection"] { background: rgb(151 166 195 / 0.25); }'
_run = threading.local()


def page_path(route: str) -> Path:
    return SITE / "pages" / f"{route}.py"


def route() -> None:
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "page.css")
    sections = {
        section: [st.Page(page_path(name), title=title, default=name == "playground") for name, title in pages.items()]
        for section, pages in PAGES.items()
    }
    page = st.navigation(sections, position="top")
    if page.url_path in PAGES["Beyond ranks"]:
        st.html(f"<style>{_CURRENT_MENU}</style>")
    st.set_page_config(page_title=f"{page.title} · Ordinal Lab")
    _run.routed = True
    try:
        page.run()
    finally:
        _run.routed = False


def ensure_routed() -> None:
    """A fresh server's first request for a page skips app.py, so each page begins with this call."""
    if not getattr(_run, "routed", False):
        route()
        st.stop()
