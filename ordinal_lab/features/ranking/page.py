"""The ranking page: its view, events and menus."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Download
from ordinal_lab.engine.page import Context, Event, Layout, Menus, Page, Query, View, or_none
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.features.plane import editing, menus
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.plane.views import draw_options, no_model, stage_controls, with_editor
from ordinal_lab.features.ranking import explain, figures, training
from ordinal_lab.features.ranking.lists import lists_csv
from ordinal_lab.features.ranking.ranked import relevance
from ordinal_lab.features.ranking.settings import COST, Choices, costs_of
from ordinal_lab.features.tables import uploads
from ordinal_lab.features.tables.purpose import DOCUMENTS
from ordinal_lab.features.tables.table_costs import encoding_cost
from ordinal_lab.figures.geometry import Frame
from ordinal_lab.state import edits, link
from ordinal_lab.state.fields import Choice
from ordinal_lab.state.parts import State, declared, link_names
from ordinal_lab.state.points import Points, source_points
from ordinal_lab.state.presets import OPENING_SEARCH, SEARCHES
from ordinal_lab.state.scene import Focus, Plane, with_sharing
from ordinal_lab.state.shelves import PRESET, UPLOAD, with_old_source_shelved
from ordinal_lab.state.tables import points_csv
from ordinal_lab.state.upload import Upload
from ordinal_lab.text import distinct

if TYPE_CHECKING:
    from ordinal_core.data.selection import Rows

_ALL_CHOICES = tuple(each.attribute for each in declared(Choices).values())
SOURCES = Sources((PRESET, UPLOAD), tuple(SEARCHES), Choices, _ALL_CHOICES, DOCUMENTS, borrow=lambda _: None)
_NOT_IN_LINK = "unlinked"


def picture(context: Context) -> View:
    points = context.points
    choices = context[Choices]
    model = None
    plain = None
    try:
        plain = training.model_of(context, training.plain(choices))
        model = training.model_of(context)
        verdict = explain.verdict(model, plain)
    except (InputError, PendingError) as cause:
        verdict = no_model(cause)
    frame = Frame.around(points.scaling, points.original.features, points.data.features)
    figure = figures.picture(points.data, frame, draw_options(context), choices.focused(points.data), model, plain)
    is_projected = points.data.features.shape[1] > 2  # its axes then change with the model
    return View(verdict, figure, zoom_key=f"{choices.for_fit}{model is None}" if is_projected else "")


def _hint(context: Context) -> str:
    points = context.points
    if context.selected is not None and (model := or_none(training.model_of, context)):
        return explain.document_summary(model, context.selected)
    if points.preset:
        return points.preset.shows
    count = points.data.features.shape[1]
    hint = "Your documents."
    if not points.scaling.is_identity:
        hint += " The model sees their features standardised."
    if count > 2:
        hint += f" Their {count:,} features are drawn as the score and the widest direction across it."
    return hint


def _view(context: Context) -> View:
    slider = stage_controls(context, context[Choices], "pair_C")
    return replace(with_editor(context, picture, noun="grade"), hint=_hint(context), controls=slider)


def tested_documents(context: Context) -> "tuple[Dataset, Rows] | None":
    """Return the test file's documents, read in the same way as those in the picture."""
    upload = context.points.upload
    if upload is None or upload.test is None:
        return None
    from ordinal_core.data.held_out import read_like_training

    prepared = uploads.form(context, upload, DOCUMENTS).prepared
    if prepared is None:
        return None
    table = uploads.table_of(context, upload.test)
    cost = encoding_cost(table, len(prepared.dataset.feature_names))
    data, rows = context.result(Task(read_like_training, (table, prepared), "Preparing the test file", *cost))
    return data, rows


def _needs(context: Context) -> None:
    SOURCES.form(context)
    for choices in training.variants(context):
        or_none(training.model_of, context, choices)
    tested_documents(context)


def _add_document(context: Context, data: Dataset, event: Event) -> Dataset:
    """Add a document to the query in focus, or else to that of its nearest neighbour."""
    query = context[Choices].focused(data)
    place = edits.position(event["x"], event["y"])
    if query is None and len(data) and data.queries is not None:
        query = int(
            data.queries[np.square((data.features - place) / context.points.scaling.scale).sum(axis=1).argmin()]
        )
    return edits.add(data, *place, editing.rank_of(context, event), query or 0)


def _add_query(context: Context, _: Event) -> State:
    """Add an empty query, and put it in focus so that clicks fill it."""
    data = context.points.data
    if not context.points.is_editable:
        return context.state
    names = tuple(distinct([*data.query_names, f"query {len(data.query_names) + 1}"]))
    return editing.with_data(context.state, replace(data, query_names=names)).set(Choices, focus=len(names))


