"""The table of methods, and training one of them on a scene's points."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError
from ordinal_core.kernels import Kernel, usual_gamma
from ordinal_core.ordinal.fit import Starts
from ordinal_core.ordinal.strategies import train
from ordinal_lab.models import relatives
from ordinal_lab.models.trained import Model, Problem, Trained, rank_in_words
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings


class TooFewRanksError(InputError):
    """The usual state of a canvas that is being filled, and no fault."""


@dataclass(frozen=True)
class Method:
    """`train` gets the scaled features. `own` names settings that only this method reads, and shows their controls."""

    name: str
    train: Callable[[Problem, Floats, Settings, Kernel | None], Model]
    own: tuple[str, ...] = ()
    is_compared: bool = True


def _fixed_margin(
    problem: Problem, features: Floats, settings: Settings, kernel: Kernel | None, starts: Starts | None = None
) -> Trained:
    given = problem.ranks, problem.strategy, problem.C, settings.solver, problem.data.weights, kernel
    return Trained(**problem.given, fit=train(features, *given, starts))


METHODS = {
    "tfm": Method("TFM", _fixed_margin),
    "ffm": Method("FFM", _fixed_margin),
    "auto": Method("Auto", _fixed_margin, is_compared=False),
    "explicit": Method("Explicit order", _fixed_margin),
    "margins": Method("Sum of margins", relatives.sum_of_margins, own=("margins_C",)),
    "prank": Method("PRank", relatives.online, own=("step",)),
    "ensemble": Method("Ensemble", relatives.ensemble),
    "odds": Method("Proportional odds", relatives.proportional_odds),
}


def train_method(data: Dataset, scaling: Scaling, settings: Settings, starts: Starts | None = None) -> Model:
    """Train the method that `settings.strategy` names.

    A fixed-margin strategy begins at the `starts` of a similar fit, and leaves its own in their place.
    """
    present = np.flatnonzero(np.bincount(data.ranks))
    if len(present) == 0:
        raise TooFewRanksError("There are no objects yet. Add at least one object to each of two ranks.")
    if len(present) == 1:
        own = rank_in_words(data.rank_names[present[0]])
        raise TooFewRanksError(
            f"Every object belongs to {own}. Add an object of another rank, and a hyperplane appears."
        )
    method, features = METHODS[settings.strategy], scaling.apply(data.features)
    problem = Problem(data, scaling, settings.strategy, method.name, settings.C, present)
    given = problem, features, settings, _kernel(settings, features)
    model = _fixed_margin(*given, starts) if method.train is _fixed_margin else method.train(*given)
    if starts is not None and isinstance(model, Trained):
        starts.update(model.fit.starts)
    return model


def as_optimum(model: Model) -> Trained:
    """Narrow the type of a model that a fixed-margin strategy has trained."""
    assert isinstance(model, Trained)
    return model


def train_strategy(data: Dataset, scaling: Scaling, settings: Settings, starts: Starts | None = None) -> Trained:
    """For the fixed-margin strategies, whose models are always optima."""
    return as_optimum(train_method(data, scaling, settings, starts=starts))


def _kernel(settings: Settings, features: Floats) -> Kernel | None:
    """The polynomial kernel's constant is 1, so that it holds the lower powers too."""
    if settings.kernel == "linear":
        return None
    return Kernel(settings.kernel, settings.gamma or usual_gamma(features), settings.degree, coef0=1.0)


def model_settings(points: Points, settings: Settings, method: str | None = None) -> Settings:
    """Only the settings that this fit depends on, with an automatic γ filled in."""
    method, usual = method or settings.strategy, Settings()
    unread = {name for other in METHODS.values() for name in other.own} - {*METHODS[method].own}
    unread |= {"gamma", "degree"} if settings.kernel == "linear" else set()
    own = replace(settings.for_fit, strategy=method, **{name: getattr(usual, name) for name in unread})
    if own.kernel == "linear" or own.gamma:
        return own
    return replace(own, gamma=points.automatic_gamma)


def fit_cost(data: Dataset, settings: Settings) -> tuple[float, float]:
    """The seconds and bytes that a fit may take, on the high side."""
    size, width = data.features.shape
    pairs = size * (len(data.rank_names) - 1)
    seconds, memory = 0.002 + 5e-7 * pairs + 2e-8 * size * width**2, 200.0 * pairs + 40.0 * size * width
    if settings.kernel != "linear":
        seconds, memory = seconds + 5e-8 * size * pairs + 2e-5 * size, memory + 32.0 * size**2
    if settings.kernel == "poly" or (settings.kernel == "rbf" and settings.C >= 1_000):  # often ill-conditioned
        seconds += 3e-7 * pairs**2
    if settings.solver == "cvxopt":
        seconds, memory = seconds + 3e-7 * pairs**2, memory + 50.0 * min(pairs, 4_000) ** 2
    return seconds, memory
