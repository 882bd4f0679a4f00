"""Lays out a page from its description. What the stage's pieces show comes over the stage's socket."""

from collections.abc import Callable, Iterable

import streamlit as st

from ordinal_lab.engine.controls import Control, flattened
from ordinal_lab.engine.page import Context, Layout, Menus
from ordinal_lab.features.plane.menus import work_controls
from ordinal_lab.hosts.streamlit import messages, session
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.menus import Forms, MenuDrawer

# While presenting, the picture also takes the room of the navigation bar and of the sentence under it.
PRESENTING_GAIN = 90


def stage_page(
    context: Context,
    forms: Forms | None = None,
    under_picture: Callable[[], None] = lambda: None,
    notices: Iterable[str] = (),
    refused_in_forms: Iterable[str] = (),
) -> None:
    """Draw a page from its description. The other arguments add what only Streamlit shows of it.

    `refused_in_forms` names the events whose refusals one of the `forms` shows itself.
    """
    page = session.workspace().page
    drawer = MenuDrawer(context, forms or {})
    menus = page.menus(context)
    layout = page.layout
    if page.view is None:
        _lead("", menus.top, drawer)
        messages.notices(menus.notices, elsewhere=_events_of_uploaders(menus))
        drawer.in_column(menus.below)
        return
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
    messages.notices([*menus.notices, *notices], elsewhere=[*_events_of_uploaders(menus), *refused_in_forms])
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
    if menus.below:
        with st.container(key="under-picture"):
            drawer.in_column(menus.below)


def _events_of_uploaders(menus: Menus) -> list[str]:
    """Return the events whose refusals an uploader shows beside itself. One in a menu that closes shows none."""
    files = [each for each in flattened(menus.controls) if each["kind"] == "file" and not each.get("closesMenu")]
    return [event for each in files for event in (each["name"], f"{each['name']} choice")]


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


def _lead(text: str, controls: Iterable[Control], drawer: MenuDrawer) -> None:
    with st.container(key="lead", horizontal=True, vertical_alignment="center"):
        st.title(session.workspace().page.title, width="content")
        st.text(text, width="stretch")
        drawer.on_top(controls)


def form_page_top(context: Context, text: str, more: Iterable[Control] = ()) -> None:
    """Draw the top of a page of forms: its title, a sentence about it, Undo, Redo, My work and `more`."""
    _lead(text, [*work_controls(context), *more], MenuDrawer(context))
