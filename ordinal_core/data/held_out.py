"""Read search results to test on, in the same way as the training file."""

from dataclasses import replace

import numpy as np

from ordinal_core.data import label
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.rows import Rows
from ordinal_core.data.selection import Prepared, number_queries
from ordinal_core.data.table.columns import Table
from ordinal_core.errors import InputError, quoted


def read_like_training(table: Table, prepared: Prepared) -> tuple[Dataset, Rows]:
    """Read another file's rows with the training file's columns and encoding.

    A grade that training lacked joins the others if its place among them is certain.
    """
    training = prepared.dataset
    selection = prepared.selection
    rows = Rows(table)
    described = next(each for each in prepared.columns if each.role == "label")
    query = table[selection.query or ""]
    target = label.label_column(table[described.name], described.missing, described.levels)
    for encoder in prepared.encoders:
        rows.require(encoder)
    rows.require_query(query)
    trained_on = prepared.rows.columns[described.name].values[prepared.rows.usable]
    bins = None if selection.bins is None else tuple(label.bin_edges(trained_on, selection.bins).tolist())
    answers = label.find_answers(target, rows.usable, bins)
    matches = label.match_answers(answers.names, list(training.rank_names))
    new = [name for name, match in zip(answers.names, matches, strict=True) if match is None]
    order = answers.order or label.suggested_order(target, [*training.rank_names, *new]) or []
    if [name for name in order if name in training.rank_names] != list(training.rank_names):
        order = list(training.rank_names)
    grade_names = [match or name for match, name in zip(matches, answers.names, strict=True)]
    places = [order.index(name) if name in order else -1 for name in grade_names]
    grades = np.array([*places, -1])[answers.codes]
    rows.drop_for(target.missing, described, target)
    for name in new:
        reason = f"the place of its grade {quoted(name)} among the training file's is not known"
        rows.drop((grades < 0) & (answers.codes == answers.names.index(name)), reason)
    rows.drop_for(grades < 0, replace(described, kind="number"), target)
    if not rows.usable.any():
        raise InputError(f"No rows are left: {rows.summary(1)}.")
    queries, names = number_queries(query, rows.usable)
    data = replace(
        training,
        features=rows.features(prepared.encoders),
        ranks=grades[rows.usable],
        rank_names=tuple(order),
        lines=table.lines[rows.usable],
        queries=queries,
        query_names=names,
        gaps=None,
    )
    return data, rows
