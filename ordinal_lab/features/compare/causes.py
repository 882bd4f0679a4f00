"""The objects that make TFM differ from FFM, and what becomes of them in FFM's solution."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.forces import ignored_shifts
from ordinal_lab.models.trained import Trained


@dataclass(frozen=True, eq=False)
class Causes:
    """The objects that TFM's solution shifts at a threshold which ignores them, the largest shift first.

    For each there is that threshold, its shift there, and whether it pushes that threshold in FFM's solution.
    """

    objects: Ints
    thresholds: Ints
    shifts: Floats
    pushes_in_ffm: Bools

    @property
    def explanation(self) -> str:
        pushing = int(self.pushes_in_ffm.sum())
        verb = "pushes" if pushing == 1 else "push"
        return (
            "In TFM's solution each lies on the wrong side of the margin of a threshold that does not listen to it. "
            f"FFM listens to them and finds a solution of its own, in which {pushing:,} of them {verb} that threshold. "
            "The largest shift comes first."
        )


def causes_of(pair: Comparison) -> Causes | None:
    """Return the causes, or None unless the pair is TFM and FFM and TFM's direction does not solve FFM."""
    models = {side.strategy: side for side in (pair.left, pair.right) if isinstance(side, Trained)}
    if models.keys() != {"tfm", "ffm"}:
        return None
    diagnosis = models["tfm"].diagnosis
    shifts = ignored_shifts(models["tfm"])
    if diagnosis is None or diagnosis.solves_ffm or not shifts.any():
        return None
    largest = shifts.max(axis=1)
    objects = np.argsort(-largest, kind="stable")[: np.count_nonzero(largest)]
    thresholds = shifts[objects].argmax(axis=1)
    return Causes(objects, thresholds, largest[objects], models["ffm"].fit.multipliers[objects, thresholds] > 0)
