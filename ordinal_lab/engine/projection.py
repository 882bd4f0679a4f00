"""Two coordinates for data that has other features than two numbers."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.data.rank_order import known_order
from ordinal_core.ordinal.rule import Rule
from ordinal_lab.engine.trained import Trained

if TYPE_CHECKING:
    from ordinal_core.data.selection import Prepared  # the reader's libraries are slow to import

AXES = ("score f(x)", "widest direction across the score")


def two_columns(prepared: "Prepared") -> Dataset:
    """One number per chosen column. Text answers are numbered in their known order, or else by their mean rank."""
    data, columns, names, start = prepared.dataset, [], [], 0
    for encoder in prepared.encoders:
        block = data.features[:, start : start + len(encoder.feature_names)]
        start += block.shape[1]
        if encoder.kind != "text":
            columns.append(block[:, 0])
            names.append(encoder.column if encoder.kind == "number" else f"{encoder.column} (days since 1970)")
            continue
        ordered = known_order(encoder.levels) is not None
        keys = np.arange(block.shape[1]) if ordered else data.ranks @ block / block.sum(axis=0)
        columns.append(block @ np.argsort(np.argsort(keys, kind="stable")))
        names.append(f"{encoder.column} (answers numbered {'in order' if ordered else 'by mean rank'})")
    return replace(data, features=np.column_stack(columns), feature_names=tuple(names))


def widest_across(centred: Floats, along: Floats) -> Floats:
    """Each point's coordinate in the widest direction orthogonal to `along`."""
    unit, sample = along / (np.linalg.norm(along) or 1.0), centred[:: 1 + len(centred) // 20_000]
    sample = sample - np.outer(sample @ unit, unit)
    spreads, directions = np.linalg.eigh(sample.T @ sample)
    widest = directions[:, -1] * np.sign(directions[np.abs(directions[:, -1]).argmax(), -1])
    return centred @ widest * (spreads[-1] > 1e-20 * len(sample) * np.abs(centred).max() ** 2)


def projected(trained: Trained) -> Trained:
    """The same fit on two axes: the score, in the file's own units, and the widest direction orthogonal to it.

    Hyperplanes are then exact vertical lines, however many features there are.
    """
    fit, scaled = trained.fit, trained.scaling.apply(trained.data.features)
    scaled -= scaled.mean(axis=0)
    # A kernel's direction is not among the features; the one that follows its scores best stands in.
    along = fit.rule.direction if trained.is_linear else np.linalg.lstsq(scaled, trained.scores)[0]
    across, offset = widest_across(scaled, np.asarray(along, float)), trained.scaling.offset(fit.rule)

    data = replace(trained.data, features=np.column_stack([trained.scores + offset, across]), feature_names=AXES)
    rule = Rule(np.array([float(not fit.rule.is_flat), 0.0]), np.zeros(2), fit.rule.thresholds + offset)
    diagnosis = replace(fit.diagnosis, thresholds=fit.diagnosis.thresholds + offset) if fit.diagnosis else None
    fit = replace(fit, rule=rule, intervals=fit.intervals + offset, diagnosis=diagnosis)
    return replace(trained, data=data, scaling=Scaling.none(2), fit=fit)
