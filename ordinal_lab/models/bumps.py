"""A kernel model's score as a sum of bumps: one gλ K(x, z) for each support object x."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.ordinal.pairs import sides
from ordinal_core.ordinal.rule import KernelRule
from ordinal_lab.models.trained import Trained


@dataclass(frozen=True, eq=False)
class Bumps:
    """A kernel model's score as a sum of bumps, one at each support object."""

    trained: Trained

    @cached_property
    def heights(self) -> Floats:
        """Each object's Σ gλ over the thresholds."""
        trained = self.trained
        return (sides(trained.ranks, len(trained.thresholds)) * trained.fit.multipliers).sum(axis=1)

    @cached_property
    def order(self) -> Ints:
        """The objects that have a bump, in the order in which they are added: hills and dips in turn, largest first."""
        if self.trained.is_linear:
            return np.zeros(0, dtype=np.intp)
        by_size = np.argsort(-np.abs(self.heights), kind="stable")
        hills, dips = (by_size[sign * self.heights[by_size] > 0] for sign in (1, -1))
        turns = np.concatenate([np.arange(len(hills)), np.arange(len(dips))])
        return np.concatenate([hills, dips])[np.argsort(turns, kind="stable")]

    def sum_at(self, points: Floats, objects: Ints) -> Floats:
        """Add up the bumps of these objects at each point."""
        rule = self.trained.rule
        assert isinstance(rule, KernelRule)
        if len(objects) == 0:
            return np.zeros(len(points))
        scaled = self.trained.scaling.apply
        return rule.kernel.expansion(scaled(points), scaled(self.trained.data.features[objects]), self.heights[objects])
