"""A linear-chain conditional random field on the structured SVM's features, by Okazaki's CRFsuite."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ordinal_core.arrays import Ints
from ordinal_core.optional import installed
from ordinal_core.structured.features import word_features

Sentences = Sequence[Sequence[str]]
PENALTY = 0.01


def _crfsuite() -> Any:
    return installed("pycrfsuite", "python-crfsuite", "The conditional random field")


@dataclass(frozen=True)
class RandomField:
    """A CRF that minimises −Σ log P(tags | words) + `PENALTY` w·w. `model` is the file that CRFsuite writes."""

    model: bytes

    @classmethod
    def fit(cls, sentences: Sentences, tags: Ints) -> "RandomField":
        """Train the model. `tags` are in reading order."""
        trainer = _crfsuite().Trainer(params={"c2": PENALTY}, verbose=False)
        ends = np.cumsum([len(words) for words in sentences])
        for words, sentence_tags in zip(sentences, np.split(tags, ends[:-1]), strict=True):
            trainer.append(word_features(words), [str(tag) for tag in sentence_tags])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            trainer.train(str(path))
            return cls(path.read_bytes())

    def tag(self, sentences: Sentences) -> list[Ints]:
        """Find the likeliest tags of each sentence."""
        tagger = _crfsuite().Tagger()
        with tagger.open_inmemory(self.model):
            return [np.array([*map(int, tagger.tag(word_features(words)))]) for words in sentences]
