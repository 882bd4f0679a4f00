"""Viterbi's algorithm, run on many sentences at once.

Tokens are stored place by place: every sentence's first, then every second, and so on, longest sentence
first. One step of the recursion is then one operation on two slices.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats, Ints


class Layout:
    """The order in which tokens are stored.

    For each stored token, `source` is its index in reading order, `sentence` is its sentence, and `previous` is the
    token before it, or −1.
    """

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        longest_first = np.argsort(-lengths, kind="stable")
        widths = np.bincount(lengths)[::-1].cumsum()[::-1][1:]
        edges = np.concatenate([[0], widths.cumsum()])
        places = np.arange(len(widths)).repeat(widths)
        sentence_ranks = np.arange(edges[-1]) - edges[places]
        self.sentence = longest_first[sentence_ranks]
        self.source = (lengths.cumsum() - lengths)[self.sentence] + places
        self.previous = np.where(places > 0, edges[places - 1] + sentence_ranks, -1)
        # For each place after the first: the tokens before it that have a successor, and those successors.
        self.steps = [
            (slice(before, before + end - start), slice(start, end))
            for before, (start, end) in zip(edges.tolist(), pairwise(edges[1:].tolist()), strict=False)
        ]

    def total(self, values: np.ndarray) -> Floats:
        """Sum one value per stored token over each sentence."""
        return np.bincount(self.sentence, values, len(self.lengths)).astype(float)

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """Rearrange one value per stored token into one array per sentence."""
        in_order = np.empty_like(values)
        in_order[self.source] = values
        return np.split(in_order, self.lengths.cumsum()[:-1])


@dataclass(frozen=True)
class Lattice:
    """The scores of all paths: `emissions[k, i]` is for tag k at token i, and `transitions[j, k]` for k after j."""

    layout: Layout
    emissions: Floats
    transitions: Floats

    @cached_property
    def _forward(self) -> Floats:
        """The best score up to and including each tag of each token."""
        forward = self.emissions.copy()
        transitions = self.transitions[:, :, None]
        for before, here in self.layout.steps:
            forward[:, here] += (forward[:, None, before] + transitions).max(axis=0)
        return forward

    @cached_property
    def _backward(self) -> Floats:
        """The best score of what follows each tag of each token."""
        backward = np.zeros_like(self.emissions)
        transitions = self.transitions.T[:, :, None]
        for before, here in reversed(self.layout.steps):
            backward[:, before] = ((backward[:, here] + self.emissions[:, here])[:, None] + transitions).max(axis=0)
        return backward

    @cached_property
    def through(self) -> Floats:
        """The score of the best whole path through each tag of each token."""
        return self._forward + self._backward

    def scores(self, tags: Ints) -> Floats:
        """Compute F(x, y) for each sentence."""
        previous = self.layout.previous
        transitions = self.transitions[tags[previous], tags] * (previous >= 0)
        return self.layout.total(self.emissions[tags, np.arange(len(tags))] + transitions)

    def best(self) -> Ints:
        """Find the best path of each sentence."""
        tags = self._forward.argmax(axis=0)  # right for each last token; the others follow from it
        for before, here in reversed(self.layout.steps):
            tags[before] = self._best_before(before, tags[here])
        return tags

    def best_other(self, avoided: Ints) -> Ints:
        """Find each sentence's best path other than `avoided`. This needs at least two tags.

        It is the best path through any node that is not on `avoided`.
        """
        layout = self.layout
        tokens = np.arange(len(avoided))
        through = self.through.copy()
        through[avoided, tokens] = -np.inf
        tags = through.argmax(axis=0)
        values = through.max(axis=0)
        peaks = np.full(len(layout.lengths), -np.inf)
        branch_tokens = np.zeros(len(layout.lengths), dtype=np.intp)
        np.maximum.at(peaks, layout.sentence, values)
        at_peak = np.flatnonzero(values == peaks[layout.sentence])
        branch_tokens[layout.sentence[at_peak]] = at_peak
        return self.best_through(branch_tokens, tags[branch_tokens])

    def best_through(self, tokens: Ints, their_tags: Ints) -> Ints:
        """Find the best paths, given the tag of one token in each sentence."""
        layout = self.layout
        tags = np.zeros(len(self.layout.sentence), dtype=np.intp)
        tags[tokens] = their_tags
        side = np.arange(len(tags)) - tokens[layout.sentence]  # within a sentence, stored order is reading order
        for before, here in reversed(layout.steps):
            np.copyto(tags[before], self._best_before(before, tags[here]), where=side[before] < 0)
        ahead = self.emissions + self._backward
        for before, here in layout.steps:
            following = (ahead[:, here] + self.transitions.T[:, tags[before]]).argmax(axis=0)
            np.copyto(tags[here], following, where=side[here] > 0)
        return tags

    def _best_before(self, before: slice, following: Ints) -> Ints:
        return (self._forward[:, before] + self.transitions[:, following]).argmax(axis=0)
