"""`OrdinalSVM` beside its peers on the benchmark data, one thread each, with every objective checked.

python -m benchmarks.solvers [WORD]   runs the rows whose text holds WORD
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import peers
from ordinal_core import OrdinalSVM
from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.generators import bands

# Each peer, and how close its objective must be to ours: it runs at its own default accuracy.
PEERS = {
    "dense dual": (peers.dense_dual, 1e-6),
    "Clarabel": (peers.clarabel_primal, 1e-6),
    "SVORIM": (peers.svorim, 1e-5),
    "SVORIM, RBF": (peers.svorim_rbf, 1e-4),
}
SEEDS = (0, 1, 2)


@dataclass(frozen=True)
class Row:
    """One row of the table: a problem, the peer to compare with, and the target for the ratio of their times."""

    size: int
    peer: str
    target: float | None = None
    d: int = 2
    n_ranks: int = 5
    strategy: str = "ffm"
    kernel: str = "linear"

    def __str__(self) -> str:
        defaults = Row(0, "")
        parts = [self.kernel, f"N = {self.size:,}"]
        if self.d != defaults.d:
            parts.append(f"d = {self.d}")
        if self.n_ranks != defaults.n_ranks:
            parts.append(f"{self.n_ranks} ranks")
        if self.strategy != defaults.strategy:
            parts.append(self.strategy)
        return ", ".join(parts)

    def data(self, seed: int) -> tuple[Floats, Ints]:
        return bands(np.random.RandomState(seed), self.size, self.n_ranks, 0.3, self.d)

    def fit(self, X: Floats, y: Ints) -> OrdinalSVM:
        return OrdinalSVM(self.strategy, kernel=self.kernel, gamma="auto").fit(X, y)


ROWS = (
    Row(1_000, "dense dual", 500),
    Row(1_000, "SVORIM", 30),
    Row(4_000, "SVORIM", 100),
    Row(10_000, "Clarabel", 20),
    Row(2_000, "SVORIM, RBF", 5, kernel="rbf"),
    Row(1_000, "SVORIM, RBF", 2, d=10, kernel="rbf"),
    Row(200, "SVORIM"),
    Row(200, "Clarabel"),
    Row(200, "SVORIM, RBF", 1.2, kernel="rbf"),
    Row(1_000, "SVORIM", d=50),
    Row(1_000, "SVORIM", n_ranks=20),
    Row(1_000, "Clarabel", strategy="tfm"),
    Row(1_000, "SVORIM", strategy="auto"),
)


def timed(work: Callable[[], Any], budget: float = 0.6) -> tuple[float, Any]:
    """Repeat the work for `budget` seconds, at least once. Return the median seconds and the last result."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return median(times), result


def against_peer(row: Row) -> str:
    """Time our solver and the peer, check that they reach the same objective, and return the table's row."""
    peer, accuracy = PEERS[row.peer]
    ours = 0.0
    theirs = 0.0
    worst = 0.0
    for seed in SEEDS:
        X, y = row.data(seed)
        our_time, model = timed(partial(row.fit, X, y))
        peer_time, judge = timed(partial(peer, X, y, row.strategy))
        excess = judge() / model.objective_ - 1
        if not -1e-10 < excess < accuracy or model.duality_gap_ > 1e-8:
            raise SystemExit(f"{row}: {row.peer} reached another objective, by a share of {excess:.1e}.")
        ours += our_time
        theirs += peer_time
        worst = max(worst, excess)
    times = " | ".join(f"{1000 * total / len(SEEDS):,.1f} ms" for total in (ours, theirs))
    target = f"{row.target:g}×" if row.target else ""
    return f"| {row} | {row.peer.split(',')[0]} | {times} | {theirs / ours:,.1f}× | {target} | {worst:.0e} |"


def at_scale(size: int) -> tuple[float, float, float]:
    """Return the seconds of a fit and of one evaluation of J, and the fit's peak of allocated bytes."""
    row = Row(size, "")
    fits = []
    evaluations = []
    for seed in SEEDS:
        X, y = row.data(seed)
        fit_time, model = timed(partial(row.fit, X, y), 1.5)
        evaluation_time, value = timed(partial(peers.objective, X, y, model.coef_, model.thresholds_))
        if abs(value / model.objective_ - 1) > 1e-10 or model.duality_gap_ > 1e-8:
            raise SystemExit(f"{row}: the objective is not the one reported.")
        fits.append(fit_time)
        evaluations.append(evaluation_time)
    tracemalloc.start()
    row.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return float(np.mean(fits)), float(np.mean(evaluations)), peak


def main() -> None:
    word = sys.argv[1] if len(sys.argv) > 1 else ""
    with threadpool_limits(1):
        print("| work | peer | ours | peer's | ratio | target | peer's J is higher by |\n|---|---|---|---|---|---|---|")
        for row in ROWS:
            if word in f"{row} {row.peer}":
                print(against_peer(row), flush=True)
        if word in "scale":
            print("\n| objects | fit | one evaluation of J | evaluations | peak memory |\n|---|---|---|---|---|")
            results = {size: at_scale(size) for size in (100_000, 1_000_000)}
            for size, (fit, evaluation, peak) in results.items():
                times = f"{1000 * fit:.0f} ms | {1000 * evaluation:.1f} ms"
                print(f"| {size:,} | {times} | {fit / evaluation:.1f} | {peak / 2**20:.0f} MB |")
            growth = np.divide(results[1_000_000], results[100_000])
            print(f"| growth | {growth[0]:.1f}× | {growth[1]:.1f}× | | {growth[2]:.1f}× |")


if __name__ == "__main__":
    main()
