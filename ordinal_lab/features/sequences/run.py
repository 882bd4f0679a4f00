"""The sentences to train on, and a training run that reports each round."""

import time
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.tagged import Corpus, parse_corpus
from ordinal_core.errors import InputError, counted, listed
from ordinal_core.structured.cutting_planes import MOST_ROUNDS, Learner, Round
from ordinal_lab.features.sequences.corpus import built_in, split
from ordinal_lab.features.sequences.tagger import Tagger, chains_of
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state.files import File

# A large corpus stops at the estimator's own gap; a small one can afford another digit.
SMALL_TOKENS = 5_000


class Material:
    """The training and test sentences with their features, which do not depend on C or the margin."""

    def __init__(self, seen: Corpus, unseen: Corpus) -> None:
        self.seen = seen
        self.unseen = unseen
        self.files: tuple[Corpus, ...] = ()  # the uploads as they were read: to train on, and to test on
        flat = [tag for tags in seen.tags for tag in tags]
        self.tags = sorted(set(flat), key=lambda tag: (tag == "O", tag[2:], tag))
        if len(self.tags) < 2:
            raise InputError(
                f"The training sentences have only the tag {listed(self.tags)}. "
                "Mark some terms, and leave some words O."
            )
        place = {tag: k for k, tag in enumerate(self.tags)}
        self.truth = np.array([place[tag] for tag in flat])
        self.vocabulary: dict[str, int] = {}
        self.chains = chains_of(seen.words, self.vocabulary, len(self.tags), learn=True)
        self.tested = chains_of(unseen.words, self.vocabulary, len(self.tags)) if len(unseen) else None

    @property
    def examples(self) -> Corpus:
        """The sentences to show as examples: the test sentences, if there are any."""
        return self.unseen if len(self.unseen) else self.seen

    def tagger(self, weights: Floats) -> Tagger:
        return Tagger(self.tags, self.vocabulary, weights)


def read_material(train: File | None, test: File | None) -> Material:
    """Read the training and test files, and extract their features.

    Without a training file the built-in corpus is used. Without a test file, every fifth sentence is held out.
    """
    if train is None:
        return _built_in_material()
    seen = parse_corpus(train.content)
    material = Material(seen, parse_corpus(test.content)) if test else Material(*split(seen))
    material.files = (seen, material.unseen) if test else (seen,)
    Learner(material.chains, material.truth, 1.0, "unit")  # raises InputError if the corpus is past the limits
    return material


@cache
def _built_in_material() -> Material:
    return Material(*split(built_in()))


@dataclass(frozen=True, eq=False)
class Run:
    """A training run so far, with its best weights. An unfinished run has its `learner`, so that it can resume."""

    weights: Floats
    largest_slack: float
    history: list[Round]
    target: float
    seconds: float
    learner: Learner | None

    @property
    def has_converged(self) -> bool:
        return self.history[-1].gap <= self.target

    @property
    def is_over(self) -> bool:
        return self.has_converged or len(self.history) >= MOST_ROUNDS

    @property
    def summary(self) -> str:
        return f"{self.history[-1].gap:.2%} from the optimum after {counted(len(self.history), 'round')}"


def train(material: Material, C: float, margin: str, report: Report = unreported, earlier: Run | None = None) -> Run:
    """Train until the duality gap is small enough, resuming the `earlier` run if there is one."""
    learner = earlier.learner if earlier else None
    if learner is None:
        learner = Learner(material.chains, material.truth, C, margin)
    target = 0.001 if len(material.truth) <= SMALL_TOKENS else 0.01
    start = time.perf_counter() - (earlier.seconds if earlier else 0.0)
    while True:
        gap = learner.step().gap
        seconds = time.perf_counter() - start
        run = Run(learner.weights, float(learner.slacks.max()), learner.history[:], target, seconds, learner)
        if run.is_over:
            return replace(run, learner=None)
        # Progress is measured on a logarithmic scale. Adding 0.0 turns −0.0 into 0.0.
        share = float(np.log(gap) / np.log(target)) + 0.0
        report(share, run.summary, run)
