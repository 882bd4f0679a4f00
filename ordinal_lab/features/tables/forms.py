"""Filling in the upload form from a table and the user's choices, and preparing the data that they give."""

from dataclasses import dataclass, replace

import numpy as np

from ordinal_core import limits
from ordinal_core.data import label
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.defaults import check_label, default_features, default_label, other_labels
from ordinal_core.data.describing import describe, with_scales_ordered
from ordinal_core.data.description import Description
from ordinal_core.data.selection import Prepared, Selection, prepare, usable_rows
from ordinal_core.data.table.columns import Table
from ordinal_core.data.table.options import ColumnChoice
from ordinal_core.data.table.order import known_order
from ordinal_core.errors import InputError
from ordinal_core.ranking.pairs import check_pair_count, pairs_per_query
from ordinal_lab.features.tables.purpose import Purpose
from ordinal_lab.state.upload import Upload


@dataclass(frozen=True)
class Form:
    """What the upload form shows, and the data that its choices give.

    `upload` has its axes filled in. `features` are the columns in use, and `columns` describes all columns.
    The label's `answers` divide into the `missing` ones and the `ranks`. `order` lists the ranks sorted so far.
    If `data` is None, either `refusal` says why, or the user has yet to choose the order or the query column.
    """

    upload: Upload
    table: Table
    features: tuple[str, ...] = ()
    columns: tuple[Description, ...] = ()
    answers: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    ranks: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    prepared: Prepared | None = None
    data: Dataset | None = None
    refusal: str | None = None

    @property
    def roles(self) -> tuple[str | None, ...]:
        """The columns that are the label, the weight and the query."""
        return self.upload.label, self.upload.weight, self.upload.query_column

    @property
    def candidates(self) -> list[str]:
        """The columns that can be features."""
        return [name for name in self.table.names if name not in self.roles]


def fill_in(table: Table, upload: Upload, purpose: Purpose) -> Form:
    """Fill in the form as far as the choices allow, and prepare the data if they are complete."""
    form = _with_features(Form(upload, table), purpose)
    try:
        chosen = _selection(form, purpose)
        form = replace(form, columns=tuple(describe(table, chosen)[0]))
        if chosen.features is None:
            form = replace(form, features=tuple(each.name for each in form.columns if each.role == "feature"))
        if not form.candidates:
            raise InputError(
                "This file has no column left for a feature. If it is a table, check the separator under Reading "
                "options, or add a column."
            )
        if purpose.queries and upload.query_column is None:
            return form
        if upload.label == default_label(table) and not (upload.bins or upload.ranks):
            check_label(table, table[default_label(table)])
        form = _with_answers(form, chosen)
        if purpose.on_plane and not (upload.axes or upload.features or default_features(table, form.roles)[0]):
            raise InputError("No column looks like a feature. If this is a table, choose the features to draw.")
        is_ordered = len(form.order) == len(form.ranks) or len(form.ranks) < 2
        if purpose.needs_order and not is_ordered:
            return form
        # An answer that counts as missing by default is used if the ranks name it.
        ranks = None
        if not is_ordered:
            ranks = form.ranks
        elif upload.ranks or upload.missing is not None:
            ranks = form.order
        prepared = prepare(table, replace(chosen, ranks=ranks))
        data = replace(two_columns(prepared) if purpose.on_plane else prepared.dataset, ordered=is_ordered)
        if data.queries is not None:
            check_pair_count(int(pairs_per_query(data.ranks, data.queries).sum()))
    except label.TooManyRanksError as error:
        return replace(form, refusal=f"{error}{other_labels(table, upload.label or '')}")
    except InputError as error:
        return replace(form, refusal=str(error))
    return replace(form, columns=prepared.columns, prepared=prepared, data=data)


def _selection(form: Form, purpose: Purpose) -> Selection:
    upload = form.upload
    choices = {each.name: each for each in upload.columns if each.name in form.table.names}
    if upload.label and upload.missing is not None:
        choices[upload.label] = ColumnChoice(upload.label, missing=upload.missing)
    elif upload.label in choices:
        choices[upload.label] = replace(choices[upload.label], order=())
    features = None if upload.features is None and not purpose.on_plane else form.features
    selection = Selection(
        label=upload.label,
        features=features,
        bins=upload.bins,
        weight=upload.weight or "",
        query=upload.query_column,
        columns=tuple(choices.values()),
        fill=upload.fill,
        weights_are=upload.weights_are,
    )
    return with_scales_ordered(form.table, selection, form.roles)


def _with_features(form: Form, purpose: Purpose) -> Form:
    chosen = form.upload.features
    if chosen is None:
        chosen = tuple(default_features(form.table, form.roles)[0])
    candidates = form.candidates
    form = replace(form, features=tuple(name for name in chosen if name in candidates))
    return replace(form, features=axes_of(form, form.upload.axes)) if purpose.on_plane else form


def axes_of(form: Form, chosen: tuple[str, ...]) -> tuple[str, ...]:
    """Return one or two columns for a plane. Defaults fill in if none is chosen, or if one now has another role."""
    axes = tuple(dict.fromkeys(name for name in chosen if name in form.candidates))
    if axes and axes == chosen:
        return axes
    defaults = form.features or form.candidates
    return tuple(dict.fromkeys([*axes, *defaults]))[:2]


def _with_answers(form: Form, chosen: Selection) -> Form:
    """Fill in the label's answers: which of them count as missing, and the order of the others."""
    table = form.table
    upload = form.upload
    described = next(each for each in form.columns if each.role == "label")
    whole = label.label_column(table[described.name], ())
    rows = usable_rows(table, form.columns, chosen)[0]
    target = label.label_column(
        whole, described.missing if upload.missing is None else upload.missing, upload.ranks or ()
    )
    answers = label.find_answers(target, rows.usable, upload.bins)
    marked = label.find_answers(whole, target.missing & ~whole.missing, None).names
    names = answers.names
    if len(names) > limits.RANKS:
        raise label.TooManyRanksError(target, len(names))
    suggested = names if answers.order else label.suggested_order(target, names)
    order = tuple(suggested or ())
    if upload.ranks is not None:
        order = tuple(name for name in upload.ranks if name in names)
    return replace(
        form,
        answers=tuple(marked) if upload.bins else (*marked, *names),
        missing=tuple(marked),
        ranks=tuple(suggested or names),
        order=order,
    )


def two_columns(prepared: Prepared) -> Dataset:
    """Encode each chosen column as one number. Text answers are numbered in their known order, or by mean rank."""
    data = prepared.dataset
    columns = []
    names = []
    start = 0
    for encoder in prepared.encoders:
        block = data.features[:, start : start + len(encoder.feature_names)]
        start += block.shape[1]
        if encoder.kind != "text":
            columns.append(block[:, 0])
            names.append(encoder.name + {"date": " (days since 1970)", "ordered": " (in order)"}.get(encoder.kind, ""))
            continue
        ordered = known_order(encoder.levels) is not None
        keys = np.arange(block.shape[1]) if ordered else data.ranks @ block / block.sum(axis=0)
        columns.append(block @ np.argsort(np.argsort(keys, kind="stable")))
        names.append(f"{encoder.name} (answers numbered {'in order' if ordered else 'by mean rank'})")
    return replace(data, features=np.column_stack(columns), feature_names=tuple(names), gaps=None)
