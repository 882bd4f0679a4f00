"""The multi-class page: its view, events and menus."""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_core.multiclass.codes import CODES
from ordinal_lab.engine import controls
from ordinal_lab.engine.page import Context, Event, Layout, Menus, Page, View, or_none
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.features.multiclass import coding, explain, figures, rivals, training
from ordinal_lab.features.multiclass.settings import MAX_COLUMNS, Classifier
from ordinal_lab.features.plane import editing, menus
from ordinal_lab.features.plane.downloads import scene_downloads
from ordinal_lab.features.plane.fits import frame_of
from ordinal_lab.features.plane.sources import Sources, upload_slot
from ordinal_lab.features.plane.views import TEST_POINTS, draw_options, no_model, stage_controls, with_editor
from ordinal_lab.features.tables.purpose import Purpose
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import object_name
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.parts import State
from ordinal_lab.state.points import source_points
from ordinal_lab.state.scene import Focus, Plane, Settings, about_C

SOURCES = Sources(purpose=Purpose(on_plane=True, needs_order=False))


def clicked_point(context: Context) -> tuple[Floats, str] | None:
    """Return the clicked place or the selected object's position, with its name."""
    focus = context[Focus]
    data = context.points.data
    if focus.probe is not None:
        return np.array(focus.probe), "your point"
    return None if focus.selected is None else (data.features[focus.selected], object_name(data, focus.selected))


def shown_column(context: Context, n_columns: int) -> int | None:
    column = context[Classifier].column
    return column - 1 if training.view_of(context) == "columns" and 0 < column <= n_columns else None


def shown_code(context: Context) -> Floats | None:
    n_classes = len(np.unique(context.points.data.ranks))
    code = coding.matrix_of(context[Classifier], n_classes) if n_classes > 1 else None
    return code if code is not None and code.shape[1] <= MAX_COLUMNS else None


def picture(context: Context) -> View:
    points = context.points
    settings = context.settings
    data = points.data
    source = points.source
    frame = frame_of(points)
    options = replace(draw_options(context), layers=figures.LAYERS)
    probe = None if context[Focus].probe is None else np.array(context[Focus].probe)
    try:
        model = training.chosen_model(context)
        view = training.view_of(context)
        left = figures.model_panel(model, frame, options, ranked=view == "ordinal")
        certification_warning = model.fit.certification_warning
        if view == "ordinal":
            ordinal = training.ordinal_model(context)
            fresh = None if points.is_edited_by_hand else points.fresh(TEST_POINTS)
            skips = any(trace["meta"]["role"] == "skips" and len(trace["x"]) for trace in left[1])
            verdict = explain.against_order(model, ordinal, fresh, skips)
            right = figures.ordinal_panel(ordinal, frame, options)
        elif view == "twin":
            twin = training.twin_model(context)
            verdict = explain.against_twin(model, twin)
            right = figures.model_panel(twin, frame, options)
        else:
            column = shown_column(context, len(model.fit.weights))
            verdict = explain.of_columns(model, column)
            right = figures.columns_panel(model, frame, options, column)
    except (InputError, PendingError) as cause:
        return View(no_model(cause), figures.two_panels(data, frame, options, [], probe))
    offers = []
    if view == "twin" and model.kind == "joint" and coding.code_name(context[Classifier], len(model.present)) != "ovr":
        offers = [{"label": "Use one-vs-rest", "event": {"type": "code", "value": "ovr"}}]
    elif view == "ordinal" and isinstance(source, str):
        offers = [{"label": "Try noisy ranks", "event": {"type": "generate"}}]
    return View(
        Verdict("warning", "Not certified", certification_warning) if certification_warning else verdict,
        figures.two_panels(data, frame, options, [left, right], probe, model),
        offers if settings.shows("strategy") and settings.shows("data") else [],
    )


def _view(context: Context) -> View:
    hint = "The same points, as classes with no order. Drag one, or click anywhere to see how that place is classified."
    if (clicked := clicked_point(context)) and (model := or_none(training.chosen_model, context)):
        hint = explain.decoded(model, clicked[0], clicked[1].capitalize())
    slider = stage_controls(context, context.settings, "C", help=about_C("½ w·w", "scikit-learn's"))
    return replace(with_editor(context, picture, noun="class", probe="Classify"), hint=hint, controls=slider)


def held_out(context: Context) -> list[rivals.Entry]:
    points = context.points
    settings = replace(context[Classifier].for_fit, decoding=context[Classifier].decoding)
    seconds, memory = training.classify_cost(points.data, settings)
    arguments = points.weighted, points.original_in_current_units, points.scaling, settings, context.settings.C
    return context.result(
        Task(rivals.held_out, arguments, "Comparing classifiers", 1 + 15 * seconds, memory, reports=True)
    )


def _needs(context: Context) -> None:
    SOURCES.form(context)
    if context.is_open("held-out") and context.settings.shows("details"):
        training.chosen_model(context)
        held_out(context)


def _choose_classifier(context: Context, event: Event) -> State:
    chosen = context[Classifier].updated({"classifier": event["value"]})
    return context.state.put(replace(chosen, decoding="auto", beside=training.VIEWS[chosen.classifier][0], column=0))


def _choose_code(context: Context, event: Event) -> State:
    return context.state.put(replace(context[Classifier].updated({"code": event["value"]}), column=0))


def _remember_own_code(context: Context) -> State:
    chosen = context[Classifier]
    if chosen.code in (*CODES, chosen.own_code):
        return context.state
    return context.state.set(Classifier, own_code=chosen.code)


def _edit_code(context: Context, event: Event) -> State:
    code = shown_code(context)
    if code is None:
        return context.state
    return context.state.set(Classifier, code=coding.spelled(coding.edited(code, event)))


def _show_column(context: Context, event: Event) -> State:
    column = 0 if event["column"] is None else event["column"] + 1
    return context.state.put(context[Classifier].updated({"beside": "columns", "column": column}))


def _visit(context: Context, _: Event) -> State:
    """Show an upload that was waiting for its order, which it does not need here, unless it would replace another."""
    slot = upload_slot(context.state)
    return SOURCES.read(context, slot.pending) if slot.pending and not slot.has_two_files else context.state


def _menus(context: Context) -> Menus:
    model = controls.menu("classifier", "Model", [controls.form("classifier")])
    return menus.scene_menus(context, MULTICLASS, SOURCES, [model], below=menus.points_editor(context))


MULTICLASS = Page(
    "multiclass",
    "Multi-class",
    (Plane, Ghost, Focus, Settings, Classifier),
    "Beyond ranks",
    view=_view,
    events={
        **editing.EVENTS,
        **SOURCES.events,
        **dict.fromkeys(("cell", "add column", "remove column"), _edit_code),
        "classifier": _choose_classifier,
        "code": _choose_code,
        "show": _show_column,
        "generate": lambda context, _: SOURCES.show(context, source_points(Recipe(n_ranks=5))),
        "visit": _visit,
    },
    menus=_menus,
    layout=Layout(reserved_height=360, least_height=360),
    downloads=lambda context: scene_downloads(context, _view),
    has_forms=True,
    needs=_needs,
    normalise=_remember_own_code,
)
