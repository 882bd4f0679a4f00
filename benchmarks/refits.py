"""Fits that have something to exploit, each beside its peer, with one thread and equal objectives.

python -m benchmarks.refits [WORD]   runs the rows whose text holds WORD
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.solvers import SEEDS, timed
from ordinal_core import MulticlassSVM, OrdinalSVM
from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.generators import bands

Seconds = tuple[float, float]
REFITS = 12


def _changes(rng: np.random.RandomState, X: Floats, change: str, count: int) -> Iterator[tuple[Floats, float]]:
    """Yield the data and C after each of `count` random changes.

    Either an object moves by a third of a standard deviation each way, or C goes up or down by a tenth.
    """
    C = 1.0
    for _ in range(count):
        if change == "C":
            C *= 1.1 ** rng.choice([-1, 1])
        else:
            X = X.copy()
            X[rng.randint(len(X))] += rng.normal(size=2) / 3
        yield X, C


def refit(kernel: str, size: int, change: str) -> Seconds:
    """Time a refit after a small change, with a warm start and from scratch."""
    totals = np.zeros(2)
    count = REFITS * (10 if size < 1_000 or kernel == "linear" else 1)
    for seed in SEEDS:
        rng = np.random.RandomState(seed)
        X, y = bands(rng, size, 5, 0.3, 2)
        models = [OrdinalSVM("ffm", kernel=kernel, gamma="auto", warm_start=is_warm) for is_warm in (True, False)]
        warm, cold = (model.fit(X, y) for model in models)
        for moved, C in _changes(rng, X, change, count):
            for i, model in enumerate((warm, cold)):
                model.C = C
                start = time.perf_counter()
                model.fit(moved, y)
                totals[i] += (time.perf_counter() - start) / (count * len(SEEDS))
            if abs(warm.objective_ / cold.objective_ - 1) > 1e-10 or not np.array_equal(warm.support_, cold.support_):
                raise SystemExit("A warm start gave another model.")
    return totals[0], totals[1]


def ties() -> Seconds:
    """Time a fit to many repeated rows, and to the same rows with jitter."""
    rng = np.random.RandomState(0)
    X = rng.randint(1, 6, (100_000, 3)).astype(float)
    y = np.digitize(X.sum(axis=1) + rng.normal(size=len(X)), [6.5, 8.5, 9.5, 11.5])
    jittered = X + 0.1 * rng.normal(size=X.shape)
    return timed(partial(OrdinalSVM("ffm").fit, X, y))[0], timed(partial(OrdinalSVM("ffm").fit, jittered, y))[0]


def _crammer_singer(X: Floats, y: Ints, coef: Floats, intercept: Floats) -> float:
    scores = X @ coef.T + intercept
    slacks = (scores + (np.arange(len(coef)) != y[:, None])).max(axis=1) - scores[np.arange(len(y)), y]
    return float(0.5 * (np.square(coef).sum() + intercept @ intercept) + slacks.sum())


def joint() -> Seconds:
    """Time our Crammer–Singer and `LinearSVC`, at the loosest tolerance that is within 10⁻⁴ of the optimum."""
    X, y = bands(np.random.RandomState(0), 20_000, 20, 0.3, 2)
    ours, model = timed(partial(MulticlassSVM().fit, X, y), 3)
    for tolerance in (1, 0.3, 0.1, 0.03, 0.01, 0.003, 1e-3, 1e-4):
        with warnings.catch_warnings(action="ignore"):
            peer = LinearSVC(multi_class="crammer_singer", tol=tolerance, random_state=0)
            theirs = timed(partial(peer.fit, X, y), 3)[0]
        if model.duality_gap_ < 1e-8 and _crammer_singer(X, y, peer.coef_, peer.intercept_) < 1.0001 * model.objective_:
            return ours, theirs
    raise SystemExit("LinearSVC did not reach the objective.")


ROWS: dict[str, tuple[Callable[[], Seconds], str, int]] = {
    "100,000 rows of three 1–5 answers": (ties, "the same with jitter", 1),
    **{
        f"{kernel}, N = {size:,}, {words}": (partial(refit, kernel, size, change), "from scratch", 2)
        for kernel in ("linear", "rbf")
        for size in (200, 5_000)
        for change, words in (("move", "an object moved"), ("C", "C changed"))
    },
    "joint multi-class, 20,000 points in 20 ranks": (joint, "LinearSVC", 1),
}


def main() -> None:
    word = sys.argv[1] if len(sys.argv) > 1 else ""
    print("| work | beside | ours | theirs | ratio | target |\n|---|---|---|---|---|---|")
    with threadpool_limits(1):
        for name, (measure, peer, target) in ROWS.items():
            if word in name:
                ours, theirs = measure()
                times = f"{1000 * ours:,.2f} ms | {1000 * theirs:,.2f} ms"
                print(f"| {name} | {peer} | {times} | {theirs / ours:.1f}× | {target}× |", flush=True)


if __name__ == "__main__":
    main()
