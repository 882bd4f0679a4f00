"""A point near the optimum, by a few Newton steps on hinges whose corners are rounded off.

Where many rows lie near their margins, the objective is nearly smooth already. The steps have no safeguard: they give
up at the first sign of trouble, and their result is only ever a start.
"""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.solvers.interior_point import factorise
from ordinal_core.solvers.lapack import dpotrs
from ordinal_core.solvers.problem import HingeProblem

MOST_STEPS, SETTLED, NARROWING = 12, 2.0, 0.25


def smoothed_point(problem: HingeProblem, few: int) -> Floats | None:
    """Each hinge is quadratic within `reach` of its margin. The reach narrows until it holds only `few` rows."""
    rows, bounds = problem.rows, problem.bounds
    regulariser = (np.arange(rows.width) < rows.n_features).astype(float)
    point, shortfalls, reach = np.zeros(rows.width), problem.targets, 2.0
    for _ in range(MOST_STEPS):
        is_inside = np.abs(shortfalls) < reach
        shares = np.where(is_inside, 0.5 + shortfalls * (0.5 / reach), shortfalls > 0)
        factor = factorise(rows.gram(bounds * is_inside) * (0.5 / reach), regulariser)
        if factor is None:
            return None
        point = point + dpotrs(factor, rows.combine(bounds * shares) - regulariser * point)[0]
        before, shortfalls = shortfalls, problem.shortfalls(point)
        if np.abs((shortfalls - before) * is_inside).max() < SETTLED * reach:
            if np.count_nonzero(is_inside) <= few:
                return point
            reach *= NARROWING
    return None
