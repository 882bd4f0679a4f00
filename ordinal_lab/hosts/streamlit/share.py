"""The Share menu: the link, files to save and open, and presentation mode."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.engine.trained import Trained
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.component import browser_buttons
from ordinal_lab.hosts.streamlit.stage import PICTURE, Shown, show
from ordinal_lab.state import document, link
from ordinal_lab.state.scene import CONTROLS, MOST_LINKED
from ordinal_lab.text import csv_bytes, distinct


def download(
    label: str, content: Callable[[], bytes | str], name: str, key: str | None = None, **options: object
) -> None:
    """The content is made only when the button is clicked."""
    st.download_button(label, content, name, key=key or name, on_click="ignore", **options)  # type: ignore[arg-type]


def points_csv(data: Dataset) -> bytes:
    columns = [(name, data.features[:, i].tolist()) for i, name in enumerate(data.feature_names) if name]
    columns += [] if data.weights is None else [("weight", data.weights.tolist())]
    columns += [] if data.queries is None else [("query", [data.query_names[query] for query in data.queries])]
    columns.append((data.label, [data.rank_names[rank] for rank in data.ranks]))
    return csv_bytes(distinct(name for name, _ in columns), zip(*(values for _, values in columns), strict=True))


def _model_file(trained: Trained) -> bytes:
    from ordinal_lab.engine.saving import scene_model

    return scene_model(trained).to_bytes()


def _html_page(work: Workspace, build: Callable[[Workspace], Shown]) -> Callable[[], str]:
    figure = show(work, build).figure

    def page() -> str:
        from ordinal_lab.figures.export import html_page

        return html_page(figure)

    return page


def open_menu(label: str, about_link: str) -> DeltaGenerator | None:
    """The place to fill with a Share menu's controls; None while the menu is closed."""
    menu = st.popover(label, key="share", on_change="rerun")
    if not menu.open:
        return None
    place = menu.container(width=400)
    place.caption(about_link)
    return place


def share_menu(work: Workspace, build: Callable[[Workspace], Shown], trained: Trained | None) -> None:
    scene, unlinked = work.scene, link.why_unlinked(work.scene.points)
    if unlinked:
        download(
            "Not in the link: save scene",
            partial(document.scene_file, scene),
            "scene.json",
            "save-unlinked",
            help=f"{unlinked}, so a reload would lose it. The scene file keeps everything.",
            icon=":material/link_off:",
        )
    linked = "The address bar holds this exact scene."
    menu = open_menu("Share", f"{unlinked}. Save the scene file to keep this scene." if unlinked else linked)
    if menu is None:
        return
    with menu:
        if scene.points.source is None and len(scene.points.data) <= MOST_LINKED:
            link_switch(work)
        browser_buttons("share-buttons", PICTURE, can_link=not unlinked)
        with st.container(horizontal=True):
            download("HTML page", _html_page(work, build), "ordinal-lab.html", width="stretch")
            download("Points CSV", partial(points_csv, scene.points.data), "points.csv", width="stretch")
            if trained:
                download("Model JSON", partial(_model_file, trained), "model.json", width="stretch")
        download("Save scene file", partial(document.scene_file, scene), "scene.json", width="stretch")
        st.file_uploader("Open a scene file", key="scene-file", on_change=partial(_open_scene_file, work))
        bound(
            st.pills,
            "Hide while presenting",
            "hidden",
            [name for name in CONTROLS if name in scene.settings.hidden],
            lambda names: work.set(hidden=frozenset(names)),
            options=list(CONTROLS),
            format_func=CONTROLS.get,
            selection_mode="multi",
        )
        st.button("Present", type="primary", width="stretch", on_click=partial(_present, work))


def link_switch(work: Workspace) -> None:
    bound(
        st.checkbox, "Put my data in the link", "link-data", not work.scene.points.private, partial(_set_shared, work)
    )


def _present(work: Workspace) -> None:
    work.set(present=True)
    st.session_state["share"] = False


def _set_shared(work: Workspace, shared: bool) -> None:
    work.revise(work.scene.points.original, private=not shared)


def _open_scene_file(work: Workspace) -> None:
    if file := st.session_state["scene-file"]:
        try:
            work.open(document.open_scene_file(file.getvalue()))
        except InputError as error:
            work.notices.append(f"The file was not opened, and your scene is unchanged. {error}")
        st.session_state["share"] = False
