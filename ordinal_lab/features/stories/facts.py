"""What a lesson's texts and checks may ask of the real model.

Lesson files use these names, so they cannot change. Thresholds count from 1, as in the paper, and objects from 0.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.thresholds import intervals_from_multipliers
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.stories import hand
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.forces import votes
from ordinal_lab.models.losses import ObjectLoss
from ordinal_lab.models.methods import METHODS, fit_cost
from ordinal_lab.models.new_data import on_new_data
from ordinal_lab.models.trained import Trained
from ordinal_lab.state import what_ifs
from ordinal_lab.state.fields import Choice
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings

# The value of `Trained.roles` for an object that has slack.
_SHIFTED_ROLE = 2


class _ByThreshold(dict[int, float]):
    def __missing__(self, key: object) -> float:
        raise InputError(f"there is no threshold {key}. They count from 1 to {len(self)}")


def _by_threshold(values: Floats) -> _ByThreshold:
    return _ByThreshold(enumerate(values.tolist(), 1))


class ModelFacts:
    """The facts about one trained model. In its methods, `i` is a threshold's number.

    `J` = `aa` + `penalty` is the objective, with the direction `a`. Each threshold `h[i]` is the middle of its optimal
    interval, from `low[i]` to `high[i]`. `shifted` lists the objects that have slack, and `mistakes` counts those whose
    rank is predicted wrongly. `wrong` is their share in percent, and `ranks_off` the mean error.
    `used` is the strategy that gave the result, and `pairs` its number of constraints.
    Only a model for which TFM was solved has Theorem 3's `verdict` and the facts that follow it below.
    """

    def __init__(self, trained: Trained) -> None:
        fit = trained.fit
        self._trained = trained
        self._sides = sides(trained.ranks, len(trained.thresholds))
        self.J = fit.objective
        self.aa = fit.squared_norm
        self.penalty = fit.objective - fit.squared_norm
        self.width = 2 / np.sqrt(fit.squared_norm) if fit.squared_norm else np.inf
        self.a = fit.rule.direction.tolist()
        self.used = fit.strategy_used
        self.pairs = fit.n_pairs
        self.h = _by_threshold(trained.thresholds)
        self.low = _by_threshold(fit.intervals[:, 0])
        self.high = _by_threshold(fit.intervals[:, 1])
        self.support = fit.support.tolist()
        self.shifted = np.flatnonzero(trained.roles == _SHIFTED_ROLE).tolist()
        self.mistakes = int((trained.predicted != trained.data.ranks).sum())
        self.wrong = round(100 * self.mistakes / len(trained.data))
        self.ranks_off = float(np.abs(trained.predicted - trained.data.ranks).mean())
        self.score = trained.scores.tolist()
        if diagnosis := fit.diagnosis:
            self.verdict = diagnosis.verdict
            self.violators = diagnosis.violators.tolist()
            self.solves_ffm = diagnosis.solves_ffm
            self.shift = diagnosis.shift.tolist()
            self.allowed = diagnosis.allowed.tolist()
            self.excess = diagnosis.excess.tolist()

    def multiplier(self, index: int, i: int) -> float:
        return float(self._trained.fit.multipliers[index, i - 1])

    def slack(self, index: int, i: int) -> float:
        return float(self._trained.fit.slacks[index, i - 1])

    def loss(self, index: int, strategy: str) -> float:
        """Return what "tfm" or "ffm" would charge the object, at this model's score and thresholds."""
        loss = ObjectLoss(self._trained, index)
        return float(loss.losses(np.array([loss.score]), strategy)[0])

    def up(self, i: int, place: float, pairs: str | None = None) -> int:
        """Count the objects that push this threshold up, if it is held at the score `place`."""
        return round(votes(self._trained, i - 1, place, pairs).up.sum())

    def down(self, i: int, place: float, pairs: str | None = None) -> int:
        """Count the objects that push this threshold down, if it is held at the score `place`."""
        return round(votes(self._trained, i - 1, place, pairs).down.sum())

    @property
    def W(self) -> float:
        """The dual objective, Σ λ − ½ a·a."""
        return float(self._trained.fit.multipliers.sum() - self.aa / 2)

    def hears(self, i: int) -> int:
        """Count the objects that have a constraint at this threshold."""
        return int(self._counted_pairs[:, i - 1].sum())

    def free(self, i: int) -> list[int]:
        """Return the objects whose multiplier at this threshold is strictly between 0 and C/2."""
        multipliers = self._trained.fit.multipliers[:, i - 1]
        return list(np.flatnonzero((multipliers > 0) & (multipliers < self._trained.C / 2)).tolist())

    def full(self, i: int) -> list[int]:
        """Return the objects whose multiplier at this threshold is C/2."""
        multipliers = self._trained.fit.multipliers[:, i - 1]
        return list(np.flatnonzero(multipliers == self._trained.C / 2).tolist())

    def sum_g(self, objects: list[int], i: int) -> int:
        """Add +1 for each of the objects that belongs above this threshold, and −1 for each that belongs below."""
        return int(self._sides[objects, i - 1].sum())

    def sum_multipliers(self, objects: list[int], i: int) -> float:
        return float(self._trained.fit.multipliers[objects, i - 1].sum())

    def sum_scores(self, objects: list[int], i: int | None = None) -> float:
        """Add up the objects' scores. With a threshold, each is weighted by its multiplier there."""
        scores = self._trained.scores[objects]
        if i:
            scores = scores * self._trained.fit.multipliers[objects, i - 1]
        return float(scores.sum())

    def by_theorem(self, i: int) -> float:
        """Return the threshold as it follows from the multipliers alone."""
        trained = self._trained
        bounds = np.full(len(trained.data), trained.C / 2)
        multipliers = trained.fit.multipliers
        intervals = intervals_from_multipliers(trained.scores, self._sides, multipliers, bounds, self._counted_pairs)
        return float(intervals[i - 1].mean())

    @cached_property
    def _counted_pairs(self) -> Any:
        return counted_pairs(self._trained.ranks, len(self.h), self._trained.fit.pairs)


