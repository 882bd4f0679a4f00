"""The (object, threshold) pairs that a strategy counts. They are the only difference between FFM and TFM."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.errors import InputError
from ordinal_core.solvers.gram import Gram
from ordinal_core.solvers.kernel_newton import KernelProblem
from ordinal_core.solvers.problem import HingeProblem
from ordinal_core.solvers.rows import Run, StackedRows, StoredRows, ThresholdRows, margins, run_members


@dataclass(frozen=True)
class RankedObjects:
    """The objects of positive weight, sorted by rank: rank i fills `edges[i]:edges[i + 1]` of `order`."""

    order: Ints
    edges: tuple[int, ...]
    weights: Floats | None
    n_given: int

    @classmethod
    def of(cls, ranks: Ints, weights: Floats | None) -> "RankedObjects":
        """Sort the objects by rank and drop those of weight 0. Raise InputError if they make too many pairs."""
        n_given = len(ranks)
        top = int(ranks.max())
        if n_given * top > limits.PAIRS:
            raise InputError(
                f"{n_given:,} objects × {top:,} thresholds is past the limit of {limits.PAIRS:,} pairs. "
                "Use fewer objects, or merge some ranks."
            )
        order = ranks.astype(np.uint8 if top < 256 else np.uint16).argsort(kind="stable")  # a radix sort
        if weights is not None:
            order = order[weights[order] > 0]
            ranks = ranks[order]
            weights = weights[order]
        return cls(order, (0, *np.bincount(ranks).cumsum().tolist()), weights, n_given)

    @property
    def n_thresholds(self) -> int:
        return len(self.edges) - 2

    def table(self, runs: tuple[Run, ...], values: Floats, n_columns: int | None = None) -> Floats:
        """Arrange one value per pair as an (N, m) table in the caller's order of objects. Values below 0 become 0."""
        table = np.zeros((n_columns or self.n_thresholds, self.n_given))
        for objects, rows, threshold, _ in runs:
            own = values[rows]
            used = (own > 0.0).nonzero()[0]
            table[threshold][self.order[objects][used]] = own[used]
        return table.T


@lru_cache(64)  # moving an object changes none of them
def _runs(edges: tuple[int, ...], strategy: str) -> tuple[Run, ...]:
    """Return the runs that a strategy counts, for ranks with these `edges` among the sorted objects."""
    filled = 0
    runs: list[Run] = []
    for i in range(len(edges) - 2):
        first, last = (0, edges[-1]) if strategy == "ffm" else (edges[i], edges[i + 2])
        for start, stop, sign in ((first, edges[i + 1], -1.0), (edges[i + 1], last, 1.0)):
            runs.append(Run(slice(start, stop), slice(filled, filled + stop - start), i, sign))
            filled += stop - start
    return tuple(runs)


@lru_cache(64)
def _ones(count: int) -> Floats:
    """Return a read-only array of ones, which takes no memory."""
    return np.broadcast_to(1.0, count)


@dataclass(frozen=True)
class Pairs:
    """The hinges of J/2, where J = a·a + C Σ w δ. With the ½, the multipliers are the paper's, bounded by wC/2.

    "explicit" adds a row h_(i+1) − h_i ≥ 0 for each two thresholds. Its bound exceeds any
    multiplier it could need, which makes the hinge a constraint.
    """

    objects: RankedObjects
    strategy: str
    C: float

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        """For each threshold in turn, the run of objects below it and the run above it."""
        return _runs(self.objects.edges, self.strategy)

    @property
    def count(self) -> int:
        """The number of (object, threshold) pairs."""
        return int(self.runs[-1].rows.stop)

    @property
    def n_order_constraints(self) -> int:
        """The number of constraints that keep the thresholds in order."""
        return self.objects.n_thresholds - 1 if self.strategy == "explicit" else 0

    def __len__(self) -> int:
        return self.count + self.n_order_constraints

    @cached_property
    def bounds(self) -> Floats:
        """The upper bound of each row's multiplier."""
        if self.objects.weights is None:
            bounds = np.full(self.count, self.C / 2)
        else:
            bounds = np.concatenate([self.objects.weights[run.objects] for run in self.runs]) * (self.C / 2)
        if self.n_order_constraints:
            return np.append(bounds, np.full(self.n_order_constraints, bounds.sum()))
        return bounds

    @property
    def targets(self) -> Floats:
        if self.n_order_constraints:
            return np.repeat([1.0, 0.0], [self.count, self.n_order_constraints])
        return _ones(self.count)

    def shortfalls(self, scores: Floats, thresholds: Floats) -> Floats:
        """Compute how far each row falls short of its margin. The value is negative if it clears the margin."""
        found = margins(self.runs, scores, thresholds)
        np.subtract(1.0, found, out=found)
        return np.append(found, -np.diff(thresholds)) if self.n_order_constraints else found

    def imbalance(self, multipliers: Floats) -> Floats:
        """Compute Σ gλ at each threshold, including the order constraints' multipliers. It is 0 at the optimum."""
        sums = np.add.reduceat(multipliers[: self.count], [run.rows.start for run in self.runs])
        from_constraints = (
            np.diff(multipliers[self.count :], prepend=0.0, append=0.0) if self.n_order_constraints else 0.0
        )
        return sums[1::2] - sums[::2] + from_constraints

    def hinge_problem(self, features: Floats) -> HingeProblem:
        """Build the problem for explicit features, (d, N)."""
        d = len(features)
        m = self.objects.n_thresholds
        rows = ThresholdRows(features, self.runs, m).fastest()
        if self.n_order_constraints:
            order = np.vstack([np.zeros((d, m - 1)), np.diff(np.eye(m))])
            rows = StackedRows(rows, StoredRows(order, d, tuple(range(1, m))))
        return HingeProblem(rows, self.bounds, self.targets)

    def kernel_problem(self, gram: Gram) -> KernelProblem:
        """Build the problem for a kernel's Gram matrix."""
        m = self.objects.n_thresholds
        lower = np.arange(self.n_order_constraints)
        objects, thresholds, signs = run_members(self.runs, np.arange(self.count))
        plus = np.where(signs > 0, m, thresholds)
        minus = np.where(signs > 0, thresholds, m)
        if self.n_order_constraints:
            objects = np.append(objects, np.zeros_like(lower))
            signs = np.append(signs, np.zeros(len(lower)))
            plus = np.append(plus, lower + 1)
            minus = np.append(minus, lower)
        return KernelProblem(gram, objects, signs, plus, minus, m, self.bounds, self.targets)


def sides(ranks: Ints, n_thresholds: int) -> Floats:
    """Compute g, (N, m), which is +1 where an object belongs above a threshold and −1 where it belongs below."""
    return np.where(ranks[:, None] > np.arange(n_thresholds), 1.0, -1.0)


def counted_pairs(ranks: Ints, n_thresholds: int, strategy: str) -> Bools:
    """Mark the (object, threshold) pairs that the strategy counts, (N, m)."""
    distance = ranks[:, None] - np.arange(n_thresholds)
    return (distance == 0) | (distance == 1) | (strategy == "ffm")
