"""The top of a page, and the places of the stage's pieces in it. What they show comes over the stage's socket."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ordinal_lab.engine.page import Context
from ordinal_lab.features.plane import decks
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.kept import kept_menu

PICTURE = "picture"


def _mount(piece: str, key: str, **options: object) -> None:
    mount(piece, key, route=session.workspace().page.route, **options)


def live_controls() -> None:
    _mount("controls", "controls")


def hint() -> None:
    _mount("hint", "hint")


def grid() -> None:
    _mount("grid", "grid")


def story() -> None:
    _mount("story", "story")


def sheet() -> None:
    _mount("sheet", "sheet")


def beside_picture(context: Context, share: float, above: int = 256) -> DeltaGenerator:
    """A column for text. The picture takes that `share` of the width, and stays in sight while the text scrolls."""
    left, right = st.container(key="beside").columns([share, 1 - share], gap="medium")
    with left:
        picture(context, above, isCompact=True)
    return right


def picture(context: Context, above: int = 256, least: int = 400, **options: object) -> None:
    """`above` is the height in pixels of everything else that should be in the window; the picture takes the rest."""
    above -= 72 if context.settings.present else 0
    _mount(
        "chart",
        PICTURE,
        height=f"clamp({least}px, 100vh - {above}px + var(--ol-spare, 0px), min(1100px, 54vw))",
        description="The objects and the model. The tables below give the same in numbers.",
        **options,
    )


def lead(
    context: Context, text: str = "", share: Callable[[], None] | None = None, lessons: Path | None = None
) -> None:
    """A page with a stage has its live controls here, and its hint below. Another has a `text`, Undo and Redo."""
    page = session.workspace().page
    with st.container(key="lead", horizontal=True, vertical_alignment="center"):
        st.title(page.title, width="content")
        if page.view:
            live_controls()
        else:
            st.text(text, width="stretch")
            with st.container(horizontal=True, width="content"):
                st.button("Undo", disabled=not context.can_undo, on_click=session.sender("undo"))
                st.button("Redo", disabled=not context.can_redo, on_click=session.sender("redo"))
        if lessons:
            st.page_link(lessons, label="Start here", help="Short lessons, from the very beginning")
        kept_menu(context)
        if share:
            share()
    if "add to deck" in page.events:
        with st.container(key="hinted", horizontal=True, vertical_alignment="center"):
            hint()
            deck_button(context, "deck")
    elif page.view:
        hint()


def deck_button(context: Context, key: str) -> None:
    about = "Caption, arrange and present your deck under Teach"
    st.button(decks.button_label(context), key, about, session.sender("add to deck"))
