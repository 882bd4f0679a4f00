"""How two fits of the same points differ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Ints
from ordinal_core.errors import counted
from ordinal_lab.models.explain import VERDICT_NAMES, Verdict
from ordinal_lab.models.trained import Model, Online, Trained, object_name, rank_in_words
from ordinal_lab.text import apart, number

_ROLES = ("does not need it", "has it on a margin", "pays for its shift")


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two models of the same objects, and where they differ."""

    left: Model
    right: Model

    @cached_property
    def differing(self) -> Ints:
        return np.flatnonzero(self.left.predicted != self.right.predicted)

    @cached_property
    def angle(self) -> float | None:
        """The angle between the directions in degrees, or None unless both have one direction in the same space."""
        left, right = self.left, self.right
        lacks_direction = any(side.is_flat or not side.has_score for side in (left, right))
        if lacks_direction or left.is_linear != right.is_linear:
            return None
        if isinstance(left, Trained) and isinstance(right, Trained) and not left.is_linear:
            product = left.rule.direction @ right.rule.project(left.rule.centre)
            cosine = product / np.sqrt(left.fit.squared_norm * right.fit.squared_norm)
            return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))
        a, b = (side.rule.direction / np.linalg.norm(side.rule.direction) for side in (self.left, self.right))
        return float(np.degrees(2 * np.arctan2(np.linalg.norm(a - b), np.linalg.norm(a + b))))

    @property
    def same_rule(self) -> bool:
        if not (self.left.has_score and self.right.has_score):
            return False
        pairs = ((self.left.scores, self.right.scores), (self.left.thresholds, self.right.thresholds))
        return all(np.allclose(one, other, rtol=1e-9, atol=1e-9) for one, other in pairs)

    def object_summary(self, index: int) -> str:
        """Say what each of the two models makes of one object."""
        data = self.left.data
        sentences = (
            f"{side.name} predicts {rank_in_words(data.rank_names[side.predicted[index]])}"
            + (f", and {_ROLES[side.roles[index]]}" if isinstance(side, Trained) else "")
            for side in (self.left, self.right)
        )
        own = rank_in_words(data.rank_names[data.ranks[index]])
        return f"{object_name(data, index).capitalize()} is {own}. {'. '.join(sentences)}."

    def verdict(self) -> Verdict:
        """Say in one sentence how the two models differ."""
        by_method = {side.strategy: side for side in (self.left, self.right) if isinstance(side, Trained)}
        differ = f"predictions differ on {len(self.differing):,} of {counted(len(self.left.data), 'object')}"
        diagnosis = by_method["tfm"].fit.diagnosis if by_method.keys() == {"tfm", "ffm"} else None
        if diagnosis is None:
            remarkable = max(
                (self.right, self.left),
                key=lambda side: (bool(side.remark), side.is_flat, isinstance(side, Online)),
            )
            if remarkable.remark:
                return Verdict(
                    "warning" if remarkable.strategy == "margins" and remarkable.is_flat else "neutral",
                    remarkable.name,
                    f"{remarkable.remark} The two methods' {differ}.",
                )
            return Verdict("neutral", f"{self.left.name} and {self.right.name}", f"their {differ}.")
        if len(self.left.thresholds) == 1:
            return Verdict("neutral", "One SVM", "with two ranks, TFM and FFM are the same problem.")
        if diagnosis.verdict == "equivalent":
            if self.same_rule:
                return Verdict("good", "Equivalent", "Theorem 3 holds, and both strategies give the same rule.")
            reason = "the directions agree, but FFM's intervals are narrower, so a midpoint differs"
            return Verdict("good", "Equivalent", f"{reason}, and {differ}.")
        headline = VERDICT_NAMES[diagnosis.verdict]
        tone = "alarm" if diagnosis.verdict == "disordered" else "warning"
        if diagnosis.solves_ffm:
            reason = "Theorem 3 fails at TFM's midpoints, but other optimal thresholds pass, and the directions agree."
            return Verdict(tone, headline, reason)
        if self.same_rule:
            reason = "Theorem 3 fails, yet both give the same rule, since its condition is sufficient, not necessary."
            return Verdict(tone, headline, reason)
        outcome = f"and {differ}" if len(self.differing) else "yet they give each object the same rank"
        return Verdict(tone, headline, f"TFM is not FFM here: {self._difference(list(by_method.values()))}, {outcome}.")

    def _difference(self, sides: list[Trained]) -> str:
        """Name the plainest way in which two rules that are not the same differ."""
        flat = [side.name for side in sides if side.is_flat]
        if len(flat) == 1:
            return f"only {flat[0]}'s best direction is a = 0"
        if self.angle is None or np.allclose(self.left.scores, self.right.scores, rtol=1e-9, atol=1e-9):
            return "they agree on the direction, but not on the thresholds"
        if self.angle > 1e-5:
            return f"their directions are {number(self.angle, 1) if self.angle >= 0.1 else 'less than 0.1'}° apart"
        one, other = apart(*(2 / np.sqrt(side.fit.squared_norm) for side in sides))
        return f"they point the same way, but {self.left.name}'s margin is {one} wide and {self.right.name}'s {other}"
