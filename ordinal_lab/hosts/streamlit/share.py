"""The Share menu: the link, files to save and open, and presentation mode."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.files import download, file_picker
from ordinal_lab.hosts.streamlit.stage import deck_button
from ordinal_lab.models.trained import Trained
from ordinal_lab.state import link
from ordinal_lab.state.scene import is_shared
from ordinal_lab.state.scene_file import scene_file
from ordinal_lab.state.tables import points_csv

# By its label, each download's file name and content.
Downloads = Mapping[str, tuple[str, Callable[[], bytes | str]]]


def share_menu(unlinked: str | None, fill: Callable[[], None] = lambda: None) -> None:
    """`unlinked` says why the address does not hold what the page shows. `fill` adds the page's own controls."""
    menu = st.popover("Share: not in the link" if unlinked else "Share", key="share", on_change="rerun")
    if menu.open:
        with menu.container(width=400):
            st.caption(unlinked or "The address bar holds exactly what this page shows.")
            mount("share", "share-buttons", canLink=not unlinked)
            fill()


def plane_share_menu(
    context: Context, way_out: str, downloads: Callable[[], Downloads], more: Callable[[], None]
) -> None:
    points, unlinked = context.points, link.why_unlinked(context.state)

    def fill() -> None:
        if points.is_own and points.is_editable and len(points.data) <= link.MOST_LINKED:
            shared = is_shared(context.state, points)
            bound(st.checkbox, "Put my data in the link", "link-data", shared, session.sender("share"))
        with st.container(horizontal=True):
            for label, (name, content) in downloads().items():
                download(label, content, name, width="stretch")
        more()

    share_menu(unlinked and f"{unlinked}. {way_out}", fill)


def _model_file(trained: Trained) -> bytes:
    from ordinal_lab.models.saving import scene_model

    return scene_model(trained).to_bytes()


def scene_share_menu(context: Context, has_model_file: bool = False) -> None:
    draw = session.workspace().page.view

    def html() -> str:
        from ordinal_lab.figures.export import html_page

        assert draw is not None
        return html_page(draw(context).figure)

    def downloads() -> Downloads:
        trained = or_none(trained_of, context) if has_model_file else None
        return {
            "HTML page": ("ordinal-lab.html", html),
            "Points CSV": ("points.csv", partial(points_csv, context.points.weighted)),
            **({"Model JSON": ("model.json", partial(_model_file, trained))} if trained else {}),
        }

    def more() -> None:
        content = partial(scene_file, context.state, context.site.scene_parts)
        download("Save scene file", content, "scene.json", width="stretch")
        file_picker("Open a scene file", "scene file", None, then=_close_menu)
        if "add to deck" in session.workspace().page.events:
            deck_button(context, "deck-in-menu")
        control(context.settings, "hide")
        st.button("Present", type="primary", width="stretch", on_click=_present)

    plane_share_menu(context, "To pass this scene on, save its scene file.", downloads, more)


def _close_menu() -> None:
    st.session_state["share"] = False


def _present() -> None:
    session.send("present", value=True)
    _close_menu()
