"""From a table and the choices about it to what the upload form shows, and to the data that they give."""

from dataclasses import dataclass, replace

import numpy as np

from ordinal_core import limits
from ordinal_core.data import label
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.defaults import default_features, default_label, default_query
from ordinal_core.data.rank_order import known_order
from ordinal_core.data.selection import Prepared, Selection, prepare, usable_rows
from ordinal_core.data.table.columns import Table
from ordinal_core.data.table.options import Notice
from ordinal_core.errors import InputError
from ordinal_core.ranking.pairs import check_pair_count, pairs_per_query
from ordinal_lab.engine.uploads import Purpose
from ordinal_lab.state.upload import READING, Upload


@dataclass(frozen=True)
class Form:
    """`upload` has its axes filled in. `features` are the columns in use, and `left_out` says why others are not.

    Of the label's `answers`, `missing` count as none and the rest are the `ranks`, of which `order` are placed so far.
    Without `data`, either the `refusal` says why, or the order or the query column is still to be given.
    """

    upload: Upload
    table: Table
    features: tuple[str, ...] = ()
    left_out: tuple[Notice, ...] = ()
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
        **{option: getattr(upload, option) for option in READING},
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
    return replace(new, ranks=None, missing=None) if new.label != old.label or new.bins != old.bins else new


def fill_in(table: Table, upload: Upload, purpose: Purpose) -> Form:
    form = _with_features(Form(upload, table), purpose)
    try:
        if not form.candidates:
            raise InputError(
                "The table has no column left for a feature. Check the separator under Reading options, or add one."
            )
        if purpose.queries and upload.query_column is None:
            return form
        form = _with_answers(form)
        is_ordered = len(form.order) == len(form.ranks) or len(form.ranks) < 2
        if purpose.needs_order and not is_ordered:
            return form
        ranks = upload.ranks and form.order if is_ordered else form.ranks
        chosen = Selection(
            upload.label, form.features, ranks or None, upload.missing, upload.bins, upload.weight, upload.query_column
        )
        prepared = prepare(table, chosen)
        data = replace(two_columns(prepared) if purpose.on_plane else prepared.dataset, ordered=is_ordered)
        if data.queries is not None:
            check_pair_count(int(pairs_per_query(data.ranks, data.queries).sum()))
    except InputError as error:
        return replace(form, refusal=str(error))
    return replace(form, prepared=prepared, data=data)


def _with_features(form: Form, purpose: Purpose) -> Form:
    chosen, candidates = form.upload.features, form.candidates
    usual, left_out = default_features(form.table, form.roles) if chosen is None else (chosen, [])
    form = replace(form, features=tuple(name for name in usual if name in candidates))
    if purpose.on_plane:
        return replace(form, features=axes_of(form, form.upload.axes))
    return replace(form, left_out=tuple(left_out))


def axes_of(form: Form, chosen: tuple[str, ...]) -> tuple[str, ...]:
    """One or two columns for a plane: the chosen ones, unless they are none or have taken another role."""
    axes = tuple(dict.fromkeys(name for name in chosen if name in form.candidates))
    return axes if axes and axes == chosen else tuple(dict.fromkeys([*axes, *(form.features or form.candidates)]))[:2]


def _with_answers(form: Form) -> Form:
    table, upload = form.table, form.upload
    target, weight, query = (table[name] if name else None for name in form.roles)
    target = target or table[default_label(table)]
    rows = usable_rows(table, [table[name] for name in form.features], weight, query)
    answers = label.find_answers(target, rows.usable, upload.bins)
    marked = label.default_missing(answers.names) if upload.missing is None else upload.missing
    names = [name for name in answers.names if name not in marked]
    if len(names) > limits.RANKS:
        raise label.TooManyRanksError(target, len(names))
    suggested = names if answers.order else label.suggested_order(target, names)
    return replace(
        form,
        answers=tuple(answers.names),
        missing=tuple(name for name in marked if name in answers.names),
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
            names.append(encoder.column if encoder.kind == "number" else f"{encoder.column} (days since 1970)")
            continue
        ordered = known_order(encoder.levels) is not None
        keys = np.arange(block.shape[1]) if ordered else data.ranks @ block / block.sum(axis=0)
        columns.append(block @ np.argsort(np.argsort(keys, kind="stable")))
        names.append(f"{encoder.column} (answers numbered {'in order' if ordered else 'by mean rank'})")
    return replace(data, features=np.column_stack(columns), feature_names=tuple(names))
