"""Tables and headline figures. Every cell is literal text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.arrays import Floats
from ordinal_lab.text import distinct, shortened, spreadsheet_cell


def text_table(rows: Sequence[dict[str, str]], title: str = "", caption: str = "") -> None:
    """Show a small table as plain HTML. `st.table` would cost more than the fit, in the server and in the browser."""

    def cell(text: str) -> str:
        mark = {"✗": ' class="fails"', "✓": ' class="holds"'}.get(text[:1], "")
        return f"<td{mark}>{escape(text)}</td>"

    head = "".join(f"<th>{escape(name)}</th>" for name in rows[0]) if rows else ""
    body = "".join(f"<tr>{''.join(map(cell, row.values()))}</tr>" for row in rows)
    table = (
        f'<div class="scrolls" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )
    _section(title, f"{_paragraph(caption)}{table if rows else ''}")


def figures(items: Iterable[tuple[str, str, str]], title: str = "", notes: Sequence[str] = ()) -> None:
    """Show large numbers in a row, each with its name and its meaning."""
    cards = "".join(
        f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd><dd><small>{escape(meaning)}</small></dd></div>"
        for name, value, meaning in items
    )
    _section(title, f"<dl>{cards}</dl>{''.join(map(_paragraph, notes))}")


def gap_card(gap: float) -> tuple[str, str, str]:
    shown = "below 1e-15" if gap < 1e-15 else f"{gap:.0e}"
    return "Duality gap", shown, "how far the objective can be from its minimum, as a share"


def heading(title: str, caption: str = "") -> None:
    _section(title, _paragraph(caption))


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""


def _section(title: str, content: str) -> None:
    st.html(f'<section class="ol-section">{f"<h3>{escape(title)}</h3>" if title else ""}{content}</section>')


def data_table(columns: Sequence[tuple[str, Any]], rounded: Iterable[str] = (), **options: Any) -> None:
    """Show a sortable grid. Streamlit offers it as CSV too, so text that would run as a formula is escaped."""
    import pyarrow as pa

    names = distinct(str(spreadsheet_cell(name)) for name, _ in columns)
    table = pa.table([pa.array(_without_formulas(values), from_pandas=True) for _, values in columns], names)
    formats = dict.fromkeys(rounded, st.column_config.NumberColumn(format="%.4f"))
    options.setdefault("placeholder", "")
    st.dataframe(table, hide_index=True, column_config=formats, **options)


def short_height(rows: int) -> int:
    """Return the height in pixels of a grid that shows its first few rows, and scrolls to the rest."""
    return min(280, 36 * rows + 38)


def _without_formulas(values: Any) -> Any:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return values
    safe = {value: spreadsheet_cell(value) for value in set(values)}
    return [safe[value] for value in values]


def matrix(names: Sequence[str], counts: Floats, corner: str, title: str = "", caption: str = "") -> None:
    """Show counts by row and column, each shaded by its share of its row."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    labels = [f"<th>{escape(shortened(name, 24))}</th>" for name in names]
    rows = [f"<th>{escape(corner)}</th>{''.join(labels)}"]
    for row, label in enumerate(labels):
        cells = [label]
        for column, count in enumerate(counts[row].round(1)):
            kind = "own" if row == column else ""
            shade = f"rgb(47 124 205/{0.5 * shares[row, column]:.2f})"
            cells.append(f'<td class="{kind}" style="background:{shade}">{count:,.6g}</td>')
        rows.append("".join(cells))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    _section(
        title, f'{_paragraph(caption)}<div class="scrolls" tabindex="0"><table class="matrix">{body}</table></div>'
    )