@dataclass(frozen=True)
class NewDataFacts:
    """The share of `wrong` ranks on new data, in percent, and the mean `ranks_off`."""

    wrong: int
    ranks_off: float


def _new_data_facts(points: Points, settings: Settings) -> NewDataFacts:
    rates = on_new_data(points, settings).rates
    return NewDataFacts(round(100 * rates.wrong), rates.ranks_off)


class Facts:
    """The facts about one scene, with its model under each strategy. `handles` place the student's own line."""

    def __init__(self, scene: Context, handles: Floats | None = None) -> None:
        self._scene = scene
        self._handles = handles
        self.n = len(scene.points.data)
        self.C = scene.settings.C
        self.kernel = scene.settings.kernel
        self.gamma = scene.settings.gamma
        self.strategy = scene.settings.strategy
        self.tug = scene.settings.tug

    @property
    def model(self) -> ModelFacts:
        """The model under the scene's own strategy."""
        return ModelFacts(trained_of(self._scene))

    @property
    def tfm(self) -> ModelFacts:
        return ModelFacts(trained_of(self._scene, "tfm"))

    @property
    def ffm(self) -> ModelFacts:
        return ModelFacts(trained_of(self._scene, "ffm"))

    @property
    def auto(self) -> ModelFacts:
        return ModelFacts(trained_of(self._scene, "auto"))

    @property
    def yours(self) -> ModelFacts:
        """The line that the student has placed."""
        if self._handles is None:
            raise InputError("Only a step with the view 'hand' has a line of the student's own.")
        return ModelFacts(hand.placed(trained_of(self._scene), self._handles))

    @property
    def same_rule(self) -> bool:
        """Whether TFM and FFM give the same rule."""
        return Comparison(trained_of(self._scene, "tfm"), trained_of(self._scene, "ffm")).same_rule

    @property
    def moved(self) -> int:
        """How many objects have moved; more than there are if any was added, removed or given another rank."""
        data = self._scene.points.data
        original = what_ifs.replay(self._scene.points.chain, self._scene.points.original)
        if not np.array_equal(data.ranks, original.ranks):
            return len(original) + 1
        return int((data.features != original.features).any(axis=1).sum())

    def new(self, method: str | None = None) -> "NewDataFacts":
        """Return a method's errors on new data, by default those of the scene's own strategy."""
        scene = self._scene
        settings = replace(scene.settings.for_fit, strategy=Choice(METHODS).read("new", method or self.strategy))
        seconds, memory = fit_cost(scene.points.data, settings)
        task = Task(_new_data_facts, (scene.points, settings), "Testing on new data", 2 * seconds, memory, cache_size=8)
        return scene.result(task)

    def at(self, **settings: Any) -> "Facts":
        """Return the facts about the same points under other settings."""
        return Facts(self._scene.at(self._scene.state.set(Settings, **settings)), self._handles)
