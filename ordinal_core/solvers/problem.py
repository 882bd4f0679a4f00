"""The weighted-hinge problem, a solver's estimate of its optimum, and its solution."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.solvers.rows import Rows

CERTIFIED_GAP = 1e-8


@dataclass(frozen=True)
class HingeProblem:
    """Minimise ½ a·a + Σ bound_k max(0, target_k − r_k·z) over z = (a, h).

    Only the direction a is regularised. The dual maximises target·λ − ½ a·a over
    0 ≤ λ ≤ bound with Rᵀλ = (a, 0). `start` is a point near the optimum, if one is known.
    """

    rows: Rows
    bounds: Floats
    targets: Floats
    start: Floats | None = None

    def shortfalls(self, point: Floats) -> Floats:
        """Compute target − r·z, which is positive where a row violates its margin and negative where it clears it."""
        margins = self.rows.apply(point)
        return np.subtract(self.targets, margins, out=margins)


@dataclass(frozen=True)
class Estimate:
    """A point near the optimum, with a guess of the multipliers that belong at a bound."""

    point: Floats
    multipliers: Floats
    at_zero: Bools
    at_bound: Bools


@dataclass(frozen=True)
class Solution:
    """A solver's result. `exact` says that the optimality conditions hold, to within `tolerance` of a margin."""

    point: Floats
    multipliers: Floats
    exact: bool
    tolerance: float

    def direction(self, magnitudes: Floats) -> Floats:
        """Return the direction a, or zeros if a = Σ λr has cancelled and only rounding error is left.

        `magnitudes` holds the largest absolute value of each feature.
        """
        direction = self.point[: len(magnitudes)]
        noise = 1e-13 + min(1e-8, 1e-15 * self.multipliers.sum() * (magnitudes @ magnitudes))
        return direction if np.abs(direction) @ magnitudes > noise else np.zeros(len(magnitudes))


def certification_warning(exact: bool, gap: float, affected: str = "support objects") -> str | None:
    """Return a warning if the fit is not certified optimal, and otherwise None."""
    if exact and gap <= CERTIFIED_GAP:
        return None
    return (
        f"This fit could not be certified as the exact optimum (relative duality gap {gap:.1e}), "
        f"so its {affected} may be off. Standardise the features or choose a less extreme C."
    )


def certify(
    squared_norm: float, infeasibility: float, bounds: Floats, multipliers: Floats, shortfalls: Floats, tolerance: float
) -> tuple[Floats, float, float]:
    """Compute the slacks, the objective and the relative duality gap of a primal and a dual point.

    The gap is summed from its non-negative parts, so nothing large cancels; `infeasibility` is the
    part owed to Rᵀλ ≠ (a, 0). Slacks within `tolerance` are reported as 0, and that is charged too.
    """
    slacks = np.maximum(shortfalls, 0.0)
    tiny = ((shortfalls > 0) & (shortfalls <= tolerance)).nonzero()[0]
    dropped = bounds[tiny] @ slacks[tiny]
    largest = slacks[tiny].max(initial=0.0)
    slacks[tiny] = 0.0
    loss = bounds @ slacks
    objective = float(0.5 * squared_norm + loss)
    if not objective > 0:
        return slacks, objective, float("inf")
    gap = abs(loss - multipliers @ shortfalls) + infeasibility
    # Either pay for those slacks, or widen every margin by the largest, which costs a share of twice that.
    return slacks, objective, float(gap / objective + min(dropped / objective, 2 * largest))
