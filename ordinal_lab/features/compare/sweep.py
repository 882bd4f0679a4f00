"""Train both strategies over the whole range of C."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_lab.engine.methods import train_strategy
from ordinal_lab.engine.tasks import Report, unreported
from ordinal_lab.engine.trained import Trained
from ordinal_lab.state.fields import C_STEPS
from ordinal_lab.state.scene import Settings

Judged = tuple[float, str]
NEAR = 1.002


@dataclass(frozen=True)
class Sweep:
    """For each C: TFM's verdict, and each strategy's hyperplanes as distances from the data's centre along a.

    `changes` holds each C at which the verdict turns, with the verdict above it.
    """

    values: Floats
    verdicts: list[str]
    paths: dict[str, Floats]
    changes: list[tuple[float, str]]

    def value_near(self, C: float) -> float:
        """The slider's nearest step that has the verdict of `C`; where there is none, the roundest number that has."""
        C, turns = min(max(C, C_STEPS[0]), C_STEPS[-1]), [turn for turn, _ in self.changes]
        low = max((turn * NEAR for turn in turns if turn <= C), default=C_STEPS[0])
        high = min((turn / NEAR for turn in turns if turn > C), default=C_STEPS[-1])
        if steps := [step for step in C_STEPS if low <= step <= high]:
            return min(steps, key=lambda step: max(step / C, C / step))
        middle = (low * high) ** 0.5
        return next((each for digits in range(4) if low <= (each := float(f"{middle:.{digits}e}")) <= high), middle)

    @property
    def summary(self) -> str:
        """TFM's verdict from the smallest C to the largest."""
        turns = [f", {verdict} from C = {float(f'{C:.3g}'):,.10g}" for C, verdict in self.changes]
        return f"TFM is {self.verdicts[0]} at {'the smallest' if turns else 'every'} C{''.join(turns)}."


def sweep(data: Dataset, scaling: Scaling, settings: Settings, report: Report = unreported) -> Sweep:
    verdicts: list[str] = []
    paths: dict[str, list[Floats]] = {"tfm": [], "ffm": []}
    for C in C_STEPS:
        for strategy, path in paths.items():
            trained = train_strategy(data, scaling, replace(settings, strategy=strategy, C=C, solver="auto"))
            path.append(_positions(trained))
            if trained.fit.diagnosis:
                verdicts.append(trained.fit.diagnosis.verdict)
        report(len(verdicts) / len(C_STEPS))
    judge = partial(_verdict, data, scaling, replace(settings, strategy="tfm", solver="auto"))
    changes = [turn for ends in pairwise(zip(C_STEPS, verdicts, strict=True)) for turn in _changes(judge, *ends)]
    return Sweep(np.array(C_STEPS), verdicts, {strategy: np.array(path) for strategy, path in paths.items()}, changes)


def _verdict(data: Dataset, scaling: Scaling, settings: Settings, C: float) -> str:
    diagnosis = train_strategy(data, scaling, replace(settings, C=C)).fit.diagnosis
    assert diagnosis is not None
    return diagnosis.verdict


def _changes(judge: Callable[[float], str], low: Judged, high: Judged) -> list[Judged]:
    """By bisection, to within the factor `NEAR`. Where the verdict at both ends is the same, it is taken to hold."""
    if low[1] == high[1]:
        return []
    C = (low[0] * high[0]) ** 0.5
    if high[0] <= NEAR * low[0]:
        return [(C, high[1])]
    middle = C, judge(C)
    return _changes(judge, low, middle) + _changes(judge, middle, high)


def _positions(trained: Trained) -> Floats:
    """Thresholds grow with |a|; as distances they can be compared from one C to the next."""
    if trained.fit.rule.is_flat:
        return np.full(len(trained.thresholds), np.nan)
    return (trained.thresholds - trained.scores.mean()) / np.sqrt(trained.fit.squared_norm)
