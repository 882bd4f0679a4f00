"""`RankingSVM` beside `LinearSVC` on the differences, at C = 1 and one thread each.

python -m benchmarks.ranking TRAIN TEST   two LETOR files

Our time includes building the pairs. `LinearSVC` is handed the differences ready made, and runs at the
loosest tolerance that brings its objective within each accuracy.
"""

import sys
import warnings
from functools import partial
from statistics import median

import numpy as np
from sklearn.datasets import load_svmlight_files
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.solvers import timed
from ordinal_core import RankingSVM
from ordinal_core.arrays import Floats

ACCURACIES = (1e-2, 1e-3, 1e-4, 1e-6, 1e-8)
TOLERANCES = [10 ** (-step / 2) for step in range(-1, 17)]
REPEATS = 7


def liblinear(rows: Floats, signs: Floats, tolerance: float) -> Floats:
    model = LinearSVC(loss="hinge", fit_intercept=False, tol=tolerance, max_iter=10**6, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return np.ravel(model.fit(rows, signs).coef_)


def main(train_path: str, test_path: str) -> None:
    X, y, qid, unseen, grades, queries = load_svmlight_files([train_path, test_path], query_id=True)
    ours = partial(RankingSVM().fit, X.toarray(), y, qid)
    model = ours()
    ndcg = model.evaluate(unseen.toarray(), grades, queries)["ndcg"]
    print(
        f"{model.n_pairs_:,} pairs, objective {model.objective_:.4f}, gap {model.duality_gap_:.0e}, NDCG@10 {ndcg:.4f}"
    )

    differences = (X[model.pairs_[:, 0]] - X[model.pairs_[:, 1]]).toarray()
    signs = np.resize([1.0, -1.0], len(differences))  # it needs both classes
    peer = partial(liblinear, differences * signs[:, None], signs)
    tolerances = iter(TOLERANCES)
    excess = np.inf
    print("| LinearSVC within | its tol | LinearSVC | RankingSVM | faster by |\n|---|---|---|---|---|")
    for accuracy in ACCURACIES:
        while excess > accuracy and (tolerance := next(tolerances, 0.0)):
            w = peer(tolerance)
            excess = (0.5 * w @ w + np.maximum(0, 1 - differences @ w).sum()) / model.objective_ - 1
        if excess > accuracy:
            print(f"| {accuracy:.0e} | not reached | | | |")
            continue
        times = [(timed(partial(peer, tolerance), 0.1)[0], timed(ours, 0.1)[0]) for _ in range(REPEATS)]
        peer_ms, our_ms = (1000 * median(side) for side in zip(*times, strict=True))
        print(f"| {accuracy:.0e} | {tolerance:.1g} | {peer_ms:,.0f} ms | {our_ms:,.0f} ms | {peer_ms / our_ms:.2f}× |")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with threadpool_limits(1):
        main(*sys.argv[1:])
