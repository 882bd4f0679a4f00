"""Turn a table and the user's choices into a data set, with a reason for every row that is left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ordinal_core import limits
from ordinal_core.arrays import Bools, Ints
from ordinal_core.data import defaults, label
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.describing import Selection, check_order, describe, with_defaults, with_training_values
from ordinal_core.data.description import Description, check_width
from ordinal_core.data.rows import Rows, losses_by_rank
from ordinal_core.data.table.columns import MAX_WORDS, Column, Table
from ordinal_core.data.table.missing import code_notices
from ordinal_core.data.table.options import Notice
from ordinal_core.data.table.spelling import fold
from ordinal_core.data.table.vocabulary import MISSING, NO_EXPERIENCE, NO_OPINION
from ordinal_core.errors import InputError, counted, listed, quoted

__all__ = ["WEIGHT_KINDS", "Prepared", "Selection", "number_queries", "prepare", "usable_rows"]

WEIGHT_KINDS = ("sampling", "counts")
# By default, gaps in the features are filled in if they would cost more than this share of the rows, and a few.
BULK_SHARE = 0.1
BULK_ROWS = 4
# These count as missing, but some scales have them in the middle or at an end.
_PERHAPS_ON_SCALE = (
    (NO_OPINION - {"don't know", "dont know", "do not know", "i don't know"}) | NO_EXPERIENCE | {"-", "--", "\u2013"}
)


@dataclass(frozen=True, eq=False)
class Prepared:
    """A data set, with how it was made. `selection` has every default filled in, so it gives the same data again."""

    dataset: Dataset
    columns: tuple[Description, ...]
    selection: Selection
    rows: Rows
    notices: tuple[Notice, ...]

    @property
    def encoders(self) -> tuple[Description, ...]:
        """The columns that become features."""
        return tuple(each for each in self.columns if each.role == "feature")


def prepare(table: Table, selection: Selection | None = None) -> Prepared:
    """Read the table as the selection says. Raise InputError if it gives no data to train on."""
    selection = selection or Selection()
    doubts = []
    if selection.label is None and selection.bins is None:
        defaults.check_label(table, table[defaults.default_label(table)])
        doubts = defaults.label_notices(table)
    selection = with_defaults(table, selection)
    descriptions, remarks = describe(table, selection)
    target = next(each for each in descriptions if each.role == "label")
    if not any(each.role == "feature" for each in descriptions):
        advice = "Check the separator" if len(table.columns) == 1 else "Choose at least one"
        raise InputError(
            f"There is no feature beside the label {quoted(target.name)}. {advice}, or add a column of numbers."
        )
    rows, descriptions, fill = usable_rows(table, descriptions, selection)
    ranks, target, rank_notices = _ranks(target, selection.bins, rows)
    columns = []
    for each in descriptions:
        if each.role == "feature":
            columns.append(with_training_values(each, rows.columns[each.name], rows.usable, fill))
        elif each.role == "label":
            columns.append(target)
        else:
            columns.append(each)
    features = [each for each in columns if each.role == "feature"]
    check_width(features, len(table))
    weight = selection.weight
    dataset = Dataset(
        features=rows.features(features),
        ranks=ranks,
        feature_names=tuple(name for each in features for name in each.feature_names),
        rank_names=target.levels,
        label=target.name,
        weights=rows.columns[weight].values[rows.usable] if weight else None,
        lines=table.lines[rows.usable],
        gaps=_gaps(features, rows) if fill else None,
        weights_are_counts=bool(weight) and _are_counts(rows.columns[weight or ""], rows.usable, selection.weights_are),
    )
    if selection.query:
        queries, query_names = number_queries(table[selection.query], rows.usable)
        dataset = replace(dataset, queries=queries, query_names=query_names)
    notices = [
        *table.notices,
        *doubts,
        *rows.notices,
        *_column_notices(columns, rows, selection),
        *remarks,
        *rank_notices,
    ]
    if fill:
        notices += _fill_notices(features, rows, is_default=selection.fill is None)
    if weight and table[weight].declared.is_weight:
        notices.append(
            Notice(f"The file declares {quoted(weight)} as the weight of its cases, so it is used as that.", "weight")
        )
    completed = replace(
        selection, label=target.name, features=tuple(each.name for each in features), ranks=target.levels, fill=fill
    )
    return Prepared(dataset, tuple(columns), completed, rows, tuple(dict.fromkeys(notices)))


def _are_counts(weight: Column, rows: Bools, chosen: str | None) -> bool:
    """Say whether each weight stands for so many cases. Only the user or the column's name can say so."""
    if chosen is None:
        return defaults.counts_cases(weight)
    if chosen not in WEIGHT_KINDS:
        raise InputError(f"weights_are must be one of {listed(WEIGHT_KINDS)}, not {quoted(chosen)}.")
    if chosen == "counts" and (weight.values[rows] % 1).any():
        raise InputError(
            f"{quoted(weight.name)} holds fractions, so it cannot count cases. Use it as sampling weights."
        )
    return chosen == "counts"


