"""Lays out a page from its description. What the stage's pieces show comes over the stage's socket."""

from collections.abc import Callable, Iterable

import streamlit as st

from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.page import Context, Layout
from ordinal_lab.hosts.streamlit import messages, session
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.menus import Forms, MenuDrawer
from ordinal_lab.hosts.streamlit.upload_form import FILE_EVENTS

# While presenting, the picture also takes the room of the navigation bar and of the sentence under it.
PRESENTING_GAIN = 90


def stage_page(
    context: Context,
    forms: Forms | None = None,
    notices: Iterable[str] = (),
    under_picture: Callable[[], None] = lambda: None,
) -> None:
    """Draw a page that has a picture. The other arguments add what only Streamlit shows of it."""
    page = session.workspace().page
    drawer = MenuDrawer(context, forms or {})
    menus = page.menus(context)
    layout = page.layout
    if menus.sidebar:
        with st.sidebar:
            drawer.in_column(menus.sidebar)
            _piece("grid")
    # frame.css clears the screen while there is a container with the key "presenter".
    with st.container(key="presenter" if menus.is_presented else "top", horizontal=True, vertical_alignment="center"):
        st.title(page.title, width="content")
        _piece("controls")
        if "what if" in page.events:
            _piece("what-if")
        drawer.on_top(menus.top)
    messages.notices([*menus.notices, *notices], elsewhere=FILE_EVENTS)
    if layout.beside:
        shares = [layout.picture_share, 1 - layout.picture_share]
        left, right = st.container(key="beside").columns(shares, gap="medium")
        with left:
            _picture(layout, menus.is_presented)
        with right:
            _piece(layout.beside)
    else:
        _picture(layout, menus.is_presented)
    _piece("details")
    under_picture()
    drawer.in_column(menus.below)


def _piece(name: str, key: str = "", **options: object) -> None:
    mount(name, key or name, route=session.workspace().page.route, **options)


def _picture(layout: Layout, is_presented: bool) -> None:
    reserved = layout.reserved_height - PRESENTING_GAIN if is_presented else layout.reserved_height
    _piece(
        "chart",
        "picture",
        height=f"clamp({layout.least_height}px, 100vh - {reserved}px + var(--ol-spare, 0px), min(1100px, 54vw))",
        description="The objects and the model.",
        isCompact=bool(layout.beside),
    )


def form_page_top(context: Context, text: str, more: Iterable[Control] = ()) -> None:
    """Draw the top of a page that has no picture: its title, a sentence about it, Undo, Redo and `more`."""
    with st.container(key="lead", horizontal=True, vertical_alignment="center"):
        st.title(session.workspace().page.title, width="content")
        st.text(text, width="stretch")
        with st.container(horizontal=True, width="content"):
            st.button("Undo", disabled=not context.can_undo, on_click=session.sender("undo"))
            st.button("Redo", disabled=not context.can_redo, on_click=session.sender("redo"))
        MenuDrawer(context).on_top([controls.menu("my-work", "My work", [controls.form("stored work")]), *more])
