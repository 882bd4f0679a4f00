"""Measuring the model's errors on held-out rows, beside two baselines.

The filling of gaps, the scaling and the choice of C are learned on the training part alone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import TYPE_CHECKING

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling, with_balanced_ranks
from ordinal_core.errors import InputError
from ordinal_core.ordinal.proportional_odds import Calibration, train_proportional_odds
from ordinal_lab.models.folds import FOLDS, Folds, has_shared_rows
from ordinal_lab.models.intervals import Estimate, as_counts, bootstrap_half_widths, counts_of, mean_of, resamples
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.edits import keep
from ordinal_lab.state.scene import Settings

if TYPE_CHECKING:
    from ordinal_core.data.description import Description

INNER_FOLDS = 3
C_GRID = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
SVM = "Ordinal SVM"
ODDS = "Proportional odds"
MEDIAN = "Always the median rank"
DEFAULT_SETTINGS = Settings(strategy="auto")
Tick = Callable[[], object]


@dataclass(frozen=True)
class Plan:
    """The options of an analysis.

    `held_out` tests on one fold, a fifth of the rows, instead of on each in turn.
    `references` are the features that proportional odds leaves out: the first answer of each text column.
    """

    settings: Settings = DEFAULT_SETTINGS
    standardize: bool = True
    balanced: bool = False
    choose_C: bool = False
    held_out: bool = False
    intervals: bool = True
    references: tuple[int, ...] = ()

    @property
    def resamples(self) -> bool:
        """Whether the weights get bootstrap intervals."""
        return self.intervals and self.settings.kernel == "linear"

    def steps(self, rows: int) -> int:
        """Count the models that `analyse` trains."""
        training_sets = 1 + (1 if self.held_out else FOLDS)
        models_per_set = 1
        if self.choose_C:
            models_per_set += INNER_FOLDS * len(C_GRID)
        steps = training_sets * models_per_set
        if self.resamples:
            steps += resamples(rows)
        return steps


@dataclass(frozen=True, eq=False)
class Errors:
    """One model's errors on held-out rows.

    `confusion[true, predicted]` sums the rows' weights. In `per_rank` every rank counts alike, however rare.
    """

    confusion: Floats
    mean_absolute: Estimate
    per_rank: Estimate
    accuracy: Estimate

    @property
    def kappa(self) -> float:
        """Cohen's kappa with quadratic weights; NaN if chance could not disagree."""
        ranks = np.arange(len(self.confusion))
        squares = np.subtract.outer(ranks, ranks) ** 2
        chance = np.outer(self.confusion.sum(axis=1), self.confusion.sum(axis=0)) / self.confusion.sum()
        expected = (chance * squares).sum()
        return float(1 - (self.confusion * squares).sum() / expected) if expected else float("nan")


@dataclass(frozen=True, eq=False)
class Odds:
    """Proportional odds, fitted to all rows by maximum likelihood, in the file's units.

    `half_widths` are those of the weights' 95% intervals. A reference feature has 0 for both. A feature that is
    `separating` some ranks completely has no finite weight, so its numbers mean nothing.
    """

    weights: Floats
    half_widths: Floats
    thresholds: Floats
    deviance: float
    separating: Bools


@dataclass(frozen=True, eq=False)
class Analysis:
    """A model trained on all rows, and how well such a model predicts held-out rows.

    `by_C` is the cross-validated error of each C, if C was chosen. `gain` is how much lower the SVM's error is than the
    median rank's. `half_widths` are those of the weights' 95% intervals. They and `calibration` are in the file's
    units.
    """

    trained: Trained
    tested: Ints
    predictions: dict[str, Ints]
    errors: dict[str, Errors]
    gain: Estimate
    calibration: Calibration
    half_widths: Floats | None
    odds: Odds
    by_C: dict[float, float]
    remarks: list[str]


