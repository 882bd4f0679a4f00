"""A trained multi-class model: linear classifiers, and a code that turns their outputs into a class."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.multiclass.codes import closeness
from ordinal_core.solvers.problem import certification_warning


@dataclass(frozen=True, eq=False)
class CodeFit:
    """The classifiers' `weights`, (L, d), and their `code`, which is the identity in Crammer and Singer's model.

    Columns trained apart have (N, L) `multipliers` and `slacks`. Trained jointly, an object has one
    slack, (N, 1), and a multiplier for each rival class, (N, K).
    """

    code: Floats
    weights: Floats
    intercepts: Floats
    multipliers: Floats
    slacks: Floats
    objective: float
    duality_gap: float
    exact: bool

    def outputs(self, features: Floats) -> Floats:
        """Compute each column's output, (N, L).

        The optimum often puts an object exactly on a line, so an output within rounding of 0 is set to 0.
        """
        outputs = features @ self.weights.T + self.intercepts
        return np.where(np.abs(outputs) > self._rounding(features), outputs, 0.0)

    def _rounding(self, features: Floats) -> Floats:
        return 2e-14 * (np.abs(features) @ np.abs(self.weights).max(axis=0) + np.abs(self.intercepts).max())[:, None]

    def closeness(self, features: Floats, decoding: str) -> Floats:
        """Score each class, (N, K).

        Classes can tie exactly at the optimum, so a value within rounding of the largest is set equal to it.
        """
        values = closeness(self.code, self.outputs(features), decoding)
        if decoding == "hamming":
            return values
        best = values.max(axis=1, keepdims=True)
        tolerance = len(self.weights) * (self._rounding(features) + 1e-15 * np.abs(best))
        return np.where(values >= best - tolerance, best, values)

    @property
    def is_support(self) -> Bools:
        return self.multipliers.max(axis=1) > 0

    @property
    def support(self) -> Ints:
        return np.flatnonzero(self.is_support)

    @property
    def certification_warning(self) -> str | None:
        return certification_warning(self.exact, self.duality_gap)
