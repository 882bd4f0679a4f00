"""What is saved of a trained model: its model file, and its predictions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ordinal_core.data.encoders import Encoder
from ordinal_core.data.saved_model import SavedModel
from ordinal_core.data.table.columns import Table
from ordinal_lab.engine.trained import Trained
from ordinal_lab.text import csv_bytes, distinct


def saved_model(trained: Trained, encoders: Sequence[Encoder]) -> SavedModel:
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
    return SavedModel(data.label, ranks, tuple(encoders), trained.scaling, fit.rule, training)


def scene_model(trained: Trained) -> SavedModel:
    """The unnamed second axis of one-feature data is left out while nothing depends on it."""
    names, rule, scaling = trained.data.feature_names, trained.fit.rule, trained.scaling
    model = saved_model(trained, [Encoder(name) for name in distinct(name or "height" for name in names)])
    if names[1] or trained.data.features[:, 1].any():
        return model
    rule = (
        replace(rule, direction=rule.direction[:1], centre=rule.centre[:1])
        if trained.is_linear
        else replace(rule, centre=rule.centre[:, :1])
    )
    scaling = replace(scaling, centre=scaling.centre[:1], scale=scaling.scale[:1])
    return replace(model, encoders=model.encoders[:1], scaling=scaling, rule=rule)


def predictions_csv(trained: Trained, table: Table | None = None) -> bytes:
    """Each training row by its line, then its cells in `table`.

    Scores are in the file's own units; the excess is TFM's, if TFM was solved."""
    data, diagnosis = trained.data, trained.fit.diagnosis
    names = np.array(data.rank_names, dtype=object)
    columns = (
        np.arange(len(data)) if data.lines is None else data.lines,
        names[data.ranks],
        trained.scores + trained.scaling.offset(trained.fit.rule),
        names[trained.predicted],
        diagnosis.excess if diagnosis else np.full(len(data), ""),
    )
    header = ("line", "rank", "score", "predicted", "excess")
    rows = table.lines.searchsorted(columns[0]) if table else None
    own = {column.name: column.cells.take(rows).to_pylist() for column in table.columns} if table else {}
    return csv_bytes(
        distinct([*header, *own]), zip(*(column.tolist() for column in columns), *own.values(), strict=True)
    )


def new_predictions(model: SavedModel, table: Table) -> dict[str, list[object]]:
    """Columns to put in front of the table's own. A row that cannot be used keeps its place, with the reason."""
    rows, scores, ranks = model.apply(table)
    problems = dict(rows.dropped())
    return {
        "line": table.lines.tolist(),
        "predicted": ranks.tolist(),
        "score": [None if np.isnan(score) else score for score in scores.tolist()],
        "problem": [problems.get(line, "") for line in table.lines.tolist()],
    }
