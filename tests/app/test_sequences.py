"""The sequences page's logic."""

import pytest

from ordinal_core import ChainSVM
from ordinal_core.data.tagged import parse_corpus
from ordinal_core.structured.mentions import tally
from ordinal_lab.features.sequences.corpus import bio_file, built_in, split
from ordinal_lab.features.sequences.explain import verdict
from ordinal_lab.features.sequences.state import OPENING, Tagging
from ordinal_lab.features.sequences.tagger import Reading

OWN = b"don't\tO\n3.5\tB-x\n\n" * 3 + b"it\tO\n\n" * 3


@pytest.fixture(scope="module")
def run():
    run = Tagging().run
    run.advance(600)
    return run


def test_the_corpus_reads_back_and_its_held_out_sentences_are_new():
    corpus, (seen, unseen) = built_in(), split(built_in())
    again = parse_corpus(bio_file(corpus).encode())
    assert (again.words, again.tags, again.notices) == (corpus.words, corpus.tags, ())
    assert (len(seen) + len(unseen), set(seen.words) & set(unseen.words)) == (len(corpus), set())


def test_the_page_trains_the_librarys_model_and_it_generalises(run):
    seen, unseen = split(built_in())
    model = ChainSVM(100, tol=0.001).fit(seen.words, seen.tags)
    assert (run.has_converged, run.progress) == (True, 1)
    assert run.learner.history[-1].objective == pytest.approx(model.objective_, rel=0.001)
    assert tally(unseen.tags, run.tagger.tag(run.material.tested)).f1 > 0.7


@pytest.mark.parametrize("asked", [None, (0, 0), (3, 0), (4, 2), (9, 1)])
def test_the_listed_weights_add_up_to_the_lead(run, asked):
    reading = Reading(run.tagger, run.tagger.words_of(OPENING), asked)
    assert sum(reason.best - reason.rival for reason in reading.reasons()) == pytest.approx(reading.lead)
    assert reading.lead >= Reading(run.tagger, reading.words).lead > 0
    if asked:
        token, tag = asked
        assert (reading.rival[token] == tag) != (reading.best[token] == tag)


def test_the_opening_sentence_has_a_term_that_the_corpus_lacks(run):
    found = verdict(Reading(run.tagger, run.tagger.words_of(OPENING)))
    assert found.reason.startswith("“sparse kernel machine” and “logistic regression”.")
    assert "sparse\tB\nkernel" not in bio_file(built_in())


def test_a_stopped_run_stands_still_and_can_go_on():
    run = Tagging().run
    run.learner.step()
    run.stopped = True
    run.advance(600)
    assert len(run.learner.history) == 1
    run.stopped = False
    run.advance(600)
    assert run.has_converged


def test_an_upload_stays_out_of_the_link_and_a_refused_one_changes_nothing():
    tagging = Tagging(uploading=True)
    tagging.open("train", "own.tsv", OWN)
    material = tagging.material
    assert tagging.to_query() == {"margin": "hamming", "chain_C": "10", "corpus": "unlinked"}
    assert tagging.run.tagger.words_of("Don't won't 3.5") == ["Don't", "won", "'", "t", "3.5"]
    tagging.open("train", "none.tsv", b"a\tO\n\nb\tO\n")
    tagging.open("test", "table.csv", b"x,y\n1,2\n")
    assert (tagging.material, len(tagging.notices), "only the tag 'O'" in tagging.notices[0]) == (material, 2, True)
    tagging.open("test", "test.tsv", OWN)
    tagging.open("train", "again.tsv", OWN)
    run = tagging.run
    assert list(tagging.files) == ["train"]
    tagging.switch(uploading=False)
    assert (tagging.sentence, tagging.run.C) == (OPENING, 100)
    tagging.switch(uploading=True)
    assert tagging.run is run
