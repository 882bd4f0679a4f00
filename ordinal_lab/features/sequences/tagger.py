"""A trained tagger, and its account of one sentence."""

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
    features = feature_matrix((token for words in sentences for token in word_features(words)), vocabulary, learn)
    return Chains.of(features, np.array([len(words) for words in sentences]), n_tags)


@dataclass(frozen=True, eq=False)
class Tagger:
    tags: list[str]
    vocabulary: dict[str, int]
    weights: Floats

    def words_of(self, text: str) -> list[str]:
        """What the corpus knows as one token stays one, whatever marks it holds."""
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
    """The rival is the second-best path, unless a token and a tag are `asked` about."""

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
        """The best path through the asked node; if the best path has it, the best that tags this token otherwise."""
        if self.asked is None:
            return self.lattice.best_other(self.best)
        (token, tag), through = self.asked, self.lattice.through
        if tag == self.best[token]:
            tag = int(np.where(np.arange(len(through)) == tag, -np.inf, through[:, token]).argmax())
        return self.lattice.best_through(np.array([token]), np.array([tag]))

    @property
    def lead(self) -> float:
        return float(self.lattice.scores(self.best)[0] - self.lattice.scores(self.rival)[0])

    def names(self, path: Ints) -> list[str]:
        return [self.tagger.tags[k] for k in path]

    def reasons(self) -> list[Reason]:
        """Every weight in which the two paths differ, the most telling first. Their differences add up to the lead."""
        best, rival, vocabulary = self.best, self.rival, self.tagger.vocabulary
        table, links = self.tagger.weights.reshape(-1, len(self.tagger.tags)), self.lattice.transitions
        one, other, found = self.names(best), self.names(rival), []
        for i, features in enumerate(word_features(self.words)):
            if best[i] != rival[i]:
                where = f"{self.words[i]}: {one[i]}, not {other[i]}"
                rows = ((name, table[vocabulary[name]]) for name in features if name in vocabulary)
                found += [Reason(where, name, row[best[i]], row[rival[i]]) for name, row in rows]
            if i and (best[i - 1], best[i]) != (rival[i - 1], rival[i]):
                what = f"tags {one[i - 1]} → {one[i]}, not {other[i - 1]} → {other[i]}"
                weights = links[best[i - 1], best[i]], links[rival[i - 1], rival[i]]
                found.append(Reason(f"{self.words[i - 1]} {self.words[i]}", what, *weights))
        return sorted(
            (each for each in found if each.best != each.rival), key=lambda each: -abs(each.best - each.rival)
        )
