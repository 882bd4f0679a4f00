"""One strategy over the whole range of C, and where TFM's verdict turns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.ordinal.fit import Starts
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.fields import C_STEPS
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import plain

Judged = tuple[float, str]
# The significant digits of the C at which a verdict starts.
TURN_DIGITS = 4


@dataclass(frozen=True)
class Sweep:
    """`paths` are the hyperplanes at each of `C_STEPS`, as distances from the data's centre along a.

    For TFM, `bands` holds each C from which a verdict holds, with that verdict. Each of these was trained
    at exactly that C, which is a short decimal, so typing it gives that verdict.
    """

    paths: Floats
    bands: list[Judged]

    def verdict_at(self, C: float) -> str:
        return next((verdict for start, verdict in reversed(self.bands) if start <= C), self.bands[0][1])

    def value_near(self, C: float) -> float:
        """The slider's nearest step that has the verdict of `C`; where there is none, the roundest number that has."""
        C, turns = min(max(C, C_STEPS[0]), C_STEPS[-1]), [turn for turn, _ in self.bands[1:]]
        start = max((turn for turn in turns if turn <= C), default=C_STEPS[0])
        end = min((turn for turn in turns if turn > C), default=np.inf)
        if steps := [step for step in C_STEPS if start <= step < end]:
            return min(steps, key=lambda step: max(step / C, C / step))
        for digits in range(1, TURN_DIGITS + 1):
            middle = _rounded_middle(start, end, digits)
            if start <= middle < end:
                return middle
        return start

    @property
    def summary(self) -> str:
        """TFM's verdict from the smallest C to the largest."""
        turns = [f", {verdict} from C = {plain(C)}" for C, verdict in self.bands[1:]]
        return f"TFM is {self.bands[0][1]} at {'the smallest' if turns else 'every'} C{''.join(turns)}."


def sweep(data: Dataset, scaling: Scaling, settings: Settings, report: Report = unreported) -> Sweep:
    paths, verdicts = [], []
    starts: Starts = {}
    for C in C_STEPS:
        trained = train_strategy(data, scaling, replace(settings, C=C), starts)
        paths.append(_positions(trained))
        verdicts += [(C, trained.diagnosis.verdict)] if trained.diagnosis else []
        report(len(paths) / len(C_STEPS))
    judge = partial(_verdict, data, scaling, settings, starts)
    return Sweep(
        np.array(paths), verdicts[:1] + [turn for ends in pairwise(verdicts) for turn in _changes(judge, *ends)]
    )


def _verdict(data: Dataset, scaling: Scaling, settings: Settings, starts: Starts, C: float) -> str:
    diagnosis = train_strategy(data, scaling, replace(settings, C=C), starts).fit.diagnosis
    assert diagnosis is not None
    return diagnosis.verdict


def _changes(judge: Callable[[float], str], low: Judged, high: Judged) -> list[Judged]:
    """Each C above `low` at which a new verdict starts, by bisection among the numbers of `TURN_DIGITS` digits.

    Where the verdict at both ends is the same, it is taken to hold between them.
    """
    if low[1] == high[1]:
        return []
    C = _rounded_middle(low[0], high[0], TURN_DIGITS)
    if not low[0] < C < high[0]:
        return [high]
    middle = C, judge(C)
    return _changes(judge, low, middle) + _changes(judge, middle, high)


def _rounded_middle(low: float, high: float, digits: int) -> float:
    """The middle on a logarithmic axis, to so many significant digits."""
    return float(f"{(low * high) ** 0.5:.{digits}g}")


def _positions(trained: Trained) -> Floats:
    """Thresholds grow with |a|; as distances they can be compared from one C to the next."""
    if trained.fit.rule.is_flat:
        return np.full(len(trained.thresholds), np.nan)
    return (trained.thresholds - trained.scores.mean()) / np.sqrt(trained.fit.squared_norm)
