"""The structured SVM beside the conditional random field and the hidden Markov model."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from ordinal_core.errors import InputError
from ordinal_core.structured.mentions import mentions, tally
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.sequences.baselines import BASELINES, SVM_AIM
from ordinal_lab.features.sequences.explain import disagreement
from ordinal_lab.features.sequences.page import baseline_of, held_out_tags
from ordinal_lab.features.sequences.run import Run, TaggingData
from ordinal_lab.features.sequences.tagger import Reading
from ordinal_lab.hosts.streamlit.forms.sequences.training import marked, sentence_table
from ordinal_lab.hosts.streamlit.tables import heading
from ordinal_lab.text import number

SVM = "Structured SVM"
Tags = Sequence[Sequence[str]]


def comparison(context: Context, data: TaggingData, run: Run, reading: Reading | None) -> None:
    """Show a card for each of the three models, and the test sentences on which they disagree."""
    heading("Three models on the same sentences", "Nothing is tuned, and C and the margin change only the SVM.")
    first, *others = st.columns(1 + len(BASELINES), border=True)
    test_corpus = data.test
    svm_tags = reading.names(reading.best) if reading else []
    tags_by_model: dict[str, Tags] = {SVM: data.tagger(run.weights).tag(data.test_chains) if data.test_chains else []}
    sentence = marked(reading.words, svm_tags) if reading else ""
    first.html(_card(SVM, SVM_AIM, _measures(test_corpus.tags, tags_by_model[SVM], run.seconds), sentence))
    for column, (key, kind) in zip(others, BASELINES.items(), strict=True):
        try:
            baseline = baseline_of(context, key)
            tags_by_model[kind.name] = held_out_tags(context, key)
        except (InputError, PendingError) as error:
            column.html(_card(kind.name, kind.aim, str(error) if isinstance(error, InputError) else "Not trained yet."))
            continue
        measures = _measures(test_corpus.tags, tags_by_model[kind.name], baseline.seconds)
        if reading:
            tags = baseline.tag([reading.words])[0]
            remark = disagreement(reading.words, svm_tags, tags)
            column.html(_card(kind.name, kind.aim, measures, marked(reading.words, tags), remark))
        else:
            column.html(_card(kind.name, kind.aim, measures))
    differing = [
        i for i in range(len(test_corpus)) if len({tuple(mentions(tags[i])) for tags in tags_by_model.values()}) > 1
    ]
    sentence_table("Held-out sentences on which they disagree", test_corpus, differing, tags_by_model)


def _measures(truth: Tags, predicted: Tags, seconds: float) -> str:
    took = f"in {number(seconds, 2)} s."
    return f"Held-out F1 {number(tally(truth, predicted).f1, 3)}, trained {took}" if truth else f"Trained {took}"


def _card(name: str, aim: str, measures: str, sentence_html: str = "", remark: str = "") -> str:
    return (
        f'<section class="ol-rival"><h4>{escape(name)}</h4><p><b>{escape(measures)}</b></p>'
        f'<p class="ol-tagged">{sentence_html}</p><p>{escape(remark)}</p><p>{escape(aim)}</p></section>'
    )
