"""The sequences page's logic."""

import pickle
import sys

import pytest

from ordinal_core import ChainSVM
from ordinal_core.data.tagged import parse_corpus
from ordinal_core.errors import InputError
from ordinal_core.structured.mentions import tally
from ordinal_lab.features.sequences.baselines import BASELINES
from ordinal_lab.features.sequences.corpus import bio_file, built_in, split
from ordinal_lab.features.sequences.explain import disagreement, verdict
from ordinal_lab.features.sequences.page import (
    OPENING,
    Corpora,
    Tagging,
    baseline_of,
    held_out_tags,
    run_of,
    tagging_data_of,
)
from ordinal_lab.features.sequences.run import read_tagging_data, train
from ordinal_lab.features.sequences.tagger import Reading
from tests.helpers import (
    ManualRunner,
    opened,
    send,
    upload,
)

OWN = b"don't\tO\n3.5\tB-x\n\n" * 3 + b"it\tO\n\n" * 3


@pytest.fixture(scope="module")
def run():
    return run_of(opened("sequences").context())


@pytest.fixture(scope="module")
def tagger(run):
    return read_tagging_data(None, None).tagger(run.weights)


def test_the_corpus_reads_back_and_its_held_out_sentences_are_new():
    corpus, (seen, unseen) = built_in(), split(built_in())
    again = parse_corpus(bio_file(corpus).encode())
    assert (again.words, again.tags, again.notices) == (corpus.words, corpus.tags, ())
    assert (len(seen) + len(unseen), set(seen.words) & set(unseen.words)) == (len(corpus), set())


def test_the_page_trains_the_librarys_model_and_it_generalises(run, tagger):
    seen, unseen = split(built_in())
    model = ChainSVM(100, tol=0.001).fit(seen.words, seen.tags)
    assert run.has_converged
    assert run.history[-1].objective == pytest.approx(model.objective_, rel=0.001)
    assert tally(unseen.tags, tagger.tag(read_tagging_data(None, None).test_chains)).f1 > 0.7


@pytest.mark.parametrize("asked", [None, (0, 0), (3, 0), (4, 2), (9, 1)])
def test_the_listed_weights_add_up_to_the_lead(tagger, asked):
    reading = Reading(tagger, tagger.words_of(OPENING), asked)
    assert sum(reason.best - reason.rival for reason in reading.reasons()) == pytest.approx(reading.lead)
    assert reading.lead >= Reading(tagger, reading.words).lead > 0
    if asked:
        token, tag = asked
        assert (reading.rival[token] == tag) != (reading.best[token] == tag)


def test_the_opening_sentence_has_a_term_that_the_corpus_lacks(tagger):
    found = verdict(Reading(tagger, tagger.words_of(OPENING)))
    assert found.reason.startswith("“sparse kernel machine” and “logistic regression”.")
    assert "sparse\tB\nkernel" not in bio_file(built_in())


def test_a_run_goes_on_from_any_round_to_the_same_weights(run):
    data, rounds = read_tagging_data(None, None), []
    train(data, 100, "hamming", lambda share, text, partial: rounds.append(pickle.dumps(partial)))
    resumed = train(data, 100, "hamming", earlier=pickle.loads(rounds[3]))
    assert (resumed.history, resumed.weights.tolist()) == (run.history, run.weights.tolist())


def test_an_upload_stays_out_of_the_link_and_a_refused_one_changes_nothing():
    work = opened("sequences")
    context = upload(work, "train", "own.tsv", OWN)
    assert work.address() == {"margin": "hamming", "chain_C": "10", "corpus": "unlinked"}
    words = tagging_data_of(context).tagger(run_of(context).weights).words_of("Don't won't 3.5")
    assert words == ["Don't", "won", "'", "t", "3.5"]
    assert upload(work, "train", "none.tsv", b"a\tO\n\nb\tO\n")[Corpora] is context[Corpora]
    assert "only the tag 'O'" in work.refusal.text
    assert upload(work, "test", "table.csv", b"x,y\n1,2\n")[Corpora] is context[Corpora]
    assert "was not opened" in work.refusal.text


def test_a_test_file_ends_when_it_is_removed_or_the_training_file_changes():
    work = opened("sequences")
    upload(work, "train", "own.tsv", OWN)
    for end in (lambda: send(work, "test", None), lambda: upload(work, "train", "again.tsv", OWN)):
        assert len(tagging_data_of(upload(work, "test", "test.tsv", OWN)).test) == 6
        assert len(tagging_data_of(end()).test) == 1


def test_another_test_file_does_not_train_again():
    work = opened("sequences")
    upload(work, "train", "own.tsv", OWN)
    assert run_of(upload(work, "test", "one.tsv", OWN)) is run_of(upload(work, "test", "two.tsv", OWN * 2))


def test_each_corpus_keeps_its_sentence_and_its_run_while_the_other_is_shown():
    work = opened("sequences")
    upload(work, "train", "own.tsv", OWN)
    own = send(work, "chain_C", 30)
    run = run_of(own)
    assert send(work, "uploading", False)[Tagging] == Tagging(OPENING, "hamming", 100)
    assert run_of(send(work, "uploading", True)) is run
    assert work.context()[Tagging] == own[Tagging]


def test_a_links_notice_outlasts_the_training():
    runner = ManualRunner()
    work = opened("sequences", runner, margin="wide")
    runner.drain(work)
    assert runner.submitted == ["Training the tagger", "Training the CRF"]
    assert "margin must be" in work.notices[0]


def test_the_baselines_train_once_whatever_c_and_find_terms():
    runner = ManualRunner()
    work = opened("sequences", runner)
    runner.drain(work)
    send(work, "chain_C", 10)
    runner.drain(work)
    assert runner.submitted == ["Training the tagger", "Training the CRF", "Training the tagger"]
    unseen = split(built_in())[1]
    scores = {key: tally(unseen.tags, held_out_tags(work.context(), key)).f1 for key in BASELINES}
    assert min(scores.values()) > 0.5


def test_without_crfsuite_only_the_crf_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    context = opened("sequences").context()
    with pytest.raises(InputError, match="pip install python-crfsuite"):
        baseline_of(context, "crf")
    assert len(held_out_tags(context, "hmm")) == len(split(built_in())[1])


@pytest.mark.parametrize(
    ("rival", "words"),
    [
        ("OBI", "It agrees with the SVM."),
        ("OII", "It agrees with the SVM."),
        ("OOO", "Unlike the SVM, it does not find “sparse kernel”."),
        ("OOB", "Unlike the SVM, it finds “kernel” instead of “sparse kernel”."),
        ("BBI", "Unlike the SVM, it also finds “a”."),
    ],
)
def test_a_disagreement_is_put_in_terms(rival, words):
    assert disagreement(["a", "sparse", "kernel"], "OBI", rival) == words
