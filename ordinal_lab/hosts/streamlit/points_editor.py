"""The table in which the points can be typed."""

import secrets
from typing import Any

import streamlit as st

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.state import edits
from ordinal_lab.text import markdown, spreadsheet_cell


def points_editor(context: Context) -> None:
    """Draw the points as an editable grid."""
    import pandas as pd

    points = context.points
    # The grid reports changes against the rows it was given, so it keeps them while it alone edits.
    state = st.session_state.get("editor-state")
    if state is None or state["result"] is not points.data or state["key"] not in st.session_state:
        state = {"base": points.data, "result": points.data, "key": f"grid-{secrets.token_hex(3)}"}
        st.session_state["editor-state"] = state
    base = state["base"]
    state["shown"] = points.data

    def apply() -> None:
        try:
            state["result"] = edited(base, st.session_state[state["key"]])
        except InputError as error:
            state["refusal"] = str(error)
            return
        state["refusal"] = None
        session.send("points", data=state["result"], instead_of=state["shown"])

    shown = [str(spreadsheet_cell(name)) for name in base.rank_names]
    table = pd.DataFrame(
        {"x": base.features[:, 0], "y": base.features[:, 1], "rank": pd.array([shown[i] for i in base.ranks], "string")}
    )
    x, y, label = (str(spreadsheet_cell(name)) for name in (*base.feature_names, base.label))
    config = {
        "x": st.column_config.NumberColumn(x, required=True, format="plain"),
        "y": st.column_config.NumberColumn(y or "height", required=True, format="plain"),
        "rank": st.column_config.SelectboxColumn(label, options=shown, required=True, default=shown[0]),
    }
    if base.queries is not None:
        queries = [str(spreadsheet_cell(name)) for name in base.query_names]
        table["query"] = pd.array([queries[i] for i in base.queries], "string")
        config["query"] = st.column_config.SelectboxColumn("query", options=queries, required=True, default=queries[0])
    st.caption("Arrow keys move and Enter edits. The last row adds a point; Shift+Space, then Delete, removes one.")
    st.data_editor(
        table,
        key=state["key"],
        on_change=apply,
        num_rows="dynamic",
        column_config=config,
        hide_index=False,
        placeholder="",
    )
    if st.session_state[state["key"]]["deleted_rows"]:
        st.caption("This table keeps its old row numbers until you close it. Elsewhere the objects are renumbered.")
    if state.get("refusal"):
        st.warning(markdown(state["refusal"]))


def edited(data: Dataset, changes: dict[str, Any]) -> Dataset:
    """Apply `st.data_editor`'s changes. An emptied cell keeps its value, and an unfinished row waits."""
    rank_of = {spreadsheet_cell(name): rank for rank, name in enumerate(data.rank_names)}
    query_of = {spreadsheet_cell(name): query for query, name in enumerate(data.query_names)}
    for row, cells in changes["edited_rows"].items():
        index = int(row)
        if cells.get("query") in query_of:
            data = edits.set_query(data, index, query_of[cells["query"]])
        old_x, old_y = data.features[index]
        x = old_x if cells.get("x") is None else cells["x"]
        y = old_y if cells.get("y") is None else cells["y"]
        data = edits.move(data, index, x, y)
        data = edits.set_rank(data, index, rank_of.get(cells.get("rank"), data.ranks[index]))
    data = edits.remove(data, *changes["deleted_rows"])
    for cells in changes["added_rows"]:
        if cells.get("x") is not None and cells.get("y") is not None:
            data = edits.add(
                data, cells["x"], cells["y"], rank_of.get(cells.get("rank"), 0), query_of.get(cells.get("query"), 0)
            )
    return data
