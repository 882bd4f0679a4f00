"""Train both strategies over the whole range of C."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.engine.comparison import Sweep
from ordinal_lab.engine.trained import Trained
from ordinal_lab.engine.training import train_data
from ordinal_lab.state.scene import Points, Settings

Judged = tuple[float, str]
C_STEPS = (*(float(f"{digit}e{power}") for power in range(-4, 6) for digit in (1, 2, 3, 5)), 1e6)
NEAR = 1.002


def sweep(points: Points, settings: Settings, progress: Callable[[float], object] | None = None) -> Sweep:
    verdicts: list[str] = []
    paths: dict[str, list[Floats]] = {"tfm": [], "ffm": []}
    for C in C_STEPS:
        for strategy, path in paths.items():
            trained = train_data(points.data, points.scaling, replace(settings, strategy=strategy, C=C, solver="auto"))
            path.append(_positions(trained))
            if trained.fit.diagnosis:
                verdicts.append(trained.fit.diagnosis.verdict)
        if progress:
            progress(len(verdicts) / len(C_STEPS))
    judge = partial(_verdict, points, replace(settings, strategy="tfm", solver="auto"))
    changes = [turn for ends in pairwise(zip(C_STEPS, verdicts, strict=True)) for turn in _changes(judge, *ends)]
    return Sweep(np.array(C_STEPS), verdicts, {strategy: np.array(path) for strategy, path in paths.items()}, changes)


def _verdict(points: Points, settings: Settings, C: float) -> str:
    diagnosis = train_data(points.data, points.scaling, replace(settings, C=C)).fit.diagnosis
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
