"""The folded sections under the picture, and the blocks in them. stage/static/details.js draws them on every host."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordinal_core.arrays import Ints
from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.figures.style import Figure
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Maybe, Switch, Text
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.text import number

Block = dict[str, Any]
Column = tuple[str, NDArray[Any]]
ROWS_PER_PAGE = 50


def section(context: Context, name: str, title: str, fill: Callable[[], Iterable[Block]]) -> Block:
    """Return a folded section. `fill` gives its blocks, and is called only while the section is open."""
    is_open = context.is_open(name)
    return {"name": name, "title": title, "isOpen": is_open, "blocks": list(fill()) if is_open else []}


def heading(title: str) -> Block:
    return {"kind": "heading", "text": title}


def paragraph(text: str) -> Block:
    return {"kind": "paragraph", "text": text}


def offer(label: str, event: Event) -> Block:
    return {"kind": "offer", "label": label, "event": event}


def cards(items: Iterable[tuple[str, str, str]]) -> Block:
    """Return large numbers in a row. Each item is a name, a value and its meaning."""
    return {"kind": "cards", "rows": list(items)}


def table(rows: Sequence[Mapping[str, str]]) -> Block:
    """Return a small table of texts. Each row maps the columns' names to its cells."""
    return {"kind": "table", "head": list(rows[0]) if rows else [], "rows": [list(row.values()) for row in rows]}


def chart(figure: Figure, height: int, description: str, **options: object) -> Block:
    """Return a second figure. `options` are those of stage/static/chart.js."""
    return {"kind": "chart", "figure": figure, "height": f"{height}px", "description": description, **options}


@dataclass(frozen=True)
class TableView(Part):
    """How the table of objects with the name `table` is sorted, and its page from 0.

    The page was chosen while the object `paged_at` was selected. Selecting another one turns to that object's page.
    """

    table: str = setting("", Text(40), linked=False)
    sorted_by: str | None = setting(None, Maybe(Text()), linked=False)
    is_descending: bool = setting(False, Switch(), linked=False)
    page: int = setting(0, fields.INDEX, name="table_page", linked=False)
    paged_at: int | None = setting(None, Maybe(fields.INDEX), linked=False)


def _view_of(context: Context, name: str) -> TableView:
    return context[TableView] if context[TableView].table == name else TableView(name)


def _sort(context: Context, event: Event) -> State:
    """Sort by a column, or the other way round if the table is sorted by it already."""
    view = _view_of(context, Text(40).read("table", event["table"]))
    column = Text().read("column", event["column"])
    is_descending = view.sorted_by == column and not view.is_descending
    return context.state.put(TableView(view.table, column, is_descending, 0, context.selected))


def _turn_page(context: Context, event: Event) -> State:
    view = _view_of(context, Text(40).read("table", event["table"]))
    page = int(fields.INDEX.read("page", event["value"]))
    return context.state.put(TableView(view.table, view.sorted_by, view.is_descending, page, context.selected))


TABLE_EVENTS: dict[str, Handler] = {"sort table": _sort, "turn table": _turn_page}


def _cells(values: NDArray[Any]) -> list[str]:
    """Write a column's values. Numbers get four decimals unless all are whole, and NaN marks an ignored pair."""
    if values.dtype.kind != "f":
        return [str(value) for value in values.tolist()]
    numbers = values.tolist()
    decimals = 4 if any(value % 1 > 0 for value in numbers) else 0
    return ["ignored" if math.isnan(value) else number(value, decimals) for value in numbers]


def object_table(context: Context, name: str, objects: Ints, columns: Sequence[Column]) -> Block:
    """Return one page of a table with a row for each of these objects. A row lights its object, and selects it."""
    view = _view_of(context, name)
    order = np.arange(len(objects))
    if (keys := dict(columns).get(view.sorted_by or "")) is not None:
        order = np.argsort(keys, kind="stable")
        if view.is_descending:
            is_missing = keys[order] != keys[order]  # true for NaN, which goes last either way
            order = np.concatenate([order[~is_missing][::-1], order[is_missing]])
    pages = max(1, math.ceil(len(objects) / ROWS_PER_PAGE))
    page = min(view.page, pages - 1)
    places = np.flatnonzero(objects[order] == context.selected)
    if len(places) and context.selected != view.paged_at:
        page = int(places[0]) // ROWS_PER_PAGE
    shown = order[page * ROWS_PER_PAGE : (page + 1) * ROWS_PER_PAGE]
    cells = [_cells(values[shown]) for _, values in columns]
    return {
        "kind": "objects",
        "name": name,
        "head": [title for title, _ in columns],
        "rows": list(zip(*cells, strict=True)),
        "objects": objects[shown].tolist(),
        "selected": context.selected,
        "sortedBy": view.sorted_by,
        "isDescending": view.is_descending,
        "page": page,
        "pages": pages,
    }


def in_place_of_chart(cause: InputError | PendingError, height: int) -> Block:
    """Say why a chart is missing. One that is only awaited keeps its height, so that nothing moves when it comes."""
    if isinstance(cause, InputError):
        return paragraph(str(cause))
    return paragraph("Stopped." if cause.is_stopped else "Training…") | {"height": f"{height}px"}
