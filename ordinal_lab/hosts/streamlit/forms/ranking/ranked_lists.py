"""Each query's ranked list, as a row of graded chips with its measures."""

from html import escape

import numpy as np
import streamlit as st

from ordinal_lab.features.ranking.explain import grade_letters, idle_queries
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts
from ordinal_lab.figures.style import rank_colour
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import number, shortened

MOST_QUERIES = 150
MOST_CHIPS = 24


def _measure(value: float) -> str:
    return "–" if np.isnan(value) else number(value, 4)


def _chips(model: Ranked, query: int, letters: list[str], selected: int | None) -> str:
    data, listed, chips = model.data, model.lists.of(query), []
    for index in listed[:MOST_CHIPS].tolist():
        grade, passed = data.ranks[index], model.lists.outranked[index]
        title = f"{object_name(data, index)}: {data.rank_names[grade]}, score {number(model.scores[index], 3)}"
        kinds = "chip" + " outranked" * bool(passed) + " chosen" * (index == selected)
        colour = rank_colour(grade, len(letters), 0.45)
        count = f"<sup>{passed}</sup>" if passed else ""
        attributes = f'class="{kinds}" style="background:{colour}" title="{escape(title)}"'
        chips.append(f"<span {attributes}>{escape(letters[grade])}{count}</span>")
    return "".join(chips) + f" and {len(listed) - MOST_CHIPS:,} more" * (len(listed) > MOST_CHIPS)


def ranked_lists(model: Ranked, focus: int | None, selected: int | None) -> None:
    data, lists, counts, letters = model.data, model.lists, pair_counts(model.data), grade_letters(model.data)
    filled = np.flatnonzero(np.diff(lists.starts)).tolist()
    rows = [
        f'<tr class="{"focus" * (query == focus)}"><td>{escape(shortened(data.query_names[query], 30))}</td>'
        f"<td>{_chips(model, query, letters, selected)}</td>"
        f"<td>{f'{lists.wrong_pairs[query]:,} of {counts[query]:,}' if counts[query] else 'no pairs'}</td>"
        f"<td>{_measure(lists.ndcg[query])}</td><td>{_measure(lists.average_precision[query])}</td></tr>"
        for query in sorted(filled, key=lambda query: (query != focus and len(filled) > 6, not counts[query]))[
            :MOST_QUERIES
        ]
    ]
    head = "".join(
        f"<th>{name}</th>"
        for name in ("Query", "Ranked list, best score first", "Wrong pairs", "NDCG@10", "Average precision")
    )
    key = ", ".join(
        f"{letter} = {shortened(name, 24)}"
        for letter, name in zip(letters, data.rank_names, strict=True)
        if letter != name
    )
    notes = [
        f"{key}{'. ' * bool(key)}A red number counts the worse documents above that one. A tie counts as wrong.",
        f"The first {MOST_QUERIES} of {len(filled):,} queries are listed; Share downloads them all."
        * (len(filled) > MOST_QUERIES),
        idle_queries(data) or "",
    ]
    table = (
        '<div class="scrolls short" '
        f'tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table></div>'
    )
    st.html(f'<section class="ol-section ol-lists">{table}<small>{escape(" ".join(notes))}</small></section>')
