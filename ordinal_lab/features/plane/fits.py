"""The models of a page's points, as cached tasks."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ordinal.fit import Starts
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import Task
from ordinal_lab.figures.boundaries import Boundaries
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.models.methods import METHODS, as_optimum, fit_cost, model_settings, train_method
from ordinal_lab.models.trained import Model, Trained
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings


def train_for_drawing(
    data: Dataset, scaling: Scaling, settings: Settings, frame: Frame | None, starts: Starts
) -> Model:
    """Train a method. With a kernel, also compute the scores that a picture in this frame needs, which are slow."""
    model = train_method(data, scaling, settings, starts)
    if frame and not model.is_linear:
        _ = model.predicted
        Boundaries(model, frame)
    return model


def frame_of(points: Points) -> Frame:
    """Return the part of the plane that shows these points, with or without their edits."""
    frame = frame_around(points, points.data.features)
    return frame.as_line() if points.is_on_line else frame


def frame_around(points: Points, features: Floats) -> Frame:
    """Return a frame that holds these features, and the points as they were loaded.

    After one axis was stretched, each has a scale of its own, so that the objects stay put and the lines move.
    """
    across, up = points.stretch.tolist()
    landmarks = np.array([(x * across, y * up) for x, y in points.landmarks])
    is_free = across != up and points.scaling.is_identity
    return Frame.around(points.scaling, points.original_in_current_units.features, features, landmarks, free=is_free)


def model_of(context: Context, method: str | None = None, settings: Settings | None = None) -> Model:
    """Return a method's model of the page's points. The method and the settings default to the page's own."""
    settings = settings or context.settings
    key = model_of, context.points, settings, method or settings.strategy
    if (model := context.remembered.get(key)) is None:
        model = context.remembered[key] = context.result(_training_task(context, settings, method))
    return model


@lru_cache(256)
def settings_with(settings: Settings, **changes: Any) -> Settings:
    """Return the settings with these changes. It is cached, since every move asks for the same ones."""
    return replace(settings, **changes)


def _training_task(context: Context, settings: Settings, method: str | None) -> Task[Model]:
    points = context.points
    data = points.weighted
    own = model_settings(points, settings, method)
    starts = context.results.warm_starts((points.lineage, len(data), settings_with(own, C=1.0)))
    starts = dict(starts) if context.is_preview else starts  # so the drop repeats its preview to the last bit
    return Task(
        train_for_drawing,
        (data, points.scaling, own),
        f"Training {METHODS[own.strategy].name}",
        *fit_cost(data, own),
        kind=(points.lineage, len(data).bit_length(), settings_with(own, C=round(math.log10(own.C)), step=-1)),
        cache_size=16 if len(data) <= 10_000 else 4,
        keywords={"frame": None if own.kernel == "linear" else frame_of(points), "starts": starts},
    )


def strategy_of(context: Context) -> str:
    """Return TFM or FFM, the paper's two. Auto gives FFM's rule, and explicit order starts from TFM's pairs."""
    return "ffm" if context.settings.strategy in ("ffm", "auto") else "tfm"


def trained_of(context: Context, strategy: str | None = None, settings: Settings | None = None) -> Trained:
    """Return the model of a strategy that finds an optimum, with its multipliers and certificate."""
    return as_optimum(model_of(context, strategy, settings))