def _set_cost(context: Context, event: Event) -> State:
    costs = list(costs_of(context[Choices], len(context.points.data.rank_names)))
    costs[event["place"]] = COST.read("τ", event["value"])
    return context.state.put(context[Choices].updated({"costs": costs}))


def _test_slot(state: State) -> uploads.Slot:
    return uploads.Slot((state[Plane].points.upload or Upload()).test)


def _with_test(context: Context, test: Upload | None) -> State:
    """Attach a test file to the training file, so that the two are replaced together."""
    points = context.points
    if points.upload is None:
        return context.state
    state = context.state.set(Plane, points=replace(points, source=replace(points.upload, test=test)))
    try:
        found = tested_documents(context.at(state))
        if found and points.upload.test and not relevance(found[0]).any():
            raise InputError("All its documents have the lowest grade. Choose a file in which some are relevant.")
    except InputError as error:
        raise uploads.not_opened(test.file, error) if test and test.file else error from None
    return state


def _normalise(context: Context) -> State:
    state = context.state
    data = context.points.data
    if data.queries is None:
        return state.put(Plane(source_points(OPENING_SEARCH)))
    return state.set(Choices, focus=0) if context[Choices].focus > len(data.query_names) else state


def _write_link(context: Context) -> dict[str, str]:
    points = context.points
    query = {"search": str(points.source)} if points.preset else {}
    query |= context[Choices].query(link.defaults_for(Choices, points))
    if link.why_unlinked(context.state):
        query["documents"] = f"{_NOT_IN_LINK}.{points.tag}"
    elif points.is_own or points.is_edited:
        query["documents"] = link.packed(points)
    return query


def _linked_documents(context: Context, query: Query) -> Points:
    """Return the documents that a link names, or the current ones if those are not available."""
    name = Choice(SEARCHES.keys()).read("search", query["search"]) if "search" in query else None
    points = source_points(name) if name else context.points
    known = [p for p in context.known if p.data.query_names]
    mark, _, tag = query.get("documents", "").partition(".")
    if mark == _NOT_IN_LINK:
        found = next((each for each in known if each.tag == tag), None)
        if found is None:
            context.notices.append("This link does not hold the documents it was made from. Upload them again.")
        return found or points
    if "documents" not in query:
        return points
    linked = link.unpacked(query["documents"], None, known)
    if linked.data.queries is None:
        raise InputError("Its documents have no queries. Copy the link again from the ranking page.")
    return points.edited(linked.data) if name else linked


def _read_link(context: Context, query: Query) -> State:
    if not query.keys() & (link_names(Choices) | {"search", "documents"}):
        return context.state
    faults: list[str] = []
    state = context.state
    points = context.points
    try:
        points = _linked_documents(context, query)
    except InputError as error:
        faults.append(str(error))
    if points.is_own and query.get("documents") and not faults and not query["documents"].startswith(_NOT_IN_LINK):
        state = with_sharing(state, points, True)
    choices = link.defaults_for(Choices, points).updated(query, faults)
    context.notices += link.notices_of(faults)
    return with_old_source_shelved(state, state.put(Plane(points), choices), SOURCES.model)


def _menus(context: Context) -> Menus:
    return Menus(
        sidebar=[controls.form("ranking model"), menus.data_menu(context, SOURCES), controls.form("test file")],
        top=[menus.share_menu(context, RANKING, "To pass these documents on, download their CSV.")],
        below=menus.points_editor(context),
        notices=menus.pending_notices(context, SOURCES),
    )


def _downloads(context: Context) -> dict[str, Download]:
    downloads = {"Documents CSV": Download("documents.csv", partial(points_csv, context.points.data))}
    if model := or_none(training.model_of, context):
        downloads["Ranked lists CSV"] = Download("ranked-lists.csv", partial(lists_csv, model))
    return downloads


RANKING = Page(
    "ranking",
    "Search ranking",
    (Plane, Focus, Choices),
    "Beyond ranks",
    view=_view,
    events={
        **editing.EVENTS,
        **SOURCES.events,
        **uploads.events("test", DOCUMENTS, _test_slot, _with_test),
        "add": editing.editing(_add_document),
        "new query": _add_query,
        "cost": _set_cost,
    },
    menus=_menus,
    layout=Layout(reserved_height=340, least_height=380),
    downloads=_downloads,
    has_forms=True,
    needs=_needs,
    scope=lambda _: "ranking",
    normalise=_normalise,
    write_link=_write_link,
    read_link=_read_link,
    own_C="pair_C",
)
