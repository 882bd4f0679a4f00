"""Testing a method on objects that it has not seen: fresh draws from a generator, or else cross-validation."""

import numpy as np

from ordinal_core import limits
from ordinal_core.data.dataset import with_balanced_ranks
from ordinal_lab.models.errors import Predictions
from ordinal_lab.models.folds import FOLDS, Folds
from ordinal_lab.models.methods import model_settings, train_method
from ordinal_lab.models.trained import Model
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings

FRESH_OBJECTS = 2_000


def on_new_data(points: Points, settings: Settings, model: Model | None = None) -> Predictions:
    """Predict fresh objects from the generator, or else each object while its fold is held out.

    `model` is the one that these settings give on all the points, if it is at hand.
    """
    settings = model_settings(points, settings)
    fresh = points.fresh(FRESH_OBJECTS)
    if fresh is not None:
        model = model or train_method(points.weighted, points.scaling, settings)
        return Predictions(fresh, model.predict(fresh.features))
    folds = Folds.of(points.data, FOLDS)
    predicted = np.empty(len(folds.parts), dtype=np.intp)
    for is_held_out, training, features in folds:
        if np.ptp(training.ranks) == 0:
            predicted[is_held_out] = training.ranks[0]
            continue
        if points.is_balanced:
            training = with_balanced_ranks(training)
        predicted[is_held_out] = train_method(training, points.scaling, settings).predict(features)
    return Predictions(folds.parts, predicted)


def method_in_words(points: Points) -> str:
    """Say how the errors on new data are measured for these points."""
    if points.fresh(4 * limits.RANKS) is not None:
        return f"New data is {FRESH_OBJECTS:,} fresh objects from the generator."
    return f"The errors on new data come from {FOLDS}-fold cross-validation."
