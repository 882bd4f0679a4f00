"""Shashua and Levin's sum of margins.

Minimise Σ (p_i − q_i) + C Σ w δ over a·a ≤ 1, with rank i − 1 below p_i + δ, rank i above q_i − δ and
p_i ≤ q_i ≤ p_(i+1). The loss L(a) scales with a, so the optimum has the direction of the minimiser of
½ a·a + L(a), or is 0 with it. That is a hinge problem, and needs no cone solver.
"""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.errors import InputError
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import Pairs, RankedObjects
from ordinal_core.ordinal.rule import Rule
from ordinal_core.ordinal.thresholds import Loss, isotonic_ends
from ordinal_core.solvers.coordinates import coordinates
from ordinal_core.solvers.problem import HingeProblem
from ordinal_core.solvers.refusal import check_gap
from ordinal_core.solvers.rows import StackedRows, StoredRows, ThresholdRows, margins
from ordinal_core.solvers.solve import solve

# In the unit ball a margin is narrower than this bound, so the hinge max(0, bound − (q − p)) stands for −(q − p).
MARGIN_WIDTH_BOUND = 10.0
# The multiples of the least C that are tried, from the most robust to the likeliest to give a direction.
DEFAULT_C_FACTORS = (2.0, 1.5, 1.2, 1.05)


class UnboundedError(InputError):
    """C is too small for the problem to have an optimum."""


def least_C(ranks: Ints, weights: Floats | None) -> float:
    """Compute the smallest C at which the problem is bounded: 1 / the weight of the lighter end rank."""
    return float(1 / np.bincount(ranks, weights)[[0, -1]].min())


def train_sum_of_margins(
    features: Floats, ranks: Ints, C: float | None, weights: Floats | None = None
) -> tuple[OrdinalFit, float]:
    """Train, and return the fit and its C. If C is None, use the first of a few defaults that gives a ≠ 0."""
    least = least_C(ranks, weights)
    if C is not None and least * (1 - 1e-12) > C:
        raise UnboundedError(
            f"Sum of margins is unbounded at C = {C:g}: pushing the outer margin through a whole end rank gains more "
            f"than its slacks cost. Choose C of at least {least:.4g}, or leave it automatic."
        )
    candidates = [factor * least for factor in DEFAULT_C_FACTORS] if C is None else [C]
    for value in candidates:
        fit = _fit(features, RankedObjects.of(ranks, weights), value)
        if not fit.rule.is_flat:
            break
    check_gap(fit.duality_gap, features)
    return (_predicting_the_median(fit, ranks, weights) if fit.rule.is_flat else fit), value


def _predicting_the_median(fit: OrdinalFit, ranks: Ints, weights: Floats | None) -> OrdinalFit:
    """With a = 0 every score and every threshold is 0. Break that tie in favour of the median rank."""
    cumulative = np.bincount(ranks, weights).cumsum()
    is_above_median = cumulative[:-1] >= cumulative[-1] / 2
    return replace(fit, rule=replace(fit.rule, thresholds=np.where(is_above_median, 1e-12, 0.0)))


def _fit(features: Floats, objects: RankedObjects, C: float) -> OrdinalFit:
    """Solve the hinge problem, normalise its direction, and place the edges p and q of the margins for it."""
    space = coordinates(np.array(features[objects.order].T, order="C"))
    pairs = Pairs(objects, "tfm", 2 * C)
    radius = float(np.linalg.norm(space.features, axis=0).max()) or 1.0
    d = len(space.features)
    size = 2 * objects.n_thresholds
    count = pairs.count
    runs = tuple(run._replace(threshold=i) for i, run in enumerate(pairs.runs))  # p_1, q_1, p_2, ...
    steps = np.diff(np.eye(size))
    extra = np.vstack([np.zeros((d, size)), np.column_stack([steps, steps[:, ::2].sum(axis=1)])])
    problem = HingeProblem(
        StackedRows(
            ThresholdRows(space.features / radius, runs, size).fastest(),
            StoredRows(extra, d, tuple(range(1, size + 1))),
        ),
        np.concatenate([pairs.bounds, np.full(size - 1, pairs.bounds.sum() + 2), [1.0]]),
        np.concatenate([np.zeros(count + size - 1), [MARGIN_WIDTH_BOUND]]),
    )
    solution = solve(problem)
    length = float(np.linalg.norm(solution.point[:d]))
    unit = solution.point[:d] / length if length > 1e-9 else np.zeros(d)

    scores = unit @ space.features
    losses = [
        Loss(scores[run.objects], pairs.bounds[run.rows], 1.0 if run.sign > 0 else pairs.bounds[run.rows].sum() - 1.0)
        for run in runs
    ]
    ends = isotonic_ends(losses).clip(scores.min(), scores.max())
    edges = ends.mean(axis=1)
    slacks = np.maximum(-margins(runs, scores, edges), 0.0)
    slacks[slacks < 1e-10 * radius] = 0.0
    objective = float((edges[::2] - edges[1::2]).sum() + pairs.bounds @ slacks)
    lower_bound = -radius * float(np.linalg.norm(problem.rows.combine(solution.multipliers)[:d]))

    direction = space.direction(unit) + 0.0
    origin = direction @ space.centre
    return OrdinalFit(
        rule=Rule(direction, space.centre, (edges[::2] + edges[1::2]) / 2 + origin),
        intervals=(ends[::2] + ends[1::2]) / 2 + origin,
        multipliers=objects.table(pairs.runs, solution.multipliers),
        slacks=objects.table(pairs.runs, slacks),
        objective=objective,
        squared_norm=float(unit @ unit),
        duality_gap=abs(objective - lower_bound) / max(abs(objective), radius),
        exact=solution.exact,
        pairs="tfm",
        n_pairs=count + size - 1,
        strategy_used="margins",
        half_widths=(edges[1::2] - edges[::2]) / 2,
    )
