"""Cross-validating the page's models and the talk's other classifiers on the same folds."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_lab.features.multiclass.settings import CLASSIFIERS, Classifier
from ordinal_lab.features.multiclass.training import classify, model_name, ordinal_settings, scaling_of
from ordinal_lab.models.evaluation import FOLDS, Errors, errors_of
from ordinal_lab.models.folds import deal
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state.edits import keep

MAX_OBJECTS = 5_000
Learn = Callable[[Dataset], Callable[[Floats], Ints]]


@dataclass(frozen=True)
class Entry:
    """One classifier's held-out errors.

    `fault` says why a fold could not be trained, if one could not. That fold is predicted as the commonest class.
    """

    name: str
    errors: Errors
    fault: str | None


def _train_with_scikit_learn(build: Callable[[int], Any], scaling: Scaling, data: Dataset) -> Callable[[Floats], Ints]:
    from sklearn.utils.validation import has_fit_parameter

    model = build(len(data))
    weights = {"sample_weight": data.weights} if has_fit_parameter(model, "sample_weight") else {}
    model.fit(scaling.apply(data.features), data.ranks, **weights)
    return lambda features: model.predict(scaling.apply(features))


def _learners(scaling: Scaling, settings: Classifier, C: float, classes: Ints, ordered: bool) -> dict[str, Learn]:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.tree import DecisionTreeClassifier

    def learner(train: Callable[..., Any], model_settings: object) -> Learn:
        return lambda data: train(data, scaling, model_settings).predict

    from_scikit_learn: dict[str, Callable[[int], Any]] = {
        "Nearest neighbours": lambda size: KNeighborsClassifier(min(5, size)),
        "Naive Bayes": lambda _: GaussianNB(),
        "Decision tree": lambda _: DecisionTreeClassifier(random_state=0),
        "Logistic regression": lambda _: LogisticRegression(max_iter=1000),
        "AdaBoost": lambda _: AdaBoostClassifier(random_state=0),
    }
    learners = {}
    for kind in CLASSIFIERS:
        decoding = settings.decoding if kind == settings.classifier else "auto"
        variant = replace(settings, classifier=kind, decoding=decoding)
        learners[model_name(variant, len(classes))] = learner(partial(classify, C=C, classes_of_code=classes), variant)
    if ordered:
        learners["FFM, which knows the order"] = learner(train_strategy, ordinal_settings(C))
    for name, build in from_scikit_learn.items():
        learners[name] = partial(_train_with_scikit_learn, build, scaling)
    return learners


def held_out(
    data: Dataset, original: Dataset, scaling: Scaling, settings: Classifier, C: float, report: Report = unreported
) -> list[Entry]:
    """Cross-validate every classifier, and list the most accurate first. Past `MAX_OBJECTS`, a sample is used."""
    n_samples = math.ceil(len(data) / MAX_OBJECTS)
    data = keep(data, deal(data.ranks, n_samples) == 0)
    fold_of = deal(data.ranks, FOLDS)
    entries = []
    learners = _learners(scaling_of(original, scaling, settings), settings, C, np.unique(data.ranks), data.ordered)
    for name, learn in learners.items():
        predicted = np.zeros(len(data), dtype=np.intp)
        fault = None
        for fold in range(min(FOLDS, len(data))):
            is_held_out = fold_of == fold
            training = keep(data, ~is_held_out)
            try:
                with warnings.catch_warnings(action="ignore"):  # naive Bayes warns of a class of one object
                    predicted[is_held_out] = learn(training)(data.features[is_held_out])
            except ValueError as error:
                predicted[is_held_out] = np.bincount(training.ranks).argmax()
                fault = f"Fold {fold + 1}: {error}"
        entries.append(Entry(name, errors_of(data, predicted), fault))
        report(len(entries) / len(learners))
    return sorted(entries, key=lambda entry: -entry.errors.accuracy.value)
