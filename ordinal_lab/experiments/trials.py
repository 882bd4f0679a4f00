"""The experiments. Each is a function from a trial's settings to a row of results, and `run` runs many of them."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from ordinal_core import limits
from ordinal_core.data.dataset import Dataset, with_balanced_ranks
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_core.kernels import Kernel, usual_gamma
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.strategies import train
from ordinal_lab.models.errors import Predictions
from ordinal_lab.state.edits import keep

Row = dict[str, Any]
TEST_OBJECTS = 2_000
TEST_SEED_OFFSET = 1_000
STRATEGIES = ("tfm", "ffm", "explicit")


@dataclass(frozen=True, eq=False)
class Scene:
    """Objects to resample, with their features as the model sees them. Every rank has at least one."""

    data: Dataset
    is_balanced: bool = False

    @property
    def n_ranks(self) -> int:
        return int(self.data.ranks.max()) + 1

    def resampled(self, seed: int) -> tuple[Dataset, Dataset]:
        """Draw as many objects of each rank as it has, with replacement. Return those, and the ones never drawn.

        The draw is repeated until it leaves an object out.
        """
        if len(self.data) == self.n_ranks:
            raise InputError("Each rank of this scene has only one object, so every resample is the same. Add more.")
        random = np.random.RandomState(seed)
        members = [np.flatnonzero(self.data.ranks == rank) for rank in range(self.n_ranks)]
        while True:
            drawn = np.concatenate([random.choice(own, len(own)) for own in members])
            left_out = np.setdiff1d(np.arange(len(self.data)), drawn)
            if len(left_out):
                training = keep(self.data, drawn)
                return with_balanced_ranks(training) if self.is_balanced else training, keep(self.data, left_out)


@dataclass(frozen=True)
class Trial:
    """The settings of one trial. The defaults are those of the benchmark data.

    A trial with a `scene` resamples those objects, and uses no generator. A `gamma` of 0 is automatic.
    """

    seed: int = 0
    noise: float = 0.3
    size: int = 100
    n_ranks: int = 5
    C: float = 1.0
    generator: str = "bands"
    kernel: str = "linear"
    gamma: float = 0.0
    degree: int = 3
    scene: Scene | None = None

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.generator, self.size, self.n_ranks, self.noise, self.seed)

    @property
    def row(self) -> Row:
        """The settings, as the first columns of the trial's row."""
        row = {name: value for name, value in vars(self).items() if name != "scene"}
        if self.scene:
            row |= {"generator": "scene", "noise": 0.0, "size": len(self.scene.data), "n_ranks": self.scene.n_ranks}
        return row

    def training_data(self) -> Dataset:
        return self.scene.resampled(self.seed)[0] if self.scene else self.recipe.generate()

    def test_data(self) -> Dataset:
        if self.scene:
            return self.scene.resampled(self.seed)[1]
        return replace(self.recipe, size=TEST_OBJECTS, seed=(self.seed + TEST_SEED_OFFSET) % 2**32).generate()

    def fit(self, data: Dataset, strategy: str, solver: str = "auto") -> OrdinalFit:
        kernel = None
        if self.kernel != "linear":
            kernel = Kernel(self.kernel, self.gamma or usual_gamma(data.features), self.degree, coef0=1.0)
        return train(data.features, data.ranks, strategy, self.C, solver, data.weights, kernel)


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
    diagnosis = trial.fit(trial.training_data(), "tfm").diagnosis
    assert diagnosis is not None
    return trial.row | {"verdict": diagnosis.verdict, "violators": len(diagnosis.violators)}


def error_trial(trial: Trial) -> Row:
    """Test each strategy on the same new objects: "tfm" is TFM's mean ranks off, and "tfm_wrong" its share wrong."""
    data = trial.training_data()
    test = trial.test_data()
    row = trial.row
    for strategy in STRATEGIES:
        fit = trial.fit(data, strategy)
        if fit.diagnosis:
            row["verdict"] = fit.diagnosis.verdict
        rates = Predictions(test, fit.rule.predict(test.features)).rates
        row[strategy] = rates.ranks_off
        row[f"{strategy}_wrong"] = rates.wrong
    return row


def cost_trial(trial: Trial) -> Row:
    """Time each solver and strategy. Run these trials one at a time.

    A time is None if the problem is too large for the dense dual.
    """
    data = trial.training_data()
    row = trial.row
    dense_repeats = 1 if row["size"] * (row["n_ranks"] - 1) <= limits.DENSE_DUAL_VARIABLES else 0
    for solver, name, repeats in (("auto", "structured", 3), ("cvxopt", "dense", dense_repeats)):
        for strategy in ("tfm", "ffm", "auto"):
            times = []
            for _ in range(repeats):
                start = time.perf_counter()
                fit = trial.fit(data, strategy, solver)
                times.append(time.perf_counter() - start)
                if strategy == "auto":
                    row["auto_used"] = fit.strategy_used
                else:
                    row[f"{strategy}_variables"] = fit.n_pairs
            row[f"{name}_{strategy}"] = min(times, default=None)
    return row