def references(features: Iterable["Description"]) -> tuple[int, ...]:
    """Return the index of the feature for the first answer of each text column."""
    firsts = [each.kind == "text" and i == 0 for each in features for i in range(len(each.feature_names))]
    return tuple(np.flatnonzero(firsts).tolist())


def _mean(data: Dataset, values: Floats, per_rank: bool, bounds: tuple[float, float]) -> Estimate:
    weights = np.ones(len(data)) if data.weights is None else data.weights
    cases = np.ones(len(data)) if counts_of(data) is None else weights
    if per_rank:
        weights = weights / np.bincount(data.ranks, weights)[data.ranks]
    return mean_of(values, weights, cases, bounds)


def errors_of(data: Dataset, predicted: Ints) -> Errors:
    """Measure the errors of these predictions, each with its 95% interval."""
    size = len(data.rank_names)
    distances = np.abs(predicted - data.ranks).astype(float)
    return Errors(
        np.bincount(data.ranks * size + predicted, data.weights, size**2).reshape(size, size).astype(float),
        _mean(data, distances, False, (0, size - 1)),
        _mean(data, distances, True, (0, size - 1)),
        _mean(data, (distances == 0).astype(float), False, (0, 1)),
    )


def _score_centre_and_spread(model: Trained) -> tuple[float, float]:
    """Return the mean and standard deviation of the training scores, which make the folds' scores comparable."""
    spread = 1.0 if np.ptp(model.scores) == 0 else float(model.scores.std())
    return float(model.scores.mean()), spread


def analyse(data: Dataset, plan: Plan, report: Report = unreported) -> Analysis:
    """Train on all rows, and measure the errors of the SVM and both baselines on held-out rows."""
    done = count(1)
    steps = plan.steps(len(data))

    def tick() -> None:
        step = min(next(done), steps)
        report(step / steps, f"model {step} of {steps}")

    remarks: list[str] = []
    trained, by_C = _train(data, plan, tick, remarks, "All rows")
    folds = Folds.of(data, FOLDS)
    scores = np.zeros(len(folds.rows))
    predictions = {name: np.full(len(folds.rows), -1) for name in (SVM, ODDS, MEDIAN)}
    for fold, (is_held_out, training, features) in enumerate(islice(folds, 1 if plan.held_out else None), 1):
        place = f"Fold {fold}"
        predictions[MEDIAN][is_held_out] = _median_rank(_weighted(training, plan))
        try:
            model = _train(training, _quickest(plan), tick, remarks, place)[0]
        except InputError as error:
            remarks.append(f"{place} failed, so its rows count as predicted by the median rank. {error}")
            predictions[SVM][is_held_out] = predictions[ODDS][is_held_out] = predictions[MEDIAN][is_held_out]
            continue
        centre, spread = _score_centre_and_spread(model)
        predictions[SVM][is_held_out] = model.predict(features)
        scores[is_held_out] = (model.project(features) - centre) / spread
        scaling = Scaling.learn(training.features)
        odds = train_proportional_odds(scaling.apply(training.features), model.ranks, 0.0, model.data.weights)
        predictions[ODDS][is_held_out] = model.present[odds.rule.predict(scaling.apply(features))]

    is_tested = predictions[MEDIAN] >= 0
    tested = keep(folds.parts, is_tested)
    predictions = {name: ranks[is_tested] for name, ranks in predictions.items()}
    gains = np.abs(predictions[MEDIAN] - tested.ranks) - np.abs(predictions[SVM] - tested.ranks)
    centre, spread = _score_centre_and_spread(trained)
    learned = Calibration.learn(scores[is_tested], tested.ranks, len(data.rank_names), as_counts(tested))
    return Analysis(
        trained,
        folds.rows[is_tested],
        predictions,
        {name: errors_of(tested, predicted) for name, predicted in predictions.items()},
        _mean(tested, gains.astype(float), plan.balanced, (-np.inf, np.inf)),
        learned.for_scores(centre + trained.scaling.offset(trained.rule), spread),
        _weight_half_widths(data, trained, plan, tick) if plan.resamples else None,
        _odds(data, plan),
        by_C,
        remarks,
    )


