"""The experiments. Each is a function from a trial's settings to a row of results, and `run` runs many of them."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from ordinal_core import limits
from ordinal_core.data.generators import Recipe
from ordinal_core.ordinal.strategies import train

Row = dict[str, Any]
TEST_OBJECTS = 2_000


@dataclass(frozen=True)
class Trial:
    """The settings of one trial. The defaults are those of the benchmark data."""

    seed: int = 0
    noise: float = 0.3
    size: int = 100
    n_ranks: int = 5
    C: float = 1.0
    generator: str = "bands"

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.generator, self.size, self.n_ranks, self.noise, self.seed)


def grid(seed: Iterable[int], **values: Iterable[Any]) -> list[Trial]:
    """Return a trial for every combination. The seed changes slowest, so a stopped run covers all settings evenly."""
    names = ("seed", *values)
    return [Trial(**dict(zip(names, combination, strict=True))) for combination in product(seed, *values.values())]


def run(
    function: Callable[[Trial], Row], trials: Sequence[Trial], n_jobs: int | None = -1, batch: int = 1_000
) -> Iterator[Row]:
    """Yield the trials' rows in order, computed in batches on joblib's current back end, by default all cores."""
    with Parallel(n_jobs) as parallel:
        for start in range(0, len(trials), batch):
            yield from parallel(delayed(function)(trial) for trial in trials[start : start + batch])


def verdict_trial(trial: Trial) -> Row:
    """Train TFM, and record Theorem 3's verdict and the number of violators."""
    data = trial.recipe.generate()
    diagnosis = train(data.features, data.ranks, "tfm", trial.C).diagnosis
    assert diagnosis is not None
    return asdict(trial) | {"verdict": diagnosis.verdict, "violators": len(diagnosis.violators)}


def error_trial(trial: Trial) -> Row:
    """Measure each strategy's mean absolute error on the same fresh objects."""
    data = trial.recipe.generate()
    fresh = trial.recipe.fresh(TEST_OBJECTS)
    row = asdict(trial)
    for strategy in ("tfm", "ffm", "explicit"):
        fit = train(data.features, data.ranks, strategy, trial.C)
        if fit.diagnosis:
            row["verdict"] = fit.diagnosis.verdict
        row[strategy] = float(np.abs(fit.rule.predict(fresh.features) - fresh.ranks).mean())
    return row


def cost_trial(trial: Trial) -> Row:
    """Time each solver and strategy. Run these trials one at a time.

    A time is None if the problem is too large for the dense dual.
    """
    data = trial.recipe.generate()
    row = asdict(trial)
    dense_repeats = 1 if trial.size * (trial.n_ranks - 1) <= limits.DENSE_DUAL_VARIABLES else 0
    for solver, name, repeats in (("auto", "structured", 3), ("cvxopt", "dense", dense_repeats)):
        for strategy in ("tfm", "ffm", "auto"):
            times = []
            for _ in range(repeats):
                start = time.perf_counter()
                fit = train(data.features, data.ranks, strategy, trial.C, solver)
                times.append(time.perf_counter() - start)
                if strategy == "auto":
                    row["auto_used"] = fit.strategy_used
                else:
                    row[f"{strategy}_variables"] = fit.n_pairs
            row[f"{name}_{strategy}"] = min(times, default=None)
    return row
