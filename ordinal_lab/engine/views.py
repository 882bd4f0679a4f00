"""The views that several pages share: one model's picture, the toolbar, and controls made from their settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine import explain
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.methods import TooFewRanksError, frame_of, trained_of
from ordinal_lab.engine.page import Context, View
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.engine.trained import object_name
from ordinal_lab.figures import style
from ordinal_lab.figures.objects import Look
from ordinal_lab.figures.picture import picture
from ordinal_lab.state.fields import Choice, Number
from ordinal_lab.state.parts import Part, declared
from ordinal_lab.state.points import MOST_DRAGGED
from ordinal_lab.state.scene import CONTROLS, Focus
from ordinal_lab.text import shortened

TEST_POINTS = 500


def look_of(context: Context) -> Look:
    return Look(context.settings.layers, context.selected, context.is_trial)


def no_model(cause: InputError | PendingError) -> Verdict:
    if isinstance(cause, PendingError):
        if cause.is_stopped:
            return Verdict("warning", "Stopped", "there is no model for these settings. Press Go on, or change them.")
        return Verdict("neutral", cause.task.title, "this one takes a while. You can go on working meanwhile.")
    few = isinstance(cause, TooFewRanksError)
    return Verdict("neutral" if few else "alarm", "Nothing to train yet" if few else "Cannot train", str(cause))


def fit_picture(context: Context) -> View:
    settings, source, trained = context.settings, context.points.source, trained_of(context)
    fresh = source.fresh(TEST_POINTS) if isinstance(source, Recipe) and "test" in settings.layers else None
    verdict = Verdict("warning", "Not certified", trained.doubt) if trained.doubt else explain.verdict(trained)
    other = "ffm" if trained.strategy == "tfm" else "tfm"
    offer = {"label": f"Show {other.upper()}'s answer", "event": {"type": "strategy", "value": other}}
    figure = picture(trained.data, trained, frame_of(context.points), look_of(context), fresh)
    return View(verdict, figure, offer if settings.shows("strategy") else None)


def staged(context: Context, draw: Callable[[Context], View], **toolbar: object) -> View:
    """What `draw` gives, or else the objects alone, with the tools to edit them.

    `toolbar` may name the `noun` for a rank, a `probe` tool, and `moveOnly`.
    """
    points = context.points
    try:
        view = draw(context)
    except (InputError, PendingError) as cause:
        view = View(no_model(cause), picture(points.data, None, frame_of(points), look_of(context)))
    framing = context.state.scope, points.lineage, points.scaling.scale[:2].tolist(), context[Focus].framing
    return replace(
        view, editor=_editor(context) | toolbar, framing=f"{framing}{view.framing}", large=context.settings.present
    )


def stage_controls(context: Context, part: Part, *names: str, **overrides: object) -> list[dict[str, Any]]:
    """A choice is a row of buttons and a number a slider, unless presenting hides it."""
    made = []
    for name in names:
        setting, value = declared(type(part))[name], part.value(name)
        assert isinstance(setting.field, Choice | Number)
        if name not in CONTROLS or context.settings.shows(name):
            options = [
                {"value": each, "label": label, "help": (setting.captions or {}).get(str(each))}
                for each, label in setting.field.options(value).items()
            ]
            kind = "slider" if isinstance(setting.field, Number) else "switch"
            described = {"name": name, "kind": kind, "label": setting.label, "help": setting.help}
            made.append(described | {"value": value, "options": options} | overrides)
    return made


def _editor(context: Context) -> dict[str, Any]:
    points, index = context.points, context.selected
    data, locked = points.data, not context.settings.shows("editing")
    history = {
        "undo": context.can_undo,
        "redo": context.can_redo,
        "reset": points.is_edited,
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
        "ranks": [
            {
                "name": shortened(name, 24),
                "colour": style.rank_colour(rank, len(data.rank_names)),
                "symbol": style.rank_symbol(rank),
            }
            for rank, name in enumerate(data.rank_names)
        ],
        "selected": selected,
        "history": None if locked else history,
    }
