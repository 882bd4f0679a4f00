"""Train by FFM, by TFM, with explicit order, or by the paper's proposal: solve TFM, verify, fall back."""

from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.duplicates import find_duplicates
from ordinal_core.ordinal.fit import OrdinalFit, Starts
from ordinal_core.ordinal.pairs import Pairs, RankedObjects
from ordinal_core.ordinal.spaces import Direction, Space, space_of
from ordinal_core.ordinal.theorem3 import diagnose
from ordinal_core.ordinal.thresholds import can_be_ordered, optimal_intervals, ordered_intervals, snapped_midpoints
from ordinal_core.solvers import dense_dual
from ordinal_core.solvers.problem import certify
from ordinal_core.solvers.refusal import check_gap
from ordinal_core.solvers.warm_start import Start

STRATEGIES = ("ffm", "tfm", "auto", "explicit")
WARM_START_PAIRS = range(30, 1_000_001)  # smaller problems often have ties, on which a warm start is wasted


@dataclass(frozen=True)
class _Optimum:
    """A direction with its reported thresholds, in the solver's coordinates and order."""

    pairs: Pairs
    direction: Direction
    multipliers: Floats
    thresholds: Floats
    intervals: Floats
    shortfalls: Floats


def train(
    features: Floats,
    ranks: Ints,
    strategy: str,
    C: float,
    solver: str = "auto",
    weights: Floats | None = None,
    kernel: Kernel | None = None,
    starts: Starts | None = None,
) -> OrdinalFit:
    """Fit finite `features`, (N, d). Each of the ranks 0..m, m ≥ 1, needs an object of positive weight.

    The `starts` of a similar fit save time, and change nothing else. Raises UnsolvedError if the result is far from
    the optimum.
    """
    objects = RankedObjects.of(ranks, weights)
    if kernel:
        kernel.check(features if weights is None else features[objects.order])
    duplicates = find_duplicates(features, ranks, weights) if solver == "auto" else None
    if duplicates is None:
        fit = _train_distinct(features, objects, ranks, weights, strategy, C, solver, kernel, starts)
    else:
        rows = duplicates.representatives
        totals = duplicates.totals
        distinct = RankedObjects.of(ranks[rows], totals)
        fit = _train_distinct(features[rows], distinct, ranks[rows], totals, strategy, C, solver, kernel, starts)
        fit = duplicates.expand(fit, objects, weights, C)
    check_gap(fit.duality_gap, features)
    return fit


def _train_distinct(
    features: Floats,
    objects: RankedObjects,
    ranks: Ints,
    weights: Floats | None,
    strategy: str,
    C: float,
    solver: str,
    kernel: Kernel | None,
    starts: Starts | None,
) -> OrdinalFit:
    """Train from the warm starts, and from a cold start if there are none or the result is not certified."""
    space = space_of(features.take(objects.order, axis=0), kernel, objects, C)
    if starts and solver == "auto":
        fit = _run_strategy(space, objects, ranks, weights, strategy, C, solver, starts)
        if not fit.certification_warning:
            return fit
    return _run_strategy(space, objects, ranks, weights, strategy, C, solver, {})


