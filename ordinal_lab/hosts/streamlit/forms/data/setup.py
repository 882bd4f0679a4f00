"""Your data: the controls for opening a table, choosing its columns and setting up the model."""

from dataclasses import replace

import streamlit as st

from ordinal_core.errors import counted, quoted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.data.page import Testing, analysis_of, table_slot
from ordinal_lab.features.plane.menus import kernel_controls
from ordinal_lab.features.tables.file_controls import paste_section, table_controls
from ordinal_lab.features.tables.form_controls import FormControls
from ordinal_lab.features.tables.forms import Form
from ordinal_lab.hosts.streamlit.bound import control, input_widget
from ordinal_lab.hosts.streamlit.forms.data.columns import column_table
from ordinal_lab.hosts.streamlit.menus import MenuDrawer
from ordinal_lab.hosts.streamlit.session import send
from ordinal_lab.hosts.streamlit.tables import data_table
from ordinal_lab.state.files import File

TABLE_KINDS = "CSV, text, Excel, SPSS, Stata or ARFF"
PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 100
FILE_EVENTS = ("table", "table choice", "rows", "rows choice", "model", "explore")


def pending_notices(context: Context) -> list[str]:
    """Return a notice if a new table cannot replace the one in use yet."""
    slot = table_slot(context.state)
    if slot.in_use is None or slot.pending is None:
        return []
    new, old = quoted(slot.pending.name), quoted(slot.in_use.name)
    return [f"{new} gives no data yet, so {old} stays in use. Make the choices that it needs below, or remove it."]


def table_source(context: Context, form: Form | None) -> None:
    """Show the ways to open a table, beside a preview of it."""
    slot = table_slot(context.state)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        drawer = MenuDrawer(context)
        drawer.in_column(table_controls("table", TABLE_KINDS, slot, "pending_table"))
        with st.container(horizontal=True):
            drawer.on_top([paste_section(context, "table") | {"value": None}])
            st.button("Try an example", on_click=_open_example)
        if form:
            drawer.in_column(FormControls(context, form, "table").reading_options())
    with right:
        if form:
            _preview(form)
        elif slot.edited is None:
            st.info(
                "You need one row per case, a column with its **rank** (a grade, a rating, low / medium / high), and "
                "columns that might explain it.\n\nDo not clean the file first: titles, decimal commas, currency signs "
                "and empty cells are understood. It goes only to the computer that runs this app."
            )


def _open_example() -> None:
    from plotly.data import tips

    send("table", value=File("tips.csv", tips().to_csv(index=False).encode()))


def _preview(form: Form) -> None:
    table = form.table
    st.caption(f"{counted(len(table), 'row')} and {counted(len(table.columns), 'column')}. The first of them:")
    columns = [(column.name, column.cells[:PREVIEW_ROWS].tolist()) for column in table.columns[:PREVIEW_COLUMNS]]
    data_table([("line", table.lines[:PREVIEW_ROWS]), *columns], height=206, row_height=28)


def column_choices(context: Context, form: Form) -> None:
    """Show the controls for the label, the ranks and the columns."""
    controls = FormControls(context, form, "table")
    drawer = MenuDrawer(context)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        drawer.in_column([controls.column("label"), controls.fill(), *controls.kind_of_weights()])
    with right:
        drawer.in_column(controls.ranks())
    if form.columns:
        column_table(form)
    drawer.in_column(controls.report())


def plan_controls(context: Context, form: Form | None) -> None:
    """Show the sidebar's controls for the model and for measuring its error."""
    settings = context.settings
    testing = context[Testing]
    with st.sidebar:
        control(settings, "strategy")
        analysis = or_none(analysis_of, context) if testing.choose_C else None
        control(replace(settings, C=analysis.trained.C) if analysis else settings, "C", disabled=testing.choose_C)
        control(testing, "choose_C", widget=st.toggle)
        for each in kernel_controls(settings):
            input_widget(each)
        if form:
            for name in ("standardize", "balanced"):
                input_widget(FormControls(context, form, "table").choice(name))
        control(testing, "measure", widget=st.radio)
