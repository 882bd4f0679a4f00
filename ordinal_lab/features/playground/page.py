"""The Playground: one model on the points."""

from functools import partial

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.errors import counted
from ordinal_lab.engine import controls, details
from ordinal_lab.engine.controls import Download
from ordinal_lab.engine.page import Context, Event, Menus, Page, View, or_none
from ordinal_lab.features.plane import (
    climb,
    decks,
    editing,
    error_charts,
    error_summary,
    ghosts,
    lift,
    losses,
    menus,
    tug,
    what_if,
)
from ordinal_lab.features.plane.c_slider import C_slider
from ordinal_lab.features.plane.downloads import scene_downloads
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.plane.views import fit_picture, has_two_ranks, stage_controls, strategy_switch, with_editor
from ordinal_lab.features.playground import numbers, verdict_map
from ordinal_lab.models import explain
from ordinal_lab.models.trained import Trained, object_name
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.fields import Switch
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Focus, Plane, Settings
from ordinal_lab.text import file_name, plain

SOURCES = Sources()


def _own_data_hint(context: Context) -> str:
    """Say what the picture does not show about the user's table. The menu Data may be closed, or scrolled past it."""
    sentences = ["Your data."]
    form = None if context[Plane].pending else or_none(SOURCES.form, context)
    prepared = form.prepared if form else None
    if prepared and prepared.rows.n_dropped:
        sentences = [f"Your data, without {counted(prepared.rows.n_dropped, 'row')} that cannot be used: see Data."]
    if prepared and any(notice.ambiguous for notice in prepared.notices):
        sentences.append("Data has a warning about how the file was read.")
    if not context.points.scaling.is_identity:
        sentences.append("The model sees both features standardised.")
    return " ".join(sentences)


def hint(context: Context) -> str:
    """Explain the selected object. Without one, say what the data shows, unless edits or a kernel have changed that."""
    points = context.points
    if context.selected is not None and (trained := or_none(trained_of, context)):
        return explain.object_summary(trained, context.selected)
    if len(points.data) == 0:
        return "Choose a rank above the plane, then click to place its objects."
    if points.is_own and not points.is_drawing:
        return _own_data_hint(context)
    if points.preset and context.settings.kernel != "linear":
        return "The hyperplanes are parallel in the kernel's space. In the plane they show as curves."
    if isinstance(points.source, Recipe) and not points.is_edited and not has_two_ranks(context):
        return GENERATORS[points.source.generator].shows
    if points.preset and not points.is_edited:
        return points.preset.shows
    return "Click an object to have it explained, or a threshold's name to see what pushes it."


def _has_map(context: Context) -> bool:
    return context.selected is not None and context[Focus].has_map and not has_two_ranks(context)


def _picture(context: Context) -> View:
    trained = trained_of(context)
    index = context.selected
    if tug.chosen_threshold(context, trained) is not None:
        return tug.tug_view(context)
    if context.settings.lift:
        return lift.lift_view(context)
    if context.settings.dual >= 0:
        return climb.climb_view(context)
    if (with_loss := losses.object_with_loss(context)) is not None:
        return losses.loss_view(context, with_loss)
    found = None
    if index is not None and _has_map(context):
        found = context.partial_result(verdict_map.map_task(context, index))
    view = fit_picture(context, found.shading() if found else ())
    tug.make_thresholds_clickable(view.figure)
    if context.is_preview:
        return view
    view.offers = [tug.why_offer([trained])]
    if found is not None and index is not None:
        _add_map_words(context, view, found, object_name(trained.data, index))
    return view


def _add_map_words(context: Context, view: View, found: verdict_map.VerdictMap, name: str) -> None:
    diagnosis = trained_of(context, "tfm").diagnosis
    assert diagnosis is not None
    view.hint = found.summary(name, diagnosis.verdict)
    if found.other_C is not None:
        offer = {"label": f"Try C = {plain(found.other_C)}", "event": {"type": "C", "value": found.other_C}}
        view.offers = [offer, *view.offers]
    else:
        view.name += f"-{file_name('map', name)}"
        view.caption += f" {view.hint.partition('. ')[0].rstrip('.')}."


