"""The sentences to train on, and a training run that reports each round."""

import time
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.tagged import Corpus, parse_corpus
from ordinal_core.errors import InputError, counted, listed
from ordinal_core.structured.cutting_planes import MAX_ROUNDS, Learner, Round
from ordinal_lab.features.sequences.corpus import built_in, split
from ordinal_lab.features.sequences.tagger import Tagger, chains_of
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state.files import File

# A large corpus stops at the estimator's own gap; a small one can afford another digit.
SMALL_TOKENS = 5_000


class TaggingData:
    """The training and test sentences with their features, which do not depend on C or the margin."""

    def __init__(self, training: Corpus, test: Corpus) -> None:
        self.training = training
        self.test = test
        self.files: tuple[Corpus, ...] = ()  # the uploads as they were read: to train on, and to test on
        flat = [tag for tags in training.tags for tag in tags]
        self.tags = sorted(set(flat), key=lambda tag: (tag == "O", tag[2:], tag))
        if len(self.tags) < 2:
            raise InputError(
                f"The training sentences have only the tag {listed(self.tags)}. "
                "Mark some terms, and leave some words O."
            )
        place = {tag: k for k, tag in enumerate(self.tags)}
        self.true_tags = np.array([place[tag] for tag in flat])
        self.vocabulary: dict[str, int] = {}
        self.chains = chains_of(training.words, self.vocabulary, len(self.tags), learn=True)
        self.test_chains = chains_of(test.words, self.vocabulary, len(self.tags)) if len(test) else None

    @property
    def examples(self) -> Corpus:
        """The sentences to show as examples: the test sentences, if there are any."""
        return self.test if len(self.test) else self.training

    def tagger(self, weights: Floats) -> Tagger:
        return Tagger(self.tags, self.vocabulary, weights)


def read_tagging_data(training_file: File | None, test_file: File | None) -> TaggingData:
    """Read the training and test files, and extract their features.

    Without a training file the built-in corpus is used. Without a test file, every fifth sentence is held out.
    """
    if training_file is None:
        return _built_in_data()
    training = parse_corpus(training_file.content)
    data = TaggingData(training, parse_corpus(test_file.content)) if test_file else TaggingData(*split(training))
    data.files = (training, data.test) if test_file else (training,)
    Learner(data.chains, data.true_tags, 1.0, "unit")  # raises InputError if the corpus is past the limits
    return data


@cache
def _built_in_data() -> TaggingData:
    return TaggingData(*split(built_in()))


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
        return self.has_converged or len(self.history) >= MAX_ROUNDS

    @property
    def summary(self) -> str:
        return f"{self.history[-1].gap:.2%} from the optimum after {counted(len(self.history), 'round')}"


def train(data: TaggingData, C: float, margin: str, report: Report = unreported, earlier: Run | None = None) -> Run:
    """Train until the duality gap is small enough, resuming the `earlier` run if there is one."""
    learner = earlier.learner if earlier else None
    if learner is None:
        learner = Learner(data.chains, data.true_tags, C, margin)
    target = 0.001 if len(data.true_tags) <= SMALL_TOKENS else 0.01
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
