"""The training run of the sequences page: its progress, its errors on held-out sentences, and its objective."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import streamlit as st

from ordinal_core.data.tagged import Corpus
from ordinal_core.errors import counted
from ordinal_core.structured.mentions import mentions, tally
from ordinal_lab.features.sequences.figures import gap_chart
from ordinal_lab.features.sequences.page import Tagging
from ordinal_lab.features.sequences.run import Run, TaggingData
from ordinal_lab.hosts.streamlit.component import chart
from ordinal_lab.hosts.streamlit.tables import figures, heading
from ordinal_lab.text import joined, number, shortened

MAX_SENTENCES = 50


def marked(words: Sequence[str], tags: Sequence[str]) -> str:
    """Return the sentence as HTML, with each term highlighted and labelled with its kind, if it has one."""
    parts = [escape(word) for word in words]
    for start, end, kind in mentions(tags):
        parts[start] = f"<mark>{parts[start]}"
        parts[end - 1] += f"<sub>{escape(shortened(kind, 20))}</sub></mark>" if kind else "</mark>"
    return " ".join(parts)


def progress(data: TaggingData, run: Run, is_training: bool) -> None:
    """Show the state of the training run, and its duality gap by round."""
    history = run.history
    text = f"{run.summary}, in {run.seconds:.1f} s."
    if is_training:
        state = "Training"
    elif run.has_converged:
        state = "Trained"
    else:
        state = "Stopped early"
    heading(f"{state} on {counted(len(data.training), 'sentence')}", text)
    if run.has_converged and run.largest_slack < 0.02:
        st.caption("Every training sentence has its margin, so a larger C would change next to nothing.")
    chart(gap_chart([each.gap for each in history], run.target), "gap", height="230px", description=text)


def held_out(data: TaggingData, run: Run) -> None:
    """Show the SVM's F1, precision and recall on the test sentences, and those that it gets wrong."""
    test_corpus = data.test
    test_chains = data.test_chains
    if test_chains is None:
        heading("Held-out sentences", "There are too few sentences to hold any out. Upload a file to test on.")
        return
    predicted = data.tagger(run.weights).tag(test_chains)
    count = tally(test_corpus.tags, predicted)
    unknown = sorted(kind or "(no kind)" for kind in _kinds_of_term(test_corpus) - _kinds_of_term(data.training))
    notes = []
    if unknown:
        notes.append(f"Training has no terms of these kinds, so none can be found: {joined(unknown)}.")
    figures(
        [
            ("Mention F1", number(count.f1, 4), "a term counts only if both its ends are right"),
            (
                "Precision",
                number(count.precision, 4),
                f"{count.right:,} of the {count.found:,} terms it found are right",
            ),
            ("Recall", number(count.recall, 4), f"it found {count.right:,} of the {count.wanted:,} marked terms"),
        ],
        f"On {counted(len(test_corpus), 'held-out sentence')}",
        notes,
    )
    wrong = [i for i in range(len(test_corpus)) if mentions(test_corpus.tags[i]) != mentions(predicted[i])]
    sentence_table("Sentences with a mistake", test_corpus, wrong, {"Found": predicted})


def _kinds_of_term(corpus: Corpus) -> set[str]:
    return {kind for tags in corpus.tags for _, _, kind in mentions(tags)}


def sentence_table(
    title: str, corpus: Corpus, chosen: list[int], predicted: Mapping[str, Sequence[Sequence[str]]]
) -> None:
    """Show the first few `chosen` sentences, with their true tags and each model's."""
    if not chosen:
        return
    columns = {"Marked": corpus.tags, **predicted}
    rows = [[f"<th>{name}</th>" for name in columns]]
    for i in chosen[:MAX_SENTENCES]:
        rows.append([f"<td>{marked(corpus.words[i], tags[i])}</td>" for tags in columns.values()])
    table = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    more = f" (the first {MAX_SENTENCES} are shown)" if len(chosen) > MAX_SENTENCES else ""
    with st.expander(f"{title}: {len(chosen):,}{more}"):
        st.html(f'<section class="ol-section ol-tagged"><div class="scrolls"><table>{table}</table></div></section>')


def objective(tagging: Tagging, run: Run) -> None:
    """Show the SVM's objective: its value, its formula and how it is minimised."""
    last = run.history[-1]
    figures(
        [
            ("Objective", number(last.objective, 4), f"the optimum lies between {number(last.dual, 4)} and this"),
            ("Cutting planes", f"{last.planes:,}", "the wrong labellings that hold the weights in place"),
            ("Weights", f"{np.count_nonzero(run.weights):,}", f"are not 0, of {len(run.weights):,}"),
        ],
        "What the SVM minimises",
        [
            "A sentence has far too many labellings to list. So each round asks Viterbi's algorithm for the one that "
            "breaks the margin most, and adds only that as a constraint."
        ],
    )
    margin = "1" if tagging.margin == "unit" else r"\text{tags that differ}(y,y_i)"
    st.latex(
        r"\tfrac12\|w\|^2+\frac Cn\sum_i\max\Bigl(0,\;"
        rf"\max_{{y\ne y_i}}\bigl[{margin}-F(x_i,y_i)+F(x_i,y)\bigr]\Bigr)"
    )
