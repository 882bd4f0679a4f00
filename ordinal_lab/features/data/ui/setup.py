"""Your data: getting a table in, and saying what to learn from it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ordinal_core.data.defaults import default_features
from ordinal_core.data.selection import Prepared
from ordinal_core.data.table.columns import Table
from ordinal_lab.engine.evaluation import FOLDS, Plan
from ordinal_lab.hosts.streamlit import table_form
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.controls import C_slider, kernel_controls, strategy_switch
from ordinal_lab.hosts.streamlit.session import kept, remembered
from ordinal_lab.hosts.streamlit.table_form import Upload
from ordinal_lab.hosts.streamlit.tables import data_table
from ordinal_lab.text import markdown

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100
PASTED = "pasted.txt"


def table_source(upload: Upload) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        table_form.file_picker(upload)
        with st.container(horizontal=True):
            with st.popover("Paste cells"), st.form("paste", border=False, width=420):
                st.text_area(
                    "Copy cells in a spreadsheet, with their headings, and paste them here", key="pasted", height=180
                )
                st.form_submit_button(
                    "Read them", on_click=lambda: upload.open(PASTED, st.session_state["pasted"].encode())
                )
            st.button("Try an example", on_click=partial(_open_example, upload))
        if upload.table:
            table_form.reading_options(upload, upload.table)
    with right:
        if upload.table:
            _preview(upload.name, upload.table)
        else:
            st.info(
                "You need one row per case, a column with its **rank** (a grade, a rating, low / medium / high), and "
                "columns that might explain it.\n\nDo not clean the file first: titles, decimal commas, currency signs "
                "and empty cells are understood. It stays on the computer that runs this app."
            )


def _open_example(upload: Upload) -> None:
    from plotly.data import tips

    upload.open("tips.csv", tips().to_csv(index=False).encode())


def _preview(name: str, table: Table) -> None:
    st.caption(markdown(f"{name}: {len(table):,} rows and {len(table.columns):,} columns. The first of them:"))
    columns = [(column.name, column.cells[:PREVIEW_ROWS].to_pylist()) for column in table.columns[:PREVIEW_COLUMNS]]
    data_table([("line", table.lines[:PREVIEW_ROWS]), *columns], height=178, row_height=28)


def column_choices(upload: Upload) -> Prepared | None:
    table = upload.table
    if table is None:
        return None
    left, right = st.columns([2, 3], gap="medium")
    with left:
        table_form.label_picker(upload, table)
    selection = upload.selection
    others = selection.label, selection.weight
    usual, notices = remembered("usual-features", (table, others), lambda: default_features(table, others))
    features = tuple(
        name for name in (usual if selection.features is None else selection.features) if name not in others
    )
    with right:
        bound(
            st.multiselect,
            "Features: the columns that may explain it",
            "features",
            list(features),
            lambda names: upload.choose(features=tuple(names)),
            options=[name for name in table.names if name not in others],
            wrap=True,
            help="Text becomes one 0/1 feature per answer, and a date the number of days since 1970.",
        )
        for notice in notices if selection.features is None else ():
            st.caption(
                markdown(notice.text)
                + " You can add them above." * ("(text)" in notice.text or "(dates)" in notice.text)
            )
    with left:
        prepared = table_form.ranked_rows(upload, table, features, right)
    if prepared:
        with right:
            table_form.reading_report(prepared)
    return prepared


def plan_controls(upload: Upload) -> Plan:
    """This page has settings of its own: an analyst wants the right model, and the Playground starts from TFM."""
    plan = replace(kept("plan", Plan), standardize=upload.standardize)

    def change(name: str, value: object) -> None:
        st.session_state["plan"] = replace(st.session_state["plan"], **{name: value})

    def change_settings(**values: object) -> None:
        change("settings", replace(st.session_state["plan"].settings, **values))

    with st.sidebar:
        strategy_switch(plan.settings, change_settings)
        C_slider(plan.settings, change_settings, disabled=plan.choose_C)
        bound(st.toggle, "Choose C by cross-validation", "choose-C", plan.choose_C, partial(change, "choose_C"))
        kernel_controls(plan.settings, change_settings)
        table_form.standardize_switch(upload)
        bound(
            st.checkbox,
            "Balance the ranks",
            "balanced",
            plan.balanced,
            partial(change, "balanced"),
            help="Gives every rank the same total weight, so that rare ranks get predicted too.",
        )
        if upload.table:
            numeric = [c.name for c in upload.table.columns if c.kind == "number" and c.name != upload.selection.label]
            bound(
                st.selectbox,
                "Weight column",
                "weight",
                upload.selection.weight or "",
                lambda name: upload.choose(weight=name or None),
                options=["", *numeric],
                format_func=lambda name: name or "None: rows count alike",
            )
        bound(
            st.radio,
            "Measure the error by",
            "held-out",
            plan.held_out,
            partial(change, "held_out"),
            options=[False, True],
            format_func=lambda held: "holding out a fifth of the rows" if held else f"{FOLDS}-fold cross-validation",
        )
    return plan
