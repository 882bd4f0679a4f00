"""A training run that goes on in slices, so that a page can show it and stop it."""

import time
from threading import Lock

import numpy as np

from ordinal_core.data.tagged import Corpus
from ordinal_core.errors import InputError, listed
from ordinal_core.structured.cutting_planes import MOST_ROUNDS, Learner
from ordinal_lab.features.sequences.tagger import Tagger, chains_of

# A large corpus stops at the estimator's own gap; a small one can afford another digit.
SMALL_TOKENS = 5_000


class Material:
    """The features of the sentences to train and to test on. They outlive a change of C or margin."""

    def __init__(self, seen: Corpus, unseen: Corpus) -> None:
        self.seen, self.unseen = seen, unseen
        flat = [tag for tags in seen.tags for tag in tags]
        self.tags = sorted(set(flat), key=lambda tag: (tag == "O", tag[2:], tag))
        if len(self.tags) < 2:
            raise InputError(
                f"The training sentences have only the tag {listed(self.tags)}. Mark some terms, and leave some words "
                "O."
            )
        place = {tag: k for k, tag in enumerate(self.tags)}
        self.truth = np.array([place[tag] for tag in flat])
        self.vocabulary: dict[str, int] = {}
        self.chains = chains_of(seen.words, self.vocabulary, len(self.tags), learn=True)
        self.tested = chains_of(unseen.words, self.vocabulary, len(self.tags)) if len(unseen) else None


class Run:
    def __init__(self, material: Material, C: float, margin: str) -> None:
        self.material, self.C, self.learner = material, C, Learner(material.chains, material.truth, C, margin)
        self.target = 0.001 if len(material.truth) <= SMALL_TOKENS else 0.01
        self.seconds, self.stopped = 0.0, False
        self._lock = Lock()  # a page's new run can start before its old one has ended

    @property
    def has_converged(self) -> bool:
        return bool(self.learner.history) and self.learner.history[-1].gap <= self.target

    @property
    def is_over(self) -> bool:
        return self.has_converged or len(self.learner.history) >= MOST_ROUNDS

    @property
    def is_running(self) -> bool:
        return not (self.is_over or self.stopped)

    @property
    def progress(self) -> float:
        """The share of the gap's digits that are gone."""
        return float(np.log(max(self.learner.history[-1].gap, self.target)) / np.log(self.target)) + 0.0

    @property
    def tagger(self) -> Tagger:
        return Tagger(self.material.tags, self.material.vocabulary, self.learner.weights)

    def advance(self, seconds: float) -> None:
        with self._lock:
            start = time.perf_counter()
            while self.is_running and time.perf_counter() < start + seconds:
                self.learner.step()
            self.seconds += time.perf_counter() - start
