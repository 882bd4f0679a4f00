"""One object's loss as a function of its score, under TFM and under FFM, at a model's thresholds."""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.rule import rank_of
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import Trained, object_name
from ordinal_lab.text import apart, joined, number, threshold_name

# Two losses that differ by no more than this are equal, as the two sides of (18) often are.
_TOLERANCE = 1e-7


@dataclass(frozen=True)
class ObjectLoss:
    """The losses that the object `index` would have at other scores, if the model stayed as it is."""

    trained: Trained
    index: int

    @property
    def rank(self) -> int:
        return int(self.trained.ranks[self.index])

    @property
    def score(self) -> float:
        return float(self.trained.scores[self.index])

    def _hinges(self, scores: Floats, strategy: str) -> Floats:
        """Return the slack at each threshold for each score, and 0 where the strategy ignores the pair."""
        thresholds = self.trained.thresholds
        rank = np.array([self.rank])
        slacks = np.maximum(0, 1 - sides(rank, len(thresholds)) * (scores[:, None] - thresholds))
        return slacks * counted_pairs(rank, len(thresholds), strategy)

    def losses(self, scores: Floats, strategy: str) -> Floats:
        return self._hinges(scores, strategy).sum(axis=1)

    def ranks_off(self, scores: Floats) -> Floats:
        present = self.trained.present
        return np.abs(present[rank_of(scores, self.trained.thresholds)] - present[self.rank]).astype(float)

    @property
    def verdict(self) -> Verdict:
        """Say what each strategy charges the object, and why."""
        name = object_name(self.trained.data, self.index).capitalize()
        score = np.array([self.score])
        truncated, full = (self._hinges(score, strategy)[0] for strategy in ("tfm", "ffm"))
        if len(self.trained.thresholds) == 1:
            return Verdict("neutral", name, f"its hinge loss is {number(full.sum())}, never less than its error.")
        further = np.flatnonzero(full - truncated > _TOLERANCE).tolist()
        diagnosis = self.trained.diagnosis if self.trained.strategy == "tfm" else None
        if further:
            own, other = apart(truncated.sum(), full.sum())
            ignored = joined([threshold_name(i) for i in further])
            reason = f"TFM charges it {own}, and FFM {other} by adding its slack at {ignored}"
            return Verdict("warning", name, f"{reason}, so (18) fails." if diagnosis else f"{reason}.")
        reason = f"TFM and FFM both charge it {number(full.sum())}"
        if diagnosis and diagnosis.excess[self.index] > 0:
            return Verdict("neutral", name, f"{reason}. It fails (18) only because two thresholds have crossed.")
        return Verdict("neutral", name, f"{reason}, so (18) holds for it." if diagnosis else f"{reason}.")
