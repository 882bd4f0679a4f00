"""Solve a hinge problem: estimate the optimum with the chosen solver, then finish exactly."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError
from ordinal_core.solvers import dense_dual, interior_point, screening
from ordinal_core.solvers.finish import finish
from ordinal_core.solvers.problem import HingeProblem, Solution

SOLVERS = ("auto", "cvxopt")
GAPS = (1e-7, 1e-13)
QUICK_FINISH_STEPS = 12


def solve(problem: HingeProblem, solver: str = "auto", guess: Floats | None = None) -> Solution:
    """Find the optimum. If that fails, return the best estimate, with `exact` set to False."""
    if solver == "auto" and screening.is_worthwhile(problem):
        with np.errstate(all="ignore"):
            if solution := screening.solve_screened(problem, solve, guess):
                return solution
    estimates = dense_dual.estimates(problem) if solver == "cvxopt" else interior_point.estimates(problem, GAPS)
    estimate = None
    with np.errstate(all="ignore"):  # overflow shows in the duality gap, which every fit reports
        for estimate in estimates:
            if solution := finish(problem, estimate, QUICK_FINISH_STEPS):
                return solution
        if estimate is None:
            raise InputError("cvxopt broke down on these numbers. Scale the features, or use the default solver.")
        solution = finish(problem, estimate, 1000 + 4 * problem.rows.width)
    return solution or Solution(estimate.point, estimate.multipliers, exact=False, tolerance=0.0)
