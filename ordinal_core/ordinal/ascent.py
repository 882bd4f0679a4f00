"""Climb the dual from λ = 0, two multipliers at a time. This is Platt's SMO with a greedy choice of the two.

It is a way to watch the dual being solved. The estimators use the solver in `ordinal_core.solvers`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.ordinal.pairs import Pairs, RankedObjects, counted_pairs, sides
from ordinal_core.ordinal.thresholds import optimal_intervals

# The climb ends when J/2 − W is at most this share of J/2.
CLOSED_GAP = 1e-6


@dataclass(frozen=True)
class Move:
    """At one threshold, add `amount` to gλ of the object `raised`, and take it from gλ of `lowered`."""

    threshold: int
    raised: int
    lowered: int
    amount: float


class Dual:
    """The dual of TFM or FFM: maximise W = Σ λ − ½ a·a, with 0 ≤ λ ≤ wC/2 and Σ gλ = 0 at each threshold.

    `gram` holds the objects' inner products. Multipliers are (N, m) arrays, as are `sides`, which is g, and `bounds`,
    which is 0 for a pair that the strategy does not count.
    """

    def __init__(self, gram: Floats, ranks: Ints, strategy: str, C: float, weights: Floats | None = None) -> None:
        n_thresholds = int(ranks.max())
        prices = np.full(len(ranks), C / 2) if weights is None else weights * C / 2
        self.gram = gram
        self.sides = sides(ranks, n_thresholds)
        self.bounds = counted_pairs(ranks, n_thresholds, strategy) * prices[:, None]
        self._pairs = Pairs(RankedObjects.of(ranks, weights), strategy, C)
        squares = gram.diagonal()
        # Two objects at one place give W no curvature, so their step goes as far as the bounds allow.
        self._curvatures = np.maximum(np.add.outer(squares, squares) - 2 * gram, 1e-100)

    def pushes(self, multipliers: Floats) -> Floats:
        """Return each object's Σ gλ over the thresholds, which is its coefficient in the direction."""
        return (self.sides * multipliers).sum(axis=1)

    def scores(self, multipliers: Floats) -> Floats:
        return self.gram @ self.pushes(multipliers)

    def squared_norm(self, multipliers: Floats) -> float:
        return max(0.0, float(self.pushes(multipliers) @ self.scores(multipliers)))

    def value(self, multipliers: Floats) -> float:
        """Compute W."""
        return float(multipliers.sum()) - self.squared_norm(multipliers) / 2

    def intervals(self, scores: Floats) -> Floats:
        """Find the best interval of each threshold for these scores, (m, 2)."""
        objects = self._pairs.objects
        return optimal_intervals(scores[objects.order], self._pairs.runs, objects.weights)

    def shortfalls(self, scores: Floats) -> Floats:
        """Compute 1 − g (f − h) at the best thresholds, (N, m). It is positive inside a margin or beyond it."""
        return 1 - self.sides * (scores[:, None] - self.intervals(scores).mean(axis=1))

    def primal_value(self, multipliers: Floats) -> float:
        """Compute J/2 for the multipliers' direction with its best thresholds. No W is above it."""
        slacks = np.maximum(self.shortfalls(self.scores(multipliers)), 0)
        return self.squared_norm(multipliers) / 2 + float((self.bounds * slacks).sum())

    def is_optimal(self, multipliers: Floats) -> bool:
        return self.value(multipliers) >= (1 - CLOSED_GAP) * self.primal_value(multipliers)

    def room(self, multipliers: Floats) -> tuple[Floats, Floats]:
        """Return how far each gλ can be raised, and how far it can be lowered."""
        unused = self.bounds - multipliers
        return np.where(self.sides > 0, unused, multipliers), np.where(self.sides > 0, multipliers, unused)

    def gains(self, multipliers: Floats) -> tuple[Floats, Floats]:
        """Return the best amount of every move, and what it adds to W, by [threshold, raised, lowered]."""
        up, down = self.room(multipliers)
        residuals = (self.scores(multipliers)[:, None] - self.sides).T
        slopes = residuals[:, None, :] - residuals[:, :, None]
        amounts = np.clip(slopes / self._curvatures, 0, np.minimum(up.T[:, :, None], down.T[:, None, :]))
        return amounts, amounts * (slopes - amounts * self._curvatures / 2)

    def best_move(self, multipliers: Floats) -> Move:
        """Find the move that raises W most."""
        amounts, gains = self.gains(multipliers)
        threshold, raised, lowered = map(int, np.unravel_index(gains.argmax(), gains.shape))
        return Move(threshold, raised, lowered, float(amounts[threshold, raised, lowered]))

    def after(self, multipliers: Floats, move: Move) -> Floats:
        """Return the multipliers after a move. A negative amount moves the other way, and any is cut at the bounds."""
        up, down = (each[:, move.threshold] for each in self.room(multipliers))
        least = -min(down[move.raised], up[move.lowered])
        amount = np.clip(move.amount, least, min(up[move.raised], down[move.lowered]))
        moved = multipliers.copy()
        moved[move.raised, move.threshold] += self.sides[move.raised, move.threshold] * amount
        moved[move.lowered, move.threshold] -= self.sides[move.lowered, move.threshold] * amount
        return moved.clip(0, self.bounds)

    def climb(self) -> Iterator[tuple[Move, Floats]]:
        """Yield each greedy move from λ = 0 with the multipliers after it, until the gap is closed."""
        multipliers = np.zeros_like(self.bounds)
        while not self.is_optimal(multipliers):
            move = self.best_move(multipliers)
            if move.amount == 0:  # only rounding is left of the gap
                return
            multipliers = self.after(multipliers, move)
            yield move, multipliers
