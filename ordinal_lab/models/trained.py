"""Trained models together with their training points. Figures and explanations are made from these."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ordinal.fit import OrdinalFit
from ordinal_core.ordinal.rule import KernelRule, Rule, layer_edges, rank_of, vote_heights
from ordinal_core.ordinal.theorem3 import Diagnosis, inequality_sides
from ordinal_lab.text import shortened


@dataclass(frozen=True, eq=False)
class Problem:
    """The input of the method `strategy`, which is called `name` on screen.

    A model knows only ranks that have objects: its rank i is the data's rank `present[i]`.
    """

    data: Dataset
    scaling: Scaling
    strategy: str
    name: str
    C: float
    present: Ints

    @cached_property
    def ranks(self) -> Ints:
        return self.present.searchsorted(self.data.ranks)

    def as_keywords(self) -> dict[str, Any]:
        """Return the problem's fields as keyword arguments for a model's constructor."""
        return {each.name: getattr(self, each.name) for each in fields(Problem)}

    def rank_name(self, rank: int) -> str:
        """Return the name of one of the model's ranks, for use in a sentence."""
        return rank_in_words(self.data.rank_names[self.present[rank]])


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(Problem):
    """A rule on these points. Only a `Trained` one is an optimum, with multipliers, slacks and a certificate.

    `remark` is what a page should say about a method other than FFM and TFM.
    """

    remark: str = ""

    @property
    def rule(self) -> Rule:
        raise NotImplementedError

    @property
    def diagnosis(self) -> Diagnosis | None:
        return None

    @property
    def certification_warning(self) -> str | None:
        return None

    @property
    def is_linear(self) -> bool:
        return not isinstance(self.rule, KernelRule)

    @cached_property
    def is_flat(self) -> bool:
        """Whether a = 0, so that there are no boundaries."""
        return self.rule.is_flat

    @property
    def has_score(self) -> bool:
        """Whether one score decides every rank."""
        return True

    @property
    def boundary_name(self) -> str:
        return "hyperplane" if self.is_linear else "boundary"

    def heights(self, features: Floats) -> Floats:
        """Return the (N, m) heights above the boundaries. They fall along a row, and the rank counts those ≥ 0."""
        return self.project(features)[:, None] - layer_edges(self.thresholds)[1:-1]

    @cached_property
    def scores(self) -> Floats:
        return self.project(self.data.features)

    @cached_property
    def grid_scores(self) -> dict[bytes, Floats]:
        """A cache of a kernel's scores on the figures' grid, by frame. They cost as much as a fit."""
        return {}

    @cached_property
    def predicted(self) -> Ints:
        return self.present[rank_of(self.scores, self.thresholds)]

    @property
    def thresholds(self) -> Floats:
        return self.rule.thresholds

    def project(self, features: Floats) -> Floats:
        return self.rule.project(self.scaling.apply(features))

    def predict(self, features: Floats) -> Ints:
        return self.present[rank_of(self.project(features), self.thresholds)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Trained(Model):
    """A model that is the optimum of its problem, with multipliers, slacks and a certificate."""

    fit: OrdinalFit

    @property
    def rule(self) -> Rule:
        return self.fit.rule

    @property
    def diagnosis(self) -> Diagnosis | None:
        return self.fit.diagnosis

    @property
    def certification_warning(self) -> str | None:
        return self.fit.certification_warning

    @cached_property
    def roles(self) -> Ints:
        """Each object's role: 0 outside every margin, 1 a support object on a margin, 2 shifted."""
        return np.where(self.largest_slacks > 0, 2, self.on_margin)

    @cached_property
    def outvoted(self) -> Ints:
        """The ranks between two thresholds whose optimal values are all in the wrong order."""
        intervals = self.fit.intervals
        is_reversed = (intervals[1:, 1] < intervals[:-1, 0]) & (self.fit.pairs == "tfm")
        return is_reversed.nonzero()[0] + 1

    @cached_property
    def inequality_sides(self) -> tuple[Floats, Floats]:
        """The two sides of Theorem 3's inequalities for each object. Only a model of TFM has them."""
        assert self.diagnosis is not None
        return inequality_sides(self.ranks, self.fit.slacks, self.diagnosis.thresholds)

    @cached_property
    def largest_slacks(self) -> Floats:
        return self.fit.slacks.max(axis=1)

    @cached_property
    def on_margin(self) -> Bools:
        """Whether each object is a support object on some margin. It may also be shifted at another threshold."""
        return np.logical_or.reduce((self.fit.multipliers > 0) & (self.fit.slacks == 0), axis=1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Voting(Trained):
    """An ensemble. Its `fit` gathers the members' thresholds, multipliers and slacks; it has no one score."""

    members: tuple[Trained, ...] = ()

    @property
    def has_score(self) -> bool:
        return False

    def heights(self, features: Floats) -> Floats:
        return vote_heights([member.fit.rule for member in self.members], self.scaling.apply(features))

    def predict(self, features: Floats) -> Ints:
        return self.present[(self.heights(features) >= 0).sum(axis=1)]

    @cached_property
    def predicted(self) -> Ints:
        return self.predict(self.data.features)


@dataclass(frozen=True, eq=False, kw_only=True)
class Uncertified(Model):
    """A rule that has no margins, and so no multipliers or certificate."""

    current: Rule

    @property
    def rule(self) -> Rule:
        return self.current


@dataclass(frozen=True, eq=False, kw_only=True)
class Online(Uncertified):
    """PRank after `step` of its `steps` corrections, the last of them for the object `corrected`."""

    step: int
    steps: int
    corrected: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Classifying(Model):
    """A classifier, which knows no order. `votes` maps features to an (N, ranks) array, whose largest entry wins.

    Its boundary i lies between the places where a rank up to i wins and those where a higher one does.
    """

    votes: Callable[[Floats], Floats]
    has_linear_votes: bool = False

    @property
    def is_linear(self) -> bool:
        return False

    @cached_property
    def is_flat(self) -> bool:
        return False

    @property
    def has_score(self) -> bool:
        return False

    @property
    def thresholds(self) -> Floats:
        return np.zeros(len(self.present) - 1)

    def heights(self, features: Floats) -> Floats:
        votes = self.votes(self.scaling.apply(features))
        best_up_to = np.maximum.accumulate(votes, axis=1)
        best_from = np.maximum.accumulate(votes[:, ::-1], axis=1)[:, ::-1]
        return best_from[:, 1:] - best_up_to[:, :-1]

    def predict(self, features: Floats) -> Ints:
        return self.present[self.votes(self.scaling.apply(features)).argmax(axis=1)]

    @cached_property
    def predicted(self) -> Ints:
        return self.predict(self.data.features)


def rank_in_words(name: str) -> str:
    """Return a rank's name for use in a sentence, such as rank 2 or “high”."""
    return f"rank {name}" if name.isdigit() else f"“{shortened(name, 40)}”"


def object_name(data: Dataset, index: int) -> str:
    """Return an object's name for use in a sentence: its line if it came from a file, or else its index."""
    line = 0 if data.lines is None else data.lines[index]
    return f"line {line}" if line else f"object {index}"
