"""Work it out: the paper's steps, with the numbers of a small scene."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ordinal_lab.engine.controls import Download
from ordinal_lab.engine.page import Context, Layout, Page, View, or_none
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.plane import editing, menus
from ordinal_lab.features.plane.c_slider import C_slider
from ordinal_lab.features.plane.downloads import scene_downloads
from ordinal_lab.features.plane.fits import frame_of, strategy_of, trained_of
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.plane.views import draw_options, name_and_caption, strategy_switch, verdict_of, with_editor
from ordinal_lab.features.worked import latex
from ordinal_lab.features.worked.formulas import Step
from ordinal_lab.features.worked.sheet import sheet
from ordinal_lab.features.worked.steps import can_be_worked, is_small, worked, written_objects
from ordinal_lab.features.worked.theorem3 import theorem3
from ordinal_lab.figures.objects import Objects, numbers
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.plane import plane
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.ghost import Ghost
from ordinal_lab.state.scene import Focus, Plane, Settings
from ordinal_lab.text import file_name, plain

SOURCES = Sources()
SMALL_SCENE = "disorder"


def model_of(context: Context) -> Trained:
    return trained_of(context, strategy_of(context))


def all_steps(trained: Trained, truncated: Trained) -> list[Step]:
    if len(trained.thresholds) == 1:
        return worked(trained)
    return [*worked(trained), theorem3(truncated, is_aside=trained.strategy != "tfm")]


def documents(context: Context) -> dict[str, Download]:
    """Return the exercise and its solution in LaTeX, by their labels. Only a small scene has them."""
    trained = or_none(model_of, context)
    truncated = or_none(trained_of, context, "tfm")
    title = context.points.title
    if trained is None or truncated is None or not is_small(trained):
        return {}

    method = "SVM" if len(trained.thresholds) == 1 else trained.name

    def content(write: Callable[[str, list[Step]], str]) -> str:
        return write(f"{title}, by {method}", all_steps(trained, truncated))

    name = file_name(title, method, f"C {plain(trained.C)}")
    return {
        "LaTeX exercise": Download(f"{name}-exercise.tex", partial(content, latex.exercise)),
        "LaTeX solution": Download(f"{name}-solution.tex", partial(content, latex.solution)),
    }


def too_large(context: Context) -> str:
    """Say what is left out of a scene that is not small."""
    trained = or_none(model_of, context)
    if trained is None or is_small(trained):
        return ""
    if can_be_worked(trained):
        return (
            f"This scene has {len(trained.data):,} objects, so only its support objects are written out, and LaTeX is "
            "not offered."
        )
    return f"This scene has {len(trained.fit.support):,} support objects, too many to write out."


def _sheet(trained: Trained, truncated: Trained) -> list[dict[str, Any]]:
    return sheet(all_steps(trained, truncated))


def _picture(context: Context) -> View:
    """Return the plane alone, with the number of each object whose terms are written."""
    trained = model_of(context)
    frame = frame_of(context.points)
    objects = Objects(trained.data, trained, draw_options(context))
    data = trained.data
    labels = numbers(data, written_objects(trained) if can_be_worked(trained) else [])
    figure = framed(objects, [*plane(objects, frame), labels], frame.axes(data, "", (0, 1)), [], ["x"])
    offers = []
    if not is_small(trained):
        offers.append({"label": "Work out a small scene", "event": {"type": "preset", "value": SMALL_SCENE}})
    return View(
        verdict_of(trained), figure, offers, transition_key=trained.strategy, **name_and_caption(context, [trained])
    )


def _view(context: Context) -> View:
    view = with_editor(context, _picture)
    if context.is_preview:
        return view
    trained = or_none(model_of, context)
    truncated = or_none(trained_of, context, "tfm")
    steps = None
    if trained and truncated and can_be_worked(trained):
        steps = context.result(Task(_sheet, (trained, truncated)))
    elif trained:
        steps = sheet([Step("Too large to work out", "", [f"{too_large(context)} Press Work out a small scene."])])
    hint = too_large(context) or "Point at a term to find its object, or drag an object to change the numbers."
    controls = [*strategy_switch(context, strategy_of(context)), *C_slider(context, truncated)]
    return replace(view, hint=hint, controls=controls, sheet=steps or [])


WORKED: Page = Page(
    "worked",
    "Work it out",
    (Plane, Ghost, Focus, Settings),
    view=_view,
    menus=lambda context: menus.scene_menus(context, WORKED, SOURCES, [menus.model_menu(context)]),
    layout=Layout(beside="sheet", picture_share=0.43, reserved_height=270, least_height=340),
    downloads=lambda context: documents(context) | scene_downloads(context, _view),
    events=editing.EVENTS | SOURCES.events,
    needs=SOURCES.form,
    opening_preset=SMALL_SCENE,
)
