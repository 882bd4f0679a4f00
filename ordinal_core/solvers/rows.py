"""The matrix R of a hinge problem, with one row per hinge, either stored or computed as needed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ordinal_core.arrays import Floats, Ints


class Rows(Protocol):
    """What a solver needs of R. Its columns are the features, then the thresholds."""

    @property
    def n_features(self) -> int: ...

    @property
    def width(self) -> int: ...

    @property
    def feature_magnitudes(self) -> Floats:
        """The largest absolute value in each feature column."""

    @property
    def sections(self) -> tuple[int, ...]:
        """The end of each section, which is a run of rows with the same target and the same thresholds' columns."""

    @property
    def speedup(self) -> float:
        """How many times cheaper a row is than a stored one. Rows that are not stored share work by object."""

    def section_sums(self, weights: Floats) -> Floats:
        """Compute each section's weighted sum of rows."""

    def apply(self, point: Floats) -> Floats:
        """Compute R z."""

    def combine(self, multipliers: Floats) -> Floats:
        """Compute Rᵀ λ."""

    def gram(self, weights: Floats) -> Floats:
        """Compute Rᵀ diag(weights) R."""

    def block(self, indices: Ints) -> Floats:
        """Return the chosen rows as a matrix. `indices` must ascend."""


@dataclass(frozen=True)
class StoredRows:
    """R as an array. It is stored transposed, so that every product reads contiguous memory."""

    columns: Floats
    n_features: int
    sections: tuple[int, ...]
    speedup = 1.0

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def feature_magnitudes(self) -> Floats:
        return np.abs(self.columns[: self.n_features]).max(axis=1)

    def section_sums(self, weights: Floats) -> Floats:
        return np.add.reduceat(self.columns * weights, (0, *self.sections[:-1]), axis=1).T

    def apply(self, point: Floats) -> Floats:
        return point.dot(self.columns)

    def combine(self, multipliers: Floats) -> Floats:
        return self.columns.dot(multipliers)

    def gram(self, weights: Floats) -> Floats:
        return (self.columns * weights).dot(self.columns.T)

    def block(self, indices: Ints) -> Floats:
        return self.columns.take(indices, axis=1).T


class Run(NamedTuple):
    """Consecutive objects that belong on the same side of one threshold, and their rows in R."""

    objects: slice
    rows: slice
    threshold: int
    sign: float


def margins(runs: tuple[Run, ...], scores: Floats, thresholds: Floats) -> Floats:
    """Compute g (f − h) for every row."""
    found = np.empty(runs[-1].rows.stop)
    for objects, rows, threshold, sign in runs:
        if sign > 0:
            np.subtract(scores[objects], thresholds[threshold], out=found[rows])
        else:
            np.subtract(thresholds[threshold], scores[objects], out=found[rows])
    return found


def run_members(runs: tuple[Run, ...], rows: Ints) -> tuple[Ints, Ints, Floats]:
    """Look up the object, threshold and sign of each of the ascending `rows`."""
    table = np.array(
        [(run.rows.start, run.objects.start - run.rows.start, run.threshold, run.sign) for run in runs], np.intp
    )
    first_rows, offsets, thresholds, signs = table.T
    starts = rows.searchsorted(first_rows)
    counts = np.concatenate([starts[1:], [len(rows)]]) - starts
    return rows + offsets.repeat(counts), thresholds.repeat(counts), signs.repeat(counts).astype(float)


@dataclass(frozen=True)
class ThresholdRows:
    """The rows g (x, −e_i) of an ordinal problem, which are not stored: R z = g (a·x − h_i).

    `features` is (d, N). The Gram matrix costs O(N d² + pairs · d).
    """

    features: Floats
    runs: tuple[Run, ...]
    n_thresholds: int

    @property
    def n_features(self) -> int:
        return len(self.features)

    @property
    def width(self) -> int:
        return self.n_features + self.n_thresholds

    @cached_property
    def feature_magnitudes(self) -> Floats:
        return np.maximum(self.features.max(axis=1), -self.features.min(axis=1))

    @property
    def sections(self) -> tuple[int, ...]:
        return tuple(run.rows.stop for run in self.runs)

    @property
    def speedup(self) -> float:
        return max(1, min(self.n_thresholds, self.n_features / 30))

    def section_sums(self, weights: Floats) -> Floats:
        sums = np.zeros((len(self.runs), self.width))
        for total, (objects, rows, threshold, sign) in zip(sums, self.runs, strict=True):
            total[: self.n_features] = sign * (self.features[:, objects] @ weights[rows])
            total[self.n_features + threshold] = -sign * weights[rows].sum()
        return sums

    def apply(self, point: Floats) -> Floats:
        return margins(self.runs, point[: self.n_features] @ self.features, point[self.n_features :])

    def combine(self, multipliers: Floats) -> Floats:
        per_object = np.zeros(self.features.shape[1])
        total = np.zeros(self.width)
        for objects, rows, threshold, sign in self.runs:
            if sign > 0:
                np.add(per_object[objects], multipliers[rows], out=per_object[objects])
            else:
                np.subtract(per_object[objects], multipliers[rows], out=per_object[objects])
            total[self.n_features + threshold] -= sign * multipliers[rows].sum()
        total[: self.n_features] = self.features @ per_object
        return total

    def _grid(self, values: Floats) -> Floats:
        """Arrange one value per row as (m, N), with 0 for the pairs that have no row."""
        grid = np.zeros((self.n_thresholds, self.features.shape[1]))
        for objects, rows, threshold, _ in self.runs:
            grid[threshold, objects] = values[rows]
        return grid

    def gram(self, weights: Floats) -> Floats:
        d = self.n_features
        grid = self._grid(weights)
        scaled = self.features * np.sqrt(grid.sum(axis=0))
        gram = np.zeros((self.width, self.width))
        gram[:d, :d] = scaled @ scaled.T
        gram[d:, :d] = -(grid @ self.features.T)
        gram[:d, d:] = gram[d:, :d].T
        gram.reshape(-1)[:: len(gram) + 1][d:] = grid.sum(axis=1)
        return gram

    def block(self, indices: Ints) -> Floats:
        objects, thresholds, signs = run_members(self.runs, indices)
        columns = np.zeros((self.width, len(indices)))
        np.multiply(self.features.take(objects, axis=1), signs, out=columns[: self.n_features])
        columns[self.n_features + thresholds, np.arange(len(indices))] = -signs
        return columns.T

    def fastest(self) -> Rows:
        """Return the same rows in the form that is fastest at this size."""
        count = self.runs[-1].rows.stop
        if count * self.width**2 > 100_000 * len(self.runs):
            if count < 600 * len(self.runs):
                return IndexedRows(self.features, self.runs, self.n_thresholds)
            return self
        columns = np.zeros((self.width, count))
        for objects, rows, threshold, sign in self.runs:
            np.multiply(self.features[:, objects], sign, out=columns[: self.n_features, rows])
            columns[self.n_features + threshold, rows] = -sign
        return StoredRows(columns, self.n_features, self.sections)


