"""A method's errors, in training and on new data, over a range of C or of γ."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ordinal_core.errors import InputError
from ordinal_lab.models.errors import ErrorCurve, on_training_data
from ordinal_lab.models.methods import METHODS, model_settings, train_method
from ordinal_lab.models.new_data import on_new_data
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings


@dataclass(frozen=True)
class Swept:
    """A setting's name on screen, and the values at which the errors are measured."""

    symbol: str
    steps: tuple[float, ...]


def _ones_and_threes(lowest_power: int, highest_power: int) -> tuple[float, ...]:
    values = [float(f"{digit}e{power}") for power in range(lowest_power, highest_power) for digit in (1, 3)]
    return (*values, float(f"1e{highest_power}"))


SWEPT = {"C": Swept("C", _ones_and_threes(-3, 4)), "gamma": Swept("γ", _ones_and_threes(-3, 3))}


def error_curves(
    points: Points, methods: tuple[Settings, ...], setting: str, report: Report = unreported
) -> list[ErrorCurve]:
    """Train and test each method at every step of one setting."""
    steps = SWEPT[setting].steps
    curves = [ErrorCurve(METHODS[each.strategy].name, [], [], []) for each in methods]
    for done, value in enumerate(steps, 1):
        for curve, method in zip(curves, methods, strict=True):
            settings = method.updated({setting: value})
            with suppress(InputError):
                model = train_method(points.weighted, points.scaling, model_settings(points, settings))
                curve.new.append(on_new_data(points, settings, model).rates)
                curve.training.append(on_training_data(points, model).rates)
                curve.values.append(value)
        report(done / len(steps))
    if not any(curve.values for curve in curves):
        raise InputError("No model can be trained on these points, so there are no errors to draw.")
    return curves


def nearest_step(setting: str, power: float) -> float:
    """Return the measured value of a setting that is nearest to 10 to this power."""
    return min(SWEPT[setting].steps, key=lambda step: abs(np.log10(step) - power))
