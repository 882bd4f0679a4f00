"""Train on a scene's points."""

from dataclasses import dataclass, field, replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError
from ordinal_core.kernels import Kernel, usual_gamma
from ordinal_core.ordinal.strategies import train
from ordinal_lab.engine import relatives
from ordinal_lab.engine.trained import Task, Trained, rank_in_words
from ordinal_lab.state.scene import Scene, Settings


class TooFewRanksError(InputError):
    """The usual state of a canvas that is being filled, and no fault."""


def train_data(data: Dataset, scaling: Scaling, settings: Settings) -> Trained:
    present = np.flatnonzero(np.bincount(data.ranks))
    if len(present) == 0:
        raise TooFewRanksError("There are no objects yet. Add at least one object to each of two ranks.")
    if len(present) == 1:
        own = rank_in_words(data.rank_names[present[0]])
        raise TooFewRanksError(
            f"Every object belongs to {own}. Add an object of another rank, and a hyperplane appears."
        )
    features, ranks = scaling.apply(data.features), present.searchsorted(data.ranks)
    task, kernel = Task(data, scaling, settings.strategy, settings.C, present), _kernel(settings, features)
    if settings.strategy == "margins":
        return relatives.sum_of_margins(task, features, ranks, settings.margins_C or None)
    if settings.strategy == "prank":
        return relatives.online(task, features, ranks, settings.step)
    if settings.strategy == "ensemble":
        return relatives.ensemble(task, features, ranks, kernel)
    fit = train(features, ranks, settings.strategy, settings.C, settings.solver, data.weights, kernel)
    return Trained(**vars(task), fit=fit)


def _kernel(settings: Settings, features: Floats) -> Kernel | None:
    """The polynomial kernel's constant is 1, so that it holds the lower powers too."""
    if settings.kernel == "linear":
        return None
    return Kernel(settings.kernel, settings.gamma or usual_gamma(features), settings.degree, coef0=1.0)


def model_settings(scene: Scene, strategy: str | None = None) -> Settings:
    """Only what a fit depends on. An automatic γ comes from the points as loaded, so that dragging never changes it."""
    own, points = scene.settings, scene.points
    gamma = 0.0 if own.kernel == "linear" else own.gamma or usual_gamma(points.scaling.apply(points.original.features))
    model = Settings(strategy or own.strategy, own.C, own.solver, kernel=own.kernel, gamma=gamma, degree=own.degree)
    return replace(model, margins_C=own.margins_C, step=own.step if strategy == "prank" else -1)


@dataclass
class Trainer:
    """Remembers the fits of the latest points, so that a change of layer or page does not train again."""

    _data: Dataset | None = None
    _fits: dict[tuple[Scaling, Settings], Trained] = field(default_factory=dict)

    def __call__(self, scene: Scene, strategy: str | None = None) -> Trained:
        key = scene.points.scaling, model_settings(scene, strategy)
        fits = self._fits if scene.points.data is self._data else {}
        if key not in fits:
            fits = dict(list(fits.items())[-2:]) | {key: train_data(scene.points.data, *key)}
        self._data, self._fits = scene.points.data, fits
        return fits[key]
