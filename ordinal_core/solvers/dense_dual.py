"""Solve the dual with its full matrix by cvxopt. On ordinal rows this is the paper's (8) or (14)."""

from collections.abc import Iterator

import numpy as np

from ordinal_core import limits
from ordinal_core.errors import InputError
from ordinal_core.optional import installed
from ordinal_core.solvers.problem import Estimate, HingeProblem


def check_size(variables: int) -> None:
    """Raise InputError if the dual has too many variables for a dense solver."""
    if variables > limits.DENSE_DUAL_VARIABLES:
        raise InputError(
            f"cvxopt's dense dual is limited to {limits.DENSE_DUAL_VARIABLES:,} variables, and this problem has "
            f"{variables:,}. Use the default solver, which finds the same model, or fewer objects."
        )


def estimates(problem: HingeProblem) -> Iterator[Estimate]:
    """Maximise target·λ − ½ λᵀ A Aᵀ λ over 0 ≤ λ ≤ bound and Σ gλ = 0 at each threshold.

    The first estimate is at cvxopt's usual accuracy; a second follows only if it is asked for.
    """
    cvxopt = installed("cvxopt", "cvxopt", "The paper's dense dual", "The default solver works without it. ")
    bounds = problem.bounds
    count = len(problem.bounds)
    d = problem.rows.n_features
    check_size(count)
    block = problem.rows.block(np.arange(count))
    features = block[:, :d]
    threshold_columns = block[:, d:]
    box = cvxopt.spmatrix([-1.0] * count + [1.0] * count, range(2 * count), [*range(count), *range(count)])
    for accuracy, ridge in ((1e-7, 0.0), (1e-12, 1e-13)):
        gram = features @ features.T
        # With a large C, rounding can leave the singular Gram matrix indefinite in cvxopt's steps.
        gram.flat[:: count + 1] *= 1.0 + ridge
        try:
            result = cvxopt.solvers.qp(
                cvxopt.matrix(gram),
                cvxopt.matrix(-np.array(problem.targets)),
                box,
                cvxopt.matrix(np.concatenate([np.zeros(count), bounds])),
                cvxopt.matrix(np.ascontiguousarray(threshold_columns.T)),
                cvxopt.matrix(np.zeros(threshold_columns.shape[1])),
                options={"show_progress": False, "abstol": 0.0, "reltol": accuracy, "maxiters": 60},
            )
        except (ValueError, ArithmeticError):
            continue
        multipliers = np.clip(np.ravel(result["x"]), 0.0, bounds)
        surplus, slack = np.reshape(np.array(result["z"]), (2, count))
        scale = np.minimum(bounds, multipliers.max())
        point = np.concatenate([multipliers @ features, np.ravel(result["y"])])
        if np.isfinite(point).all():
            at_zero = (multipliers < scale * surplus) & (multipliers < 0.5 * bounds)
            at_bound = (bounds - multipliers < scale * slack) & (multipliers > 0.5 * bounds)
            yield Estimate(point, multipliers, at_zero, at_bound)
