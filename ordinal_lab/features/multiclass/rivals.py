"""The page's models beside the talk's other classifiers, on objects that none of them has seen."""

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

MOST_OBJECTS = 5_000
Learn = Callable[[Dataset], Callable[[Floats], Ints]]


@dataclass(frozen=True)
class Entry:
    """`fault` is why some fold could not be trained. Its objects then count as guessed to be the commonest class."""

    name: str
    errors: Errors
    fault: str | None


def _outside(make: Callable[[int], Any], scaling: Scaling, data: Dataset) -> Callable[[Floats], Ints]:
    from sklearn.utils.validation import has_fit_parameter

    model = make(len(data))
    weights = {"sample_weight": data.weights} if has_fit_parameter(model, "sample_weight") else {}
    model.fit(scaling.apply(data.features), data.ranks, **weights)
    return lambda features: model.predict(scaling.apply(features))


def _learners(scaling: Scaling, settings: Classifier, C: float, classes: Ints, ordered: bool) -> dict[str, Learn]:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.tree import DecisionTreeClassifier

    def own(train: Callable[..., Any], chosen: object) -> Learn:
        return lambda data: train(data, scaling, chosen).predict

    outside: dict[str, Callable[[int], Any]] = {
        "Nearest neighbours": lambda size: KNeighborsClassifier(min(5, size)),
        "Naive Bayes": lambda _: GaussianNB(),
        "Decision tree": lambda _: DecisionTreeClassifier(random_state=0),
        "Logistic regression": lambda _: LogisticRegression(max_iter=1000),
        "AdaBoost": lambda _: AdaBoostClassifier(random_state=0),
    }
    kinds = [
        replace(settings, classifier=kind, decoding=settings.decoding if kind == settings.classifier else "auto")
        for kind in CLASSIFIERS
    ]
    return {
        **{
            model_name(kind, len(classes)): own(partial(classify, C=C, classes_of_code=classes), kind) for kind in kinds
        },
        **({"FFM, which knows the order": own(train_strategy, ordinal_settings(C))} if ordered else {}),
        **{name: partial(_outside, make, scaling) for name, make in outside.items()},
    }


def held_out(
    data: Dataset, original: Dataset, scaling: Scaling, settings: Classifier, C: float, report: Report = unreported
) -> list[Entry]:
    """Cross-validation on the same folds for all, the most accurate first. A larger scene is sampled."""
    data = keep(data, deal(data.ranks, -(-len(data) // MOST_OBJECTS)) == 0)
    fold_of, entries = deal(data.ranks, FOLDS), []
    learners = _learners(scaling_of(original, scaling, settings), settings, C, np.unique(data.ranks), data.ordered)
    for name, learn in learners.items():
        predicted, fault = np.zeros(len(data), dtype=np.intp), None
        for fold in range(min(FOLDS, len(data))):
            seen, unseen = keep(data, fold_of != fold), fold_of == fold
            try:
                with warnings.catch_warnings(action="ignore"):  # naive Bayes warns of a class of one object
                    predicted[unseen] = learn(seen)(data.features[unseen])
            except ValueError as error:
                predicted[unseen], fault = np.bincount(seen.ranks).argmax(), f"Fold {fold + 1}: {error}"
        entries.append(Entry(name, errors_of(data, predicted), fault))
        report(len(entries) / len(learners))
    return sorted(entries, key=lambda entry: -entry.errors.accuracy.value)
