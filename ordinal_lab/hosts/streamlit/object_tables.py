"""The table of objects, in which a row can be selected, and the table that edits the points."""

import secrets
from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_core.ordinal.pairs import counted_pairs
from ordinal_lab.engine.page import Context
from ordinal_lab.figures.objects import drawn
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import section
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.tables import data_table, heading, object_columns
from ordinal_lab.models.explain import ROLE_NAMES, object_summary
from ordinal_lab.models.trained import Trained
from ordinal_lab.state import edits
from ordinal_lab.text import markdown, spreadsheet_cell, threshold_name


def objects_table(context: Context, trained: Trained) -> None:
    data, fit, points, selected = trained.data, trained.fit, context.points, context.selected
    rows, names = drawn(data, trained, context.selected), np.array(data.rank_names, dtype=object)
    measured = [("score", trained.scores[rows])]
    if fit.diagnosis:
        measured.append(("excess in TFM", fit.diagnosis.excess[rows]))
    heard = counted_pairs(trained.ranks[rows], len(trained.thresholds), fit.pairs)
    for i in range(len(trained.thresholds)):
        measured += [
            (f"λ at {threshold_name(i)}", np.where(heard[:, i], fit.multipliers[rows, i], np.nan)),
            (f"δ at {threshold_name(i)}", np.where(heard[:, i], fit.slacks[rows, i], np.nan)),
        ]
    columns = [
        *object_columns(data, rows),
        ("predicted", names[trained.predicted[rows]]),
        ("role", np.array(ROLE_NAMES, dtype=object)[trained.roles[rows]]),
        *measured,
    ]

    def select() -> None:
        chosen = st.session_state["objects"]["selection"]["rows"]
        now = session.workspace().context()
        # The grid also reports its old row along with a change that was made on the stage.
        if chosen != ticked and (now.points, now.selected) == (points, selected):
            session.send("select", index=int(rows[chosen[0]]) if chosen else None)

    sample = f" These are the {len(rows):,} objects that are drawn." if len(rows) < len(data) else ""
    heading(
        "Objects",
        f"λ is a multiplier and δ a slack. Tick a row to select it; click a heading to sort.{sample}",
    )
    ticked = np.flatnonzero(rows == context.selected).tolist()
    st.session_state["objects"] = {"selection": {"rows": ticked}}
    data_table(
        columns,
        rounded=[name for name, _ in measured],
        key="objects",
        on_select=select,
        selection_mode="single-row",
        placeholder="ignored",
    )
    mount("reveal", "objects-reveal", table="objects", row=ticked[0] if ticked else None, rows=len(rows))
    if context.selected is not None:
        st.markdown(f"{markdown(object_summary(trained, context.selected))} [See it in the picture ↑](#playground)")


def points_editor(context: Context) -> None:
    points = context.points
    if not (points.is_editable and context.settings.shows("editing")):
        return
    place = section(context, "editor", "Edit the points in a table")
    if place is None:
        return
    import pandas as pd

    # The grid reports changes against the rows it was given, so it keeps them while it alone edits.
    state = st.session_state.get("editor-state")
    if state is None or state["result"] is not points.data or state["key"] not in st.session_state:
        state = {"base": points.data, "result": points.data, "key": f"grid-{secrets.token_hex(3)}"}
        st.session_state["editor-state"] = state
    base, state["shown"] = state["base"], points.data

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
    place.caption("Arrow keys move and Enter edits. The last row adds a point; Shift+Space, then Delete, removes one.")
    place.data_editor(
        table,
        key=state["key"],
        on_change=apply,
        num_rows="dynamic",
        column_config=config,
        hide_index=False,
        placeholder="",
    )
    if st.session_state[state["key"]]["deleted_rows"]:
        place.caption("This table keeps its old row numbers until you close it. Elsewhere the objects are renumbered.")
    if state.get("refusal"):
        place.warning(markdown(state["refusal"]))


def edited(data: Dataset, changes: dict[str, Any]) -> Dataset:
    """Apply `st.data_editor`'s changes. An emptied cell keeps its value, and an unfinished row waits."""
    rank_of = {spreadsheet_cell(name): rank for rank, name in enumerate(data.rank_names)}
    query_of = {spreadsheet_cell(name): query for query, name in enumerate(data.query_names)}
    for row, cells in changes["edited_rows"].items():
        if cells.get("query") in query_of:
            data = edits.set_query(data, int(row), query_of[cells["query"]])
        x, y = (
            old if cells.get(name) is None else cells[name]
            for name, old in zip("xy", data.features[int(row)], strict=True)
        )
        data = edits.set_rank(
            edits.move(data, int(row), x, y), int(row), rank_of.get(cells.get("rank"), data.ranks[int(row)])
        )
    data = edits.remove(data, *changes["deleted_rows"])
    for cells in changes["added_rows"]:
        if cells.get("x") is not None and cells.get("y") is not None:
            data = edits.add(
                data, cells["x"], cells["y"], rank_of.get(cells.get("rank"), 0), query_of.get(cells.get("query"), 0)
            )
    return data
