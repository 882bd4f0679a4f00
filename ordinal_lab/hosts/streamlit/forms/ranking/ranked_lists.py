"""Each query's ranked list, as a row of graded chips with its measures."""

from html import escape

import numpy as np
import streamlit as st

from ordinal_lab.features.ranking.explain import grade_letters, idle_queries
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts
from ordinal_lab.figures.style import rank_colour
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import number, shortened

MAX_QUERIES = 150
MAX_CHIPS = 24


def _measure(value: float) -> str:
    return "–" if np.isnan(value) else number(value, 4)


def _chips(model: Ranked, query: int, letters: list[str], selected: int | None) -> str:
    data = model.data
    listed = model.lists.of(query)
    chips = []
    for index in listed[:MAX_CHIPS].tolist():
        grade = data.ranks[index]
        passed = model.lists.outranked[index]
        title = f"{object_name(data, index)}: {data.rank_names[grade]}, score {number(model.scores[index], 3)}"
        kinds = "chip outranked" if passed else "chip"
        if index == selected:
            kinds += " chosen"
        colour = rank_colour(grade, len(letters), 0.45)
        count = f"<sup>{passed}</sup>" if passed else ""
        attributes = f'class="{kinds}" style="background:{colour}" title="{escape(title)}"'
        chips.append(f"<span {attributes}>{escape(letters[grade])}{count}</span>")
    if len(listed) > MAX_CHIPS:
        chips.append(f" and {len(listed) - MAX_CHIPS:,} more")
    return "".join(chips)


def ranked_lists(model: Ranked, focus: int | None, selected: int | None) -> None:
    """Show a row for each query. Those without pairs go last, and in a long table the one in focus goes first."""
    data = model.data
    lists = model.lists
    counts = pair_counts(data)
    letters = grade_letters(data)
    filled = np.flatnonzero(np.diff(lists.starts)).tolist()
    is_long = len(filled) > 6
    in_order = sorted(filled, key=lambda query: (is_long and query != focus, counts[query] == 0))
    rows = []
    for query in in_order[:MAX_QUERIES]:
        cells = [
            escape(shortened(data.query_names[query], 30)),
            _chips(model, query, letters, selected),
            f"{lists.wrong_pairs[query]:,} of {counts[query]:,}" if counts[query] else "no pairs",
            _measure(lists.ndcg[query]),
            _measure(lists.average_precision[query]),
        ]
        kind = "focus" if query == focus else ""
        rows.append(f'<tr class="{kind}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>')
    head = "".join(
        f"<th>{name}</th>"
        for name in ("Query", "Ranked list, best score first", "Wrong pairs", "NDCG@10", "Average precision")
    )
    key = ", ".join(
        f"{letter} = {shortened(name, 24)}"
        for letter, name in zip(letters, data.rank_names, strict=True)
        if letter != name
    )
    notes = [f"{key}."] if key else []
    notes.append("A red number counts the worse documents above that one. A tie counts as wrong.")
    if len(filled) > MAX_QUERIES:
        notes.append(f"The first {MAX_QUERIES} of {len(filled):,} queries are listed; Share downloads them all.")
    if idle := idle_queries(data):
        notes.append(idle)
    table = (
        '<div class="scrolls short" '
        f'tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table></div>'
    )
    st.html(f'<section class="ol-section ol-lists">{table}<small>{escape(" ".join(notes))}</small></section>')
