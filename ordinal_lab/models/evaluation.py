"""Errors on rows that the model has not seen, beside two baselines.

The filling of gaps, the scaling and the choice of C are learned on the training part alone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import TYPE_CHECKING

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling, with_balanced_ranks
from ordinal_core.errors import InputError
from ordinal_core.ordinal.proportional_odds import Calibration, train_proportional_odds
from ordinal_lab.models.folds import Folds, has_shared_rows
from ordinal_lab.models.intervals import Estimate, are_counts, as_counts, bootstrap_reach, mean_of, resamples
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.edits import keep
from ordinal_lab.state.scene import Settings

if TYPE_CHECKING:
    from ordinal_core.data.description import Description

FOLDS, INNER_FOLDS = 5, 3
C_GRID = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
# It keeps the weights finite where ranks are separable, and elsewhere moves them in the fifth digit.
ODDS_RIDGE = 1e-3
SVM, ODDS, MEDIAN = "Ordinal SVM", "Proportional odds", "Always the median rank"
USUAL = Settings(strategy="auto")
_SHARED_ROWS = (
    "The weights are whole numbers, so a row was taken for that many separate cases, in the folds and in the "
    "intervals. If they are sampling weights, that flatters the model: divide them by their mean."
)
Tick = Callable[[], object]


@dataclass(frozen=True)
class Plan:
    """`held_out` tests on one fold, a fifth of the rows, instead of on each in turn.

    `references` are the features that proportional odds leaves out: the first answer of each text column.
    """

    settings: Settings = USUAL
    standardize: bool = True
    balanced: bool = False
    choose_C: bool = False
    held_out: bool = False
    intervals: bool = True
    references: tuple[int, ...] = ()

    @property
    def resamples(self) -> bool:
        return self.intervals and self.settings.kernel == "linear"

    def steps(self, rows: int) -> int:
        """How many models `analyse` trains."""
        tested = (1 + (1 if self.held_out else FOLDS)) * (1 + self.choose_C * INNER_FOLDS * len(C_GRID))
        return tested + self.resamples * resamples(rows)


@dataclass(frozen=True, eq=False)
class Errors:
    """`confusion[true, predicted]` sums the rows' weights. In `per_rank` every rank counts alike, however rare."""

    confusion: Floats
    mean_absolute: Estimate
    per_rank: Estimate
    accuracy: Estimate

    @property
    def kappa(self) -> float:
        """Cohen's kappa with quadratic weights; NaN if chance could not disagree."""
        squares = np.subtract.outer(*[np.arange(len(self.confusion))] * 2) ** 2
        chance = np.outer(self.confusion.sum(axis=1), self.confusion.sum(axis=0)) / self.confusion.sum()
        expected = (chance * squares).sum()
        return float(1 - (self.confusion * squares).sum() / expected) if expected else float("nan")


@dataclass(frozen=True, eq=False)
class Odds:
    """Proportional odds on all rows, in the file's units. A reference has weight and reach 0."""

    weights: Floats
    reach: Floats
    thresholds: Floats
    deviance: float


@dataclass(frozen=True, eq=False)
class Analysis:
    """`trained` has seen every row. `by_C` is the cross-validated error of each C, if one was chosen.

    `gain` is how much lower the SVM's error is than the median rank's. `reach` is half the width of each weight's
    interval. Like `calibration`, it is in the file's own units.
    """

    trained: Trained
    tested: Ints
    predictions: dict[str, Ints]
    errors: dict[str, Errors]
    gain: Estimate
    calibration: Calibration
    reach: Floats | None
    odds: Odds
    by_C: dict[float, float]
    remarks: list[str]


def references(features: Iterable["Description"]) -> tuple[int, ...]:
    firsts = [each.kind == "text" and i == 0 for each in features for i in range(len(each.feature_names))]
    return tuple(np.flatnonzero(firsts).tolist())


def _mean(data: Dataset, values: Floats, per_rank: bool, bounds: tuple[float, float]) -> Estimate:
    weights = np.ones(len(data)) if data.weights is None else data.weights
    cases = weights if are_counts(weights) else np.ones(len(data))
    return mean_of(
        values, weights / np.bincount(data.ranks, weights)[data.ranks] if per_rank else weights, cases, bounds
    )


def errors_of(data: Dataset, predicted: Ints) -> Errors:
    size, off = len(data.rank_names), np.abs(predicted - data.ranks).astype(float)
    return Errors(
        np.bincount(data.ranks * size + predicted, data.weights, size**2).reshape(size, size).astype(float),
        _mean(data, off, False, (0, size - 1)),
        _mean(data, off, True, (0, size - 1)),
        _mean(data, (off == 0).astype(float), False, (0, 1)),
    )


def _standard(model: Trained) -> tuple[float, float]:
    """The centre and spread of its training scores. They make the folds' scores comparable."""
    return float(model.scores.mean()), 1.0 if np.ptp(model.scores) == 0 else float(model.scores.std())