def _weight_half_widths(data: Dataset, trained: Trained, plan: Plan, tick: Tick) -> Floats | None:
    settings = replace(_quickest(plan).settings, C=trained.C)

    def weights(sample: Dataset) -> Floats:
        tick()
        model = train_strategy(_weighted(sample, plan), trained.scaling, settings)
        return trained.scaling.in_own_units(model.rule).direction

    return bootstrap_half_widths(data, weights)


def _odds(data: Dataset, plan: Plan) -> Odds:
    features = data.features.copy()
    features[:, list(plan.references)] = 0
    scaling = Scaling.learn(features)
    fit = train_proportional_odds(scaling.apply(features), data.ranks, 0.0, as_counts(data))
    rule = scaling.in_own_units(fit.rule)
    varies = np.ptp(features, axis=0) > 0
    half_widths = 1.96 * fit.errors / scaling.scale * varies
    return Odds(rule.direction * varies, half_widths, rule.thresholds, fit.deviance, fit.separating)


def rare_ranks(data: Dataset) -> list[tuple[str, int]]:
    """Return the name and size of each rank that is too small to have a row in every fold."""
    sizes = np.bincount(data.ranks, data.weights if has_shared_rows(data) else None).tolist()
    return [(name, int(size)) for name, size in zip(data.rank_names, sizes, strict=True) if size < FOLDS]


def _quickest(plan: Plan) -> Plan:
    """Replace Auto by FFM, which gives the same rule sooner. A fold does not need Auto's verdict."""
    if plan.settings.strategy == "auto":
        return replace(plan, settings=replace(plan.settings, strategy="ffm"))
    return plan


def _weighted(data: Dataset, plan: Plan) -> Dataset:
    return with_balanced_ranks(data) if plan.balanced else data


def _fit(data: Dataset, plan: Plan, C: float) -> Trained:
    return train_strategy(
        _weighted(data, plan), Scaling.learn(data.features, plan.standardize), replace(plan.settings, C=C)
    )


def _train(data: Dataset, plan: Plan, tick: Tick, remarks: list[str], place: str) -> tuple[Trained, dict[float, float]]:
    by_C = _errors_by_C(data, _quickest(plan), tick, remarks, place) if plan.choose_C else {}
    C = plan.settings.C
    if len(set(by_C.values())) > 1:  # if all errors are equal, there is no reason to prefer the smallest C
        C = min(by_C, key=lambda candidate: by_C[candidate])
    trained = _fit(data, plan, C)
    tick()
    if trained.fit.certification_warning:
        remarks.append(f"{place}: {trained.fit.certification_warning}")
    return trained, by_C


def _errors_by_C(data: Dataset, plan: Plan, tick: Tick, remarks: list[str], place: str) -> dict[float, float]:
    folds = Folds.of(data, INNER_FOLDS)
    predicted = np.zeros((len(C_GRID), len(folds.rows)), dtype=np.intp)
    for is_held_out, training, features in folds:
        try:
            for row, C in zip(predicted, C_GRID, strict=True):
                row[is_held_out] = _fit(training, plan, C).predict(features)
                tick()
        except InputError as error:
            remarks.append(f"{place}: one fold failed while C was chosen, and counts the same for every C. {error}")
            predicted[:, is_held_out] = _median_rank(data)
    by_C = {}
    for C, row in zip(C_GRID, predicted, strict=True):
        errors = errors_of(folds.parts, row)
        by_C[C] = errors.per_rank.value if plan.balanced else errors.mean_absolute.value
    return by_C


def _median_rank(data: Dataset) -> int:
    cumulative = np.bincount(data.ranks, data.weights).cumsum()
    return int(cumulative.searchsorted(cumulative[-1] / 2))
