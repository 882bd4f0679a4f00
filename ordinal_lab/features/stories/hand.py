"""A line that the student places by two handles: one on the line, and one on its upper margin."""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_core.ordinal.pairs import sides
from ordinal_core.ordinal.rule import Rule
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.points import Points, own_points


def handles_of(points: Points) -> Points:
    """Return the handles as two objects, so that they are dragged like any others. They start out poorly placed."""
    features = points.data.features
    middle = features.mean(axis=0).round(1)
    handles = np.array([middle, middle + np.array([0, 0.3 * np.ptp(features[:, 1])]).round(1)])
    handle_points = own_points(Dataset(handles, np.arange(2), ("", ""), ("line", "margin")), standardize=False)
    return replace(handle_points, lineage=f"handles on {points.lineage}")


def placed(optimum: Trained, handles: Floats) -> Trained:
    """Return the student's line as a model on the data of the `optimum`, with its objective at the same C."""
    on_line, on_margin = optimum.scaling.apply(handles)
    to_margin = on_margin - on_line
    direction = to_margin / (to_margin @ to_margin or 1.0)
    rule = Rule(direction, on_line, np.array([direction @ on_line]))
    scores = rule.project(optimum.scaling.apply(optimum.data.features))
    slacks = np.maximum(0.0, 1.0 - sides(optimum.ranks, 1) * (scores[:, None] - rule.thresholds))
    squared_norm = float(direction @ direction)
    fit = replace(
        optimum.fit,
        rule=rule,
        intervals=np.tile(rule.thresholds, (1, 2)),
        multipliers=np.zeros_like(slacks),
        slacks=slacks,
        objective=squared_norm + optimum.C * float(slacks.sum()),
        squared_norm=squared_norm,
        diagnosis=None,
    )
    return replace(optimum, fit=fit)
