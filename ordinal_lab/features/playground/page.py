"""What the engine needs to know of the Playground."""

from dataclasses import replace

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_lab.engine.controls import stage_controls
from ordinal_lab.engine.page import Context, Event, Page, View, or_none
from ordinal_lab.features.plane import decks, editing, tug
from ordinal_lab.features.plane.c_slider import live_C
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.plane.views import fit_picture, with_editor
from ordinal_lab.features.playground import what_if
from ordinal_lab.models import explain
from ordinal_lab.models.trained import object_name
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.fields import Switch
from ordinal_lab.state.link import why_unlinked
from ordinal_lab.state.parts import State
from ordinal_lab.state.points import names_of
from ordinal_lab.state.scene import Focus, Plane, Sections, Settings, Sharing
from ordinal_lab.text import file_name

SOURCES = Sources()


def hint(context: Context) -> str:
    """What a preset or a generator shows, unless edits or a kernel may have made that untrue."""
    points = context.points
    if context.selected is not None and (trained := or_none(trained_of, context)):
        return explain.object_summary(trained, context.selected)
    if len(points.data) == 0:
        return "Choose a rank above the plane, then click to place its objects."
    if points.is_own and not points.is_drawing:
        return "Your data." if points.scaling.is_identity else "Your data. The model sees both features standardised."
    if points.preset and context.settings.kernel != "linear":
        return "The hyperplanes are parallel in the kernel's space. In the plane they show as curves."
    if isinstance(points.source, Recipe) and not points.is_edited:
        return GENERATORS[points.source.generator].shows
    if points.preset and not points.is_edited:
        return points.preset.shows
    return "Click an object to have it explained, or a threshold's name to see what pushes it."


def _is_mapped(context: Context) -> bool:
    return context.selected is not None and context[Focus].is_clicked and "map" in context.settings.layers


def _picture(context: Context) -> View:
    trained, index = trained_of(context), context.selected
    if tug.chosen_threshold(context, trained) is not None:
        return tug.tug_view(context)
    found = (
        context.partial_result(what_if.map_task(context, index)) if index is not None and _is_mapped(context) else None
    )
    view, offers = fit_picture(context, found.shading() if found else ()), [tug.why_offer([trained])]
    tug.choosable(view.figure)
    if context.settings.shows("strategy"):
        other = "ffm" if trained.strategy == "tfm" else "tfm"
        offers.append({"label": f"Show {other.upper()}'s answer", "event": {"type": "strategy", "value": other}})
    if found and index is not None and not context.is_preview and (diagnosis := trained_of(context, "tfm").diagnosis):
        name = object_name(trained.data, index)
        summary = found.summary(name, diagnosis.verdict)
        caption = f"{view.caption} {summary.partition('. ')[0].rstrip('.')}."
        view = replace(
            view, hint=f"{hint(context)} {summary}", name=f"{view.name}-{file_name('map', name)}", caption=caption
        )
    return replace(view, offers=offers)


def _view(context: Context) -> View:
    view = with_editor(context, _picture, map=_is_mapped(context))
    if context.is_preview:
        return view
    controls = [*stage_controls(context, context.settings, "strategy"), *live_C(context, or_none(trained_of, context))]
    grid = tug.grid(context, [context.settings.strategy])
    return replace(view, hint=view.hint or hint(context), controls=controls, grid=grid)


def _select(context: Context, event: Event) -> State:
    """A click starts the map only where that is quick."""
    state = editing.EVENTS["select"](context, event)
    return state if what_if.is_quick(context) else state.set(Focus, is_clicked=False)


def _switch_map(context: Context, event: Event) -> State:
    """Once it is switched off, it stays off for the next object too."""
    is_on, layers = Switch().read("map", event["value"]), context.settings.layers
    return context.state.set(Settings, layers=layers | {"map"} if is_on else layers - {"map"}).set(
        Focus, is_clicked=is_on
    )


def _choose_threshold(context: Context, event: Event) -> State:
    """A row of the grid names its strategy too."""
    state = tug.choose(context, event)
    return state.put(state[Settings].updated({"strategy": event["strategy"]})) if "strategy" in event else state


EVENTS = {
    "select": _select,
    "map": _switch_map,
    "threshold": _choose_threshold,
    "tug": tug.choose_one_stage,
    "pull": tug.pulling(lambda context, _: tug.one_tug(context), has_score_axis=True),
}


def _needs(context: Context) -> None:
    SOURCES.form(context)
    if context.is_open("numbers"):
        trained_of(context, "tfm")


def _outline(context: Context) -> object:
    """While the tables are closed, only the stage shows the points, the strategy, C and the tug of war."""
    if context.is_open("numbers") or context.is_open("editor") or context.settings.present:
        return None
    plane, settings = context[Plane], replace(context.settings, strategy="", C=0.0, threshold=0, tug="")
    data = plane.points.source, plane.points.is_editable, plane.points.data.ordered, plane.pending
    names = plane.points.is_drawing and (plane.points.title, names_of(plane.points.data))
    return data, names, settings, why_unlinked(context.state), context[Sections], context[Sharing], context[OwnDeck]


PLAYGROUND = Page(
    "playground",
    "Playground",
    (Plane, Focus, Settings),
    other_parts=(OwnDeck,),
    view=_view,
    events=editing.EVENTS | SOURCES.events | EVENTS | decks.adding("playground"),
    needs=_needs,
    outline=_outline,
)
