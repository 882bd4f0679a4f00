"""A hidden Markov model of tagged sentences: P(words, tags) = Π P(tag | tag before) P(word | tag) × P(end | last tag).

It is trained by counting. A word that training lacks is read as its shape, as in the tagger of Bikel, Schwartz and
Weischedel. The words that occur only once stand in for such words: each is counted as its shape too.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.structured.features import shape
from ordinal_core.structured.lattice import Lattice, Layout

Sentences = Sequence[Sequence[str]]
SMOOTHING = 0.01  # added to every count, so that nothing is impossible


@dataclass(frozen=True, eq=False)
class HiddenMarkov:
    """The model's log-probabilities.

    `transitions[j, k]` is for tag k after tag j, where the last index stands for the start or end of the sentence.

    `emissions[k, s]` is for symbol s under tag k: a word, a shape, or in the last column anything else.
    """

    words: dict[str, int]
    shapes: dict[str, int]
    emissions: Floats
    transitions: Floats

    @classmethod
    def fit(cls, sentences: Sentences, tags: Ints, n_tags: int) -> "HiddenMarkov":
        """Estimate the probabilities by counting. `tags` are in reading order."""
        tokens = [word for sentence in sentences for word in sentence]
        counts = Counter(word.lower() for word in tokens)
        rare = [i for i, word in enumerate(tokens) if counts[word.lower()] == 1]
        words = {word: s for s, word in enumerate(counts)}
        shapes = {name: s for s, name in enumerate(dict.fromkeys(shape(tokens[i]) for i in rare), len(words))}
        emissions = np.zeros((n_tags, len(words) + len(shapes) + 1))
        symbols = [words[word.lower()] for word in tokens] + [shapes[shape(tokens[i])] for i in rare]
        np.add.at(emissions, (np.concatenate([tags, tags[rare]]), np.array(symbols)), 1.0)

        path = np.insert(tags, np.cumsum([0, *map(len, sentences)]), n_tags)
        transitions = np.zeros((n_tags + 1, n_tags + 1))
        np.add.at(transitions, (path[:-1], path[1:]), 1.0)
        return cls(words, shapes, _log_shares(emissions), _log_shares(transitions))

    def symbol(self, word: str) -> int:
        """Return the column of `emissions` for this word, or for its shape if training lacked the word."""
        return self.words.get(word.lower(), self.shapes.get(shape(word), -1))

    def tag(self, sentences: Sentences) -> list[Ints]:
        """Find the likeliest tags of each sentence, by Viterbi's algorithm."""
        lengths = np.array([len(sentence) for sentence in sentences])
        scores = self.emissions[:, [self.symbol(word) for sentence in sentences for word in sentence]]
        scores[:, lengths.cumsum() - lengths] += self.transitions[-1, :-1, None]
        scores[:, lengths.cumsum() - 1] += self.transitions[:-1, -1, None]
        layout = Layout(lengths)
        return layout.split(Lattice(layout, scores[:, layout.source], self.transitions[:-1, :-1]).best())


def _log_shares(counts: Floats) -> Floats:
    smoothed = counts + SMOOTHING
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
