"""What a lesson's text and checks may ask of the real model. Thresholds count from 1, as in the paper."""

from functools import cached_property
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.thresholds import intervals_from_multipliers
from ordinal_lab.engine.page import Context
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.stories import hand
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.forces import votes
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.scene import Settings


class _ByThreshold(dict[int, float]):
    def __missing__(self, key: object) -> float:
        raise InputError(f"there is no threshold {key}. They count from 1 to {len(self)}")


class ModelFacts:
    def __init__(self, trained: Trained) -> None:
        fit, found = trained.fit, trained.fit.diagnosis
        self._trained, self._sides = trained, sides(trained.ranks, len(trained.thresholds))
        self.J, self.aa, self.penalty = fit.objective, fit.squared_norm, fit.objective - fit.squared_norm
        self.width = 2 / np.sqrt(fit.squared_norm) if fit.squared_norm else np.inf
        self.a, self.used, self.pairs = fit.rule.direction.tolist(), fit.strategy_used, fit.n_pairs
        self.h, self.low, self.high = (
            _ByThreshold(enumerate(part.tolist(), 1)) for part in (trained.thresholds, *fit.intervals.T)
        )
        self.support, self.shifted = fit.support.tolist(), np.flatnonzero(trained.roles == 2).tolist()
        self.mistakes, self.score = int((trained.predicted != trained.data.ranks).sum()), trained.scores.tolist()
        if found:
            self.verdict, self.violators, self.solves_ffm = found.verdict, found.violators.tolist(), found.solves_ffm
            self.shift, self.allowed, self.excess = found.shift.tolist(), found.allowed.tolist(), found.excess.tolist()

    def multiplier(self, index: int, i: int) -> float:
        return float(self._trained.fit.multipliers[index, i - 1])

    def slack(self, index: int, i: int) -> float:
        return float(self._trained.fit.slacks[index, i - 1])

    def up(self, i: int, place: float, pairs: str | None = None) -> int:
        """How many objects push this threshold up, if it is held at that place."""
        return round(votes(self._trained, i - 1, place, pairs).up.sum())

    def down(self, i: int, place: float, pairs: str | None = None) -> int:
        return round(votes(self._trained, i - 1, place, pairs).down.sum())

    @property
    def W(self) -> float:
        return float(self._trained.fit.multipliers.sum() - self.aa / 2)

    def hears(self, i: int) -> int:
        return int(self._counted[:, i - 1].sum())

    def free(self, i: int) -> list[int]:
        """The objects whose multiplier at this threshold is strictly between 0 and C/2."""
        values = self._trained.fit.multipliers[:, i - 1]
        return list(np.flatnonzero((values > 0) & (values < self._trained.C / 2)).tolist())

    def full(self, i: int) -> list[int]:
        return list(np.flatnonzero(self._trained.fit.multipliers[:, i - 1] == self._trained.C / 2).tolist())

    def sum_g(self, objects: list[int], i: int) -> int:
        return int(self._sides[objects, i - 1].sum())

    def sum_multipliers(self, objects: list[int], i: int) -> float:
        return float(self._trained.fit.multipliers[objects, i - 1].sum())

    def sum_scores(self, objects: list[int], i: int | None = None) -> float:
        """Each weighted by its multiplier at threshold i, if that is given."""
        return float(
            (self._trained.scores[objects] * (self._trained.fit.multipliers[objects, i - 1] if i else 1)).sum()
        )

    def by_theorem(self, i: int) -> float:
        trained = self._trained
        bounds = np.full(len(trained.data), trained.C / 2)
        return float(
            intervals_from_multipliers(trained.scores, self._sides, trained.fit.multipliers, bounds, self._counted)[
                i - 1
            ].mean()
        )

    @cached_property
    def _counted(self) -> Any:
        return counted_pairs(self._trained.ranks, len(self.h), self._trained.fit.pairs)


class Facts:
    """One scene under each strategy. `handles` are those of the student's own line, if there is one."""

    def __init__(self, scene: Context, handles: Floats | None = None) -> None:
        self._scene, self._handles = scene, handles
        self.C, self.n, self.kernel = scene.settings.C, len(scene.points.data), scene.settings.kernel
        self.strategy, self.tug = scene.settings.strategy, scene.settings.tug

    @property
    def model(self) -> ModelFacts:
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
        if self._handles is None:
            raise InputError("Only a step with the view 'hand' has a line of the student's own.")
        return ModelFacts(hand.placed(trained_of(self._scene), self._handles))

    @property
    def same_rule(self) -> bool:
        return Comparison(trained_of(self._scene, "tfm"), trained_of(self._scene, "ffm")).same_rule

    @property
    def moved(self) -> int:
        """How many objects have moved; more than there are if any was added, removed or given another rank."""
        data, original = self._scene.points.data, self._scene.points.original
        if not np.array_equal(data.ranks, original.ranks):
            return len(original) + 1
        return int((data.features != original.features).any(axis=1).sum())

    def at(self, **settings: Any) -> "Facts":
        return Facts(self._scene.at(self._scene.state.set(Settings, **settings)), self._handles)
