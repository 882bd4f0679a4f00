"""The coding matrix to edit, and a clicked point's code word being decoded."""

from collections import deque
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.arrays import Floats
from ordinal_core.errors import counted
from ordinal_core.multiclass import codes
from ordinal_lab.engine.trained import object_name
from ordinal_lab.engine.workspace import MOST_UNDO_STEPS, Workspace
from ordinal_lab.features.multiclass import coding
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.features.multiclass.explain import DECODING_NAMES
from ordinal_lab.features.multiclass.training import view_of
from ordinal_lab.figures import style
from ordinal_lab.hosts.streamlit.component import matrix
from ordinal_lab.hosts.streamlit.session import kept
from ordinal_lab.state.scene import MOST_COLUMNS, Scene
from ordinal_lab.text import markdown, number, shortened


def clicked_point(work: Workspace) -> tuple[Floats, str] | None:
    """The probe or the selected object, and what to call it."""
    if work.probe is not None:
        return np.array(work.probe), "your point"
    data, index = work.scene.points.data, work.selected
    return None if index is None else (data.features[index], object_name(data, index))


def shown_column(scene: Scene, n_columns: int) -> int | None:
    column = scene.settings.column
    return column - 1 if view_of(scene) == "columns" and 0 < column <= n_columns else None


def _scene_code(work: Workspace) -> Floats | None:
    n_classes = len(np.unique(work.scene.points.data.ranks))
    code = coding.matrix_of(work.scene.settings, n_classes) if n_classes > 1 else None
    return code if code is not None and code.shape[1] <= MOST_COLUMNS else None


def _earlier_codes() -> deque[str]:
    return kept("earlier-codes", lambda: deque(maxlen=MOST_UNDO_STEPS))


def _handle(work: Workspace, event: Mapping[str, Any]) -> None:
    code = _scene_code(work)
    if event.get("type") == "decoding":
        work.handle(event)
    elif event.get("type") == "show":
        column = event.get("column", -1)
        work.set(beside="columns", column=int(column) + 1 if column in range(MOST_COLUMNS) else 0)
    elif event.get("type") == "undo":
        work.set(code=_earlier_codes().pop() if _earlier_codes() else work.scene.settings.code)
    elif code is not None:
        _earlier_codes().append(work.scene.settings.code)
        work.set(code=coding.spelled(coding.edited(code, event)))


def code_table(work: Workspace, model: Classified | None) -> None:
    code, data = _scene_code(work), work.scene.points.data
    if code is None or work.scene.settings.classifier == "cs":
        return
    present = np.unique(data.ranks).tolist()
    names = [data.rank_names[k] for k in present]
    twins = (code[:, None] == code).all(axis=2).sum(axis=1) > 1
    table: dict[str, Any] = {
        "rows": [
            {
                "name": shortened(data.rank_names[k], 24),
                "colour": style.rank_colour(k, len(data.rank_names)),
                "symbol": style.rank_symbol(k),
                "entries": row.astype(int).tolist(),
                "faulty": bool(is_twin),
                "distances": [],
            }
            for k, row, is_twin in zip(present, code, twins, strict=True)
        ],
        "columns": [{"faulty": bool(np.ptp(column) < 2), "output": "", "sign": 0} for column in code.T],
        "decodings": [],
        "column": shown_column(work.scene, code.shape[1]),
        "undo": bool(_earlier_codes()) and work.scene.settings.shows("strategy"),
        "locked": not work.scene.settings.shows("strategy"),
    }
    if model:
        _add_decoding(table, model, *(clicked_point(work) or (data.features[0], object_name(data, 0))))
    with st.container(horizontal=True, gap="medium"):
        with st.container(width="content"):
            matrix("code-matrix", table, partial(_handle, work))
        with st.container(key="code-notes"):
            _notes(code, names)


def _add_decoding(table: dict[str, Any], model: Classified, place: Floats, subject: str) -> None:
    outputs = model.outputs(place[None])
    for column, output in zip(table["columns"], outputs[0].tolist(), strict=True):
        column |= {"output": number(output), "sign": int(np.sign(output))}
    for decoding, name in DECODING_NAMES.items():
        values = model.closeness(place[None], decoding)[0]
        table["decodings"].append(
            {"name": name, "value": decoding, "winners": np.flatnonzero(values == values.max()).tolist()}
        )
        for row, value in zip(table["rows"], values.tolist(), strict=True):
            row["distances"].append(
                f"{0 - value:g}" if decoding == "hamming" else number(value if decoding == "dot" else -value)
            )
    table |= {"chosen": model.decoding, "subject": f"code word of {subject}"}


def _notes(code: Floats, names: list[str]) -> None:
    if faults := codes.code_faults(code, names):
        for fault in faults[:3]:
            st.error(markdown(fault))
        return
    corrected = codes.errors_corrected(code)
    safety = {
        -1: "Hamming decoding can go wrong even if every classifier is right.",
        0: "One wrong classifier can be enough to change the Hamming answer.",
    }.get(corrected, f"Hamming decoding survives any {counted(corrected, 'wrong classifier')}.")
    zeros = "" if code.all() else "Each 0 adds ½ to it, but corrects nothing. "
    st.markdown(f"**Minimum row distance: {codes.row_distance(code):g}.** {zeros}{safety}")
    st.caption(
        "Click a cell to change it, and a column's number to see its classifier. A dot marks a cell that disagrees "
        "with the code word. The least Hamming distance or loss wins, or the largest dot product."
    )