def _fill_notices(features: Sequence[Description], rows: Rows, is_default: bool) -> list[Notice]:
    """Say in how many rows, and in which columns, a gap was filled in."""
    gaps = {each.name: rows.columns[each.name].missing & rows.usable for each in features if each.kind != "text"}
    counts = {name: int(marked.sum()) for name, marked in gaps.items() if marked.any()}
    if not counts:
        return []
    largest = sorted(counts, key=lambda name: -counts[name])
    columns = ", ".join(f"{counts[name]:,} in {quoted(name)}" for name in largest[:8]) + (
        ", …" if len(largest) > 8 else ""
    )
    n_rows = counted(int(np.logical_or.reduce(list(gaps.values())).sum()), "row")
    text = f"In {n_rows} a missing feature was filled in with its column's median ({columns})."
    cells = {cell for name in counts for cell in rows.columns[name].cells.filter(gaps[name]).spellings}
    if words := sorted(cell for cell in cells if cell.lower() not in MISSING):
        text += f" That includes cells that hold {listed(words, 4)}."
    return [Notice(f"{text} Otherwise those rows would be lost.", "no-fill") if is_default else Notice(text)]


def _gaps(features: Sequence[Description], rows: Rows) -> Bools:
    """Mark the features that were filled in, (N, d)."""
    filled = [rows.columns[each.name].missing[rows.usable] & (each.kind != "text") for each in features]
    return np.column_stack(filled).repeat([len(each.feature_names) for each in features], axis=1)


def _column_notices(descriptions: Sequence[Description], rows: Rows, selection: Selection) -> list[Notice]:
    """Collect the notices about the label, the features and the weight."""
    notices: list[Notice] = []
    for each in descriptions:
        if each.role in ("unused", "query"):
            continue
        column = rows.columns[each.name]
        original = rows.table[each.name]
        candidates = original.notices if original.kind == each.kind or each.role == "label" else column.notices
        notices += [notice for notice in candidates if not notice.codes or not {*notice.codes} <= {*each.missing}]
        if each.role == "label" and not selection.ranks:
            notices += code_notices(column, "a rank" if selection.bins is None else "a real value")
        elif each.role != "label" and each.kind != "text":
            notices += code_notices(column, "a real value")
        if each.role == "feature" and each.kind == "number" and selection.features is None:
            notices += defaults.identifier_notices(column)
        if not selection.weight:
            notices += defaults.count_notices(original, each.role)
    return notices


def number_queries(column: Column, rows: Bools) -> tuple[Ints, tuple[str, ...]]:
    """Number the queries in the order of their first rows. Return each row's number, and the queries' names.

    Queries are compared as text, since a long number would lose digits.
    """
    cells = column.cells.filter(rows)
    places: dict[str, tuple[int, str]] = {}
    numbers = [places.setdefault(fold(name), (len(places), name))[0] for name in cells.spellings]
    return np.array(numbers, dtype=np.intp)[cells.codes], tuple(name for _, name in places.values())


def usable_rows(
    table: Table, descriptions: Sequence[Description], selection: Selection
) -> tuple[Rows, list[Description], bool]:
    """Find the rows whose query, features and weight are usable, whatever their label.

    Also return the descriptions and whether gaps are filled in. If by default they are, so as not to lose rows in
    bulk, then any word that cannot be read has become one of its column's missing codes.
    """
    rows = _rows(table, descriptions, selection, bool(selection.fill))
    if selection.fill is False or not rows.has_unusable_features:
        return rows, list(descriptions), bool(selection.fill)
    target = next(each for each in descriptions if each.role == "label")
    has_label = rows.is_object & ~label.label_column(table[target.name], target.missing, target.levels).missing
    n_lost = np.count_nonzero(rows.lost_to_features & has_label)
    if n_lost < BULK_ROWS or n_lost <= BULK_SHARE * np.count_nonzero(has_label):
        return rows, list(descriptions), bool(selection.fill)
    described = [_with_unreadable_as_missing(each, rows) if each.role == "feature" else each for each in descriptions]
    return _rows(table, described, selection, True), described, True


