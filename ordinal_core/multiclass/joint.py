"""Train all columns of a code at once, on F(x, y) = Σ_l M_yl w_l·x. The identity gives Crammer and Singer's SVM."""

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError
from ordinal_core.multiclass.columns import check_size
from ordinal_core.multiclass.fit import CodeFit
from ordinal_core.solvers.coordinates import span_coordinates
from ordinal_core.solvers.crammer_singer_problem import CrammerSingerProblem
from ordinal_core.solvers.crammer_singer_solve import solve_crammer_singer
from ordinal_core.solvers.face import thin_svd
from ordinal_core.solvers.problem import Solution
from ordinal_core.solvers.refusal import check_gap


def train_joint(
    features: Floats, classes: Ints, code: Floats, C: float, intercept: bool, weights: Floats | None = None
) -> CodeFit:
    """Minimise ½ Σ w_l·w_l + C Σ ξ.

    The intercepts are the weights of a constant feature, so they are in the norm. They are taken at the objects' mean,
    so that an offset in a feature changes nothing.
    """
    check_size(len(classes), len(code), "classes")
    weights = np.ones(len(classes)) if weights is None else weights
    used = np.flatnonzero(weights)
    d = features.shape[1]
    width = d + 1 if intercept else d
    if len(code) * min(len(used), width) > limits.JOINT_WEIGHTS:
        raise InputError(
            f"{len(code):,} classes × {width:,} features is past the limit of {limits.JOINT_WEIGHTS:,} for "
            "joint training. Use fewer features, or train the columns of a code apart."
        )
    columns = features[used].T
    centre = columns[:, 0] + np.average(columns - columns[:, :1], axis=1, weights=weights[used])
    if intercept:
        columns = np.vstack([columns - centre[:, None], np.ones(len(used))])
    space = span_coordinates(columns)
    # Only differences between rows matter, and they span at most K − 1 directions however long the code is.
    to_columns = thin_svd(code - code.mean(axis=0))[2].T
    problem = CrammerSingerProblem(space.features, classes[used], code @ to_columns, C * weights[used])
    if len(space.features):
        solution = solve_crammer_singer(problem)
    else:  # every object lies at the origin
        evenly = problem.bounds * problem.is_rival / (len(code) - 1)
        solution = Solution(np.zeros((to_columns.shape[1], 0)), evenly, exact=True, tolerance=0.0)

    multipliers = np.zeros((len(classes), len(code)))
    slacks = np.zeros((len(classes), 1))
    multipliers[used] = solution.multipliers.T
    slacks[used, 0], objective, gap = problem.certify(solution)
    check_gap(gap, features)
    full = to_columns @ space.direction(solution.point.T).T + 0.0
    intercepts = full[:, d] - full[:, :d] @ centre if intercept else np.zeros(len(full))
    return CodeFit(code, full[:, :d], intercepts, multipliers, slacks, objective, gap, solution.exact)
