"""The coding matrix to edit, and a clicked point's code word being decoded."""

from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.arrays import Floats
from ordinal_core.errors import counted
from ordinal_core.multiclass import codes
from ordinal_lab.engine.page import Context
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.features.multiclass.page import clicked_point, shown_code, shown_column
from ordinal_lab.features.multiclass.settings import DECODING_NAMES, Classifier
from ordinal_lab.figures import style
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import markdown, number, shortened


def code_table(context: Context, model: Classified | None) -> None:
    code = shown_code(context)
    data = context.points.data
    if code is None or context[Classifier].classifier == "cs":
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
        "column": shown_column(context, code.shape[1]),
        "undo": context.can_undo and context.settings.shows("strategy"),
        "locked": not context.settings.shows("strategy"),
    }
    if model:
        _add_decoding(table, model, *(clicked_point(context) or (data.features[0], object_name(data, 0))))
    with st.container(horizontal=True, gap="medium"):
        with st.container(width="content"):
            mount("matrix", "code-matrix", **table)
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
