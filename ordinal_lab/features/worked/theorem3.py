"""The last step of a worked solution: each line of inequality (18)."""

import operator

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.features.worked.arithmetic import MOST_EXTRA_DIGITS, formula, worked_out
from ordinal_lab.features.worked.formulas import Line, Lines, Numbers, Step, Term, equation
from ordinal_lab.features.worked.steps import h, is_small, numbers_for
from ordinal_lab.models.trained import Trained


def _inequality(number: Numbers, name: Term, slack: float, thresholds: Floats, upper: int, fails: bool) -> Line:
    """A slack against the width of the layer below the `upper` threshold, with the digits that show which is larger."""
    top, bottom = thresholds[upper], thresholds[upper - 1]
    for extra in range(MOST_EXTRA_DIGITS + 1):
        shift = number.finer(extra).printed(slack)
        difference, width = worked_out(number.finer(extra), formula("# - @", operator.sub, top, bottom), top - bottom)
        if (shift.value > width.value) == fails:
            break
    left = equation(name, Term(shift.tex, name.objects))
    right = equation(f"{h(upper)} - {h(upper - 1)}", difference, width.tex)
    return [*left, Term(">" if fails else r"\le"), *right, Term("", name.objects, "fails" if fails else "holds")]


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
            for j in members.tolist() if is_small(truncated) else [int(members[slacks[members, own].argmax()])]:
                fails = diagnosis.excess[j] > 0 and slacks[j, own] > width + 1e-9
                name = Term(f"{{{symbol}}}_{{{j}}}", (j,))
                lines.append(_inequality(number, name, slacks[j, own], thresholds, upper, bool(fails)))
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
