"""The app's picture of a fitted estimator, as a Plotly figure."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError, listed
from ordinal_core.estimators.proportional_odds import ProportionalOdds
from ordinal_core.estimators.ranked import ThresholdClassifier
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_lab.figures import traces
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.figures.objects import DrawOptions, Objects
from ordinal_lab.figures.picture import framed, picture
from ordinal_lab.figures.plane import plane
from ordinal_lab.figures.probabilities import probability_rows
from ordinal_lab.figures.style import Figure, themed
from ordinal_lab.figures.wire import as_json
from ordinal_lab.hosts.notebook import foreign
from ordinal_lab.hosts.notebook.examples import as_dataset
from ordinal_lab.models.projection import projected
from ordinal_lab.models.trained import Model, Trained
from ordinal_lab.state.fields import Choice, Subset
from ordinal_lab.state.points import own_points
from ordinal_lab.state.scene import DEFAULT_LAYERS, LAYERS

_PANELS = ("plane", "score")


def _objects(X: Any, y: Any) -> Dataset:
    """Make a data set of X with y's title, whose ranks are still to be filled in."""
    data = as_dataset(X, np.arange(np.size(y)) % 2)[0]
    return replace(data, label=str(getattr(y, "name", None) or "rank"))


def _dataset(known_labels: list[Any], X: Any, y: Any) -> Dataset:
    """Make a data set that has all of a model's labels as its ranks, even those that y lacks."""
    labels = np.asarray(y).ravel().tolist()
    known = {label: rank for rank, label in enumerate(known_labels)}
    if unknown := list(dict.fromkeys(str(label) for label in labels if label not in known)):
        raise InputError(f"y has {listed(unknown)}, which the model was not trained on. Leave those rows out.")
    ranks = np.array([known[label] for label in labels])
    return replace(_objects(X, y), ranks=ranks, rank_names=tuple(map(str, known)))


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


def _threshold_model(model: ThresholdClassifier, X: Any, y: Any) -> tuple[Model, Frame, frozenset[str]]:
    """Return one of the project's models with one score, its frame, and the layers that it has nothing for."""
    check_is_fitted(model)
    model.project(X)  # it refuses other features than those it was trained on
    data = _dataset(model.ranks_.tolist(), X, y)
    trained, is_training_set = _trained(model, data)
    width = data.features.shape[1]
    if width == 1:
        trained = _on_line(trained)
    elif width > 2:
        trained = projected(trained)
    frame = Frame.around(trained.scaling, trained.data.features, free=width > 2)
    lacking = set()
    if not hasattr(model, "objective_") or isinstance(model, ProportionalOdds):
        lacking |= {"margins", "slacks"}
    if not is_training_set:
        lacking.add("support")
    return trained, frame.as_line() if width == 1 else frame, frozenset(lacking)


def _labels_in_order(model: Any, y: Any) -> list[Any]:
    """Return a classifier's labels: in its own order of ranks, or else in that of y, or else as it lists them."""
    last = model[-1] if isinstance(model, Pipeline) else model
    labels = list(np.asarray(getattr(last, "ranks_", model.classes_)).tolist())
    if not hasattr(last, "ranks_") and getattr(getattr(y, "dtype", None), "ordered", False):
        order = list(y.dtype.categories)
        labels.sort(key=lambda label: order.index(label) if label in order else len(order))
    return labels


def _other_model(model: Any, X: Any, y: Any) -> tuple[Model, Frame]:
    """Return any other classifier or regressor, and its frame."""
    name = type(model).__name__
    if not (isinstance(model, BaseEstimator) and (is_classifier(model) or is_regressor(model))):
        raise InputError(f"plot draws a fitted classifier or regressor, and not {name}.")
    check_is_fitted(model)
    data = _objects(X, y)
    width = data.features.shape[1]
    if width > 2:
        raise InputError(f"plot draws {name} on one or two features, and X has {width}. Fit it on two of them.")
    model.predict(X)  # it refuses other features than those it was trained on
    predict = foreign.predictor(model, X, width)
    if is_classifier(model):
        data = _dataset(_labels_in_order(model, y), X, y)
    data = own_points(data, standardize=False).data
    frame = Frame.around(Scaling.none(2), data.features)
    if width == 1:
        frame = frame.as_line()
    if is_classifier(model):
        return foreign.as_classifier(name, predict, _labels_in_order(model, y), data, frame), frame
    return foreign.as_regressor(name, predict, y, data), frame