def _with_unreadable_as_missing(description: Description, rows: Rows) -> Description:
    column = rows.columns[description.name]
    words = column.cells.filter(description.unusable(column) & ~column.missing & rows.is_object).spellings
    return replace(description, missing=(*description.missing, *words[:MAX_WORDS]))


def _rows(table: Table, descriptions: Sequence[Description], selection: Selection, fill: bool) -> Rows:
    rows = Rows(table)
    if selection.query:
        rows.require_query(table[selection.query])
    for each in descriptions:
        if each.role == "feature":
            if each.kind == "ordered":
                check_order(each, table[each.name])
            rows.require(each, fill)
    if selection.weight:
        weight = next(each for each in descriptions if each.name == table[selection.weight].name)
        if weight.kind != "number":
            raise InputError(f"Weights must be numbers, and {quoted(weight.name)} holds none. Choose another column.")
        weight = replace(weight, role="weight")
        column = rows.require(weight)
        rows.drop_for(column.values <= 0, weight, column)
    return rows


def _ranks(
    target: Description, bins: int | tuple[float, ...] | None, rows: Rows
) -> tuple[Ints, Description, list[Notice]]:
    """Return each usable row's rank, the label's description with the ranks as its levels, and notices."""
    column = label.label_column(rows.table[target.name], target.missing, target.levels)
    rows.columns[target.name] = column
    answers = label.find_answers(column, rows.usable, bins)
    rows.drop_for(answers.codes < 0, replace(target, kind="number"), column)
    names = [answers.names[code] for code in np.flatnonzero(np.bincount(answers.codes[rows.usable]))]
    if not names:
        raise InputError(f"No rows are left: {rows.summary(1)}. Choose other columns, or fill in these.")
    if len(names) > limits.RANKS:
        raise label.TooManyRanksError(column, len(names))
    if len(names) == 1:
        cause = f"{quoted(target.name)} has a single rank, {quoted(names[0])}, and training needs at least two."
        raise defaults.UnsuitableLabelError(cause, defaults.other_labels(rows.table, target.name))
    stated = label.match_answers(target.levels, answers.names)
    order: list[str] | None
    if stated:
        order = _stated_order(column, names, stated)
    elif answers.order:
        order = names
    else:
        order = label.suggested_order(column, names)
    if order is None:
        raise label.UnknownOrderError(target.name, names)

    notices = []
    if empty := [given for given, name in zip(target.levels, stated, strict=True) if name not in names]:
        notices.append(Notice(f"Ranks with no rows are left out: {listed(empty)}."))
    if middle := [code for code in target.missing if fold(code) in _PERHAPS_ON_SCALE and not target.levels]:
        text = f"In {quoted(target.name)}, {listed(middle)} counts as missing. If it is a point of the scale,"
        notices.append(Notice(f"{text} name it in the order of ranks.", "ranks", ambiguous=True))
    if len(names) == rows.usable.sum() > 10:
        notices.append(Notice(f"Every row has a rank of its own in {quoted(target.name)}.", "bins", ambiguous=True))
    if rows.n_dropped:
        notices += _loss_notices(column, answers, order, rows)
    rank_of = np.array([order.index(name) if name in order else -1 for name in answers.names])
    return rank_of[answers.codes[rows.usable]], replace(target, levels=tuple(order)), notices


def _loss_notices(column: Column, answers: label.Answers, order: list[str], rows: Rows) -> list[Notice]:
    """Report the dropped rows by rank, including any rank that has lost all its rows."""
    names, codes = column.answers if answers.all_codes is None else (answers.names, answers.all_codes)
    codes = np.where(rows.is_object, codes, -1)
    usable_codes = codes[rows.usable]
    before = np.bincount(codes[codes >= 0], minlength=len(names))
    after = np.bincount(usable_codes[usable_codes >= 0], minlength=len(names))
    present = [name for name, size in zip(names, before, strict=True) if size]
    listed_first = list(dict.fromkeys([*order, *present]))[: 2 * limits.RANKS]
    places = [names.index(name) for name in listed_first]
    return losses_by_rank(listed_first, before[places], after[places])


def _stated_order(target: Column, names: list[str], stated: list[str | None]) -> list[str]:
    """Check that the stated order names every rank once, and return it without the ranks that have no rows."""
    order = [name for name in stated if name is not None and name in names]
    if repeated := [name for i, name in enumerate(order) if name in order[:i]]:
        raise InputError(f"The order of ranks names {listed(repeated)} more than once. Name each rank once.")
    if unlisted := [name for name in names if name not in order]:
        raise InputError(
            f"{quoted(target.name)} also holds {listed(unlisted)}, which the order of ranks does not name. "
            "Add them to it, or mark them as missing."
        )
    return order
