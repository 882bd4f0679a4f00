"""Exporting a trained model: its model file, and its predictions as CSV."""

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
    """Turn a fit and the description of its columns into a model that can be saved."""
    fit = trained.fit
    data = trained.data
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
    """Turn a scene's fit into a model that can be saved. The padding of one-feature data is left out if it is all 0."""
    names = trained.data.feature_names
    rule = trained.fit.rule
    scaling = trained.scaling
    spans = [(float(values.min()), float(values.max())) for values in trained.data.features.T]
    columns = zip(distinct(name or "height" for name in names), spans, strict=True)
    model = saved_model(trained, [Description(name, unit="", span=span) for name, span in columns])
    if names[1] or trained.data.features[:, 1].any():
        return model
    if isinstance(rule, KernelRule):
        terms = rule.polynomial  # it has no power of a constant feature
        if terms is not None:
            terms = replace(terms, centre=terms.centre[:1], scale=terms.scale[:1], exponents=terms.exponents[:, :1])
        rule = replace(rule, centre=rule.centre[:, :1], polynomial=terms)
    else:
        rule = replace(rule, direction=rule.direction[:1], centre=rule.centre[:1])
    scaling = replace(scaling, centre=scaling.centre[:1], scale=scaling.scale[:1])
    return replace(model, descriptions=model.descriptions[:1], scaling=scaling, rule=rule)


def prediction_columns(model: SavedModel, predictions: Predictions) -> dict[str, list[Any]]:
    """Return the predictions as columns. A row that cannot be used is included, and its `problem` says why."""
    lines = predictions.rows.table.lines.tolist()
    problems = dict(predictions.rows.dropped())
    for marked, remark in ((predictions.far, "is far from the training rows"), (predictions.filled, "was filled in")):
        for name, rows in marked.items():
            for line in predictions.rows.table.lines[rows].tolist():
                problem = f"'{name}' {remark}"
                problems[line] = f"{problems[line]}; {problem}" if problems.get(line) else problem
    numbers = {"score": predictions.scores}
    if predictions.probabilities is not None:
        for rank, column in zip(model.ranks, predictions.probabilities.T, strict=True):
            numbers[f"P({rank})"] = column
    return {
        "line": lines,
        "predicted": predictions.ranks.tolist(),
        **{name: np.ma.masked_array(values, ~predictions.rows.usable).tolist() for name, values in numbers.items()},
        "problem": [problems.get(line, "") for line in lines],
    }


def with_cells(columns: dict[str, list[Any]], table: Table | None) -> bytes:
    """Write these columns as CSV, followed by the table's columns if there is a table."""
    table_columns = table.columns if table else ()
    values = [*columns.values(), *(column.cells.tolist() for column in table_columns)]
    return csv_bytes(distinct([*columns, *(column.name for column in table_columns)]), zip(*values, strict=True))


def training_predictions(trained: Trained, model: SavedModel, table: Table) -> dict[str, list[Any]]:
    """Return the prediction columns for every row of the training file, with its rank and its excess.

    Rows without a label are included. The excess is TFM's, and is empty unless TFM was solved.
    """
    data = trained.data
    diagnosis = trained.diagnosis
    columns = prediction_columns(model, model.predictions(table))
    ranks, excess = np.full((2, len(table)), None, dtype=object)
    used = np.isin(table.lines, np.asarray(data.lines))
    ranks[used] = np.array(data.rank_names, dtype=object)[data.ranks]
    excess[used] = diagnosis.excess if diagnosis else None
    # The empty entries only fix the order of the columns.
    first = {"line": [], "rank": ranks.tolist(), "score": [], "predicted": [], "excess": excess.tolist()}
    return first | columns
