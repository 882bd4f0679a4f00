"""What is saved of a trained model: its model file, and its predictions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ordinal_core.data.description import Description
from ordinal_core.data.saved_model import Predictions, SavedModel
from ordinal_core.data.table.columns import Table
from ordinal_core.ordinal.proportional_odds import Calibration
from ordinal_core.ordinal.rule import KernelRule
from ordinal_lab.models.trained import Trained
from ordinal_lab.text import csv_bytes, distinct


def saved_model(trained: Trained, columns: Sequence[Description], calibration: Calibration | None = None) -> SavedModel:
    fit, data = trained.fit, trained.data
    training = {
        "strategy": trained.strategy,
        "strategy_used": fit.strategy_used,
        "C": trained.C,
        "objects": len(data),
        "objective": fit.objective,
        "verdict": fit.diagnosis.verdict if fit.diagnosis else None,
    }
    ranks = tuple(data.rank_names[rank] for rank in trained.present)
    return SavedModel(data.label, ranks, tuple(columns), trained.scaling, fit.rule, training, calibration)


def scene_model(trained: Trained) -> SavedModel:
    """The unnamed second axis of one-feature data is left out while nothing depends on it."""
    names, rule, scaling = trained.data.feature_names, trained.fit.rule, trained.scaling
    spans = [(float(values.min()), float(values.max())) for values in trained.data.features.T]
    columns = zip(distinct(name or "height" for name in names), spans, strict=True)
    model = saved_model(trained, [Description(name, unit="", span=span) for name, span in columns])
    if names[1] or trained.data.features[:, 1].any():
        return model
    if isinstance(rule, KernelRule):
        terms = rule.polynomial  # it has no power of a constant feature
        terms = terms and replace(
            terms, centre=terms.centre[:1], scale=terms.scale[:1], exponents=terms.exponents[:, :1]
        )
        rule = replace(rule, centre=rule.centre[:, :1], polynomial=terms)
    else:
        rule = replace(rule, direction=rule.direction[:1], centre=rule.centre[:1])
    scaling = replace(scaling, centre=scaling.centre[:1], scale=scaling.scale[:1])
    return replace(model, descriptions=model.descriptions[:1], scaling=scaling, rule=rule)


def prediction_columns(model: SavedModel, found: Predictions) -> dict[str, list[Any]]:
    """For every row of a table. One that cannot be used keeps its place, and its `problem` says why."""
    lines, problems = found.rows.table.lines.tolist(), dict(found.rows.dropped())
    for marked, says in ((found.far, "is far from the training rows"), (found.filled, "was filled in")):
        for name, rows in marked.items():
            for line in found.rows.table.lines[rows].tolist():
                problems[line] = "; ".join(filter(None, [problems.get(line), f"'{name}' {says}"]))
    numbers = {"score": found.scores}
    if found.probabilities is not None:
        numbers |= {f"P({rank})": column for rank, column in zip(model.ranks, found.probabilities.T, strict=True)}
    return {
        "line": lines,
        "predicted": found.ranks.tolist(),
        **{name: np.ma.masked_array(values, ~found.rows.usable).tolist() for name, values in numbers.items()},
        "problem": [problems.get(line, "") for line in lines],
    }


def with_cells(columns: dict[str, list[Any]], table: Table | None) -> bytes:
    """A CSV of these columns, and then the table's own."""
    own = table.columns if table else ()
    values = [*columns.values(), *(column.cells.to_pylist() for column in own)]
    return csv_bytes(distinct([*columns, *(column.name for column in own)]), zip(*values, strict=True))


def training_predictions(trained: Trained, model: SavedModel, table: Table) -> dict[str, list[Any]]:
    """For every row of the training file, with or without a label. The excess is TFM's, if TFM was solved."""
    data, diagnosis, columns = trained.data, trained.diagnosis, prediction_columns(model, model.predictions(table))
    ranks, excess = np.full((2, len(table)), None, dtype=object)
    used = np.isin(table.lines, np.asarray(data.lines))
    ranks[used] = np.array(data.rank_names, dtype=object)[data.ranks]
    excess[used] = diagnosis.excess if diagnosis else None
    first = {"line": [], "rank": ranks.tolist(), "score": [], "predicted": [], "excess": excess.tolist()}
    return first | columns
