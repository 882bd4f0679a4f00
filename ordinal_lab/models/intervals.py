"""95% intervals for held-out errors and for weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.state.edits import keep

# NumPy cannot draw larger counts.
_MOST_CASES = 1e15


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def counts_of(data: Dataset) -> Floats | None:
    """Return how many cases each row stands for, or None if every row is one case, whatever its weight."""
    if data.weights is None or not data.weights_are_counts or data.weights.max() >= _MOST_CASES:
        return None
    return data.weights


def as_counts(data: Dataset) -> Floats | None:
    """Return the weights, scaled to sum to Kish's effective sample size unless they are counts already."""
    weights = data.weights
    if weights is None or counts_of(data) is not None:
        return weights
    return weights * weights.sum() / (weights @ weights)


def _t_quantile(cases: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(1.0, cases - 1), 0.975))


def mean_of(values: Floats, weights: Floats, cases: Floats, bounds: tuple[float, float]) -> Estimate:
    """Estimate the weighted mean of whole numbers, where each row stands for so many `cases`.

    The variance includes one extra case that is off by 1, so that the interval of a few equal rows is not empty.
    """
    shares = weights / weights.sum()
    mean = float(shares @ values)
    variance = (shares**2 / cases) @ (values - mean) ** 2 + ((shares**2 / cases).sum()) ** 2
    half_width = _t_quantile(cases.sum()) * np.sqrt(variance)
    return Estimate(mean, float(max(bounds[0], mean - half_width)), float(min(bounds[1], mean + half_width)))


def resamples(rows: int) -> int:
    """Return how many bootstrap samples to draw for a table of this size."""
    return 100 if rows <= 5_000 else 20


def bootstrap_half_widths(data: Dataset, estimate: Callable[[Dataset], Floats]) -> Floats | None:
    """Return the half widths of 95% intervals from a Poisson bootstrap, or None if half of the samples fail."""
    rng = np.random.RandomState(0)
    estimates = []
    weights = np.ones(len(data)) if data.weights is None else data.weights
    is_counted = counts_of(data) is not None
    for _ in range(resamples(len(data))):
        drawn = rng.poisson(weights).astype(float) if is_counted else weights * rng.poisson(1, len(data))
        try:
            estimates.append(estimate(keep(replace(data, weights=drawn), drawn > 0)))
        except InputError:  # fewer than two ranks were drawn
            continue
    if len(estimates) <= resamples(len(data)) / 2:
        return None
    return _t_quantile(len(estimates)) * np.std(estimates, axis=0, ddof=1)
