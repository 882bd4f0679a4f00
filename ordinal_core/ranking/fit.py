"""A trained Ranking SVM."""

from dataclasses import dataclass

from ordinal_core.arrays import Floats, Ints
from ordinal_core.solvers.problem import certification_warning


@dataclass(frozen=True, eq=False)
class RankingFit:
    """The optimum of ½ w·w + C Σ τ μ ξ.

    `better`, `worse`, `weights` (τ μ), `multipliers` and `slacks` have one entry per pair.
    """

    direction: Floats
    better: Ints
    worse: Ints
    weights: Floats
    multipliers: Floats
    slacks: Floats
    objective: float
    duality_gap: float
    exact: bool

    @property
    def certification_warning(self) -> str | None:
        return certification_warning(self.exact, self.duality_gap)