def analyse(data: Dataset, plan: Plan, report: Report = unreported) -> Analysis:
    done, steps = count(1), plan.steps(len(data))

    def tick() -> None:
        step = min(next(done), steps)
        report(step / steps, f"model {step} of {steps}")

    remarks = [_SHARED_ROWS] * has_shared_rows(data)
    trained, by_C = _train(data, plan, tick, remarks, "All rows")
    folds = Folds.of(data, FOLDS)
    scores, predictions = (
        np.zeros(len(folds.rows)),
        {name: np.full(len(folds.rows), -1) for name in (SVM, ODDS, MEDIAN)},
    )
    for fold, (unseen, seen, features) in enumerate(islice(folds, 1 if plan.held_out else None), 1):
        place = f"Fold {fold}"
        predictions[MEDIAN][unseen] = _median_rank(_weighted(seen, plan))
        try:
            model = _train(seen, _quickest(plan), tick, remarks, place)[0]
        except InputError as error:
            remarks.append(f"{place} failed, so its rows count as predicted by the median rank. {error}")
            predictions[SVM][unseen] = predictions[ODDS][unseen] = predictions[MEDIAN][unseen]
            continue
        centre, spread = _standard(model)
        predictions[SVM][unseen], scores[unseen] = model.predict(features), (model.project(features) - centre) / spread
        scaling = Scaling.learn(seen.features)
        odds = train_proportional_odds(scaling.apply(seen.features), model.ranks, ODDS_RIDGE, model.data.weights)
        predictions[ODDS][unseen] = model.present[odds.rule.predict(scaling.apply(features))]

    is_tested = predictions[MEDIAN] >= 0
    tested = keep(folds.parts, is_tested)
    predictions = {name: ranks[is_tested] for name, ranks in predictions.items()}
    gains = np.abs(predictions[MEDIAN] - tested.ranks) - np.abs(predictions[SVM] - tested.ranks)
    centre, spread = _standard(trained)
    learned = Calibration.learn(scores[is_tested], tested.ranks, len(data.rank_names), as_counts(tested.weights))
    return Analysis(
        trained,
        folds.rows[is_tested],
        predictions,
        {name: errors_of(tested, predicted) for name, predicted in predictions.items()},
        _mean(tested, gains.astype(float), plan.balanced, (-np.inf, np.inf)),
        learned.for_scores(centre + trained.scaling.offset(trained.rule), spread),
        _weights_reach(data, trained, plan, tick) if plan.resamples else None,
        _odds(data, plan),
        by_C,
        remarks,
    )


def _weights_reach(data: Dataset, trained: Trained, plan: Plan, tick: Tick) -> Floats | None:
    settings = replace(_quickest(plan).settings, C=trained.C)

    def weights(sample: Dataset) -> Floats:
        tick()
        model = train_strategy(_weighted(sample, plan), trained.scaling, settings)
        return trained.scaling.in_own_units(model.rule).direction

    return bootstrap_reach(data, weights)


def _odds(data: Dataset, plan: Plan) -> Odds:
    features = data.features.copy()
    features[:, list(plan.references)] = 0
    scaling = Scaling.learn(features)
    fit = train_proportional_odds(scaling.apply(features), data.ranks, ODDS_RIDGE, as_counts(data.weights))
    rule, varies = scaling.in_own_units(fit.rule), np.ptp(features, axis=0) > 0
    return Odds(rule.direction * varies, 1.96 * fit.errors / scaling.scale * varies, rule.thresholds, fit.deviance)


def rare_ranks(data: Dataset) -> list[tuple[str, int]]:
    """The ranks that cannot have a row in every fold, with their sizes."""
    sizes = np.bincount(data.ranks, data.weights if has_shared_rows(data) else None).tolist()
    return [(name, int(size)) for name, size in zip(data.rank_names, sizes, strict=True) if size < FOLDS]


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
    # If no C does better than another, the smallest would be chosen for no reason.
    trained = _fit(data, plan, min(by_C, key=lambda C: by_C[C]) if len({*by_C.values()}) > 1 else plan.settings.C)
    tick()
    if trained.fit.certification_warning:
        remarks.append(f"{place}: {trained.fit.certification_warning}")
    return trained, by_C


def _errors_by_C(data: Dataset, plan: Plan, tick: Tick, remarks: list[str], place: str) -> dict[float, float]:
    folds = Folds.of(data, INNER_FOLDS)
    predicted = np.zeros((len(C_GRID), len(folds.rows)), dtype=np.intp)
    for unseen, seen, features in folds:
        try:
            for row, C in zip(predicted, C_GRID, strict=True):
                row[unseen] = _fit(seen, plan, C).predict(features)
                tick()
        except InputError as error:
            remarks.append(f"{place}: one fold failed while C was chosen, and counts the same for every C. {error}")
            predicted[:, unseen] = _median_rank(data)
    errors = [errors_of(folds.parts, row) for row in predicted]
    return {C: (e.per_rank if plan.balanced else e.mean_absolute).value for C, e in zip(C_GRID, errors, strict=True)}


def _median_rank(data: Dataset) -> int:
    cumulative = np.bincount(data.ranks, data.weights).cumsum()
    return int(cumulative.searchsorted(cumulative[-1] / 2))
