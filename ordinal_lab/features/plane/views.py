"""The views that several pages share: one model's picture, and the toolbar."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.engine.controls import Control, setting_control, switch
from ordinal_lab.engine.page import Context, View
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.plane import ghosts
from ordinal_lab.features.plane.fits import frame_of, trained_of
from ordinal_lab.figures import style
from ordinal_lab.figures.objects import DrawOptions
from ordinal_lab.figures.picture import picture
from ordinal_lab.figures.style import Trace
from ordinal_lab.models import explain
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.methods import TooFewRanksError
from ordinal_lab.models.trained import Model, Trained, object_name
from ordinal_lab.state.edits import MAX_DRAGGED
from ordinal_lab.state.parts import Part
from ordinal_lab.state.scene import CONTROLS, STRATEGY_CAPTIONS, STRATEGY_NAMES, Focus, Settings
from ordinal_lab.text import file_name, plain, plotted, shortened

TEST_POINTS = 500


def has_two_ranks(context: Context) -> bool:
    """Whether the scene is a plain SVM, for which TFM and FFM are the same problem."""
    return context.points.n_ranks_in_use == 2


def stage_controls(context: Context, part: Part, *names: str, **overrides: object) -> list[Control]:
    """Return the controls of these settings, less those that are hidden while presenting."""
    if "gamma" in names and isinstance(part, Settings) and not part.gamma:  # an automatic γ shows its value
        part = replace(part, gamma=float(f"{context.points.automatic_gamma:.3g}"))
    shown = [name for name in names if name not in CONTROLS or context.settings.shows(name)]
    return [setting_control(part, name) | overrides for name in shown]


def strategy_switch(context: Context, current: str) -> list[Control]:
    """Return the switch between TFM and FFM, with a third button only while another strategy is in use."""
    if has_two_ranks(context) or not context.settings.shows("strategy"):
        return []
    labels = {name: STRATEGY_NAMES[name] for name in ("tfm", "ffm", current)}
    return [switch("strategy", "Strategy", current, labels, STRATEGY_CAPTIONS)]


def draw_options(context: Context) -> DrawOptions:
    return DrawOptions(context.settings.layers, context.selected, context.is_preview, settings=context.settings)


def no_model(cause: InputError | PendingError) -> Verdict:
    """Return the verdict that says why there is no model."""
    if isinstance(cause, PendingError):
        if cause.is_stopped:
            return Verdict("warning", "Stopped", "there is no model for these settings. Press Go on, or change them.")
        return Verdict("neutral", cause.task.title, "this one takes a while. You can go on working meanwhile.")
    if isinstance(cause, TooFewRanksError):
        return Verdict("neutral", "Nothing to train yet", str(cause))
    return Verdict("alarm", "Cannot train", str(cause))


def verdict_of(trained: Trained) -> Verdict:
    if trained.certification_warning:
        return Verdict("warning", "Not certified", trained.certification_warning)
    return explain.verdict(trained)


def fit_picture(context: Context, shading: Sequence[Trace] = ()) -> View:
    """Return the picture of the page's model. `shading` replaces the rank regions and the band of disorder."""
    settings = context.settings
    trained = trained_of(context)
    fresh = context.points.fresh(TEST_POINTS) if "test" in settings.layers else None
    figure = picture(
        trained.data, trained, frame_of(context.points), draw_options(context), fresh, shading, ghosts.lines(context)
    )
    transition_key = f"{trained.strategy} {ghosts.transition_key(context)}"
    return View(verdict_of(trained), figure, transition_key=transition_key, **name_and_caption(context, [trained]))


def name_and_caption(context: Context, models: Sequence[Model], *more: str) -> dict[str, Any]:
    """Return the file name and the caption of a figure, with the data, the methods, C and TFM's verdict."""
    if context.is_preview:
        return {}
    settings = context.settings
    title = context.points.title
    names = [model.name for model in models]
    verdict = next((model.diagnosis.verdict for model in models if model.diagnosis), "")
    if has_two_ranks(context):
        names = ["SVM" if model.strategy in STRATEGY_NAMES else model.name for model in models]
        verdict = ""
    facts = [" and ".join(dict.fromkeys(names))]
    if settings.kernel != "linear":
        facts.append(f"{settings.kernel} kernel")
    facts += [f"C = {plain(settings.C)}", *more]
    data = f"Preset “{title}”" if context.points.preset else title  # a preset's name is no claim about this model
    caption = f"{data}: {', '.join(facts)}."
    if verdict:
        caption += f" Theorem 3's verdict on TFM: {verdict}."
    return {"name": file_name(title, *facts, verdict), "caption": plotted(caption, 400)}


def with_editor(context: Context, draw: Callable[[Context], View], **toolbar: object) -> View:
    """Return the view that `draw` gives, or else the objects alone, with the tools to edit them.

    `toolbar` may name the `noun` for a rank, a `probe` tool, and whether an object's `map` and `loss` are shown.
    A view's own `tools` take the place of those that edit. `draw` must make a new view, since it is changed here.
    """
    points = context.points
    try:
        view = draw(context)
    except (InputError, PendingError) as cause:
        view = View(no_model(cause), picture(points.data, None, frame_of(points), draw_options(context)))
    if context.is_preview:  # it has neither tools nor a download
        return view
    if not view.name:
        view.name = file_name(points.title, view.verdict.headline if view.verdict else "")
    if not view.caption:
        verdict = f". {view.verdict.headline}: {view.verdict.reason}" if view.verdict else ""
        view.caption = plotted(points.title + verdict, 400)
    units = points.scaling.scale[:2].tolist(), points.stretch.tolist()
    zoom_key = points.lineage, units, points.chain.count("outlier"), points.is_on_line, context[Focus].zoom_key
    view.zoom_key = f"{zoom_key}{view.zoom_key}"
    view.editor = _editor(context) | {"moveOnly": bool(view.tools)} | toolbar
    view.large = context.settings.is_presenting
    return view


def rank_marks(data: Dataset) -> list[dict[str, str]]:
    count = len(data.rank_names)
    return [
        {"name": shortened(name, 40), "colour": style.rank_colour(rank, count), "symbol": style.rank_symbol(rank)}
        for rank, name in enumerate(data.rank_names)
    ]


def _editor(context: Context) -> dict[str, Any]:
    points = context.points
    index = context.selected
    data = points.data
    locked = not context.settings.shows("editing")
    history = {
        "undo": context.can_undo,
        "redo": context.can_redo,
        "reset": points.is_edited and len(points.original) > 0,
        "clear": len(data) > 0 and data.features.shape[1] == 2,
    }
    selected = None
    if index is not None:
        selected = {"index": index, "name": object_name(data, index).capitalize(), "rank": int(data.ranks[index])}
        selected["isClicked"] = context[Focus].is_clicked
    return {
        "enabled": points.is_editable and not locked,
        "why": "" if locked else f"Editing needs two features and at most {MAX_DRAGGED:,} points.",
        "noun": "rank",
        "isEmpty": len(data) == 0,
        "startsOpen": points.is_drawing,
        "ranks": rank_marks(data),
        "selected": selected,
        "history": None if locked else history,
    }
