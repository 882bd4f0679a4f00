"""The tug of war at a threshold: which objects push it up, and which push it down. See docs/methods.md."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_lab.engine.trained import Trained

# An object that rounding alone puts past its margin lies on it.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Tug:
    """The weight of each rank's objects that push, whose force is that times C/2. Those on a margin are not counted."""

    up: Floats
    down: Floats


def tug(trained: Trained, threshold: int, place: float, pairs: str | None = None) -> Tug:
    """With the direction held fixed and this threshold at `place`. `pairs` names the strategy, by default the fit's."""
    m, ranks = len(trained.thresholds), trained.ranks
    heard, side = counted_pairs(ranks, m, pairs or trained.fit.pairs)[:, threshold], np.where(ranks > threshold, 1, -1)
    pushes = heard & (side * (trained.scores - place) < 1 - ROUNDING)
    weights = np.ones(len(ranks)) if trained.data.weights is None else trained.data.weights
    up, down = (np.bincount(ranks, weights * (pushes & (side == sign)), m + 1).astype(float) for sign in (-1, 1))
    return Tug(up, down)


def ignored_shifts(truncated: Trained) -> Floats:
    """(N, m): the slack of each pair that TFM ignores, at TFM's own solution. If all are 0, it solves FFM too."""
    m, ranks = len(truncated.thresholds), truncated.ranks
    shifts = 1 - sides(ranks, m) * (truncated.scores[:, None] - truncated.thresholds)
    return np.where(~counted_pairs(ranks, m, "tfm") & (shifts > ROUNDING), shifts, 0.0)
