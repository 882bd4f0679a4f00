"""The app's picture of a fitted estimator, as a Plotly figure."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError, listed
from ordinal_core.estimators.ranked import ThresholdClassifier
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions
from ordinal_lab.figures.picture import picture
from ordinal_lab.figures.style import themed
from ordinal_lab.figures.wire import as_json
from ordinal_lab.hosts.notebook.examples import as_dataset
from ordinal_lab.models.projection import projected
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.fields import Choice
from ordinal_lab.state.points import own_points
from ordinal_lab.state.scene import DEFAULT_LAYERS


def _dataset(model: Any, X: Any, y: Any) -> Dataset:
    """Make a data set that has all of the model's ranks, even those that y lacks."""
    labels = np.asarray(y).ravel().tolist()
    known = {label: rank for rank, label in enumerate(model.ranks_.tolist())}
    if unknown := list(dict.fromkeys(str(label) for label in labels if label not in known)):
        raise InputError(f"y has {listed(unknown)}, which the model was not trained on. Leave those rows out.")
    data = as_dataset(X, np.arange(len(labels)) % 2)[0]
    title = str(getattr(y, "name", None) or "rank")
    return replace(
        data, ranks=np.array([known[label] for label in labels]), rank_names=tuple(map(str, known)), label=title
    )


def _trained(model: Any, data: Dataset) -> tuple[Trained, bool]:
    """Wrap an estimator for drawing, and return whether `data` is its training set.

    Only the training set has multipliers and a verdict.
    """
    rule = model._rule
    strategy = getattr(model, "strategy", "tfm")
    h = rule.thresholds
    pairs = "ffm" if strategy == "auto" else strategy
    half_widths = np.diff(model.margins_)[:, 0] / 2 if hasattr(model, "margins_") else 1.0
    shifts = half_widths - sides(data.ranks, len(h)) * (rule.project(data.features)[:, None] - h)
    slacks = np.maximum(0, shifts) * counted_pairs(data.ranks, len(h), pairs)
    training_slacks = getattr(model, "slacks_", None)
    is_training_set = (
        training_slacks is not None
        and training_slacks.shape == slacks.shape
        and np.allclose(training_slacks, slacks, rtol=1e-6, atol=1e-6)
    )
    fit = OrdinalFit(
        rule=rule,
        intervals=getattr(model, "threshold_intervals_", np.column_stack([h, h])),
        multipliers=model.multipliers_ if is_training_set else 0 * slacks,
        slacks=model.slacks_ if is_training_set else slacks,
        objective=getattr(model, "objective_", np.nan),
        squared_norm=np.nan,
        duality_gap=getattr(model, "duality_gap_", np.nan),
        exact=True,
        pairs=pairs,
        n_pairs=0,
        strategy_used=pairs,
        diagnosis=model.diagnosis_ if is_training_set else None,
        half_widths=half_widths,
    )
    scaling = Scaling.none(data.features.shape[1])
    trained = Trained(data, scaling, strategy, type(model).__name__, np.nan, np.arange(len(h) + 1), fit=fit)
    return trained, is_training_set


def _on_line(trained: Trained) -> Trained:
    """Pad a model of one feature with a second feature that nothing depends on."""
    data = own_points(trained.data, standardize=False).data
    rule = trained.rule
    rule = replace(rule, centre=np.concatenate([rule.centre, 0 * rule.centre], axis=-1))
    if trained.is_linear:
        rule = replace(rule, direction=np.append(rule.direction, 0))
    return replace(trained, data=data, scaling=Scaling.none(2), fit=replace(trained.fit, rule=rule))


def plot(model: Any, X: Any, y: Any, *, theme: str = "light") -> go.Figure:
    """Draw the plane beside the score axis, for a fitted `OrdinalSVM`, `SumOfMarginsSVM` or `PRank`.

    With more than two features the plane shows the score against the widest direction across it. A `Pipeline` is
    drawn in the features that its last step sees. Support objects and violators are marked only for the training set.
    """
    model = getattr(model, "best_estimator_", model)
    theme = Choice(("light", "dark")).read("theme", theme)
    if isinstance(model, Pipeline):
        if len(model) > 1:
            X = model[:-1].transform(X)
        model = model[-1]
    if not isinstance(model, ThresholdClassifier):
        raise InputError(
            f"plot draws a model with one score and its thresholds, such as OrdinalSVM, and not {type(model).__name__}."
        )
    check_is_fitted(model)
    model.project(X)  # it refuses other features than those it was trained on
    data = _dataset(model, X, y)
    trained, is_training_set = _trained(model, data)
    width = data.features.shape[1]
    if width == 1:
        trained = _on_line(trained)
    elif width > 2:
        trained = projected(trained)
    frame = Frame.around(trained.scaling, trained.data.features, free=width > 2)
    layers = DEFAULT_LAYERS
    if not hasattr(model, "objective_"):
        layers = layers - {"margins"}
    if not is_training_set:
        layers = layers - {"support"}
    figure = picture(trained.data, trained, frame.as_line() if width == 1 else frame, DrawOptions(layers))
    figure["data"] = [trace | {"type": "scatter"} for trace in figure["data"]]  # WebGL would cover the lines
    figure["layout"] |= {"height": 520, "template": "none"}
    if width > 1:
        figure["layout"]["xaxis2"]["domain"][0] = 0.66  # room for the ranks' names, which nothing here can measure
    return go.Figure(themed(json.loads(as_json(figure)), theme))
