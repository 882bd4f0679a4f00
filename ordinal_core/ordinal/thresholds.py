"""Optimal thresholds for a given direction: from order statistics, and by Theorems 1 and 2."""

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.solvers.rows import Run
from ordinal_core.solvers.threshold_loss import Loss


def _breakpoints(scores: Floats, below: Run, above: Run) -> Floats:
    """Compute b = f − g for a threshold's pairs. These are the points at which its loss changes slope."""
    return np.concatenate([scores[below.objects] + 1.0, scores[above.objects] - 1.0])


def _hinge_loss(scores: Floats, below: Run, above: Run, weights: Floats | None) -> Loss:
    """Build one threshold's loss. Its slope starts at minus the total weight of the objects below it."""
    breakpoints = _breakpoints(scores, below, above)
    if weights is None:
        return Loss(breakpoints, np.ones(len(breakpoints)), below.objects.stop - below.objects.start)
    return Loss(breakpoints, weights[below.objects.start : above.objects.stop], weights[below.objects].sum())


def optimal_intervals(scores: Floats, runs: tuple[Run, ...], weights: Floats | None) -> Floats:
    """Find the closed interval on which each threshold's loss is least, (m, 2)."""
    intervals = np.empty((len(runs) // 2, 2))
    for below, above in zip(runs[::2], runs[1::2], strict=True):
        if weights is None:  # two order statistics, which need no sort
            breakpoints = _breakpoints(scores, below, above)
            count = below.objects.stop - below.objects.start
            breakpoints.partition(count)
            intervals[below.threshold] = breakpoints[:count].max(), breakpoints[count]
        else:
            intervals[below.threshold] = _hinge_loss(scores, below, above, weights).minimising_interval()
    return intervals


def ordered_intervals(scores: Floats, runs: tuple[Run, ...], weights: Floats | None) -> Floats:
    """Find the optimal intervals under the constraint h_1 ≤ … ≤ h_m."""
    return isotonic_ends(
        [_hinge_loss(scores, *both_runs, weights) for both_runs in zip(runs[::2], runs[1::2], strict=True)]
    )


def isotonic_ends(losses: list[Loss]) -> Floats:
    """Find the lowest and the highest ordered vector of least total loss, (m, 2), by pooling adjacent violators."""
    ends = np.empty((len(losses), 2))
    for end in (0, 1):
        pools: list[tuple[int, Loss]] = []
        for i, loss in enumerate(losses):
            start = i
            ends[i, end] = loss.minimising_interval()[end]
            while pools and ends[start - 1, end] > ends[i, end]:
                start, other = pools.pop()
                loss = Loss(
                    np.append(other.breakpoints, loss.breakpoints),
                    np.append(other.weights, loss.weights),
                    other.descent + loss.descent,
                )
                ends[start : i + 1, end] = loss.minimising_interval()[end]
            pools.append((start, loss))
    return ends


def can_be_ordered(intervals: Floats, tolerance: float) -> bool:
    """Say whether a threshold can be chosen from each interval so that they are in order."""
    highest_low = -np.inf
    for low, high in intervals.tolist():
        highest_low = max(highest_low, low)
        if highest_low > high + tolerance:
            return False
    return True


def snapped_midpoints(intervals: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Return the midpoints and their intervals, after making equal whatever differs only by rounding."""
    midpoints: list[float] = []
    snapped = []
    for low, high in intervals.tolist():
        middle = (low + high) / 2
        for earlier in midpoints:
            if abs(earlier - middle) <= tolerance:
                middle = earlier
                break
        midpoints.append(middle)
        snapped.append((middle, middle) if high - low <= 2 * tolerance else (low, high))
    return np.array(midpoints), np.array(snapped)


def intervals_from_multipliers(
    scores: Floats, sides: Floats, multipliers: Floats, bounds: Floats, counted: Bools
) -> Floats:
    """Compute the optimal intervals by Theorem 1 (FFM's pairs) or Theorem 2 (TFM's pairs).

    `sides`, `multipliers` and `counted` are (N, m); `bounds` is each object's wC/2. With free pairs
    F and pairs B at their bound, h = (Σ_F λf + Σ_B λg) / Σ_F λ: formulas (9) and (15), with the
    weight λ that the paper's (9) lacks. Without free pairs, (10c) and (16c) give the two ends.
    """
    is_used = counted & (bounds > 0)[:, None]
    at_bound = is_used & (multipliers == bounds[:, None])
    free_multipliers = multipliers * (is_used & ~at_bound)
    numerators = scores @ free_multipliers + bounds @ (at_bound * sides)
    intervals = np.empty((sides.shape[1], 2))
    for i, total in enumerate(free_multipliers.sum(axis=0).tolist()):
        if total > 0:
            intervals[i] = numerators[i] / total
        else:
            breakpoints = (scores - sides[:, i])[is_used[:, i]]
            from_below = (at_bound[:, i] == (sides[:, i] > 0))[is_used[:, i]]
            intervals[i] = breakpoints[from_below].max(), breakpoints[~from_below].min()
    return intervals
