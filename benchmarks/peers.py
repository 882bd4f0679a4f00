"""Other solvers for the same problem. Each fits, and returns a function that computes its objective afterwards."""

from collections.abc import Callable

import clarabel
import cvxopt
import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from skordinal.classifiers import SVOR

from ordinal_core.arrays import Floats, Ints


def pairs(y: Ints, strategy: str) -> tuple[Ints, Ints, Floats]:
    """Return the object, the threshold and the side of each of the strategy's constraints."""
    distance = y[:, None] - np.arange(y.max())
    objects, thresholds = np.nonzero((distance == 0) | (distance == 1) | (strategy != "tfm"))
    return objects, thresholds, np.where(y[objects] > thresholds, 1.0, -1.0)


def objective(X: Floats, y: Ints, direction: Floats, thresholds: Floats) -> float:
    """Evaluate FFM's J at C = 1 in plain NumPy."""
    sides = np.where(y[:, None] > np.arange(len(thresholds)), 1.0, -1.0)
    return float(direction @ direction + np.maximum(0.0, 1.0 - sides * ((X @ direction)[:, None] - thresholds)).sum())


def best_objective(scores: Floats, squared_norm: float, y: Ints, strategy: str) -> float:
    """Return J at C = 1 with the best thresholds for these scores, so that only a peer's direction is judged."""
    objects, thresholds, sides = pairs(y, strategy)
    total = squared_norm
    for i in range(y.max()):
        f = scores[objects[thresholds == i]]
        g = sides[thresholds == i]
        total += np.maximum(0.0, 1.0 - g * (f - np.sort(f - g)[(g < 0).sum()])).sum()
    return float(total)


Judge = Callable[[], float]


def _linear(X: Floats, y: Ints, direction: Floats, strategy: str) -> Judge:
    return lambda: best_objective(X @ direction, float(direction @ direction), y, strategy)


def dense_dual(X: Floats, y: Ints, strategy: str) -> Judge:
    """Solve the paper's dual (8) or (14) with cvxopt, with sparse bounds and its default tolerances."""
    objects, thresholds, sides = pairs(y, strategy)
    rows = X[objects] * sides[:, None]
    count = len(sides)
    result = cvxopt.solvers.qp(
        cvxopt.matrix(rows @ rows.T),
        cvxopt.matrix(-np.ones(count)),
        cvxopt.spmatrix([-1.0] * count + [1.0] * count, range(2 * count), [*range(count)] * 2),
        cvxopt.matrix(np.repeat([0.0, 0.5], count)),
        cvxopt.matrix((thresholds == np.arange(y.max())[:, None]) * sides),
        cvxopt.matrix(np.zeros(y.max())),
        options={"show_progress": False},
    )
    return _linear(X, y, np.ravel(result["x"]) @ rows, strategy)


def clarabel_primal(X: Floats, y: Ints, strategy: str) -> Judge:
    """Solve the primal problem with Clarabel."""
    objects, thresholds, sides = pairs(y, strategy)
    d = X.shape[1]
    m = y.max()
    count = len(sides)
    links = sparse.csc_matrix((sides, (np.arange(count), thresholds)))
    slack = -sparse.identity(count)
    constraints = sparse.bmat(
        [[sparse.csc_matrix(-X[objects] * sides[:, None]), links, slack], [None, None, slack]], "csc"
    )
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.max_threads = 1
    quadratic = sparse.diags(np.repeat([2.0, 0.0], [d, m + count]), format="csc")
    costs = np.repeat([0.0, 1.0], [d + m, count])
    cones = [clarabel.NonnegativeConeT(2 * count)]
    solution = clarabel.DefaultSolver(
        quadratic, costs, constraints, np.repeat([-1.0, 0.0], count), cones, settings
    ).solve()
    return _linear(X, y, np.array(solution.x[:d]), strategy)


def svorim(X: Floats, y: Ints, strategy: str) -> Judge:
    """Solve with Chu and Keerthi's SMO. The scaling makes its 0.001 on the diagonal negligible.

    It runs at its default tolerance, except with many features, where that misses the objective.
    """
    scale = 1000 * np.sqrt(X.shape[1])
    model = SVOR(C=1 / 2e6, kernel="linear", tol=1e-3 if X.shape[1] <= 10 else 3e-4).fit(X * scale, y)
    return _linear(X, y, np.array(model.model_["alpha"]) @ X * scale**2 / X.shape[1], strategy)


def svorim_rbf(X: Floats, y: Ints, strategy: str) -> Judge:
    """Solve with SVORIM and an RBF kernel with γ = 1/d.

    Its 0.001 on the diagonal cannot be scaled away here, so its objective is slightly worse.
    """
    weights = np.array(SVOR(C=0.5, gamma="auto").fit(X, y).model_["alpha"])

    def judge() -> float:
        scores = rbf_kernel(X, gamma=1 / X.shape[1]) @ weights
        return best_objective(scores, float(weights @ scores), y, strategy)

    return judge
