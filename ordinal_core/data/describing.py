"""Describe each column of a table, from the user's choices and from what its cells show."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ordinal_core.arrays import Bools
from ordinal_core.data import defaults
from ordinal_core.data.description import BLANK, MAX_LEVELS, Description, Role
from ordinal_core.data.label import suggested_order
from ordinal_core.data.table import kinds
from ordinal_core.data.table.columns import CODED, MAX_WORDS, Column, Table
from ordinal_core.data.table.options import ColumnChoice, Notice
from ordinal_core.data.table.spelling import answer_key, coded, fold
from ordinal_core.data.table.vocabulary import MISSING
from ordinal_core.errors import InputError, counted, listed, quoted


@dataclass(frozen=True)
class Selection:
    """The user's choices about a table.

    None means the default. `missing` are codes for every column, and `bins` is a count or the edges.

    The default `weight` is the one that the file declares, and "" is none. `weights_are` is "counts" or "sampling".
    With `fill`, a missing feature gets its column's median instead of costing its row. By default that is done only if
    it would otherwise cost many rows.
    """

    label: str | None = None
    features: tuple[str, ...] | None = None
    ranks: tuple[str, ...] | None = None
    missing: tuple[str, ...] | None = None
    bins: int | tuple[float, ...] | None = None
    weight: str | None = None
    query: str | None = None
    columns: tuple[ColumnChoice, ...] = ()
    fill: bool | None = None
    weights_are: str | None = None


def with_defaults(table: Table, selection: Selection) -> Selection:
    """Fill in the defaults that the file's own declarations and scales give: the weight, and the ordered features."""
    label = table[selection.label or defaults.default_label(table)].name
    weight = selection.weight
    if weight is None:
        declared = defaults.default_weight(table)
        has_other_role = declared in [label, *(table[name].name for name in selection.features or ())]
        weight = None if has_other_role else declared
    selection = replace(selection, weight=table[weight].name if weight else "")
    if selection.features is not None:
        return selection
    return with_scales_ordered(table, selection, (label, selection.weight, selection.query))


def with_scales_ordered(table: Table, selection: Selection, others: tuple[str | None, ...]) -> Selection:
    """Choose the kind "ordered" for each of the default scales, apart from `others`, unless the user chose a kind."""
    choices = {table[choice.name].name: choice for choice in selection.columns}
    for name in defaults.default_scales(table, others):
        choice = choices.get(name, ColumnChoice(name))
        choices[name] = replace(choice, kind=choice.kind or "ordered")
    return replace(selection, columns=tuple(choices.values()))


def describe(table: Table, selection: Selection) -> tuple[list[Description], list[Notice]]:
    """Describe the columns in the table's order, but with the features in the order in which they were chosen.

    What depends on the usable rows is added later, by `with_training_values`.
    """
    roles, unused = _roles(table, selection)
    choices = {table[choice.name].name: choice for choice in selection.columns}
    features = iter([name for name, role in roles.items() if role == "feature"])
    names = [next(features) if roles.get(name) == "feature" else name for name in dict.fromkeys([*table.names, *roles])]
    descriptions = []
    for name in names:
        choice = choices.get(name, ColumnChoice(name))
        role = roles.get(name, "unused")
        if role == "label":
            choice = replace(choice, order=selection.ranks or choice.order)
        shared = (selection.missing or ()) if role != "unused" else ()
        descriptions.append(replace(_describe_column(table[name], role, choice, shared), note=unused.get(name, "")))
    return descriptions, [*defaults.unused_notices(unused), *_missing_code_notices(table, selection, descriptions)]


def _roles(table: Table, selection: Selection) -> tuple[dict[str, Role], dict[str, str]]:
    """Return the role of each used column, and the reason for each column that was left out by default."""
    label = table[selection.label or defaults.default_label(table)].name
    weight = table[selection.weight].name if selection.weight else None
    query = table[selection.query].name if selection.query else None
    features, unused = defaults.default_features(table, (label, weight, query))
    if selection.features is not None:
        features = [table[name].name for name in selection.features]
        unused = {}
    elif wanted := [table[each.name].name for each in selection.columns if each.kind or each.order]:
        features = [name for name in table.names if name in features or (name in wanted and name in unused)]
        unused = {name: reason for name, reason in unused.items() if name not in features}
    if label in features:
        raise InputError(f"{quoted(label)} is the label, so it cannot be a feature too. Leave it out of the features.")
    if query and query in (label, *features):
        raise InputError(f"{quoted(query)} names the queries, so it cannot be the label or a feature too.")
    roles: dict[str, Role] = dict.fromkeys(features, "feature")
    others: dict[str | None, Role] = {weight: "weight", query: "query"}
    roles |= {name: role for name, role in others.items() if name and name not in roles}
    roles[label] = "label"
    return roles, unused


