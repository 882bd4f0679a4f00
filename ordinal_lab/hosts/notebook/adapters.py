"""A fitted estimator with its data, as one of the models that the figures draw."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError, listed
from ordinal_core.estimators.proportional_odds import ProportionalOdds
from ordinal_core.estimators.ranked import ThresholdClassifier
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.hosts.notebook import foreign
from ordinal_lab.hosts.notebook.examples import checked_features
from ordinal_lab.models.projection import projected
from ordinal_lab.models.trained import Model, Trained
from ordinal_lab.state.points import own_points


def _unranked_data(X: Any, y: Any) -> Dataset:
    """Make a data set of X with y's title, whose ranks are still to be filled in."""
    features, names = checked_features(X)
    if np.size(y) != len(features):
        raise InputError(f"X has {len(features):,} rows, but y has {np.size(y):,} values. Give one for each row.")
    return Dataset(features, np.zeros(len(features), dtype=np.intp), names, (), str(getattr(y, "name", None) or "rank"))


def _dataset(known_labels: list[Any], X: Any, y: Any) -> Dataset:
    """Make a data set that has all of a model's labels as its ranks, even those that y lacks."""
    labels = np.asarray(y).ravel().tolist()
    known = {label: rank for rank, label in enumerate(known_labels)}
    if unknown := list(dict.fromkeys(str(label) for label in labels if label not in known)):
        raise InputError(f"y has {listed(unknown)}, which the model was not trained on. Leave those rows out.")
    ranks = np.array([known[label] for label in labels])
    return replace(_unranked_data(X, y), ranks=ranks, rank_names=tuple(map(str, known)))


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


def threshold_model(model: ThresholdClassifier, X: Any, y: Any) -> tuple[Model, Frame, frozenset[str]]:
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


def other_model(model: Any, X: Any, y: Any) -> tuple[Model, Frame]:
    """Return any other classifier or regressor, and its frame."""
    name = type(model).__name__
    if not (isinstance(model, BaseEstimator) and (is_classifier(model) or is_regressor(model))):
        raise InputError(f"plot draws a fitted classifier or regressor, and not {name}.")
    check_is_fitted(model)
    data = _unranked_data(X, y)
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
