"""Your data: the description of the columns, as a table to edit."""

import secrets
from dataclasses import replace

import pandas as pd
import streamlit as st

from ordinal_core.data.table.options import KINDS
from ordinal_lab.features.tables.forms import Form
from ordinal_lab.hosts.streamlit.session import send
from ordinal_lab.hosts.streamlit.tables import heading
from ordinal_lab.models.findings import description_row
from ordinal_lab.text import split_list, spreadsheet_cell

_KIND_HELP = (
    "Text becomes one 0/1 feature per answer. Ordered text is numbered 1, 2, 3 in its order. A date counts days."
)


def column_table(form: Form) -> None:
    """Show the editable table of columns. It gets a new widget key after every edit, so it always shows the state."""
    place = {name: i for i, name in enumerate(form.table.names)}
    described = [
        replace(each, missing=form.missing, levels=form.order) if each.role == "label" else each
        for each in sorted(form.columns, key=lambda each: place.get(each.name, len(place)))
    ]
    rows = [{name: spreadsheet_cell(cell) for name, cell in description_row(each).items()} for each in described]
    if st.session_state.get("column-table", (None,))[0] != rows:
        st.session_state["column-table"] = rows, f"columns--{secrets.token_hex(3)}"
    key = st.session_state["column-table"][1]
    config = st.column_config
    heading(
        "The columns",
        "This is how each column is read, here and in any file that you predict. Double-click to change. "
        "The results follow below.",
    )
    st.data_editor(
        pd.DataFrame(rows, dtype="string"),
        key=key,
        on_change=_apply,
        args=(key, [each.name for each in described]),
        column_config={
            "role": config.SelectboxColumn(options=["feature", "label", "weight", "unused"], required=True),
            "kind": config.SelectboxColumn(options=KINDS, required=True, help=_KIND_HELP),
            "unit": config.TextColumn(help="A cell in another unit is refused. A fraction of 0.1 is 10%."),
            "missing codes": config.TextColumn(help="Such as: -99, 999"),
            "order": config.TextColumn(help="Lowest first, such as: never, sometimes, often"),
        },
        disabled=["column", "note"],
        hide_index=True,
        placeholder="",
        row_height=30,
        height=min(430, 30 * len(rows) + 38),
    )


def _apply(key: str, names: list[str]) -> None:
    """Send each edited row of the table as an event."""
    st.session_state.pop("column-table", None)
    for row, cells in st.session_state.get(key, {}).get("edited_rows", {}).items():
        change: dict[str, object] = {}
        for title, cell in cells.items():
            text = (cell or "").strip()
            if spreadsheet_cell(text[1:]) == text:  # remove the apostrophe that was put before a formula
                text = text[1:]
            if title == "order" and "," not in text:
                text = text.replace(" < ", ",")
            if title == "missing codes":
                change["missing"] = split_list(text)
            elif title == "order":
                change["order"] = split_list(text)
            else:
                change[title] = text or None
        send("table choice", name="column", column=names[int(row)], value=change)
