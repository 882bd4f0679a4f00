"""The result of training an ordinal SVM."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.ordinal.rule import Rule
from ordinal_core.ordinal.theorem3 import Diagnosis
from ordinal_core.solvers.problem import certification_warning
from ordinal_core.solvers.warm_start import Start

# Warm starts, keyed by the strategy and by the edges of the ranks among the sorted objects.
Starts = dict[tuple[str, tuple[int, ...]], Start]


@dataclass(frozen=True, eq=False)
class OrdinalFit:
    """The optimum of J = a·a + C Σ w δ over the pairs of `pairs`: "ffm", "tfm" or "explicit".

    `strategy_used` names the solve that gave the direction: "auto" can answer FFM's problem with
    TFM's solve. `multipliers` and `slacks` are (N, m), and exactly 0 for pairs outside or unused.
    `starts` let a similar problem begin at this optimum.
    """

    rule: Rule
    intervals: Floats
    multipliers: Floats
    slacks: Floats
    objective: float
    squared_norm: float
    duality_gap: float
    exact: bool
    pairs: str
    n_pairs: int
    strategy_used: str
    diagnosis: Diagnosis | None = None
    half_widths: Floats | float = 1.0
    starts: Starts = field(default_factory=dict)

    @cached_property
    def margins(self) -> Floats:
        """The scores at which each threshold's two margins lie, (m, 2)."""
        return np.array([self.rule.thresholds - self.half_widths, self.rule.thresholds + self.half_widths]).T

    @property
    def support(self) -> Ints:
        return np.flatnonzero(self.multipliers.max(axis=1) > 0)

    @property
    def certification_warning(self) -> str | None:
        return certification_warning(self.exact, self.duality_gap, "support objects and verdict")