class IndexedRows(ThresholdRows):
    """Threshold rows that use index arrays, since a loop over short runs would cost more than the arithmetic."""

    @cached_property
    def _members(self) -> tuple[Ints, Ints, Floats, Ints]:
        """Each row's object, its threshold's column, its sign, and its position in the flattened (m, N) grid."""
        objects, thresholds, signs = run_members(self.runs, np.arange(self.runs[-1].rows.stop))
        return objects, thresholds + self.n_features, signs, thresholds * self.features.shape[1] + objects

    @cached_property
    def _summing_vectors(self) -> tuple[Floats, Floats]:
        """A 1 for each threshold and a −1 for each object. At this size a product is faster than a sum."""
        return np.ones(self.n_thresholds), np.full(self.features.shape[1], -1.0)

    @cached_property
    def _transposed_features(self) -> Floats:
        return np.ascontiguousarray(self.features.T)

    def _grid(self, values: Floats) -> Floats:
        shape = self.n_thresholds, self.features.shape[1]
        if len(values) == shape[0] * shape[1]:
            return values.reshape(shape)
        grid = np.zeros(shape)
        grid.reshape(-1)[self._members[3]] = values
        return grid

    def apply(self, point: Floats) -> Floats:
        objects, places, signs, _ = self._members
        d = len(self.features)
        scores = point[:d].dot(self.features)
        if len(signs) == len(scores) * self.n_thresholds:  # every pair has a row, as under FFM
            return signs * (scores - point[d:, None]).reshape(-1)
        return signs * (scores.take(objects) - point.take(places))

    def combine(self, multipliers: Floats) -> Floats:
        grid = self._grid(multipliers * self._members[2])
        ones, minus_ones = self._summing_vectors
        return np.concatenate([self.features.dot(ones.dot(grid)), grid.dot(minus_ones)])

    def gram(self, weights: Floats) -> Floats:
        d = len(self.features)
        width = d + self.n_thresholds
        grid = self._grid(weights)
        ones, minus_ones = self._summing_vectors
        weighted = np.empty((width, len(minus_ones)))
        np.multiply(self.features, ones.dot(grid), out=weighted[:d])
        np.negative(grid, out=weighted[d:])
        gram = np.zeros((width, width))
        gram[:, :d] = weighted.dot(self._transposed_features)
        gram[:d, d:] = gram[d:, :d].T
        gram.reshape(-1)[d * (width + 1) :: width + 1] = weighted[d:].dot(minus_ones)
        return gram


class StackedRows:
    """The rows of `top`, then those of `bottom`."""

    def __init__(self, top: Rows, bottom: Rows) -> None:
        self.top = top
        self.bottom = bottom
        self.split = top.sections[-1]
        self.n_features = top.n_features
        self.width = top.width
        self.feature_magnitudes = top.feature_magnitudes
        self.speedup = top.speedup
        self.sections = (*top.sections, *(self.split + stop for stop in bottom.sections))

    def section_sums(self, weights: Floats) -> Floats:
        return np.vstack(
            [self.top.section_sums(weights[: self.split]), self.bottom.section_sums(weights[self.split :])]
        )

    def apply(self, point: Floats) -> Floats:
        return np.concatenate([self.top.apply(point), self.bottom.apply(point)])

    def combine(self, multipliers: Floats) -> Floats:
        return self.top.combine(multipliers[: self.split]) + self.bottom.combine(multipliers[self.split :])

    def gram(self, weights: Floats) -> Floats:
        return self.top.gram(weights[: self.split]) + self.bottom.gram(weights[self.split :])

    def block(self, indices: Ints) -> Floats:
        cut = indices.searchsorted(self.split)
        return np.vstack([self.top.block(indices[:cut]), self.bottom.block(indices[cut:] - self.split)])
