"""The table of methods, and training one of them on a scene's points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError, quoted
from ordinal_core.kernels import Kernel, usual_gamma
from ordinal_core.ordinal.fit import Starts
from ordinal_core.ordinal.strategies import train
from ordinal_core.solvers.refusal import UnsolvedError
from ordinal_lab.models import relatives
from ordinal_lab.models.trained import Model, Problem, Trained, rank_in_words
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings


class TooFewRanksError(InputError):
    """There are too few ranks to train on. This is normal while a drawing is being started."""


@dataclass(frozen=True)
class Method:
    """A way to train an ordinal model.

    `train` gets the scaled features. `own` names the settings that only this method reads; their controls are shown
    with it.
    """

    name: str
    train: Callable[[Problem, Floats, Settings, Kernel | None], Model]
    own: tuple[str, ...] = ()
    is_compared: bool = True


def _fixed_margin(
    problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None, starts: Starts | None = None
) -> Trained:
    fit = train(
        features, problem.ranks, problem.strategy, problem.C, settings.solver, problem.data.weights, kernel, starts
    )
    return Trained(**problem.as_keywords(), fit=fit)


METHODS = {
    "tfm": Method("TFM", _fixed_margin),
    "ffm": Method("FFM", _fixed_margin),
    "auto": Method("Auto", _fixed_margin, is_compared=False),
    "explicit": Method("Explicit order", _fixed_margin),
    "margins": Method("Sum of margins", relatives.sum_of_margins, own=("margins_C",)),
    "prank": Method("PRank", relatives.online, own=("step",)),
    "ensemble": Method("Ensemble", relatives.ensemble),
    "odds": Method("Proportional odds", relatives.proportional_odds),
    "regression": Method("Least squares", relatives.regression),
    "ovr": Method("One-vs-rest", relatives.one_vs_rest),
}


def train_method(data: Dataset, scaling: Scaling, settings: Settings, starts: Starts | None = None) -> Model:
    """Train the method that `settings.strategy` names.

    A fixed-margin strategy begins at the `starts` of a similar fit, and leaves its own in their place.
    """
    present = np.flatnonzero(np.bincount(data.ranks))
    if len(present) == 0:
        raise TooFewRanksError("There are no objects yet. Add at least one object to each of two ranks.")
    if len(present) == 1:
        only_rank = rank_in_words(data.rank_names[present[0]])
        raise TooFewRanksError(
            f"Every object belongs to {only_rank}. Add an object of another rank, and a hyperplane appears."
        )
    method = METHODS[settings.strategy]
    features = scaling.apply(data.features)
    problem = Problem(data, scaling, settings.strategy, method.name, settings.C, present)
    kernel = _kernel(settings, features)
    model: Model
    try:
        if method.train is _fixed_margin:
            model = _fixed_margin(problem, features, settings, kernel, starts)
        else:
            model = method.train(problem, features, settings, kernel)
    except UnsolvedError as error:
        raise _in_own_words(error, data) from None
    if starts is not None and isinstance(model, Trained):
        starts.update(model.fit.starts)
    return model


def _in_own_words(error: UnsolvedError, data: Dataset) -> UnsolvedError:
    """Call the value that is the likely cause by its feature's name, in its own units, with its line in the file."""
    if error.extreme is None:
        return error
    row, column = error.extreme
    place = f"object {row + 1:,}" if data.lines is None else f"line {data.lines[row]:,}"
    name = f"{quoted(data.feature_names[column])} = {data.features[row, column]:.10g} ({place})"
    return UnsolvedError(error.gap, error.extreme, name)


def as_optimum(model: Model) -> Trained:
    """Narrow the type of a model that a fixed-margin strategy has trained."""
    assert isinstance(model, Trained)
    return model


def train_strategy(data: Dataset, scaling: Scaling, settings: Settings, starts: Starts | None = None) -> Trained:
    """Train a fixed-margin strategy. Its model is always an optimum, so the result is a `Trained`."""
    return as_optimum(train_method(data, scaling, settings, starts=starts))


def _kernel(settings: Settings, features: Floats) -> Kernel | None:
    """Return the chosen kernel, or None if it is linear. A polynomial's constant is 1, to include lower powers."""
    if settings.kernel == "linear":
        return None
    return Kernel(settings.kernel, settings.gamma or usual_gamma(features), settings.degree, coef0=1.0)


def model_settings(points: Points, settings: Settings, method: str | None = None) -> Settings:
    """Return the settings for a cache key: those that this method ignores are reset, and an automatic γ is set."""
    relevant = _relevant_settings(settings, method or settings.strategy)
    if relevant.kernel == "linear" or relevant.gamma:
        return relevant
    return replace(relevant, gamma=points.automatic_gamma)


@lru_cache(256)
def _relevant_settings(settings: Settings, method: str) -> Settings:
    ignored = {name for other in METHODS.values() for name in other.own} - set(METHODS[method].own)
    if settings.kernel == "linear":
        ignored |= {"gamma", "degree"}
    defaults = Settings()
    return replace(settings.for_fit, strategy=method, **{name: getattr(defaults, name) for name in ignored})


def fit_cost(data: Dataset, settings: Settings) -> tuple[float, float]:
    """Estimate the seconds and bytes that a fit takes, on the high side."""
    size, width = data.features.shape
    pairs = size * (len(data.rank_names) - 1)
    seconds = 0.002 + 5e-7 * pairs + 2e-8 * size * width**2
    memory = 200.0 * pairs + 40.0 * size * width
    if settings.kernel != "linear":
        seconds += 5e-8 * size * pairs + 2e-5 * size
        memory += 32.0 * size**2
    if settings.kernel == "poly" or (settings.kernel == "rbf" and settings.C >= 1_000):  # often ill-conditioned
        seconds += 3e-7 * pairs**2
    if settings.solver == "cvxopt":
        seconds += 3e-7 * pairs**2
        memory += 50.0 * min(pairs, 4_000) ** 2
    return seconds, memory