def _describe_column(column: Column, role: Role, choice: ColumnChoice, shared: tuple[str, ...]) -> Description:
    """Describe one column. `shared` are the missing codes that the user gave for all columns."""
    kind: Any = choice.kind or ("ordered" if choice.order and role != "label" else column.kind)
    if kind == "number" and column.kind != "number":
        column = kinds.as_numbers(column, None)
    elif kind == "date" and column.kind != "date":
        column = kinds.as_dates(column, None)
    codes = [*column.declared.missing, *choice.missing]
    codes += [code for code in shared if column.holds([code], by_code=True).any()]
    # In text that has no order, "Don't know" is an answer like any other.
    if role == "label" or (kind != "text" and role != "unused"):
        codes += column.non_answers
    if role == "label":
        codes += [word for word in column.words[:MAX_WORDS] if word.lower() in MISSING]
    named = {*map(answer_key, choice.order)}
    # Reversing keeps the first spelling of each code.
    missing = {answer_key(code): code for code in reversed(codes) if answer_key(code) not in named}
    reading: Any = column.reading if kind == column.kind else None
    unit = (choice.unit or next(iter(column.units), "")) if kind == "number" else ""
    description = Description(column.name, kind, choice.order, role, unit, tuple(missing.values())[::-1], reading)
    if kind == "ordered" and not choice.order and role != "label":
        answers = description.read(column).answers[0]
        description = replace(description, levels=tuple(suggested_order(column, answers) or ()))
    if kind == "text" and role != "label":
        return replace(description, levels=())
    return description


def _missing_code_notices(table: Table, selection: Selection, descriptions: list[Description]) -> list[Notice]:
    """Report where each declared missing code was found. A code meant for the label may be a real value elsewhere."""
    used = [each.name for each in descriptions if each.role != "unused"]
    declared = [(code, used) for code in selection.missing or ()]
    declared += [(code, [each.name]) for each in selection.columns for code in each.missing]
    notices = []
    for code, names in declared:
        counts = {name: int(table[name].holds([code], by_code=True).sum()) for name in names}
        found = [f"{counted(count, 'row')} of {quoted(name)}" for name, count in counts.items() if count]
        if not found:
            place = quoted(names[0]) if len(names) == 1 else "the columns in use"
            notices.append(
                Notice(f"The missing code {quoted(code)} matches no cell of {place}.", "missing", ambiguous=True)
            )
        elif len(names) > 1:
            notices.append(Notice(f"{quoted(code)} counts as missing in {', '.join(found)}."))
    return notices


def check_order(description: Description, column: Column) -> None:
    """Raise InputError unless an ordered feature's order names each of its answers once."""
    answers = replace(description, levels=()).read(column).answers[0]
    placed = {*map(answer_key, description.levels)}
    if len(placed) < len(description.levels):
        raise InputError(f"The order of {quoted(column.name)} names an answer twice. Name each once.")
    if len(placed) > MAX_LEVELS or len(answers) > MAX_LEVELS:
        raise _too_many_levels(column, max(len(placed), len(answers)))
    if not placed and answers:
        raise InputError(
            f"{quoted(column.name)} needs an order. Give its answers from lowest to highest: {listed(answers, 20)}."
        )
    if unplaced := [answer for answer in answers if answer_key(answer) not in placed]:
        raise InputError(
            f"The order of {quoted(column.name)} does not place {listed(unplaced, 20)}. Give its order from lowest to "
            "highest, or mark answers as missing."
        )


def _too_many_levels(column: Column, count: int) -> InputError:
    return InputError(
        f"{quoted(column.name)} has {count:,} different answers, past the limit of {MAX_LEVELS} for a text feature. "
        "Leave it out, or group its answers."
    )


def with_training_values(description: Description, column: Column, rows: Bools, fill: bool) -> Description:
    """Add what the training rows show to a description: a number's range and median, or a text's levels.

    A blank text cell is a level of its own, since surveys have many.
    """
    if description.kind != "text":
        values = column.numbers if rows.all() else column.values[rows & ~np.isnan(column.values)]
        if len(values) == 0:
            raise InputError(f"{quoted(column.name)} has no value to fill its gaps with. Leave it out.")
        span = float(values.min()), float(values.max())
        if description.reading == CODED:
            worded = tuple(answer for answer in column.answers[0] if coded(answer))
            description = replace(description, levels=worded[:MAX_LEVELS])
        return replace(description, span=span, fill=float(np.median(values)) if fill else None)
    names, codes = column.answers
    present = np.unique(codes[rows])
    if len(present) > MAX_LEVELS:
        raise _too_many_levels(column, len(present))
    levels = [names[code] for code in present if code >= 0]
    blank = [BLANK] if -1 in present and BLANK not in map(fold, levels) else []
    return replace(description, levels=(*(suggested_order(column, levels) or levels), *blank))
