"""Minimise a sum of hinges as a function of one threshold."""

from typing import NamedTuple

import numpy as np

from ordinal_core.arrays import Floats

# Up to this many terms, a plain running sum is off by a tenth of the tolerance for a flat slope at most.
_FEW_TERMS = 900


def _running_sums(terms: Floats) -> Floats:
    """Return the running sums, corrected by each addition's rounding error, which Knuth's TwoSum gives exactly."""
    sums = terms.cumsum()
    if len(terms) > _FEW_TERMS:
        before = sums[:-1]
        added = sums[1:] - before
        errors = (before - (sums[1:] - added)) + (terms[1:] - added)
        sums[1:] += errors.cumsum()
    return sums


class Loss(NamedTuple):
    """A convex, piecewise linear loss. Its slope starts at −`descent`, and grows by a weight at each breakpoint."""

    breakpoints: Floats
    weights: Floats
    descent: float

    def minimising_interval(self) -> tuple[float, float]:
        """Find the ends of the interval on which the loss is least."""
        order = self.breakpoints.argsort()
        slopes = np.concatenate([[0.0], _running_sums(self.weights[order])]) - self.descent
        places = np.concatenate([[-np.inf], self.breakpoints[order], [np.inf]])
        rounding = 1e-12 * max(abs(self.descent), self.weights.min())
        return places[slopes.searchsorted(-rounding)], places[slopes.searchsorted(rounding, side="right")]
