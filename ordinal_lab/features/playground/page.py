"""What the engine needs to know of the Playground."""

from dataclasses import replace

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_lab.engine import editing, explain
from ordinal_lab.engine.methods import trained_of
from ordinal_lab.engine.page import Context, Page, View, or_none
from ordinal_lab.engine.sources import Sources
from ordinal_lab.engine.views import fit_picture, stage_controls, staged
from ordinal_lab.state.link import why_unlinked
from ordinal_lab.state.scene import Focus, Plane, Sections, Settings, Sharing

SOURCES = Sources()


def hint(context: Context) -> str:
    """What a preset or a generator shows, unless edits or a kernel may have made that untrue."""
    points = context.points
    if context.selected is not None and (trained := or_none(trained_of, context)):
        return explain.object_summary(trained, context.selected)
    if len(points.data) == 0:
        return "Choose a rank above the plane, then click to place its objects."
    if points.is_own:
        return "Your data." if points.scaling.is_identity else "Your data. The model sees both features standardised."
    if points.preset and context.settings.kernel != "linear":
        return "The hyperplanes are parallel in the kernel's space. In the plane they show as curves."
    if isinstance(points.source, Recipe) and not points.is_edited:
        return GENERATORS[points.source.generator].shows
    if points.preset and not points.is_edited:
        return points.preset.shows
    return "Click an object to have it explained. Undo and Reset take your edits back."


def _view(context: Context) -> View:
    controls = stage_controls(context, context.settings, "strategy", "C")
    return replace(staged(context, fit_picture), hint=hint(context), controls=controls)


def _needs(context: Context) -> None:
    SOURCES.form(context)
    if context.is_open("numbers"):
        trained_of(context, "tfm")


def _outline(context: Context) -> object:
    """While the tables are closed, only the stage shows the points, the strategy and C."""
    if context.is_open("numbers") or context.is_open("editor"):
        return None
    plane, settings = context[Plane], replace(context.settings, strategy="", C=0.0)
    data = plane.points.source, plane.points.is_editable, plane.points.data.ordered, plane.pending
    return data, settings, why_unlinked(context.state), context[Sections], context[Sharing]


PLAYGROUND = Page(
    "playground",
    "Playground",
    (Plane, Focus, Settings),
    view=_view,
    events=editing.EVENTS | SOURCES.events,
    needs=_needs,
    outline=_outline,
)
