"""Find a point near the optimum by a few Newton steps on hinges whose corners are rounded off.

Where many rows lie near their margins, the objective is nearly smooth already. There is no line search: the method
returns None if it does not converge quickly, and its result is only used as a start.
"""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.solvers.interior_point import factorise
from ordinal_core.solvers.lapack import dpotrs
from ordinal_core.solvers.problem import HingeProblem

MAX_STEPS = 12
CONVERGED_BELOW_RADII = 2.0  # the radius shrinks once a step moves the rows inside it by less than this many radii
SHRINK_FACTOR = 0.25


def smoothed_point(problem: HingeProblem, max_inside: int) -> Floats | None:
    """Minimise with each hinge made quadratic within a radius of its margin.

    The radius shrinks until at most `max_inside` rows lie within it.
    """
    rows = problem.rows
    bounds = problem.bounds
    regulariser = (np.arange(rows.width) < rows.n_features).astype(float)
    point = np.zeros(rows.width)
    shortfalls = problem.targets
    radius = 2.0
    for _ in range(MAX_STEPS):
        is_inside = np.abs(shortfalls) < radius
        shares = np.where(is_inside, 0.5 + shortfalls * (0.5 / radius), shortfalls > 0)
        factor = factorise(rows.gram(bounds * is_inside) * (0.5 / radius), regulariser)
        if factor is None:
            return None
        point = point + dpotrs(factor, rows.combine(bounds * shares) - regulariser * point)[0]
        before = shortfalls
        shortfalls = problem.shortfalls(point)
        if np.abs((shortfalls - before) * is_inside).max() < CONVERGED_BELOW_RADII * radius:
            if np.count_nonzero(is_inside) <= max_inside:
                return point
            radius *= SHRINK_FACTOR
    return None
