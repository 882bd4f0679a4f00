"""The views that several pages share: one model's picture, and the toolbar."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ordinal_core.data.dataset import Dataset
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, View
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.plane.fits import frame_of, trained_of
from ordinal_lab.figures import style
from ordinal_lab.figures.objects import Look
from ordinal_lab.figures.picture import picture
from ordinal_lab.figures.style import Trace
from ordinal_lab.models import explain
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.methods import TooFewRanksError
from ordinal_lab.models.trained import Model, Trained, object_name
from ordinal_lab.state.points import MOST_DRAGGED
from ordinal_lab.state.scene import Focus
from ordinal_lab.text import file_name, plain, plotted, shortened

TEST_POINTS = 500


def look_of(context: Context) -> Look:
    return Look(context.settings.layers, context.selected, context.is_preview)


def no_model(cause: InputError | PendingError) -> Verdict:
    if isinstance(cause, PendingError):
        if cause.is_stopped:
            return Verdict("warning", "Stopped", "there is no model for these settings. Press Go on, or change them.")
        return Verdict("neutral", cause.task.title, "this one takes a while. You can go on working meanwhile.")
    few = isinstance(cause, TooFewRanksError)
    return Verdict("neutral" if few else "alarm", "Nothing to train yet" if few else "Cannot train", str(cause))


def verdict_of(trained: Trained) -> Verdict:
    return (
        Verdict("warning", "Not certified", trained.certification_warning)
        if trained.certification_warning
        else explain.verdict(trained)
    )


def fit_picture(context: Context, shading: Sequence[Trace] = ()) -> View:
    """`shading` takes the place of the rank regions and the band of disorder in the plane."""
    settings, source, trained = context.settings, context.points.source, trained_of(context)
    fresh = source.fresh(TEST_POINTS) if isinstance(source, Recipe) and "test" in settings.layers else None
    figure = picture(trained.data, trained, frame_of(context.points), look_of(context), fresh, shading)
    return View(verdict_of(trained), figure, transition_key=trained.strategy, **described(context, [trained]))


def described(context: Context, models: Sequence[Model], *more: str) -> dict[str, Any]:
    """The file name and the caption of a figure, with the data, the methods, C and TFM's verdict."""
    settings, found = context.settings, next((model.diagnosis for model in models if model.diagnosis), None)
    names = " and ".join(dict.fromkeys(model.name for model in models))
    facts = [names, *[f"{settings.kernel} kernel"] * (settings.kernel != "linear"), f"C = {plain(settings.C)}", *more]
    verdict = f" Theorem 3's verdict on TFM: {found.verdict}." if found else ""
    title = context.points.title
    return {
        "name": file_name(title, *facts, found.verdict if found else ""),
        "caption": plotted(f"{title}: {', '.join(facts)}.{verdict}", 400),
    }


def with_editor(context: Context, draw: Callable[[Context], View], **toolbar: object) -> View:
    """What `draw` gives, or else the objects alone, with the tools to edit them.

    `toolbar` may name the `noun` for a rank, a `probe` tool, a button for the `map`, and `moveOnly`.
    A view's own `tools` take the place of those that edit.
    """
    points = context.points
    try:
        view = draw(context)
    except (InputError, PendingError) as cause:
        view = View(no_model(cause), picture(points.data, None, frame_of(points), look_of(context)))
    scale, said = points.scaling.scale[:2].tolist(), view.verdict
    zoom_key = points.lineage, scale, points.is_on_line, context[Focus].zoom_key
    return replace(
        view,
        editor=_editor(context) | {"moveOnly": bool(view.tools)} | toolbar,
        zoom_key=f"{zoom_key}{view.zoom_key}",
        large=context.settings.present,
        name=view.name or file_name(points.title, said.headline if said else ""),
        caption=view.caption
        or plotted(f"{points.title}. {said.headline}: {said.reason}" if said else points.title, 400),
    )


def rank_marks(data: Dataset) -> list[dict[str, str]]:
    count = len(data.rank_names)
    return [
        {"name": shortened(name, 40), "colour": style.rank_colour(rank, count), "symbol": style.rank_symbol(rank)}
        for rank, name in enumerate(data.rank_names)
    ]


def _editor(context: Context) -> dict[str, Any]:
    points, index = context.points, context.selected
    data, locked = points.data, not context.settings.shows("editing")
    history = {
        "undo": context.can_undo,
        "redo": context.can_redo,
        "reset": points.is_edited and len(points.original) > 0,
        "clear": len(data) > 0 and data.features.shape[1] == 2,
    }
    selected = None
    if index is not None:
        selected = {"index": index, "name": object_name(data, index).capitalize(), "rank": int(data.ranks[index])}
    return {
        "enabled": points.is_editable and not locked,
        "why": "" if locked else f"Editing needs two features and at most {MOST_DRAGGED:,} points.",
        "noun": "rank",
        "isEmpty": len(data) == 0,
        "ranks": rank_marks(data),
        "selected": selected,
        "history": None if locked else history,
    }
