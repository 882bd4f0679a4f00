"""Theorem 3 of Tatarchuk, Kurakin and Mottl, which tells whether a solution of TFM also solves FFM.

Under the truncated fixed margin strategy (TFM) a threshold counts only its two neighbouring ranks, and under the full
one (FFM) all ranks. The two agree if every object passes the paper's inequality (18): its slack at a threshold of its
own rank, which the paper calls its shift, must not exceed the gap from that threshold to the next one beyond.
"""

from dataclasses import dataclass

import numpy as np

from ordinal_core.arrays import Floats, Ints

MAX_PRINTED = 5


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Inequality (18) at TFM's reported thresholds. Per-object arrays have one entry for each row of X.

    Attributes:
        verdict: "equivalent", "violated" or "disordered".
        violators: Indices of the objects that break (18).
        excess: By how much each object breaks it; 0 if it passes.
        shift: Each object's slack in the tighter of its two inequalities; NaN if neither applies to it.
        allowed: The most that this inequality allows: the gap between the neighbouring rank's two thresholds.
        side: +1 if this inequality is about the threshold above the object's rank, −1 below, 0 if none.
        disordered: Each i with thresholds[i] > thresholds[i + 1].
        tied: Each i with thresholds[i] == thresholds[i + 1].
        thresholds: TFM's thresholds, which under "auto" are not the model's.
        orderable: Whether TFM also has optimal thresholds that are in order.
        solves_ffm: Whether any of TFM's optimal thresholds pass (18), even if the reported ones do not.
    """

    verdict: str
    violators: Ints
    excess: Floats
    shift: Floats
    allowed: Floats
    side: Ints
    disordered: Ints
    tied: Ints
    thresholds: Floats
    orderable: bool
    solves_ffm: bool

    def __repr__(self) -> str:
        """Show a summary, and a table of the worst violators."""
        thresholds = ", ".join(f"{h:.4g}" for h in self.thresholds)
        crossed = "".join(f"; h{i + 1} > h{i + 2}" for i in self.disordered)
        text = [
            f"Theorem 3: {self.verdict}",
            f"TFM's thresholds: {thresholds}{crossed}",
            f"violators: {len(self.violators):,} of {len(self.excess):,} objects",
        ]
        worst = self.violators[np.argsort(-self.excess[self.violators], kind="stable")[:MAX_PRINTED]]
        if len(worst):
            text.append(f"{'object':>8}{'shift':>10}{'allowed':>10}{'excess':>10}")
        for j in worst:
            text.append(f"{j:>8}{self.shift[j]:>10.4g}{self.allowed[j]:>10.4g}{self.excess[j]:>10.4g}")
        if len(worst) < len(self.violators):
            text.append(f"and {len(self.violators) - len(worst):,} more, in .violators")
        return "\n".join(text)


def inequality_sides(ranks: Ints, slacks: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """Compute both sides of (18), each (2, N): first δ′ ≤ h_(i+2) − h_(i+1), then δ″ ≤ h_i − h_(i−1).

    Where a rank has no such inequality, the allowance is infinite.
    """
    m = len(thresholds)
    objects = np.arange(len(ranks))
    gaps = thresholds[1:] - thresholds[:-1]
    widths = np.concatenate([[np.inf, np.inf], gaps, [np.inf, np.inf]])  # rank i's gap is at i + 1
    shifts = [slacks[objects, np.minimum(ranks, m - 1)], slacks[objects, np.maximum(ranks - 1, 0)]]
    return np.array(shifts), np.array([widths[ranks + 2], widths[ranks]])


def diagnose(
    ranks: Ints,
    weights: Floats | None,
    slacks: Floats,
    thresholds: Floats,
    *,
    origin: float,
    tolerance: float,
    orderable: bool,
    solves_ffm: bool,
) -> Diagnosis:
    """Check (18) for a TFM solution whose thresholds are measured from `origin`."""
    shifts, allowances = inequality_sides(ranks, slacks, thresholds)
    if weights is not None:
        allowances[:, weights == 0] = np.inf
    upward_excess, downward_excess = shifts - allowances
    upward = upward_excess >= downward_excess
    shift = np.where(upward, shifts[0], shifts[1])
    allowed = np.where(upward, allowances[0], allowances[1])
    excess = shift - allowed
    excess[excess <= tolerance] = 0.0
    is_applicable = np.isfinite(allowed)
    violators = excess.nonzero()[0]
    widths = thresholds[1:] - thresholds[:-1]
    disordered = (widths < 0).nonzero()[0]
    if len(disordered):
        verdict = "disordered"
    elif len(violators):
        verdict = "violated"
    else:
        verdict = "equivalent"
    return Diagnosis(
        verdict=verdict,
        violators=violators,
        excess=excess,
        shift=np.where(is_applicable, shift, np.nan),
        allowed=np.where(is_applicable, allowed, np.nan),
        side=np.where(upward, 1, -1) * is_applicable,
        disordered=disordered,
        tied=(widths == 0).nonzero()[0],
        thresholds=thresholds + origin,
        orderable=orderable,
        solves_ffm=solves_ffm,
    )
