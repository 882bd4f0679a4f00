"""From a table and the choices about it to what the upload form shows, and to the data that they give."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ordinal_core import limits
from ordinal_core.data import label
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.defaults import check_label, default_features, default_label, default_query, other_labels
from ordinal_core.data.describing import describe
from ordinal_core.data.description import MOST_LEVELS, Description
from ordinal_core.data.rank_order import known_order
from ordinal_core.data.selection import Prepared, Selection, prepare, usable_rows
from ordinal_core.data.table.columns import Table
from ordinal_core.data.table.options import ColumnChoice
from ordinal_core.data.table.spelling import coded
from ordinal_core.errors import InputError, quoted
from ordinal_core.ranking.pairs import check_pair_count, pairs_per_query
from ordinal_lab.features.tables.purpose import Purpose
from ordinal_lab.state.upload import Upload


@dataclass(frozen=True)
class Form:
    """`upload` has its axes filled in. `features` are the columns in use, and `columns` describes them all.

    Of the label's `answers`, `missing` count as none and the rest are the `ranks`, of which `order` are placed so far.
    Without `data`, either the `refusal` says why, or the order or the query column is still to be given.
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
        return self.upload.label, self.upload.weight, self.upload.query_column

    @property
    def candidates(self) -> list[str]:
        """The columns that can be features."""
        return [name for name in self.table.names if name not in self.roles]


def first_choices(upload: Upload, table: Table, purpose: Purpose) -> Upload:
    """Only the file and how to read it are kept. LETOR comes scaled."""
    name = default_label(table)
    return Upload(
        upload.file,
        **upload.reading,
        label=name,
        query_column=default_query(table, name) if purpose.queries else None,
        standardize=not (purpose.queries and table.is_letor),
    )


def with_choice(old: Upload, new: Upload, name: str, table: Table) -> Upload:
    """`new` differs in the choice `name`. This drops the other choices that it leaves without a meaning."""
    for column in (new.label, new.weight, new.query_column, *new.axes, *(new.features or ())):
        if column is not None and column not in table.names:
            raise KeyError(column)
    if new.label == new.query_column:  # picking the other role's column swaps the two
        others = (column for column in table.names if column != new.label or len(table.names) == 1)
        swapped = {"query_column": old.label} if name == "label" else {"label": old.query_column or next(others)}
        new = replace(new, **swapped)
    if new.label != old.label:
        features = tuple(column for column in new.features or () if column != new.label) or None
        new = replace(new, features=features, bins=None, weight=None if new.weight == new.label else new.weight)
        return replace(new, ranks=None, missing=None)
    if new.missing != old.missing and new.ranks:
        new = replace(new, ranks=tuple(rank for rank in new.ranks if rank not in (new.missing or ())))
    return replace(new, ranks=None) if new.bins != old.bins or (new.bins and new.missing != old.missing) else new


def with_column(form: Form, name: str, change: Mapping[str, Any]) -> Upload:
    """`change` holds any of a column's `role`, `kind`, `unit`, `missing` codes and `order`."""
    upload, change, column = form.upload, dict(change), form.table[name].name
    role = change.pop("role", None)
    if role and column == upload.label and role != "label":
        raise InputError(f"{quoted(column)} is the label. First make another column the label.")
    if role == "label":
        upload = with_choice(upload, replace(upload, label=column), "label", form.table)
    elif role or (column not in form.roles and (change.get("order") or change.get("kind"))):
        features = [each for each in form.features if each != column] + [column] * (role in ("feature", None))
        weight = column if role == "weight" else None if upload.weight == column else upload.weight
        kept = tuple(each for each in form.table.names if each in features)
        upload = replace(upload, features=(kept or None) if role == "weight" else kept, weight=weight)
    if change.get("order"):  # "5" may stand for "5 - Strongly agree"
        answers = form.table[name].answers[0][:MOST_LEVELS]
        by_code = {str(pair[0]): answer for answer in answers if (pair := coded(answer))}
        change["order"] = tuple(each if each in answers else by_code.get(each, each) for each in change["order"])
    if column == upload.label:
        own = {"ranks" if key == "order" else key: change.pop(key) for key in ("order", "missing") if key in change}
        upload = upload.updated(own | ({"ranks": None} if own.get("ranks") == () else {}))
    if not change:
        return upload
    old = next((each for each in upload.columns if each.name == column), ColumnChoice(column))
    implied = {"kind": "ordered"} if change.get("order") else {"order": ()} if "kind" in change else {}
    choices = (*(each for each in upload.columns if each is not old), replace(old, **implied | change))
    return upload.updated({"columns": choices})