def _run_strategy(
    space: Space,
    objects: RankedObjects,
    ranks: Ints,
    weights: Floats | None,
    strategy: str,
    C: float,
    solver: str,
    starts: Starts,
) -> OrdinalFit:
    """Run the solves that the strategy needs, and check Theorem 3 if one of them is TFM."""
    new_starts: Starts = {}

    def solve(name: str, guess: Floats | None = None) -> _Optimum:
        pairs = Pairs(objects, name, C)
        if solver == "cvxopt":
            dense_dual.check_size(pairs.count)
        direction = space.solve(pairs, solver, guess, starts.get((name, objects.edges)))
        if pairs.count in WARM_START_PAIRS:
            new_starts[name, objects.edges] = Start.of(
                direction.solution.multipliers, pairs.bounds, direction.point, direction.cached_scores
            )
        return _place_thresholds(pairs, direction, direction.solution.multipliers)

    if strategy in ("ffm", "explicit"):
        return _build_fit(solve(strategy), new_starts)
    truncated = solve("tfm")
    fit = _build_fit(truncated, new_starts)
    orderable = can_be_ordered(truncated.intervals, truncated.direction.tolerance)
    # FFM's thresholds are always in order, so an answer that cannot be ordered does not solve FFM.
    extended = _as_ffm_optimum(truncated) if orderable else None
    diagnosis = diagnose(
        ranks,
        weights,
        fit.slacks,
        truncated.thresholds,
        origin=truncated.direction.origin,
        tolerance=truncated.direction.tolerance,
        orderable=orderable,
        solves_ffm=extended is not None,
    )
    if strategy == "auto":
        # With few violators TFM's answer is a better guess of FFM's than a sample's is; with many, a far worse one.
        is_close = len(diagnosis.violators) <= min(0.05 * len(ranks), 500)
        guess = truncated.direction.solution.point if is_close else None
        fit = _build_fit(extended or solve("ffm", guess), new_starts)
    return replace(fit, diagnosis=diagnosis, strategy_used="tfm" if extended else fit.strategy_used)


def _place_thresholds(pairs: Pairs, direction: Direction, multipliers: Floats) -> _Optimum:
    """Give the direction the midpoints of its optimal intervals as thresholds."""
    find_intervals = ordered_intervals if pairs.n_order_constraints else optimal_intervals
    intervals = find_intervals(direction.scores, pairs.runs, pairs.objects.weights)
    thresholds, intervals = snapped_midpoints(intervals, direction.tolerance)
    shortfalls = pairs.shortfalls(direction.scores, thresholds)
    return _Optimum(pairs, direction, multipliers, thresholds, intervals, shortfalls)


def _as_ffm_optimum(truncated: _Optimum) -> _Optimum | None:
    """Return TFM's direction with its best FFM thresholds if that solves FFM, and otherwise None.

    J_FFM equals J_TFM there exactly when TFM's multipliers, padded with zeros, are complementary
    to FFM's slacks. That form of the test is used because one small slack cannot hide in it.
    """
    pairs = Pairs(truncated.pairs.objects, "ffm", truncated.pairs.C)
    tolerance = truncated.direction.tolerance
    padded = np.zeros(pairs.count)
    for tfm_run, ffm_run in zip(truncated.pairs.runs, pairs.runs, strict=True):
        start = ffm_run.rows.start + tfm_run.objects.start - ffm_run.objects.start
        padded[start : start + tfm_run.rows.stop - tfm_run.rows.start] = truncated.multipliers[tfm_run.rows]
    optimum = _place_thresholds(pairs, truncated.direction, padded)
    slack_below_bound = (optimum.shortfalls > tolerance) & (padded < pairs.bounds)
    multiplier_outside_margin = (optimum.shortfalls < -tolerance) & (padded > 0)
    return None if slack_below_bound.any() or multiplier_outside_margin.any() else optimum


def _build_fit(optimum: _Optimum, starts: Starts) -> OrdinalFit:
    """Certify the optimum, and convert it to the caller's coordinates and order."""
    pairs = optimum.pairs
    direction = optimum.direction
    imbalance_error = np.abs(pairs.imbalance(optimum.multipliers)) @ (1.0 + np.abs(optimum.thresholds))
    slacks, half_objective, gap = certify(
        direction.squared_norm,
        direction.uncertainty + float(imbalance_error),
        pairs.bounds,
        optimum.multipliers,
        optimum.shortfalls,
        direction.tolerance,
    )
    return OrdinalFit(
        rule=direction.rule(optimum.thresholds + direction.origin),
        intervals=optimum.intervals + direction.origin,
        multipliers=pairs.objects.table(pairs.runs, optimum.multipliers),
        slacks=pairs.objects.table(pairs.runs, slacks),
        objective=2 * half_objective,
        squared_norm=direction.squared_norm,
        duality_gap=gap,
        exact=direction.solution.exact,
        pairs=pairs.strategy,
        n_pairs=len(pairs.bounds),
        strategy_used=pairs.strategy,
        starts=starts,
    )
