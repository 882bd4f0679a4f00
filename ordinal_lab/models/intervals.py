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
    value: float
    low: float
    high: float


def are_counts(weights: Floats | None) -> bool:
    """Whole weights are taken for numbers of cases, and any others for the importance of single ones."""
    return weights is not None and bool((weights == np.round(weights)).all())


def as_counts(weights: Floats | None) -> Floats | None:
    """Scaled to sum to the number of cases that they are worth (Kish's effective sample size)."""
    return weights if weights is None or are_counts(weights) else weights * weights.sum() / (weights @ weights)


def _reach(cases: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(1.0, cases - 1), 0.975))


def mean_of(values: Floats, weights: Floats, cases: Floats, bounds: tuple[float, float]) -> Estimate:
    """A weighted mean of whole numbers, where each row stands for so many `cases`.

    The variance counts one more case that is off by 1, so that a few rows which all agree still leave a doubt.
    """
    shares = weights / weights.sum()
    mean = float(shares @ values)
    variance = (shares**2 / cases) @ (values - mean) ** 2 + ((shares**2 / cases).sum()) ** 2
    reach = _reach(cases.sum()) * np.sqrt(variance)
    return Estimate(mean, float(max(bounds[0], mean - reach)), float(min(bounds[1], mean + reach)))


def resamples(rows: int) -> int:
    return 100 if rows <= 5_000 else 20


def bootstrap_reach(data: Dataset, estimate: Callable[[Dataset], Floats]) -> Floats | None:
    """Half the intervals' width, from the estimates' spread when each case is drawn a Poisson number of times."""
    rng, found = np.random.RandomState(0), []
    weights = np.ones(len(data)) if data.weights is None else data.weights
    for _ in range(resamples(len(data))):
        is_counted = are_counts(weights) and weights.max() < 1e15
        drawn = rng.poisson(weights).astype(float) if is_counted else weights * rng.poisson(1, len(data))
        try:
            found.append(estimate(keep(replace(data, weights=drawn), drawn > 0)))
        except InputError:  # fewer than two ranks were drawn
            continue
    return _reach(len(found)) * np.std(found, axis=0, ddof=1) if len(found) > resamples(len(data)) / 2 else None
