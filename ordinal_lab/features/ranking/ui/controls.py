"""The ranking page's state in the session, its sidebar and its Share menu."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ordinal_core.data.dataset import Dataset
from ordinal_lab.features.ranking.explain import grade_letters
from ordinal_lab.features.ranking.presets import OPENING, PRESETS
from ordinal_lab.features.ranking.ranked import Ranked
from ordinal_lab.features.ranking.search import (
    MODELS,
    MOST_SET_GRADES,
    PARAMETERS,
    STRATEGIES,
    Search,
    costs_of,
    grade_pairs,
)
from ordinal_lab.features.ranking.ui.ranked_lists import lists_csv
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import bound, stepped
from ordinal_lab.hosts.streamlit.component import browser_buttons
from ordinal_lab.hosts.streamlit.controls import C_slider
from ordinal_lab.hosts.streamlit.share import download, link_switch, open_menu, points_csv
from ordinal_lab.hosts.streamlit.sources import UPLOAD, source_switch
from ordinal_lab.hosts.streamlit.stage import PICTURE
from ordinal_lab.state.scene import MOST_LINKED, Settings
from ordinal_lab.text import markdown, shortened

COSTS = (0, 0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 10, 20, 50, 100)
MOST_LISTED_QUERIES = 2_000
CAPTIONS = {
    "pairs": "Ranking SVM: within a query, each better document should outscore each worse one by 1.",
    "points": "The Playground's model: it ignores the queries, and learns one threshold between each two grades.",
}


def open_search() -> Search:
    is_new, search = "search" not in st.session_state, session.kept("search", Search.opening)
    if query := session.own_parameters(PARAMETERS, "pair_C"):
        search.follow(query)
        if is_new:
            search.past.clear()
    return search


def search_controls(search: Search) -> Dataset | None:
    """Returns the uploaded documents to test on, if there are any."""
    with st.sidebar:
        # An upload can change the grades, so the data is read first, though it is shown last.
        above, below = st.container(), st.container()
        with below:
            tested = _data_controls(search)
        with above:
            _model_controls(search)
            _query_controls(search)
    return tested


def _model_controls(search: Search) -> None:
    choices = search.choices

    def control(widget: Callable[..., object], label: str, name: str, **options: object) -> None:
        bound(
            widget,
            label,
            f"ranking-{name}",
            getattr(choices, name),
            lambda value: search.choose(**{name: value}),
            **options,
        )

    control(
        st.segmented_control,
        "Model",
        "model",
        options=list(MODELS),
        format_func=MODELS.get,
        required=True,
        width="stretch",
    )
    st.caption(CAPTIONS[choices.model])
    if choices.model == "pairs":
        control(
            st.toggle,
            "τ: weigh pairs by grade",
            "tau",
            help="Ranking SVM for information retrieval, part one. An error at the top of a list hurts more, "
            "so pairs of high grades can be made to cost more.",
        )
        if choices.tau:
            _cost_controls(search)
        control(
            st.toggle,
            "μ: weigh queries equally",
            "mu",
            help="Part two. A query with many pairs drowns the others, so each query's pairs are multiplied "
            "by μ = the largest query's pair count / its own.",
        )
        if choices.mu:
            stepped(
                "Strength: the power of μ",
                "mu_power",
                choices.mu_power,
                (0, 0.25, 0.5, 0.75, 1),
                lambda value: search.choose(mu_power=value),
            )
    else:
        control(st.radio, "Strategy", "strategy", options=list(STRATEGIES), format_func=STRATEGIES.get, horizontal=True)
    C_slider(Settings(C=choices.C), search.choose, ordinal=False)


def _cost_controls(search: Search) -> None:
    letters = grade_letters(search.scene.points.data)
    if len(letters) > MOST_SET_GRADES:
        st.caption(
            f"With more than {MOST_SET_GRADES} grades, τ is the better one's place times its distance from the worse."
        )
        return

    def change(place: int, value: float) -> None:
        costs = costs_of(search.choices, len(letters))
        search.choose(costs=(*costs[:place], float(value), *costs[place + 1 :]))

    pairs, costs = grade_pairs(len(letters)), costs_of(search.choices, len(letters))
    for start in range(0, len(pairs), 3):
        for column, place in zip(st.columns(3, gap="xsmall"), range(start, len(pairs)), strict=False):
            label = markdown(f"τ({letters[pairs[place][0]]}, {letters[pairs[place][1]]})")
            with column:
                stepped(label, f"cost-{place}", costs[place], COSTS, partial(change, place))


def _query_controls(search: Search) -> None:
    names, chosen = search.scene.points.data.query_names, 0 if search.focus is None else search.focus + 1
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.selectbox,
            "Query in focus",
            "query",
            chosen,
            lambda value: search.choose(query=value),
            options=sorted({*range(min(len(names), MOST_LISTED_QUERIES) + 1), chosen}),
            format_func=lambda query: f"{query}. {shortened(names[query - 1], 60)}" if query else "All",
            help="Only its pairs are drawn, and new documents join it. Training always uses every query.",
        )
        if search.scene.points.is_editable:
            st.button("New", help="Add a query, then click the plane to place its documents", on_click=search.add_query)


def _data_controls(search: Search) -> Dataset | None:
    def actual() -> str:
        return "Preset" if search.preset else UPLOAD

    with source_switch(
        search, "search-source", ("Preset", UPLOAD), actual, lambda _: search.open_preset(OPENING)
    ) as chosen:
        if chosen == UPLOAD:
            from ordinal_lab.features.ranking.ui.upload import (
                upload_controls,  # the reader's libraries are slow to import
            )

            return upload_controls(search)
    titles = {name: preset.title for name, preset in PRESETS.items()}
    bound(
        st.radio,
        "Preset",
        "search-preset",
        search.preset,
        search.open_preset,
        options=list(PRESETS),
        format_func=titles.get,
        label_visibility="collapsed",
    )
    return None


def share_menu(search: Search, model: Ranked | None) -> None:
    points, unlinked = search.scene.points, search.why_unlinked()
    if unlinked:
        menu = open_menu("Share: not in the link", f"{unlinked}. Upload their CSV to come back.")
    else:
        menu = open_menu("Share", "The address bar holds these documents and settings.")
    if menu is None:
        return
    with menu:
        if not search.preset and points.is_editable and len(points.data) <= MOST_LINKED:
            link_switch(search)
        browser_buttons("share-buttons", PICTURE, can_link=not unlinked)
        with st.container(horizontal=True):
            download("Documents CSV", partial(points_csv, points.data), "documents.csv", width="stretch")
            if model:
                download("Ranked lists CSV", partial(lists_csv, model), "ranked-lists.csv", width="stretch")
