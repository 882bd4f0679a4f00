"""What the sequences page shows: a sentence's terms, its lattice and the weights that decided it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from ordinal_lab.engine.explain import Verdict
from ordinal_lab.features.sequences.explain import verdict
from ordinal_lab.features.sequences.figures import lattice, least_width
from ordinal_lab.features.sequences.run import Run
from ordinal_lab.features.sequences.state import Tagging
from ordinal_lab.features.sequences.tagger import Reading
from ordinal_lab.features.sequences.ui.controls import LATTICE
from ordinal_lab.features.sequences.ui.training import held_out, marked, objective, progress
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.text import number, shortened

SLICE_SECONDS = 0.3
MOST_WORDS, WORDS_IN_VIEW = 60, 16


def results(tagging: Tagging) -> None:
    """While training goes on, this part of the page runs again after each slice of it."""
    run = tagging.run
    was_running = run.is_running

    @st.fragment(run_every=SLICE_SECONDS if was_running else None)
    def show() -> None:
        if run.is_running != was_running:
            st.rerun()  # to start or end the timer
        run.advance(SLICE_SECONDS)
        words = run.tagger.words_of(tagging.sentence)
        reading = _reading(tagging, run, words[:MOST_WORDS]) if words else None
        if reading:
            _sentence(tagging, run, reading, cut=len(words) > MOST_WORDS)
        else:
            st.info("Type a sentence above and press Enter.")
        left, right = st.columns([3, 2], gap="large")
        with left:
            if reading:
                _reasons(reading)
        with right:
            progress(run)
        if not run.is_running:
            held_out(run)
            objective(tagging, run)

    with st.container(key="body"):
        show()


def _reading(tagging: Tagging, run: Run, words: list[str]) -> Reading:
    asked = tagging.asked
    return Reading(
        run.tagger, words, asked if asked and asked[0] < len(words) and asked[1] < len(run.material.tags) else None
    )


def _sentence(tagging: Tagging, run: Run, reading: Reading, cut: bool) -> None:
    def ask(event: Mapping[str, Any]) -> None:
        node = event.get("column"), event.get("row")
        is_node = node[0] in range(len(reading.words)) and node[1] in range(len(reading.tagger.tags))
        tagging.asked = (int(event["column"]), int(event["row"])) if is_node and node != tagging.asked else None

    more = f" …<br><small>Only the first {MOST_WORDS} tokens are read.</small>" * cut
    more += " <small>(A long lattice scrolls sideways.)</small>" * (len(reading.words) > WORDS_IN_VIEW)
    st.html(f'<p class="ol-tagged ol-sentence">{marked(reading.words, reading.names(reading.best))}{more}</p>')
    shown = verdict(reading)
    chart(
        lattice(reading),
        LATTICE,
        height=f"{70 + 48 * len(reading.tagger.tags) + 50 * (len(reading.words) > 13)}px",
        description="Every tag of every word, with the best path and its rival. The table below gives the weights.",
        handle=ask,
        least_width=least_width(reading),
        verdict=vars(
            Verdict("warning", "Still training", f"{shown.headline.lower()} so far.") if run.is_running else shown
        ),
        offer=None if reading.asked is None else {"label": "Back to the closest rival", "event": {"type": "node"}},
    )


def _reasons(reading: Reading) -> None:
    reasons = reading.reasons()
    backing, against = ([each for each in reasons if (each.best > each.rival) == side] for side in (True, False))
    lines = []
    for group, most, name in ((backing, 4, "the best path"), (against, 2, "the rival")):
        lines += [(each.where, each.what, each.best, each.rival) for each in group[:most]]
        if rest := group[most:]:
            sums = sum(each.best for each in rest), sum(each.rival for each in rest)
            lines.append(("", f"{len(rest):,} more for {name}", *sums))
    lines.append(("In all", "", sum(each.best for each in reasons), sum(each.rival for each in reasons)))
    rows = [
        {
            "Where": shortened(where, 40),
            "Feature": shortened(what, 50),
            "Best": number(best, 3),
            "Rival": number(rival, 3),
            "Lead": number(best - rival, 3),
        }
        for where, what, best, rival in lines
    ]
    text_table(
        rows,
        "The weights that decided it",
        "Each feature's weight on the best path and on the rival. A shape writes capitals as X, small letters as x "
        "and digits as 0.",
    )
