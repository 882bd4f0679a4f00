"""Which (object, threshold) pairs a strategy counts. This is all that tells FFM from TFM."""

from dataclasses import dataclass
from functools import cached_property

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
        n_given, top = len(ranks), int(ranks.max())
        if n_given * top > limits.PAIRS:
            raise InputError(
                f"{n_given:,} objects × {top:,} thresholds is past the limit of {limits.PAIRS:,} pairs. "
                "Use fewer objects, or merge some ranks."
            )
        order = ranks.astype(np.uint8 if top < 256 else np.uint16).argsort(kind="stable")  # a radix sort
        if weights is not None:
            order = order[weights[order] > 0]
            ranks, weights = ranks[order], weights[order]
        return cls(order, (0, *np.bincount(ranks).cumsum().tolist()), weights, n_given)

    @property
    def n_thresholds(self) -> int:
        return len(self.edges) - 2

    def table(self, runs: tuple[Run, ...], values: Floats, n_columns: int | None = None) -> Floats:
        """(N, m): the positive values of the pairs, by the caller's rows."""
        table = np.zeros((n_columns or self.n_thresholds, self.n_given))
        for run in runs:
            used = (values[run.rows] > 0).nonzero()[0]
            table[run.threshold][self.order[run.objects][used]] = values[run.rows][used]
        return table.T


@dataclass(frozen=True)
class Pairs:
    """The rows of half of J = a·a + C Σ w δ, so that the multipliers are the paper's, bounded by wC/2.

    "explicit" adds a row h_(i+1) − h_i ≥ 0 for each two thresholds. Its bound exceeds any
    multiplier it could need, which makes the hinge a constraint.
    """

    objects: RankedObjects
    strategy: str
    C: float

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        """For each threshold in turn, the run of objects below it and the run above it."""
        edges, filled = self.objects.edges, 0
        runs: list[Run] = []
        for i in range(len(edges) - 2):
            first, last = (0, edges[-1]) if self.strategy == "ffm" else (edges[i], edges[i + 2])
            for start, stop, sign in ((first, edges[i + 1], -1.0), (edges[i + 1], last, 1.0)):
                runs.append(Run(slice(start, stop), slice(filled, filled + stop - start), i, sign))
                filled += stop - start
        return tuple(runs)

    @property
    def count(self) -> int:
        return int(self.runs[-1].rows.stop)

    @property
    def n_orders(self) -> int:
        return self.objects.n_thresholds - 1 if self.strategy == "explicit" else 0

    def __len__(self) -> int:
        return self.count + self.n_orders

    @cached_property
    def bounds(self) -> Floats:
        if self.objects.weights is None:
            bounds = np.full(self.count, self.C / 2)
        else:
            bounds = np.concatenate([self.objects.weights[run.objects] for run in self.runs]) * (self.C / 2)
        return np.append(bounds, np.full(self.n_orders, bounds.sum())) if self.n_orders else bounds

    @cached_property
    def targets(self) -> Floats:
        return np.repeat([1.0, 0.0], [self.count, self.n_orders]) if self.n_orders else np.broadcast_to(1.0, self.count)

    def shortfalls(self, scores: Floats, thresholds: Floats) -> Floats:
        found = margins(self.runs, scores, thresholds)
        np.subtract(1.0, found, out=found)
        return np.append(found, -np.diff(thresholds)) if self.n_orders else found

    def imbalance(self, multipliers: Floats) -> Floats:
        """Σ gλ at each threshold, less what the order constraints carry."""
        sums = np.add.reduceat(multipliers[: self.count], [run.rows.start for run in self.runs])
        carried = np.diff(multipliers[self.count :], prepend=0.0, append=0.0) if self.n_orders else 0.0
        return sums[1::2] - sums[::2] + carried

    def hinge_problem(self, features: Floats) -> HingeProblem:
        d, m = len(features), self.objects.n_thresholds
        rows = ThresholdRows(features, self.runs, m).fastest()
        if self.n_orders:
            order = np.vstack([np.zeros((d, m - 1)), np.diff(np.eye(m))])
            rows = StackedRows(rows, StoredRows(order, d, tuple(range(1, m))))
        return HingeProblem(rows, self.bounds, self.targets)

    def kernel_problem(self, gram: Gram) -> KernelProblem:
        m, lower = self.objects.n_thresholds, np.arange(self.n_orders)
        objects, thresholds, signs = run_members(self.runs, np.arange(self.count))
        plus, minus = np.where(signs > 0, m, thresholds), np.where(signs > 0, thresholds, m)
        if self.n_orders:
            objects, signs = np.append(objects, 0 * lower), np.append(signs, np.zeros(len(lower)))
            plus, minus = np.append(plus, lower + 1), np.append(minus, lower)
        return KernelProblem(gram, objects, signs, plus, minus, m, self.bounds, self.targets)


def sides(ranks: Ints, n_thresholds: int) -> Floats:
    """g, (N, m): +1 where an object belongs above a threshold, −1 where it belongs below."""
    return np.where(ranks[:, None] > np.arange(n_thresholds), 1.0, -1.0)


def counted_pairs(ranks: Ints, n_thresholds: int, strategy: str) -> Bools:
    """(N, m): whether a threshold listens to an object."""
    distance = ranks[:, None] - np.arange(n_thresholds)
    return (distance == 0) | (distance == 1) | (strategy == "ffm")