def fill_in(table: Table, upload: Upload, purpose: Purpose) -> Form:
    form = _with_features(Form(upload, table), purpose)
    try:
        chosen = _selection(form, purpose)
        form = replace(form, columns=tuple(describe(table, chosen)[0]))
        if not form.candidates:
            raise InputError(
                "The table has no column left for a feature. Check the separator under Reading options, or add one."
            )
        if purpose.queries and upload.query_column is None:
            return form
        if upload.label == default_label(table) and not (upload.bins or upload.ranks):
            check_label(table, table.columns[-1])
        form = _with_answers(form, chosen)
        if purpose.on_plane and not (upload.axes or upload.features or default_features(table, form.roles)[0]):
            raise InputError("No column looks like a feature. If this is a table, choose the features to draw.")
        is_ordered = len(form.order) == len(form.ranks) or len(form.ranks) < 2
        if purpose.needs_order and not is_ordered:
            return form
        # An answer that usually counts as missing is kept by naming it among the ranks.
        is_stated = upload.ranks or upload.missing is not None or not is_ordered
        prepared = prepare(
            table, replace(chosen, ranks=(form.order if is_ordered else form.ranks) if is_stated else None)
        )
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
    given = upload.bins, upload.weight, upload.query_column, tuple(choices.values()), upload.fill
    return Selection(upload.label, features, None, None, *given)


def _with_features(form: Form, purpose: Purpose) -> Form:
    chosen, candidates = form.upload.features, form.candidates
    usual = default_features(form.table, form.roles)[0] if chosen is None else chosen
    form = replace(form, features=tuple(name for name in usual if name in candidates))
    return replace(form, features=axes_of(form, form.upload.axes)) if purpose.on_plane else form


def axes_of(form: Form, chosen: tuple[str, ...]) -> tuple[str, ...]:
    """One or two columns for a plane: the chosen ones, unless they are none or have taken another role."""
    axes = tuple(dict.fromkeys(name for name in chosen if name in form.candidates))
    return axes if axes and axes == chosen else tuple(dict.fromkeys([*axes, *(form.features or form.candidates)]))[:2]


def _with_answers(form: Form, chosen: Selection) -> Form:
    table, upload = form.table, form.upload
    described = next(each for each in form.columns if each.role == "label")
    whole, rows = label.label_column(table[described.name], ()), usable_rows(table, form.columns, chosen)
    target = label.label_column(
        whole, described.missing if upload.missing is None else upload.missing, upload.ranks or ()
    )
    answers = label.find_answers(target, rows.usable, upload.bins)
    marked = label.find_answers(whole, target.missing & ~whole.missing, None).names
    names = answers.names
    if len(names) > limits.RANKS:
        raise label.TooManyRanksError(target, len(names))
    suggested = names if answers.order else label.suggested_order(target, names)
    return replace(
        form,
        answers=(*marked, *([] if upload.bins else names)),
        missing=tuple(marked),
        ranks=tuple(suggested or names),
        order=tuple((suggested or ()) if upload.ranks is None else (name for name in upload.ranks if name in names)),
    )


def two_columns(prepared: Prepared) -> Dataset:
    """One number per chosen column. Text answers are numbered in their known order, or else by their mean rank."""
    data, columns, names, start = prepared.dataset, [], [], 0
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
