"""Dietterich and Bakiri's output codes: one binary SVM per column, trained on the classes that the column names."""

from dataclasses import dataclass

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError
from ordinal_core.multiclass.fit import CodeFit
from ordinal_core.solvers.coordinates import coordinates, span_coordinates
from ordinal_core.solvers.problem import HingeProblem, Solution, certify
from ordinal_core.solvers.refusal import check_gap
from ordinal_core.solvers.rows import StoredRows
from ordinal_core.solvers.solve import solve
from ordinal_core.solvers.threshold_loss import Loss


@dataclass(frozen=True)
class _ColumnFit:
    direction: Floats
    intercept: float
    multipliers: Floats
    slacks: Floats
    objective: float
    duality_gap: float
    exact: bool


def check_size(n_objects: int, count: int, noun: str) -> None:
    """Raise InputError if there would be too many hinges. `noun` says what `count` counts."""
    if n_objects * count > limits.PAIRS:
        raise InputError(
            f"{n_objects:,} objects × {count:,} {noun} is past the limit of {limits.PAIRS:,}. Use fewer of either."
        )


def train_columns(
    features: Floats, classes: Ints, code: Floats, C: float, intercept: bool, weights: Floats | None = None
) -> CodeFit:
    """Train each column to minimise ½ w·w + C Σ ξ with a free intercept, as `SVC` does.

    The fit's objective is the sum of the columns' objectives.
    """
    check_size(len(classes), code.shape[1], "columns")
    bounds = C * (np.ones(len(classes)) if weights is None else weights)
    fits = [_train_binary(features, column[classes], bounds, intercept) for column in code.T]
    check_gap(max(fit.duality_gap for fit in fits), features)
    return CodeFit(
        code,
        weights=np.vstack([fit.direction for fit in fits]),
        intercepts=np.array([fit.intercept for fit in fits]),
        multipliers=np.column_stack([fit.multipliers for fit in fits]),
        slacks=np.column_stack([fit.slacks for fit in fits]),
        objective=sum(fit.objective for fit in fits),
        duality_gap=max(fit.duality_gap for fit in fits),
        exact=all(fit.exact for fit in fits),
    )


def _train_binary(features: Floats, sides: Floats, bounds: Floats, intercept: bool) -> _ColumnFit:
    """Train one binary SVM on the objects whose side is −1 or +1."""
    below = np.flatnonzero((sides == -1) & (bounds > 0))
    above = np.flatnonzero((sides == 1) & (bounds > 0))
    used = np.concatenate([below, above])
    signs = sides[used]
    bounds = bounds[used]
    transposed = np.array(features[used].T, order="C")
    space = coordinates(transposed) if intercept else span_coordinates(transposed)
    d = len(space.features)
    columns = space.features * signs
    if intercept:
        columns = np.vstack([columns, -signs])
    problem = HingeProblem(StoredRows(columns, d, (len(below), len(used))), bounds, np.ones(len(used)))
    solution = solve(problem) if len(columns) else Solution(np.zeros(0), bounds, exact=True, tolerance=0.0)

    reduced = solution.direction(problem.rows.feature_magnitudes)
    scores = reduced @ space.features
    loss = Loss(scores - signs, bounds, bounds[: len(below)].sum())
    threshold = float(np.mean(loss.minimising_interval())) if intercept else 0.0
    residual = columns @ solution.multipliers
    residual[:d] -= reduced
    infeasibility = 0.5 * residual[:d] @ residual[:d] + np.abs(residual[d:]).sum() * (1 + abs(threshold))
    multipliers, slacks = np.zeros((2, len(sides)))
    multipliers[used] = solution.multipliers
    slacks[used], objective, gap = certify(
        float(reduced @ reduced),
        infeasibility,
        bounds,
        solution.multipliers,
        1 - signs * (scores - threshold),
        10 * solution.tolerance,
    )
    direction = space.direction(reduced) + 0.0
    offset = float(0.0 - threshold - direction @ space.centre)
    return _ColumnFit(direction, offset, multipliers, slacks, objective, gap, solution.exact)
