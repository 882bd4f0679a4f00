"""The baseline sequence models from the talk, trained and tested on the structured SVM's sentences."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ordinal_core.structured.hidden_markov import HiddenMarkov
from ordinal_core.structured.random_field import PENALTY, RandomField
from ordinal_lab.features.sequences.run import TaggingData

SVM_AIM = "Minimises ½ w·w plus slack: a sentence's true tags should outscore every other labelling by a margin."


@dataclass(frozen=True)
class BaselineKind:
    """A baseline's name, a description of its objective, and the function that trains it."""

    name: str
    aim: str
    fit: Callable[[TaggingData], HiddenMarkov | RandomField]


BASELINES = {
    "crf": BaselineKind(
        "Conditional random field",
        f"Maximises log P(tags | words) − {PENALTY:g} w·w, on the SVM's features. Trained by CRFsuite.",
        lambda data: RandomField.fit(data.training.words, data.true_tags),
    ),
    "hmm": BaselineKind(
        "Hidden Markov model",
        "Maximises P(words, tags), by counting. A tag sees only its own word, or the shape of a new one, and the "
        "tag before it.",
        lambda data: HiddenMarkov.fit(data.training.words, data.true_tags, len(data.tags)),
    ),
}


@dataclass(frozen=True, eq=False)
class Baseline:
    """A trained baseline, with the names of its tags and its training time."""

    model: HiddenMarkov | RandomField
    tags: list[str]
    seconds: float

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return [[self.tags[k] for k in path] for path in self.model.tag(sentences)] if sentences else []


def train_baseline(data: TaggingData, key: str) -> Baseline:
    start = time.perf_counter()
    return Baseline(BASELINES[key].fit(data), data.tags, time.perf_counter() - start)
