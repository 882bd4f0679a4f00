"""The last step of a worked solution: each line of inequality (18)."""

import operator

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.features.worked.arithmetic import MAX_EXTRA_DIGITS, formula, worked_out
from ordinal_lab.features.worked.formulas import Line, Lines, Numbers, Step, Term, equation
from ordinal_lab.features.worked.steps import h, is_small, numbers_for
from ordinal_lab.models.trained import Trained


def _inequality(number: Numbers, name: Term, slack: float, thresholds: Floats, upper: int, fails: bool) -> Line:
    """Compare a slack with the width of the layer below the `upper` threshold, with enough digits to tell."""
    top, bottom = thresholds[upper], thresholds[upper - 1]
    for extra in range(MAX_EXTRA_DIGITS + 1):
        shift = number.finer(extra).printed(slack)
        difference, width = worked_out(number.finer(extra), formula("# - @", operator.sub, top, bottom), top - bottom)
        if (shift.value > width.value) == fails:
            break
    left = equation(name, Term(shift.tex, name.objects))
    right = equation(f"{h(upper)} - {h(upper - 1)}", difference, width.tex)
    return [*left, Term(">" if fails else r"\le"), *right, Term("", name.objects, "fails" if fails else "holds")]


def theorem3(truncated: Trained, is_aside: bool) -> Step:
    """Return the step that checks each line of (18). `is_aside` means that the other steps are FFM's."""
    diagnosis = truncated.diagnosis
    assert diagnosis is not None
    number = numbers_for(truncated)
    thresholds = truncated.thresholds
    slacks = truncated.fit.slacks
    m = len(thresholds)
    lines = []
    for rank in range(m + 1):
        members = np.flatnonzero(truncated.ranks == rank)
        for symbol, adjacent, upper in ((r"\delta'", rank, rank + 1), (r"\delta''", rank - 1, rank - 1)):
            if not 0 < upper < m:
                continue
            width = thresholds[upper] - thresholds[upper - 1]
            written = members.tolist() if is_small(truncated) else [int(members[slacks[members, adjacent].argmax()])]
            for j in written:
                fails = diagnosis.excess[j] > 0 and slacks[j, adjacent] > width + 1e-9
                name = Term(f"{{{symbol}}}_{{{j}}}", (j,))
                lines.append(_inequality(number, name, slacks[j, adjacent], thresholds, upper, bool(fails)))
    text = (
        r"With $\delta'$ an object's slack at the threshold above its rank $i$, and $\delta''$ at the one below, "
        r"inequality (18) asks for "
        r"$\delta' \le h_{i+2} - h_{i+1}$ and $\delta'' \le h_i - h_{i-1}$, wherever those thresholds exist."
    )
    if is_aside:
        text += " It tests TFM's solution, so these slacks and thresholds are TFM's."
    if not is_small(truncated):
        text += " Only each rank's largest slack is written."
    conclusion = {
        "equivalent": "Every line holds, so TFM's rule solves FFM too. The verdict is: equivalent.",
        "violated": "The thresholds are in order, but a line fails. The verdict is: violated.",
        "disordered": "A layer has a negative width, so the thresholds have crossed. The verdict is: disordered.",
    }[diagnosis.verdict]
    if not lines:
        conclusion = "With two ranks (18) has no lines: TFM and FFM are the same problem. The verdict is: equivalent."
    task = "" if is_aside else "Check each line of inequality (18), and give Theorem 3's verdict."
    return Step("Theorem 3", task, [text, Lines(lines), conclusion])
