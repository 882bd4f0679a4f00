"""The ranking page's own controls in the sidebar."""

import streamlit as st

from ordinal_core.errors import InputError, counted, quoted
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.ranking.explain import grade_letters
from ordinal_lab.features.ranking.page import tested_documents
from ordinal_lab.features.ranking.ranked import relevance
from ordinal_lab.features.ranking.settings import COST, MAX_SET_GRADES, Choices, costs_of, grade_pairs
from ordinal_lab.features.tables.file_controls import file_controls
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.menus import MenuDrawer
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.state.scene import Plane
from ordinal_lab.text import markdown, shortened

MAX_LISTED_QUERIES = 2_000


def model_controls(context: Context) -> None:
    _weighting_controls(context)
    _query_controls(context)


def _weighting_controls(context: Context) -> None:
    choices = context[Choices]
    control(choices, "model")
    if choices.model == "points":
        control(choices, "point_strategy")
        return
    control(choices, "tau", widget=st.toggle)
    if choices.tau:
        _cost_controls(choices, grade_letters(context.points.data))
    control(choices, "mu", widget=st.toggle)
    if choices.mu:
        control(choices, "mu_power")


def _cost_controls(choices: Choices, letters: list[str]) -> None:
    if len(letters) > MAX_SET_GRADES:
        st.caption(
            f"With more than {MAX_SET_GRADES} grades, τ is the better one's place times its distance from the worse."
        )
        return
    pairs = grade_pairs(len(letters))
    costs = costs_of(choices, len(letters))
    for start in range(0, len(pairs), 3):
        for column, place in zip(st.columns(3, gap="xsmall"), range(start, len(pairs)), strict=False):
            label = markdown(f"τ({letters[pairs[place][0]]}, {letters[pairs[place][1]]})")
            steps = COST.options(costs[place])
            listed = {"options": list(steps), "format_func": steps.get}
            bound(column.select_slider, label, f"cost-{place}", costs[place], sender("cost", place=place), **listed)


def _query_controls(context: Context) -> None:
    names = context.points.data.query_names
    choices = context[Choices]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.selectbox,
            "Query in focus",
            "query",
            choices.focus,
            sender("query"),
            options=sorted({*range(min(len(names), MAX_LISTED_QUERIES) + 1), choices.focus}),
            format_func=lambda query: f"{query}. {shortened(names[query - 1], 60)}" if query else "All",
            help="Only its pairs are drawn, and new documents join it. Training always uses every query.",
        )
        if context.points.is_editable:
            st.button(
                "New", help="Add a query, then click the plane to place its documents", on_click=sender("new query")
            )


def test_file_controls(context: Context) -> None:
    upload = context.points.upload
    if upload is None or context[Plane].pending:
        return
    in_use = upload.test.file if upload.test else None
    MenuDrawer(context).in_column(file_controls("test", "Other queries to test on (optional)", in_use))
    try:
        found = tested_documents(context)
    except InputError as error:
        messages.refusal(f"{quoted(upload.test.name if upload.test else '')} cannot be tested on. {error}")
    except PendingError:
        return
    else:
        if found:
            data, rows = found
            st.caption(
                markdown(
                    f"The test uses {counted(len(data), 'row')}" + (f"; {rows.summary()}." if rows.n_dropped else ".")
                )
            )
            if not relevance(data).any():
                st.warning("No document in this file is relevant, so it cannot measure a ranking.")
