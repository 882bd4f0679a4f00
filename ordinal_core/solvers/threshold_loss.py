"""Minimise a sum of hinges as a function of one threshold."""

from typing import NamedTuple

import numpy as np

from ordinal_core.arrays import Floats


class Loss(NamedTuple):
    """A convex, piecewise linear loss. Its slope starts at −`descent`, and grows by a weight at each breakpoint."""

    breakpoints: Floats
    weights: Floats
    descent: float

    def minimising_interval(self) -> tuple[float, float]:
        """Find the ends of the interval on which the loss is least."""
        order = self.breakpoints.argsort()
        slopes = np.concatenate([[0.0], self.weights[order].cumsum(dtype=np.longdouble)]) - self.descent
        places = np.concatenate([[-np.inf], self.breakpoints[order], [np.inf]])
        rounding = 1e-12 * max(abs(self.descent), self.weights.min())
        return places[slopes.searchsorted(-rounding)], places[slopes.searchsorted(rounding, side="right")]
