"""The scene's settings: in the sidebar, or in one row above the picture when presenting."""

from collections.abc import Callable, Iterable

import streamlit as st

from ordinal_core.data.generators import Recipe
from ordinal_lab.engine.page import Context
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.hosts.streamlit import messages, stage
from ordinal_lab.hosts.streamlit.bound import bound, control, section
from ordinal_lab.hosts.streamlit.navigation import page_path
from ordinal_lab.hosts.streamlit.room import qr_menu
from ordinal_lab.hosts.streamlit.session import sender, workspace
from ordinal_lab.hosts.streamlit.sources import FILE_EVENTS, data_controls, pending_notices
from ordinal_lab.state.scene import LAYERS, Settings

UNORDERED = (
    "These classes have no order, so this page takes them as listed, and its verdict means little. "
    "If they have one, give it under Upload."
)
Controls = Callable[[Context], None]


def scene_top(
    context: Context,
    sources: Sources,
    methods: Controls,
    share: Callable[[], None],
    notices: Iterable[str] = (),
    is_first: bool = False,
) -> None:
    """Everything above and beside the picture. A page that needs no order has no kernel, layers or solver.

    The page that `is_first` points a newcomer to the lessons.
    """
    is_ordinal = sources.purpose.needs_order
    if context.settings.present:
        _presenter_row(context, sources, methods)
    else:
        with st.sidebar:
            methods(context)
            data_controls(context, sources)
            if is_ordinal:
                if layers := section(context, "layers", "Layers"):
                    with layers:
                        _layer_switches(context)
                _model_section(context)
        stage.lead(context, share=share, lessons=page_path("lessons") if is_first else None)
    unordered = [UNORDERED] * (is_ordinal and not context.points.data.ordered)
    messages.notices([*pending_notices(context, sources), *unordered, *notices], elsewhere=FILE_EVENTS)


def _model_section(context: Context) -> None:
    """While it is folded, a caption names what is not the usual."""
    settings, usual = context.settings, Settings()
    if place := section(context, "model", "Kernel and solver"):
        with place:
            kernel_controls(settings)
            control(settings, "solver", widget=st.selectbox)
    elif changed := [name for name in ("kernel", "solver") if settings.value(name) != usual.value(name)]:
        st.caption(", ".join(f"{name}: {settings.value(name)}" for name in changed))


def _presenter_row(context: Context, sources: Sources, methods: Controls) -> None:
    settings, is_ordinal = context.settings, sources.purpose.needs_order
    with st.container(key="presenter", horizontal=True, vertical_alignment="center"):  # page.css clears the screen
        stage.live_controls()
        if settings.shows("strategy"):
            with st.popover("Model"):
                methods(context)
                if is_ordinal:
                    kernel_controls(settings)
        if settings.shows("data"):
            with st.popover("Data"):
                data_controls(context, sources)
        if is_ordinal and settings.shows("layers"):
            with st.popover("Layers"):
                _layer_switches(context)
        with st.popover("Pages"):
            for page in context.site.pages.values():
                if page.view and Settings in page.parts and not page.own_parts:
                    st.page_link(page_path(page.route), label=page.title)
        page = workspace().page
        qr_menu("" if page is context.site.first else page.route, workspace().address())
        st.button("Stop presenting", type="tertiary", on_click=sender("present", value=False))


def kernel_controls(settings: Settings) -> None:
    control(settings, "kernel")
    if settings.kernel != "linear":
        control(settings, "gamma")
    if settings.kernel == "poly":
        control(settings, "degree")


def _layer_switches(context: Context) -> None:
    for layer, label in LAYERS.items():
        idle = layer == "test" and not isinstance(context.points.source, Recipe)
        label = f"{label} (generated data only)" if idle else label
        bound(
            st.checkbox,
            label,
            f"layer-{layer}",
            layer in context.settings.layers,
            sender("layer", name=layer),
            disabled=idle,
        )
