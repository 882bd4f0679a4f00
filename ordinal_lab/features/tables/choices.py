"""The default choices about a table, and how a change to one choice affects the others."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ordinal_core.data.defaults import default_query, default_weight, likely_label
from ordinal_core.data.description import MAX_LEVELS
from ordinal_core.data.table.columns import Column, Table
from ordinal_core.data.table.options import ColumnChoice
from ordinal_core.data.table.spelling import coded
from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.tables.forms import Form
from ordinal_lab.features.tables.purpose import Purpose
from ordinal_lab.state.upload import Upload

AXES = ("across", "up")


def first_choices(upload: Upload, table: Table, purpose: Purpose) -> Upload:
    """Return the default choices for the upload's file and reading options. LETOR files are already scaled."""
    name = likely_label(table)
    weight = default_weight(table)
    return Upload(
        upload.file,
        **upload.reading,
        label=name,
        weight=None if weight == name else weight,
        query_column=default_query(table, name) if purpose.queries else None,
        standardize=not (purpose.queries and table.is_letor),
    )


def _lists_every_answer(column: Column, listed_answers: tuple[str, ...]) -> bool:
    return bool((column.holds(listed_answers) | column.missing).all())


def without_unfitting_orders(upload: Upload, table: Table) -> Upload:
    """Carry the choices over to another sheet with the same column names, except orders that do not fit its answers.

    An order fits if it lists every answer of its column. An order of bins never does, since their edges will differ.
    """
    columns = []
    for choice in upload.columns:
        has_order = bool(choice.order) and choice.name in table.names
        if has_order and not _lists_every_answer(table[choice.name], (*choice.order, *choice.missing)):
            columns.append(replace(choice, kind=None, order=()))
        else:
            columns.append(choice)
    upload = replace(upload, columns=tuple(columns))
    if upload.label is None or upload.label not in table.names:
        return upload
    label = table[upload.label]
    if upload.bins:
        return replace(upload, ranks=None, bins=upload.bins if label.kind != "text" else None)
    if upload.ranks is None or _lists_every_answer(label, (*upload.ranks, *(upload.missing or ()))):
        return upload
    return replace(upload, ranks=None, missing=None)


def with_choice(old: Upload, new: Upload, name: str, table: Table) -> Upload:
    """Return `new`, in which the choice `name` has changed, without the other choices that no longer apply."""
    for column in (new.label, new.weight, new.query_column, *new.axes, *(new.features or ())):
        if column is not None and column not in table.names:
            raise KeyError(column)
    if new.label == new.query_column:  # picking the other role's column swaps the two
        if name == "label":
            new = replace(new, query_column=old.label)
        else:
            others = (column for column in table.names if column != new.label or len(table.names) == 1)
            new = replace(new, label=old.query_column or next(others))
    if new.weight != old.weight:
        new = replace(new, weights_are=None)
    if new.label != old.label:
        features = tuple(column for column in new.features or () if column != new.label)
        weight = None if new.weight == new.label else new.weight
        return replace(new, features=features or None, weight=weight, bins=None, ranks=None, missing=None)
    if new.missing != old.missing and new.ranks:
        new = replace(new, ranks=tuple(rank for rank in new.ranks if rank not in (new.missing or ())))
    if new.bins != old.bins or (new.bins and new.missing != old.missing):
        new = replace(new, ranks=None)
    return new


def with_axis(axes: tuple[str, ...], place: int, column: str | None) -> list[str]:
    """Return the plane's columns with this one at `place`. Picking the other axis's column swaps the two."""
    chosen = [*axes, None, None][:2]
    if column == chosen[1 - place]:
        chosen[1 - place] = chosen[place]
    chosen[place] = column
    return [each for each in chosen if each]


def with_column(form: Form, name: str, change: Mapping[str, Any]) -> Upload:
    """Apply a change to any of a column's `role`, `kind`, `unit`, `missing` codes and `order`."""
    column = form.table[name].name
    change = dict(change)
    role = change.pop("role", None)
    if not role and column not in form.roles and (change.get("order") or change.get("kind")):
        role = "feature"
    upload = _with_role(form, column, role) if role else form.upload
    if change.get("order"):
        change["order"] = _full_answers(form.table, column, change["order"])
    if column == upload.label:
        # The label's order and missing codes are settings of the upload itself.
        if "order" in change:
            order = change.pop("order")
            upload = upload.updated({"ranks": None if order == () else order})
        if "missing" in change:
            upload = upload.updated({"missing": change.pop("missing")})
    if not change:
        return upload
    if change.get("order"):
        change.setdefault("kind", "ordered")
    elif "kind" in change:
        change.setdefault("order", ())
    old = next((each for each in upload.columns if each.name == column), ColumnChoice(column))
    others = [each for each in upload.columns if each is not old]
    return upload.updated({"columns": (*others, replace(old, **change))})


def _with_role(form: Form, column: str, role: str) -> Upload:
    upload = form.upload
    if role == "label":
        return with_choice(upload, replace(upload, label=column), "label", form.table)
    if column == upload.label:
        raise InputError(f"{quoted(column)} is the label. First make another column the label.")
    chosen = set(form.features) - {column}
    if role == "feature":
        chosen.add(column)
    features = tuple(name for name in form.table.names if name in chosen)
    if role == "weight":
        return replace(upload, features=features or None, weight=column, weights_are=None)
    return replace(upload, features=features, weight=None if upload.weight == column else upload.weight)


def _full_answers(table: Table, column: str, order: tuple[str, ...]) -> tuple[str, ...]:
    """Replace each code in `order`, such as "5", by its answer, such as "5 - Strongly agree"."""
    answers = table[column].answers[0][:MAX_LEVELS]
    by_code = {str(pair[0]): answer for answer in answers if (pair := coded(answer))}
    return tuple(each if each in answers else by_code.get(each, each) for each in order)
