"""Errors on rows that the model has not seen, beside two baselines.

Whatever is learned, the scaling and the choice of C included, is learned on the training part alone.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling, with_balanced_ranks
from ordinal_core.errors import InputError
from ordinal_lab.engine.methods import train_strategy
from ordinal_lab.engine.tasks import Report, unreported
from ordinal_lab.engine.trained import Trained
from ordinal_lab.state.edits import keep
from ordinal_lab.state.scene import Settings

FOLDS, INNER_FOLDS = 5, 3
C_GRID = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
SVM, LOGISTIC, MEDIAN = "Ordinal SVM", "Multinomial logistic", "Always the median rank"
USUAL = Settings(strategy="auto")
Tick = Callable[[], object]


@dataclass(frozen=True)
class Plan:
    """`held_out` tests on one fold, a fifth of the rows, instead of on each in turn."""

    settings: Settings = USUAL
    standardize: bool = True
    balanced: bool = False
    choose_C: bool = False
    held_out: bool = False

    @property
    def steps(self) -> int:
        """How many models `analyse` trains."""
        return (1 + (1 if self.held_out else FOLDS)) * (1 + self.choose_C * INNER_FOLDS * len(C_GRID))


@dataclass(frozen=True, eq=False)
class Errors:
    """`confusion[true, predicted]` sums the rows' weights."""

    confusion: Floats

    @property
    def _distances(self) -> Floats:
        ranks = np.arange(len(self.confusion), dtype=float)
        return np.abs(ranks[:, None] - ranks)

    @property
    def mean_absolute(self) -> float:
        return float((self.confusion * self._distances).sum() / self.confusion.sum())

    @property
    def mean_absolute_per_rank(self) -> float:
        """Every rank counts alike, however rare."""
        sizes = self.confusion.sum(axis=1)
        return float(((self.confusion * self._distances).sum(axis=1)[sizes > 0] / sizes[sizes > 0]).mean())

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def kappa(self) -> float:
        """Cohen's kappa with quadratic weights; NaN if chance could not disagree."""
        chance = np.outer(self.confusion.sum(axis=1), self.confusion.sum(axis=0)) / self.confusion.sum()
        expected = (chance * self._distances**2).sum()
        return float(1 - (self.confusion * self._distances**2).sum() / expected) if expected else float("nan")


@dataclass(frozen=True, eq=False)
class Analysis:
    """`trained` has seen every row. `by_C` is the cross-validated error of each C, if one was chosen."""

    trained: Trained
    tested: Ints
    predictions: dict[str, Ints]
    errors: dict[str, Errors]
    by_C: dict[float, float]
    remarks: list[str]


def deal(ranks: Ints, folds: int) -> Ints:
    """Each row's fold. Rows are dealt like cards, rank by rank, so even a rank of one row is no obstacle."""
    order = np.lexsort((np.random.RandomState(0).permutation(len(ranks)), ranks))
    fold_of = np.empty(len(ranks), dtype=np.intp)
    fold_of[order] = np.arange(len(ranks)) % folds
    return fold_of


def errors_of(data: Dataset, rows: Ints, predicted: Ints) -> Errors:
    size, weights = len(data.rank_names), None if data.weights is None else data.weights[rows]
    return Errors(np.bincount(data.ranks[rows] * size + predicted, weights, size**2).reshape(size, size).astype(float))