def _methods(context: Context) -> list[str]:
    return [context.settings.strategy]


def _view(context: Context) -> View:
    has_loss = losses.object_with_loss(context) is not None
    has_map = None if has_two_ranks(context) or has_loss else _has_map(context)
    view = with_editor(context, _picture, map=has_map, loss=has_loss)
    methods = _methods(context)
    view.what_if = what_if.menu(context, methods)  # an open menu's job comes before the others
    if not (context.is_preview or view.tools or has_loss):
        view.notes = ghosts.notes(context)
    settings = context.settings
    if settings.dual < 0:  # the errors are those of the optimum, which a climb has yet to reach
        error_summary.add_errors(context, view, methods, has_remark=not (view.tools or has_loss))
    if context.is_preview:
        return view
    if settings.shows("details"):
        title = "The errors at every C" if settings.kernel == "linear" else "The errors at every C and γ"
        view.details = [
            details.section(context, "errors", title, partial(error_charts.charts, context, methods)),
            details.section(context, "numbers", "The numbers", partial(numbers.numbers, context)),
        ]
    view.hint = view.hint or hint(context)
    view.controls = [
        *strategy_switch(context, settings.strategy),
        *C_slider(context, or_none(trained_of, context)),
        *(stage_controls(context, settings, "gamma") if settings.kernel != "linear" else ()),
    ]
    view.grid = tug.grid(context, methods)
    return view


def _menus(context: Context) -> Menus:
    start = controls.page_link("lessons", "Start here") | {"help": "Short lessons, from the very beginning"}
    model = menus.model_menu(context, has_strategy=True)
    model["controls"] = [each for each in model["controls"] if each["name"] != "gamma"]  # it stands beside C
    model["controls"] += [controls.setting_control(context.settings, "lift"), climb.switch_control(context.settings)]
    return menus.scene_menus(context, PLAYGROUND, SOURCES, [model], [start], menus.points_editor(context))


def _model_file(trained: Trained) -> bytes:
    from ordinal_lab.models.saving import scene_model

    return scene_model(trained).to_bytes()


def _downloads(context: Context) -> dict[str, Download]:
    downloads = scene_downloads(context, _view)
    if trained := or_none(trained_of, context):
        downloads["Numbers CSV"] = Download("objects.csv", partial(numbers.objects_csv, trained))
        downloads["Model JSON"] = Download("model.json", partial(_model_file, trained))
    return downloads


def _move(context: Context, event: Event) -> State:
    is_lifted = context.settings.lift and not context.settings.threshold
    return losses.EVENTS["move"](context, lift.in_the_plane(context, event) if is_lifted else event)


def _choose_threshold(context: Context, event: Event) -> State:
    """Show the tug of war at a threshold. A row of the grid names its strategy too."""
    state = tug.choose(context, event)
    return state.put(state[Settings].updated({"strategy": event["strategy"]})) if "strategy" in event else state


PLAYGROUND = Page(
    "playground",
    "Playground",
    (Plane, Focus, Settings, Ghost),
    other_parts=(OwnDeck, details.TableView),
    view=_view,
    menus=_menus,
    downloads=_downloads,
    events={
        **editing.EVENTS,
        **losses.EVENTS,
        **lift.EVENTS,
        **climb.EVENTS,
        "move": _move,
        **error_charts.EVENTS,
        **what_if.events(_methods),
        **SOURCES.events,
        **details.TABLE_EVENTS,
        **decks.deck_events("playground"),
        "map": lambda context, event: context.state.set(Focus, has_map=Switch().read("map", event["value"])),
        "threshold": _choose_threshold,
        "tug": tug.choose_phase,
        "pull": tug.pull_handler(lambda context, _: tug.current_tug(context), has_score_axis=True),
    },
    needs=SOURCES.form,
)
