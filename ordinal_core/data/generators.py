"""Seeded 2-D ranked data.

Links name a generator and a seed, so the points must never change: only `RandomState`, whose
stream NumPy freezes, may be used, and tests/core/test_generators.py pins each generator.
"""

from __future__ import annotations  # so that numpy.random, which is slow to import, waits until it is used

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, numbered_ranks

Draw = Callable[["np.random.RandomState", int, int, float], tuple[Floats, Ints]]


def bands(
    rng: np.random.RandomState, size: int, n_ranks: int, noise: float, n_features: int = 2
) -> tuple[Floats, Ints]:
    """Draw the benchmark data: a normal cloud that is cut into equal parts along a noisy diagonal."""
    points = rng.normal(size=(size, n_features))
    latent = points.sum(1) / np.sqrt(n_features) + noise * rng.normal(size=size)
    return points, np.argsort(np.argsort(latent)) * n_ranks // size


def _equal_ranks(size: int, n_ranks: int) -> Ints:
    return np.arange(size) * n_ranks // size


def _tilted(along: Floats, across: Floats) -> Floats:
    """Rotate points by about 37°, so that the ranks do not lie along an axis."""
    return np.column_stack([0.8 * along - 0.6 * across, 0.6 * along + 0.8 * across])


def _layers(
    rng: np.random.RandomState, ranks: Ints, starts: Floats, widths: Floats, noise: float
) -> tuple[Floats, Ints]:
    """Draw each rank uniformly in a band with its own start and width, and add noise along the direction."""
    size = len(ranks)
    length = starts[-1] + widths[-1]
    along = starts[ranks] + widths[ranks] * rng.uniform(size=size) + noise * rng.normal(size=size)
    return _tilted(along - length / 2, 0.3 * length * rng.uniform(-1, 1, size)), ranks


def _blobs(rng: np.random.RandomState, size: int, n_ranks: int, noise: float) -> tuple[Floats, Ints]:
    ranks = _equal_ranks(size, n_ranks)
    centres = _tilted(2.0 * np.arange(n_ranks) - (n_ranks - 1), np.resize([0.6, -0.9, 1.0, -0.3], n_ranks))
    return centres[ranks] + (0.2 + noise) * rng.normal(size=(size, 2)), ranks


def _uneven_gaps(rng: np.random.RandomState, size: int, n_ranks: int, noise: float) -> tuple[Floats, Ints]:
    gaps = np.resize([0.6, 2.6, 1.4], n_ranks - 1)
    starts = np.concatenate([[0.0], np.cumsum(1.0 + gaps)])
    return _layers(rng, _equal_ranks(size, n_ranks), starts, np.ones(n_ranks), 0.5 * noise)


def _thin_middle(rng: np.random.RandomState, size: int, n_ranks: int, noise: float) -> tuple[Floats, Ints]:
    """Draw bands of which the middle one is narrow and has few objects."""
    middle = n_ranks // 2
    rare = max(1, size // (6 * n_ranks))
    others = _equal_ranks(size - rare, n_ranks - 1)
    ranks = np.sort(np.concatenate([others + (others >= middle), np.full(rare, middle)]))
    widths = np.where(np.arange(n_ranks) == middle, 0.2, 1.5)
    return _layers(rng, ranks, np.cumsum(widths) - widths, widths, noise)


def _outliers(rng: np.random.RandomState, size: int, n_ranks: int, noise: float) -> tuple[Floats, Ints]:
    """Draw bands, and move a few objects of each end rank into the other end rank."""
    ranks = _equal_ranks(size, n_ranks)
    points, _ = _layers(rng, ranks, np.arange(0.0, 2 * n_ranks, 2, dtype=float), np.full(n_ranks, 1.2), 0.5 * noise)
    for outlier in range(max(1, size // 25)):
        own, other = (0, n_ranks - 1) if outlier % 2 == 0 else (n_ranks - 1, 0)
        neighbour = rng.choice(np.flatnonzero(ranks == other))
        points[rng.choice(np.flatnonzero(ranks == own))] = points[neighbour] + 0.3 * rng.normal(size=2)
    return points, ranks


def _bent_chain(rng: np.random.RandomState, size: int, n_ranks: int, noise: float) -> tuple[Floats, Ints]:
    ranks = _equal_ranks(size, n_ranks)
    angle = np.pi * (1.15 - 1.3 * (ranks + rng.uniform(0.1, 0.9, size)) / n_ranks)
    return 3 * np.column_stack([np.cos(angle), np.sin(angle)]) + (0.1 + noise) * rng.normal(size=(size, 2)), ranks


def _rings(rng: np.random.RandomState, size: int, n_ranks: int, noise: float) -> tuple[Floats, Ints]:
    ranks = _equal_ranks(size, n_ranks)
    radius = ranks + rng.uniform(0.2, 0.7, size) + 0.5 * noise * rng.normal(size=size)
    angle = rng.uniform(0, 2 * np.pi, size)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), ranks


def _clusters(rng: np.random.RandomState, size: int, n_ranks: int, noise: float) -> tuple[Floats, Ints]:
    """Draw a row of clouds, with every second rank first, so that their numbers mean nothing."""
    ranks = _equal_ranks(size, n_ranks)
    ranks_along_the_way = np.concatenate([np.arange(1, n_ranks, 2), np.arange(0, n_ranks, 2)])
    places = np.argsort(ranks_along_the_way)
    centres = _tilted(2.0 * places - (n_ranks - 1), np.resize([0.9, 0.7, -0.9, -0.7], n_ranks))
    return centres[ranks] + (0.2 + noise) * rng.normal(size=(size, 2)), ranks


@dataclass(frozen=True)
class Generator:
    """One kind of generated data. `shows` tells the user what it demonstrates."""

    title: str
    shows: str
    draw: Draw


GENERATORS = {
    "bands": Generator("Parallel bands", "As the noise grows, Theorem 3 fails long before disorder.", bands),
    "blobs": Generator("Blobs", "One cloud per rank, and one direction that must serve them all.", _blobs),
    "gaps": Generator("Uneven gaps", "At a large C, the narrowest gap fixes every margin.", _uneven_gaps),
    "thin": Generator(
        "Thin middle rank", "TFM's thresholds tend to cross around a rare rank. Compare FFM.", _thin_middle
    ),
    "outliers": Generator("Outliers", "TFM charges a far-off object once, FFM at every threshold.", _outliers),
    "bent": Generator("Bent chain", "The ranks follow a curve that parallel lines cannot. A kernel can.", _bent_chain),
    "rings": Generator("Rings", "No straight line orders these ranks, but the RBF kernel does.", _rings),
    "clusters": Generator(
        "Clusters in no order", "These classes are numbered, but the numbers are only names.", _clusters
    ),
}


@dataclass(frozen=True)
class Recipe:
    """The settings that determine a generated data set. It needs at least as many objects as ranks."""

    generator: str = "bands"
    size: int = 60
    n_ranks: int = 4
    noise: float = 0.3
    seed: int = 0

    def generate(self) -> Dataset:
        return self._draw(np.random.RandomState(self.seed), self.size)

    def fresh(self, size: int) -> Dataset:
        """Draw new points from the same distribution, to test on."""
        return self._draw(np.random.RandomState([self.seed, 1]), size)

    def _draw(self, rng: np.random.RandomState, size: int) -> Dataset:
        points, ranks = GENERATORS[self.generator].draw(rng, size, self.n_ranks, self.noise)
        return Dataset(points, ranks, ("x₁", "x₂"), numbered_ranks(self.n_ranks))
