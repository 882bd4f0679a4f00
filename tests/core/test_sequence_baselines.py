"""The hidden Markov model against counting and enumeration, and the conditional random field against CRFsuite."""

import math
import pickle
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pycrfsuite
import pytest

from ordinal_core.structured.features import word_features
from ordinal_core.structured.hidden_markov import SMOOTHING, HiddenMarkov
from ordinal_core.structured.random_field import PENALTY, RandomField


def corpus(seed, n_tags):
    """Words are in small letters, so all share one shape."""
    rng = np.random.default_rng(seed)
    tags = [rng.integers(n_tags, size=rng.integers(1, 7)).tolist() for _ in range(25)]
    return [["w" + "abcdefghijklmnopqrstuvwxyz"[3 * k + rng.integers(14)] for k in own] for own in tags], tags


def joint_probability(sentences, tags, n_tags):
    """P(words, tags) from the definition."""
    tokens = [pair for own in zip(sentences, tags, strict=True) for pair in zip(*own, strict=True)]
    seen = Counter(word for word, _ in tokens)
    emitted = Counter(tokens + [("new", tag) for word, tag in tokens if seen[word] == 1])
    steps = Counter(step for own in tags for step in pairwise(["edge", *own, "edge"]))
    symbols, states = [*{word for word, _ in emitted}, "other"], [*range(n_tags), "edge"]

    def probability(words, path):
        found = 1.0
        for before, tag in pairwise(["edge", *path, "edge"]):
            found *= (steps[before, tag] + SMOOTHING) / sum(steps[before, each] + SMOOTHING for each in states)
        for word, tag in zip(words, path, strict=True):
            symbol = word if word in seen else "new" if word.isalpha() and "new" in symbols else "other"
            found *= (emitted[symbol, tag] + SMOOTHING) / sum(emitted[each, tag] + SMOOTHING for each in symbols)
        return found

    return probability


@pytest.mark.parametrize("seed", range(12))
def test_the_hmm_decodes_the_likeliest_of_all_paths(seed):
    n_tags = 2 + seed % 3
    sentences, tags = corpus(seed, n_tags)
    model, probability = (
        HiddenMarkov.fit(sentences, np.concatenate(tags), n_tags),
        joint_probability(sentences, tags, n_tags),
    )
    asked = [words[:4] for words in corpus(100 + seed, n_tags)[0][:6]] + [["unseen"], ["wa", "7", "unseen"]]
    for words, path in zip(asked, model.tag(asked), strict=True):
        best = max(probability(words, each) for each in product(range(n_tags), repeat=len(words)))
        assert math.isclose(probability(words, path.tolist()), best, rel_tol=1e-9)


def test_the_hmm_reads_a_new_word_as_its_shape():
    sentences = [["see", name] for name in ("Ann", "Bob", "Eve")] + [["see", word] for word in ("it", "us", "me")]
    model = HiddenMarkov.fit(sentences, np.array([0, 1] * 3 + [0, 0] * 3), 2)
    assert [path.tolist() for path in model.tag([["see", "Zoe"], ["see", "you"]])] == [[0, 1], [0, 0]]


def test_the_crf_is_crfsuites_on_the_svms_features_and_survives_pickle(tmp_path):
    sentences, tags = corpus(0, 3)
    trainer, tagger = pycrfsuite.Trainer(params={"c2": PENALTY}, verbose=False), pycrfsuite.Tagger()
    for words, own in zip(sentences, tags, strict=True):
        trainer.append(word_features(words), ["BIO"[k] for k in own])
    trainer.train(str(tmp_path / "model"))
    tagger.open(str(tmp_path / "model"))
    model, asked = pickle.loads(pickle.dumps(RandomField.fit(sentences, np.concatenate(tags)))), corpus(1, 3)[0]
    assert [["BIO"[k] for k in path] for path in model.tag(asked)] == [tagger.tag(word_features(w)) for w in asked]