def analyse(data: Dataset, plan: Plan, report: Report = unreported) -> Analysis:
    done = count(1)

    def tick() -> None:
        step = min(next(done), plan.steps)
        report(step / plan.steps, f"model {step} of {plan.steps}")

    remarks: list[str] = []
    trained, by_C = _train(data, plan, tick, remarks, "All rows")
    fold_of = deal(data.ranks, FOLDS)
    predictions = {name: np.full(len(data), -1) for name in (SVM, LOGISTIC, MEDIAN)}
    for fold in range(1 if plan.held_out else min(FOLDS, len(data))):
        seen, unseen, place = keep(data, fold_of != fold), fold_of == fold, f"Fold {fold + 1}"
        predictions[MEDIAN][unseen] = _median_rank(_weighted(seen, plan))
        try:
            model = _train(seen, _quickest(plan), tick, remarks, place)[0]
            predictions[SVM][unseen] = model.predict(data.features[unseen])
            predictions[LOGISTIC][unseen] = _logistic(model, data.features[unseen], remarks, place)
        except InputError as error:
            remarks.append(f"{place} failed, so its rows count as predicted by the median rank. {error}")
            predictions[SVM][unseen] = predictions[LOGISTIC][unseen] = predictions[MEDIAN][unseen]
    tested = np.flatnonzero(predictions[MEDIAN] >= 0)
    predictions = {name: predicted[tested] for name, predicted in predictions.items()}
    errors = {name: errors_of(data, tested, predicted) for name, predicted in predictions.items()}
    return Analysis(trained, tested, predictions, errors, by_C, remarks)


def rare_ranks(data: Dataset) -> list[tuple[str, int]]:
    """The ranks that cannot have a row in every fold, with their sizes."""
    return [
        (name, size)
        for name, size in zip(data.rank_names, np.bincount(data.ranks).tolist(), strict=True)
        if size < FOLDS
    ]


def _quickest(plan: Plan) -> Plan:
    """Auto returns FFM's rule, and a fold needs no verdict."""
    return replace(plan, settings=replace(plan.settings, strategy="ffm")) if plan.settings.strategy == "auto" else plan


def _weighted(data: Dataset, plan: Plan) -> Dataset:
    return with_balanced_ranks(data) if plan.balanced else data


def _fit(data: Dataset, plan: Plan, C: float) -> Trained:
    return train_strategy(
        _weighted(data, plan), Scaling.learn(data.features, plan.standardize), replace(plan.settings, C=C)
    )


def _train(data: Dataset, plan: Plan, tick: Tick, remarks: list[str], place: str) -> tuple[Trained, dict[float, float]]:
    by_C = _errors_by_C(data, _quickest(plan), tick, remarks, place) if plan.choose_C else {}
    trained = _fit(data, plan, min(by_C, key=lambda C: by_C[C]) if by_C else plan.settings.C)
    tick()
    if trained.fit.doubt:
        remarks.append(f"{place}: {trained.fit.doubt}")
    return trained, by_C


def _errors_by_C(data: Dataset, plan: Plan, tick: Tick, remarks: list[str], place: str) -> dict[float, float]:
    fold_of, predicted = deal(data.ranks, INNER_FOLDS), np.zeros((len(C_GRID), len(data)), dtype=np.intp)
    for fold in range(INNER_FOLDS):
        seen, unseen = keep(data, fold_of != fold), fold_of == fold
        try:
            for row, C in zip(predicted, C_GRID, strict=True):
                row[unseen] = _fit(seen, plan, C).predict(data.features[unseen])
                tick()
        except InputError as error:
            remarks.append(f"{place}: one fold failed while C was chosen, and counts the same for every C. {error}")
            predicted[:, unseen] = _median_rank(data)
    errors = [errors_of(data, np.arange(len(data)), row) for row in predicted]
    return {
        C: e.mean_absolute_per_rank if plan.balanced else e.mean_absolute for C, e in zip(C_GRID, errors, strict=True)
    }


def _median_rank(data: Dataset) -> int:
    cumulative = np.bincount(data.ranks, data.weights).cumsum()
    return int(cumulative.searchsorted(cumulative[-1] / 2))


def _logistic(peer: Trained, features: Floats, remarks: list[str], place: str) -> Ints:
    """On the rows, weights and scaling that `peer` was given."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=500)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(peer.scaling.apply(peer.data.features), peer.data.ranks, peer.data.weights)
    if model.n_iter_.max() >= model.max_iter:
        remarks.append(f"{place}: the logistic baseline stopped before it converged. Standardising helps it.")
    return model.predict(peer.scaling.apply(features))
