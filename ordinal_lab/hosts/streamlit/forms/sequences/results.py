"""What the sequences page shows: a sentence's terms, its lattice and the weights that decided it."""

import streamlit as st

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.plane.views import no_model
from ordinal_lab.features.sequences.explain import verdict
from ordinal_lab.features.sequences.figures import lattice, least_width
from ordinal_lab.features.sequences.page import Tagging, run_of, tagging_data_of
from ordinal_lab.features.sequences.tagger import Reading
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.forms.sequences.baselines import comparison
from ordinal_lab.hosts.streamlit.forms.sequences.controls import LATTICE
from ordinal_lab.hosts.streamlit.forms.sequences.training import held_out, marked, objective, progress
from ordinal_lab.hosts.streamlit.tables import text_table
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import number, shortened

MAX_WORDS = 60
WORDS_IN_VIEW = 16


def results(context: Context) -> None:
    """Show the tagged sentence, the training run and, once that has ended, the held-out results."""
    try:
        data = tagging_data_of(context)
        run = run_of(context)
    except InputError as error:
        messages.refusal(error)
        return
    except PendingError as pending:
        messages.banner(no_model(pending))
        return
    tagging = context[Tagging]
    tagger = data.tagger(run.weights)
    is_training = not (run.is_over or context.results.is_stopped)
    words = tagger.words_of(tagging.sentence)
    asked = tagging.asked
    is_node = asked is not None and asked[0] < min(len(words), MAX_WORDS) and asked[1] < len(data.tags)
    reading = Reading(tagger, words[:MAX_WORDS], asked if is_node else None) if words else None
    if reading:
        _sentence(reading, is_training, cut=len(words) > MAX_WORDS)
    else:
        st.info("Type a sentence above and press Enter.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        if reading:
            _reasons(reading)
    with right:
        progress(data, run, is_training)
    if not is_training:
        held_out(data, run)
        comparison(context, data, run, reading)
        objective(tagging, run)


def _sentence(reading: Reading, is_training: bool, cut: bool) -> None:
    more = ""
    if cut:
        more += f" …<br><small>Only the first {MAX_WORDS} tokens are read.</small>"
    if len(reading.words) > WORDS_IN_VIEW:
        more += " <small>(A long lattice scrolls sideways.)</small>"
    st.html(f'<p class="ol-tagged ol-sentence">{marked(reading.words, reading.names(reading.best))}{more}</p>')
    shown = verdict(reading)
    height = 70 + 48 * len(reading.tagger.tags)
    if len(reading.words) > 13:
        height += 50
    chart(
        lattice(reading),
        LATTICE,
        height=f"{height}px",
        description="Every tag of every word, with the best path and its rival. The table below gives the weights.",
        listening=True,
        leastWidth=least_width(reading),
        verdict=Verdict("warning", "Still training", f"{shown.headline.lower()} so far.") if is_training else shown,
        offers=[] if reading.asked is None else [{"label": "Back to the closest rival", "event": {"type": "node"}}],
    )


def _reasons(reading: Reading) -> None:
    reasons = reading.reasons()
    backing = [each for each in reasons if each.best > each.rival]
    against = [each for each in reasons if each.best < each.rival]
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
