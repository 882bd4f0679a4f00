"""The scene's controls: in the sidebar, or in one row above the picture when presenting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_lab.engine.trained import STRATEGY_NAMES
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.compare.sweep import C_STEPS
from ordinal_lab.hosts.streamlit.bound import bound, stepped
from ordinal_lab.hosts.streamlit.navigation import TITLES, page_path
from ordinal_lab.hosts.streamlit.session import kept
from ordinal_lab.hosts.streamlit.sources import UPLOAD, source_switch
from ordinal_lab.state import fields
from ordinal_lab.state.presets import OPENING, PRESETS
from ordinal_lab.state.scene import LAYERS, Settings, preset_scene, source_points

SIZES = (10, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)
NOISES = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 5)
SOLVER_NAMES = {"auto": "Structured (fast)", "cvxopt": "cvxopt (the paper's dual)"}
STRATEGY_CAPTIONS = {
    "tfm": "Truncated fixed margin: a threshold hears only its two ranks.",
    "ffm": "Full fixed margin: every threshold hears every object.",
    "auto": "Solves TFM, checks Theorem 3, and solves FFM only if needed.",
    "explicit": "TFM, with the thresholds forced into order.",
}
KERNEL_NAMES = {"linear": "Linear", "rbf": "RBF", "poly": "Polynomial"}
GAMMAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 30, 100)
PRESENTED = ("playground", "compare", "multiclass")
SOURCES = ("Preset", "Generate", UPLOAD)


def scene_controls(work: Workspace, methods: Callable[[Workspace], None] | None = None, ordinal: bool = True) -> None:
    """`methods` replaces the choice of strategy. A page that is not `ordinal` has no kernel, layers or solver."""
    (_presenter_row if work.scene.settings.present else _sidebar)(work, methods, ordinal)
    if ordinal and work.scene.points.caveat:
        work.notices.append(work.scene.points.caveat)


def _sidebar(work: Workspace, methods: Callable[[Workspace], None] | None, ordinal: bool) -> None:
    with st.sidebar:
        above = st.container()  # filled after the data is read, since an upload can change what it offers
        data_controls(work, ordinal)
        with above:
            if methods:
                methods(work)
            else:
                strategy_switch(work.scene.settings, work.set)
                st.caption(STRATEGY_CAPTIONS[work.scene.settings.strategy])
            C_slider(work.scene.settings, work.set, ordinal=ordinal)
        if not ordinal:
            return
        kernel_controls(work.scene.settings, work.set)
        layers = st.expander("Layers", key="layers-open", on_change="rerun")
        if layers.open:
            with layers:
                layer_switches(work)
        solver = work.scene.settings.solver
        bound(
            st.selectbox,
            "Solver",
            "solver",
            solver,
            lambda value: work.set(solver=value),
            options=list(SOLVER_NAMES),
            format_func=SOLVER_NAMES.get,
            help="Both find the same model. The dense dual is as the paper prints it, and far slower.",
        )


def beside_controls(work: Workspace, body: Callable[[], None]) -> None:
    """Show the rest of the page. An edit then reruns only that, unless it changes what the controls show."""
    shown = work.scene.settings, work.scene.points.original

    @st.fragment
    def rest() -> None:
        if (work.scene.settings, work.scene.points.original) != shown:
            st.rerun()
        body()

    with st.container(key="body"):
        rest()


def _presenter_row(work: Workspace, methods: Callable[[Workspace], None] | None, ordinal: bool) -> None:
    hidden = work.scene.settings.hidden
    with st.container(key="presenter", horizontal=True, vertical_alignment="center"):  # page.css clears the screen
        if methods and "strategy" not in hidden:
            with st.popover("Methods"):
                methods(work)
        elif "strategy" not in hidden:
            with st.container(width=250):
                strategy_switch(work.scene.settings, work.set)
        if "C" not in hidden:
            C_slider(work.scene.settings, work.set, ordinal=ordinal)
        st.space("stretch")
        if ordinal and "strategy" not in hidden:
            with st.popover("Kernel"):
                kernel_controls(work.scene.settings, work.set)
        if "data" not in hidden:
            with st.popover("Data"):
                data_controls(work, ordinal)
        if ordinal and "layers" not in hidden:
            with st.popover("Layers"):
                layer_switches(work)
        with st.popover("Pages"):
            for route in PRESENTED:
                st.page_link(page_path(route), label=TITLES[route])
        st.button("Stop presenting", type="tertiary", on_click=partial(work.set, present=False))


def strategy_switch(settings: Settings, change: Callable[..., None]) -> None:
    bound(
        st.segmented_control,
        "Strategy",
        "strategy",
        settings.strategy,
        lambda value: change(strategy=value),
        options=list(STRATEGY_NAMES),
        format_func=STRATEGY_NAMES.get,
        required=True,
        width="stretch",
        help="**TFM** (truncated fixed margin): each threshold listens only to its two neighbouring ranks. Cheap, "
        "but it can go wrong.\n\n**FFM** (full fixed margin): each threshold listens to every object.\n\n"
        "**Auto**: solve TFM, check it with Theorem 3, and solve FFM only if needed.",
    )


def C_slider(settings: Settings, change: Callable[..., None], disabled: bool = False, ordinal: bool = True) -> None:
    norm, scale = ("a·a", "twice scikit-learn's") if ordinal else ("½ w·w", "scikit-learn's")
    stepped(
        "C, the price of slack",
        "C",
        settings.C,
        C_STEPS,
        lambda value: change(C=value),
        disabled=disabled,
        format_func=lambda C: "10⁶ (hard margin)" if C_STEPS[-1] == C else f"{C:,.10g}",
        help=f"The model minimises {norm} + C × (sum of slacks). A small C buys wide margins by tolerating objects "
        f"inside them; a large C gives a hard margin wherever one exists. This C is {scale}.",
    )


def kernel_controls(settings: Settings, change: Callable[..., None]) -> None:
    bound(
        st.segmented_control,
        "Kernel",
        "kernel",
        settings.kernel,
        lambda value: change(kernel=value),
        options=list(KERNEL_NAMES),
        format_func=KERNEL_NAMES.get,
        required=True,
        width="stretch",
        help="A kernel bends the boundaries into curves. Sum of margins and PRank stay linear.",
    )
    if settings.kernel != "linear":
        stepped(
            "γ: larger bends more",
            "gamma",
            settings.gamma,
            GAMMAS,
            lambda value: change(gamma=value),
            format_func=lambda gamma: f"{gamma:g}" if gamma else "automatic",
        )
    if settings.kernel == "poly":
        bound(
            st.slider,
            "Degree",
            "degree",
            settings.degree,
            lambda value: change(degree=value),
            min_value=1,
            max_value=10,
        )


def layer_switches(work: Workspace) -> None:
    layers, generated = work.scene.settings.layers, isinstance(work.scene.points.source, Recipe)

    def switch(layer: str, on: bool) -> None:
        shown = work.scene.settings.layers
        work.set(layers=shown | {layer} if on else shown - {layer})

    for layer, label in LAYERS.items():
        idle = layer == "test" and not generated
        label = f"{label} (generated data only)" if idle else label
        bound(st.checkbox, label, f"layer-{layer}", layer in layers, partial(switch, layer), disabled=idle)


def data_controls(work: Workspace, ordinal: bool = True) -> None:
    def actual() -> str:
        now = work.scene.points.source
        return "Generate" if isinstance(now, Recipe) else UPLOAD if now is None else "Preset"

    source = work.scene.points.source
    latest: dict[str, str | Recipe] = kept("latest-sources", lambda: {"Preset": OPENING, "Generate": Recipe()})
    if source is not None:
        latest[actual()] = source
    with source_switch(work, "source-shown", SOURCES, actual, lambda kind: load_source(work, latest[kind])) as chosen:
        if chosen == UPLOAD:
            from ordinal_lab.hosts.streamlit.upload import upload_controls  # the reader's libraries are slow to import

            upload_controls(work, ordinal)
        elif isinstance(source, Recipe):
            _recipe_controls(work, source)
        else:
            bound(
                st.selectbox,
                "Preset",
                "preset",
                source,
                partial(load_source, work),
                options=list(PRESETS),
                format_func=lambda name: PRESETS[name].title,
                label_visibility="collapsed",
            )


def load_source(work: Workspace, source: str | Recipe) -> None:
    if isinstance(source, str):
        work.open(preset_scene(source, work.scene.settings))
    else:
        drop_preset_C(work)
        work.load(source_points(source))


def drop_preset_C(work: Workspace) -> None:
    """A preset's own C leaves with it. One that the user chose stays."""
    source = work.scene.points.source
    if isinstance(source, str) and PRESETS[source].C == work.scene.settings.C:
        work.set(C=1.0)


def _recipe_controls(work: Workspace, recipe: Recipe) -> None:
    def change(attribute: str, value: object) -> None:
        latest = work.scene.points.source
        changed = replace(latest if isinstance(latest, Recipe) else recipe, **{attribute: value})  # type: ignore[arg-type]
        load_source(work, replace(changed, size=max(changed.size, changed.n_ranks)))

    bound(
        st.selectbox,
        "Generator",
        "generator",
        recipe.generator,
        partial(change, "generator"),
        options=list(GENERATORS),
        format_func=lambda name: GENERATORS[name].title,
        label_visibility="collapsed",
    )
    stepped("Objects", "size", recipe.size, SIZES, partial(change, "size"))
    stepped("Noise", "noise", recipe.noise, NOISES, partial(change, "noise"))
    for column, label, attribute, field in zip(
        st.columns(2), ("Ranks", "Seed"), ("n_ranks", "seed"), (fields.N_RANKS, fields.SEED), strict=True
    ):
        bound(
            column.number_input,
            label,
            attribute,
            getattr(recipe, attribute),
            partial(change, attribute),
            min_value=field.low,
            max_value=field.high,
        )
