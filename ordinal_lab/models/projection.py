"""Projecting data with more than two features onto a plane."""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Scaling
from ordinal_core.ordinal.rule import Rule
from ordinal_lab.models.trained import Trained

AXES = ("score f(x)", "widest direction across the score")


def widest_across(centred: Floats, along: Floats) -> Floats:
    """Return each point's coordinate in the direction of largest variance that is orthogonal to `along`."""
    unit = along / (np.linalg.norm(along) or 1.0)
    sample = centred[:: 1 + len(centred) // 20_000]
    sample = sample - np.outer(sample @ unit, unit)
    spreads, directions = np.linalg.eigh(sample.T @ sample)
    widest = directions[:, -1] * np.sign(directions[np.abs(directions[:, -1]).argmax(), -1])
    if spreads[-1] <= 1e-20 * len(sample) * np.abs(centred).max() ** 2:  # what is left is only rounding
        return np.zeros(len(centred))
    return centred @ widest


def projected(trained: Trained) -> Trained:
    """Project a fit onto two axes: the score, in the file's units, and the widest direction orthogonal to it.

    Hyperplanes are then exact vertical lines, however many features there are.
    """
    fit = trained.fit
    scaled = trained.scaling.apply(trained.data.features)
    scaled -= scaled.mean(axis=0)
    # A kernel's direction is not among the features; the one that follows its scores best stands in.
    along = fit.rule.direction if trained.is_linear else np.linalg.lstsq(scaled, trained.scores)[0]
    across = widest_across(scaled, np.asarray(along, float))
    offset = trained.scaling.offset(fit.rule)

    data = replace(trained.data, features=np.column_stack([trained.scores + offset, across]), feature_names=AXES)
    direction = np.zeros(2) if fit.rule.is_flat else np.array([1.0, 0.0])
    rule = Rule(direction, np.zeros(2), fit.rule.thresholds + offset)
    diagnosis = replace(fit.diagnosis, thresholds=fit.diagnosis.thresholds + offset) if fit.diagnosis else None
    fit = replace(fit, rule=rule, intervals=fit.intervals + offset, diagnosis=diagnosis)
    return replace(trained, data=data, scaling=Scaling.none(2), fit=fit)
