"""A trained tagger, and the analysis of how it tags one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.structured.chain import Chains
from ordinal_core.structured.features import feature_matrix, tokenise, word_feature, word_features
from ordinal_core.structured.lattice import Lattice


def chains_of(
    sentences: Sequence[Sequence[str]], vocabulary: dict[str, int], n_tags: int, learn: bool = False
) -> Chains:
    """Extract the sentences' features. With `learn`, new features are added to the vocabulary."""
    features = feature_matrix((token for words in sentences for token in word_features(words)), vocabulary, learn)
    return Chains.of(features, np.array([len(words) for words in sentences]), n_tags)


@dataclass(frozen=True, eq=False)
class Tagger:
    """A trained chain model, with the tags and the features that its weights refer to."""

    tags: list[str]
    vocabulary: dict[str, int]
    weights: Floats

    def words_of(self, text: str) -> list[str]:
        """Split text into tokens. A token that occurs in the corpus is never split, even if it has punctuation."""
        pieces = ([piece] if word_feature(piece) in self.vocabulary else tokenise(piece) for piece in text.split())
        return [word for piece in pieces for word in piece]

    def tag(self, chains: Chains) -> list[list[str]]:
        return [[self.tags[k] for k in tags] for tags in chains.layout.split(chains.lattice(self.weights).best())]


@dataclass(frozen=True)
class Reason:
    """One feature or transition, with its weight on the best path and on the rival."""

    where: str
    what: str
    best: float
    rival: float


@dataclass(frozen=True, eq=False)
class Reading:
    """A tagged sentence: its best path, and a rival path to compare that with.

    The rival is the second-best path, unless the user has `asked` about a token and a tag.
    """

    tagger: Tagger
    words: list[str]
    asked: tuple[int, int] | None = None

    @cached_property
    def lattice(self) -> Lattice:
        return chains_of([self.words], self.tagger.vocabulary, len(self.tagger.tags)).lattice(self.tagger.weights)

    @cached_property
    def best(self) -> Ints:
        return self.lattice.best()

    @cached_property
    def rival(self) -> Ints:
        """The best path through the asked node. If the best path has that node, the best path that avoids it."""
        if self.asked is None:
            return self.lattice.best_other(self.best)
        token, tag = self.asked
        through = self.lattice.through
        if tag == self.best[token]:
            tag = int(np.where(np.arange(len(through)) == tag, -np.inf, through[:, token]).argmax())
        return self.lattice.best_through(np.array([token]), np.array([tag]))

    @property
    def lead(self) -> float:
        """How much higher the best path scores than the rival."""
        return float(self.lattice.scores(self.best)[0] - self.lattice.scores(self.rival)[0])

    def names(self, path: Ints) -> list[str]:
        return [self.tagger.tags[k] for k in path]

    def reasons(self) -> list[Reason]:
        """List every weight in which the two paths differ, largest difference first. They add up to the lead."""
        best = self.best
        rival = self.rival
        best_tags = self.names(best)
        rival_tags = self.names(rival)
        vocabulary = self.tagger.vocabulary
        table = self.tagger.weights.reshape(-1, len(self.tagger.tags))
        transitions = self.lattice.transitions
        reasons = []
        for i, features in enumerate(word_features(self.words)):
            if best[i] != rival[i]:
                where = f"{self.words[i]}: {best_tags[i]}, not {rival_tags[i]}"
                for name in features:
                    if name in vocabulary:
                        row = table[vocabulary[name]]
                        reasons.append(Reason(where, name, row[best[i]], row[rival[i]]))
            if i > 0 and (best[i - 1], best[i]) != (rival[i - 1], rival[i]):
                what = f"tags {best_tags[i - 1]} → {best_tags[i]}, not {rival_tags[i - 1]} → {rival_tags[i]}"
                weights = transitions[best[i - 1], best[i]], transitions[rival[i - 1], rival[i]]
                reasons.append(Reason(f"{self.words[i - 1]} {self.words[i]}", what, *weights))
        differing = [each for each in reasons if each.best != each.rival]
        return sorted(differing, key=lambda each: -abs(each.best - each.rival))
