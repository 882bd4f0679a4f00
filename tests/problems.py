"""Seeded problems for the tests."""

import json
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
FILES = ROOT / "tests" / "files"
CASES = json.loads((ROOT / "ordinal_core" / "data" / "cases.json").read_text(encoding="utf-8"))


def bands(size, seed=0, d=2, n_ranks=5, noise=0.3):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(size, d))
    latent = X.sum(1) / np.sqrt(d) + noise * rng.normal(size=size)
    return X, np.argsort(np.argsort(latent)) * n_ranks // size


def random_problem(seed, grid=False, sizes=(6, 15, 40)):
    """X, y, C and weights. Grid points are full of duplicates and ties."""
    rng = np.random.RandomState(seed)
    size, d, n_ranks = rng.choice(sizes), rng.randint(1, 5), rng.randint(2, 6)
    X = rng.randint(0, 4, (size, d)).astype(float) if grid else rng.normal(size=(size, d))
    latent = X.sum(1) + rng.choice([0.1, 1, 5]) * rng.normal(size=size)
    shares = rng.dirichlet(np.full(n_ranks, 2.0))
    y = np.sort([*range(n_ranks), *rng.choice(n_ranks, size - n_ranks, p=shares)])[np.argsort(np.argsort(latent))]
    weights = rng.choice([0.1, 1 / 3, 1, 2], size) if seed % 3 == 0 else np.ones(size)
    return X, y, 10.0 ** rng.randint(-2, 3), weights


def wait_until(condition):
    """For what another process does, and gives no event for."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
