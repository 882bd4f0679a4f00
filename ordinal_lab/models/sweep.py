"""Training one strategy over the whole range of C, and finding where TFM's verdict changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ordinal.fit import Starts
from ordinal_core.solvers.refusal import UnsolvedError
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.fields import C_STEPS
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import plain

VerdictAtC = tuple[float, str]
# The significant digits of the C at which a verdict starts.
CHANGE_DIGITS = 4


@dataclass(frozen=True)
class Sweep:
    """One strategy's results at every step of the C slider.

    `paths` are the hyperplanes at each of `C_STEPS`, as distances from the data's centre along a. For TFM, `bands`
    lists each C at which a verdict starts, with that verdict. The model was trained at exactly that C, which is a short
    decimal, so typing it gives that verdict.
    """

    paths: Floats
    bands: list[VerdictAtC]

    def verdict_at(self, C: float) -> str:
        for start, verdict in reversed(self.bands):
            if start <= C:
                return verdict
        return self.bands[0][1]

    def value_near(self, C: float) -> float:
        """Return the nearest slider step with the same verdict as `C`, or else the roundest number with it."""
        C = min(max(C, C_STEPS[0]), C_STEPS[-1])
        changes = [change for change, _ in self.bands[1:]]
        start = max((change for change in changes if change <= C), default=C_STEPS[0])
        end = min((change for change in changes if change > C), default=np.inf)
        if steps := [step for step in C_STEPS if start <= step < end]:
            return min(steps, key=lambda step: max(step / C, C / step))
        for digits in range(1, CHANGE_DIGITS + 1):
            middle = _rounded_middle(start, end, digits)
            if start <= middle < end:
                return middle
        return start

    @property
    def summary(self) -> str:
        """TFM's verdict from the smallest C to the largest."""
        changes = [f", {verdict} from C = {plain(C)}" for C, verdict in self.bands[1:]]
        return f"TFM is {self.bands[0][1]} at {'the smallest' if changes else 'every'} C{''.join(changes)}."


def sweep(data: Dataset, scaling: Scaling, settings: Settings, report: Report = unreported) -> Sweep:
    """Train at every step of the C slider, and then locate each change of TFM's verdict between two steps."""
    paths = []
    verdicts = []
    starts: Starts = {}
    for C in C_STEPS:
        try:
            trained = train_strategy(data, scaling, replace(settings, C=C), starts)
        except UnsolvedError:
            paths.append(np.full(len(np.unique(data.ranks)) - 1, np.nan))
            continue
        paths.append(_positions(trained))
        if trained.diagnosis:
            verdicts.append((C, trained.diagnosis.verdict))
        report(len(paths) / len(C_STEPS))
    verdict_of = partial(_verdict, data, scaling, settings, starts)
    bands = verdicts[:1]
    for low, high in pairwise(verdicts):
        bands += _changes(verdict_of, low, high)
    return Sweep(np.array(paths), bands)


def _verdict(data: Dataset, scaling: Scaling, settings: Settings, starts: Starts, C: float) -> str:
    diagnosis = train_strategy(data, scaling, replace(settings, C=C), starts).fit.diagnosis
    assert diagnosis is not None
    return diagnosis.verdict


def _changes(verdict_of: Callable[[float], str], low: VerdictAtC, high: VerdictAtC) -> list[VerdictAtC]:
    """Find each C above `low` at which a new verdict starts, by bisection among numbers of `CHANGE_DIGITS` digits.

    Where the verdict at both ends is the same, it is taken to hold between them.
    """
    if low[1] == high[1]:
        return []
    C = _rounded_middle(low[0], high[0], CHANGE_DIGITS)
    if not low[0] < C < high[0]:
        return [high]
    try:
        middle = C, verdict_of(C)
    except UnsolvedError:
        return [high]
    return _changes(verdict_of, low, middle) + _changes(verdict_of, middle, high)


def _rounded_middle(low: float, high: float, digits: int) -> float:
    """Return the geometric mean, rounded to so many significant digits."""
    return float(f"{(low * high) ** 0.5:.{digits}g}")


def _positions(trained: Trained) -> Floats:
    """Return the thresholds as distances from the data's centre, which can be compared across values of C."""
    if trained.fit.rule.is_flat:
        return np.full(len(trained.thresholds), np.nan)
    return (trained.thresholds - trained.scores.mean()) / np.sqrt(trained.fit.squared_norm)