def _figure(model: Model, frame: Frame, options: DrawOptions, panels: frozenset[str], has_odds: bool) -> Figure:
    objects = Objects(model.data, model, options)
    if "score" not in panels:
        return framed(objects, plane(objects, frame), frame.axes(model.data, "", (0, 1)), [], ["x"])
    figure = picture(model.data, model, frame, options)
    layout = figure["layout"]
    if has_odds:
        figure["data"] = traces.finished(
            [*traces.on_axes(probability_rows(model, layout["xaxis2"]["range"]), 2), *figure["data"]]
        )
    if "plane" in panels:
        if not frame.is_line:
            layout["xaxis2"]["domain"][0] = 0.66  # room for the ranks' names, which nothing here can measure
        return figure
    on_score_axis = [
        trace for trace in figure["data"] if trace.get("xaxis") == "x2" or trace["meta"]["role"] == traces.LEGEND_KEY
    ]
    for trace in on_score_axis:
        trace |= {"xaxis": "x2", "yaxis": "y2"}
        if trace["name"]:
            del trace["showlegend"]  # the plane had the legend's entry
    del layout["xaxis"], layout["yaxis"]
    layout["xaxis2"]["domain"] = [0.08, 1]
    layout["yaxis2"]["domain"] = [0, 1]
    layout["annotations"] = []
    return figure | {"data": traces.finished(on_score_axis)}


def _names(value: str | Iterable[str]) -> str | list[str]:
    return value if isinstance(value, str) else list(value)


def plot(
    model: Any,
    X: Any,
    y: Any,
    *,
    theme: str = "light",
    layers: str | Iterable[str] | None = None,
    panels: str | Iterable[str] | None = None,
) -> go.Figure:
    """Draw a fitted classifier or regressor in the app's style: the plane, and the score axis if it has one score.

    `layers` lists the marks by their names in links, and `panels` lists "plane", "score" or both.

    The project's models with one score may have more than two features. The plane then shows the score against the
    widest direction across it, and a `Pipeline` is drawn in the features that its last step sees. Support objects and
    violators are marked only for the training set.
    """
    model = getattr(model, "best_estimator_", model)
    theme = Choice(("light", "dark")).read("theme", theme)
    shown = DEFAULT_LAYERS if layers is None else Subset(LAYERS).read("layers", _names(layers))
    if isinstance(model, Pipeline) and (isinstance(model[-1], ThresholdClassifier) or np.shape(X)[1:] > (2,)):
        if len(model) > 1:
            X = model[:-1].transform(X)
        model = model[-1]
    if isinstance(model, ThresholdClassifier):
        drawn, frame, lacking = _threshold_model(model, X, y)
        shown -= lacking
    else:
        drawn, frame = _other_model(model, X, y)
    available = frozenset(_PANELS if drawn.has_score else ["plane"])
    wanted = available if panels is None else Subset(_PANELS).read("panels", _names(panels))
    if not wanted:
        raise InputError("panels must name 'plane', 'score' or both.")
    if not wanted <= available:
        raise InputError(f"{drawn.name} has no one score, so it has no score axis. Ask for the panel 'plane' alone.")
    figure = _figure(drawn, frame, DrawOptions(shown), wanted, has_odds=isinstance(model, ProportionalOdds))
    figure["data"] = [trace | {"type": "scatter"} for trace in figure["data"]]  # WebGL would cover the lines
    figure["layout"] |= {"height": 520, "template": "none"}
    return go.Figure(themed(json.loads(as_json(figure)), theme))
