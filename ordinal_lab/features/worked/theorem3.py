"""The last step of a worked solution: each line of inequality (18)."""

import numpy as np

from ordinal_lab.engine.trained import Trained
from ordinal_lab.features.worked.formulas import Lines, Step, Term, equation
from ordinal_lab.features.worked.steps import h, is_small, numbers_for


def theorem3(truncated: Trained, is_aside: bool) -> Step:
    """Each line of (18). It `is_aside` if the other steps are FFM's."""
    diagnosis, m = truncated.diagnosis, len(truncated.thresholds)
    assert diagnosis is not None
    number, thresholds, slacks, lines = numbers_for(truncated), truncated.thresholds, truncated.fit.slacks, []
    for rank in range(m + 1):
        members = np.flatnonzero(truncated.ranks == rank)
        for symbol, own, upper in ((r"\delta'", rank, rank + 1), (r"\delta''", rank - 1, rank - 1)):
            if not 0 < upper < m:
                continue
            width = thresholds[upper] - thresholds[upper - 1]
            allowed = f"{number(thresholds[upper])} - {number.factor(thresholds[upper - 1])}"
            for j in members.tolist() if is_small(truncated) else [int(members[slacks[members, own].argmax()])]:
                fails = diagnosis.excess[j] > 0 and slacks[j, own] > width + 1e-9
                left = equation(Term(f"{{{symbol}}}_{{{j}}}", (j,)), Term(number(slacks[j, own]), (j,)))
                right = equation(f"{h(upper)} - {h(upper - 1)}", allowed, number(width))
                lines.append(
                    [*left, Term(">" if fails else r"\le"), *right, Term("", (j,), "fails" if fails else "holds")]
                )
    text = (
        r"With $\delta'$ an object's slack at the threshold above its rank $i$, and $\delta''$ at the one below, "
        r"inequality (18) asks for "
        r"$\delta' \le h_{i+2} - h_{i+1}$ and $\delta'' \le h_i - h_{i-1}$, wherever those thresholds exist."
    )
    text += " It tests TFM's solution, so these slacks and thresholds are TFM's." * is_aside
    text += " Only each rank's largest slack is written." * (not is_small(truncated))
    conclusion = {
        "equivalent": "Every line holds, so TFM's rule solves FFM too. The verdict is: equivalent.",
        "violated": "The thresholds are in order, but a line fails. The verdict is: violated.",
        "disordered": "A layer has a negative width, so the thresholds have crossed. The verdict is: disordered.",
    }[diagnosis.verdict]
    if not lines:
        conclusion = "With two ranks (18) has no lines: TFM and FFM are the same problem. The verdict is: equivalent."
    task = "" if is_aside else "Check each line of inequality (18), and give Theorem 3's verdict."
    return Step("Theorem 3", task, [text, Lines(lines), conclusion])
