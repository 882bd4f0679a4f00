"""Train by FFM, by TFM, with explicit order, or by the paper's proposal: solve TFM, verify, fall back."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.fit import OrdinalFit, Starts
from ordinal_core.ordinal.pairs import Pairs, RankedObjects
from ordinal_core.ordinal.spaces import Direction, Space, space_of
from ordinal_core.ordinal.theorem3 import diagnose
from ordinal_core.ordinal.thresholds import optimal_intervals, ordered_intervals, settle
from ordinal_core.ordinal.twins import find_twins
from ordinal_core.solvers import dense_dual
from ordinal_core.solvers.problem import certify
from ordinal_core.solvers.warm_start import Start

STRATEGIES = ("ffm", "tfm", "auto", "explicit")
WARM_START_PAIRS = range(80, 1_000_001)  # smaller problems often have ties, on which a warm start is wasted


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

    The `starts` of a similar fit save time, and change nothing else.
    """
    objects = RankedObjects.of(ranks, weights)
    if kernel:
        kernel.check(features if weights is None else features[objects.order])
    twins = find_twins(features, ranks, weights) if solver == "auto" else None
    if twins:
        features, ranks = features[twins.firsts], ranks[twins.firsts]
    distinct = RankedObjects.of(ranks, twins.totals) if twins else objects
    space = space_of(features.take(distinct.order, axis=0), kernel, distinct, C)
    fit = partial(_train, space, distinct, ranks, twins.totals if twins else weights, strategy, C, solver)
    found = fit(starts) if starts and solver == "auto" else None
    if found is None or found.certification_warning:
        found = fit({})
    return twins.expanded(found, objects, weights, C) if twins else found


def _train(
    space: Space,
    objects: RankedObjects,
    ranks: Ints,
    weights: Floats | None,
    strategy: str,
    C: float,
    solver: str,
    starts: Starts,
) -> OrdinalFit:
    ends: Starts = {}

    def solve(name: str, guess: Floats | None = None) -> _Optimum:
        pairs = Pairs(objects, name, C)
        if solver == "cvxopt":
            dense_dual.check_size(pairs.count)
        direction = space.solve(pairs, solver, guess, starts.get((name, objects.edges)))
        if pairs.count in WARM_START_PAIRS:
            ends[name, objects.edges] = Start.of(
                direction.solution.multipliers, pairs.bounds, direction.point, direction.kept
            )
        return _place_thresholds(pairs, direction, direction.solution.multipliers)

    if strategy in ("ffm", "explicit"):
        return _report(solve(strategy), ends)
    truncated = solve("tfm")
    fit, extended = _report(truncated, ends), _extend(truncated)
    diagnosis = diagnose(
        ranks,
        weights,
        fit.slacks,
        truncated.thresholds,
        truncated.intervals,
        origin=truncated.direction.origin,
        tolerance=truncated.direction.tolerance,
        solves_ffm=extended is not None,
    )
    if strategy == "auto":
        # With few violators TFM's answer is a better guess of FFM's than a sample's is; with many, a far worse one.
        close = len(diagnosis.violators) <= min(0.05 * len(ranks), 500)
        fit = _report(extended or solve("ffm", truncated.direction.solution.point if close else None), ends)
    return replace(fit, diagnosis=diagnosis, strategy_used="tfm" if extended else fit.strategy_used)


def _place_thresholds(pairs: Pairs, direction: Direction, multipliers: Floats) -> _Optimum:
    find = ordered_intervals if pairs.n_orders else optimal_intervals
    thresholds, intervals = settle(find(direction.scores, pairs.runs, pairs.objects.weights), direction.tolerance)
    return _Optimum(
        pairs, direction, multipliers, thresholds, intervals, pairs.shortfalls(direction.scores, thresholds)
    )


def _extend(truncated: _Optimum) -> _Optimum | None:
    """TFM's direction at its best FFM thresholds, if that solves FFM.

    J_FFM equals J_TFM there exactly when TFM's multipliers, padded with zeros, are complementary
    to FFM's slacks. That form of the test is used because one small slack cannot hide in it.
    """
    pairs, tolerance = replace(truncated.pairs, strategy="ffm"), truncated.direction.tolerance
    padded = np.zeros(pairs.count)
    for short, full in zip(truncated.pairs.runs, pairs.runs, strict=True):
        start = full.rows.start + short.objects.start - full.objects.start
        padded[start : start + short.rows.stop - short.rows.start] = truncated.multipliers[short.rows]
    optimum = _place_thresholds(pairs, truncated.direction, padded)
    unpaid, idle = (
        (optimum.shortfalls > tolerance) & (padded < pairs.bounds),
        (optimum.shortfalls < -tolerance) & (padded > 0),
    )
    return None if unpaid.any() or idle.any() else optimum


def _report(optimum: _Optimum, starts: Starts) -> OrdinalFit:
    """The optimum in the caller's coordinates and order."""
    pairs, direction = optimum.pairs, optimum.direction
    drift = np.abs(pairs.imbalance(optimum.multipliers)) @ (1.0 + np.abs(optimum.thresholds))
    slacks, half_objective, gap = certify(
        direction.squared_norm,
        direction.uncertainty + float(drift),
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
