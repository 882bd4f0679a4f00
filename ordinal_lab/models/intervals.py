"""95% intervals for held-out errors and for weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.state.edits import keep


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def are_counts(weights: Floats | None) -> bool:
    """Return whether all weights are whole numbers. They then count cases; other weights give a case's importance."""
    return weights is not None and bool((weights == np.round(weights)).all())


def as_counts(weights: Floats | None) -> Floats | None:
    """Scale the weights to sum to Kish's effective sample size, unless they are counts already."""
    if weights is None or are_counts(weights):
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
    for _ in range(resamples(len(data))):
        is_counted = are_counts(weights) and weights.max() < 1e15
        drawn = rng.poisson(weights).astype(float) if is_counted else weights * rng.poisson(1, len(data))
        try:
            estimates.append(estimate(keep(replace(data, weights=drawn), drawn > 0)))
        except InputError:  # fewer than two ranks were drawn
            continue
    if len(estimates) <= resamples(len(data)) / 2:
        return None
    return _t_quantile(len(estimates)) * np.std(estimates, axis=0, ddof=1)
