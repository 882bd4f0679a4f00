"""Optimal thresholds for a given direction: from order statistics, and by Theorems 1 and 2."""

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.solvers.rows import Run
from ordinal_core.solvers.threshold_loss import Loss


def _bends(scores: Floats, below: Run, above: Run) -> Floats:
    return np.concatenate([scores[below.objects] + 1.0, scores[above.objects] - 1.0])


def _hinge_loss(scores: Floats, below: Run, above: Run, weights: Floats | None) -> Loss:
    """A threshold's loss bends at b = f − g, and falls as long as objects below it outweigh the bends passed."""
    bends = _bends(scores, below, above)
    if weights is None:
        return Loss(bends, np.ones(len(bends)), below.objects.stop - below.objects.start)
    return Loss(bends, weights[below.objects.start : above.objects.stop], weights[below.objects].sum())


def optimal_intervals(scores: Floats, runs: tuple[Run, ...], weights: Floats | None) -> Floats:
    """(m, 2): the closed interval on which each threshold's loss is least."""
    intervals = np.empty((len(runs) // 2, 2))
    for below, above in zip(runs[::2], runs[1::2], strict=True):
        if weights is None:  # two order statistics, which need no sort
            bends, count = _bends(scores, below, above), below.objects.stop - below.objects.start
            bends.partition(count)
            intervals[below.threshold] = bends[:count].max(), bends[count]
        else:
            intervals[below.threshold] = _hinge_loss(scores, below, above, weights).flat_bottom()
    return intervals


def ordered_intervals(scores: Floats, runs: tuple[Run, ...], weights: Floats | None) -> Floats:
    """The same under h_1 ≤ … ≤ h_m."""
    return isotonic_ends([_hinge_loss(scores, *two, weights) for two in zip(runs[::2], runs[1::2], strict=True)])


def isotonic_ends(losses: list[Loss]) -> Floats:
    """(m, 2): the lowest and the highest ordered vector of least total loss, by pooling adjacent violators."""
    ends = np.empty((len(losses), 2))
    for end in (0, 1):
        pools: list[tuple[int, Loss]] = []
        for i, loss in enumerate(losses):
            start, ends[i, end] = i, loss.flat_bottom()[end]
            while pools and ends[start - 1, end] > ends[i, end]:
                start, other = pools.pop()
                loss = Loss(
                    np.append(other.bends, loss.bends),
                    np.append(other.weights, loss.weights),
                    other.descent + loss.descent,
                )
                ends[start : i + 1, end] = loss.flat_bottom()[end]
            pools.append((start, loss))
    return ends


def settle(intervals: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The midpoints and their intervals, with what differs only by rounding made equal."""
    midpoints = intervals.sum(axis=1) / 2
    for i in range(1, len(midpoints)):
        equal = np.abs(midpoints[:i] - midpoints[i]) <= tolerance
        if equal.any():
            midpoints[i] = midpoints[equal.argmax()]
    is_point = intervals[:, 1] - intervals[:, 0] <= 2 * tolerance
    return midpoints, np.where(is_point[:, None], midpoints[:, None], intervals)


def intervals_from_multipliers(
    scores: Floats, sides: Floats, multipliers: Floats, bounds: Floats, counted: Bools
) -> Floats:
    """The same intervals by Theorem 1 (FFM's pairs) or Theorem 2 (TFM's pairs).

    `sides`, `multipliers` and `counted` are (N, m); `bounds` is each object's wC/2. With free pairs
    F and pairs B at their bound, h = (Σ_F λf + Σ_B λg) / Σ_F λ: formulas (9) and (15), with the
    weight λ that the paper's (9) lacks. Without free pairs, (10c) and (16c) give the two ends.
    """
    intervals = np.empty((sides.shape[1], 2))
    for i, used in enumerate((counted & (bounds > 0)[:, None]).T):
        f, g, values = scores[used], sides[used, i], multipliers[used, i]
        full = values == bounds[used]
        free = (values > 0) & ~full
        if free.any():
            intervals[i] = (values[free] @ f[free] + values[full] @ g[full]) / values[free].sum()
        else:
            from_below = full == (g > 0)
            intervals[i] = (f - g)[from_below].max(), (f - g)[~from_below].min()
    return intervals
