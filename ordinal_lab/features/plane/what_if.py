"""The menu of what-ifs, and its events."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context, Event, Handler, or_none
from ordinal_lab.engine.results import QUICK_SECONDS
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.plane.fits import model_of
from ordinal_lab.models.explain import VERDICT_NAMES
from ordinal_lab.models.methods import fit_cost, model_settings, train_strategy
from ordinal_lab.models.trained import Model, Trained
from ordinal_lab.models.what_if_words import chain_in_words
from ordinal_lab.state import edits, what_ifs
from ordinal_lab.state.ghost import (
    CAUSE,
    MORE_OBJECTS,
    NEW_SAMPLE,
    PINNED,
    SUPPORT_ONLY,
    with_ghost_of,
    without_ghost,
)
from ordinal_lab.state.parts import State
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Plane, Sections, Settings

SECTION = "what if"
# An entry shows its verdict only if its fit takes no longer than this.
MOST_SECONDS_FOR_ONE = 0.3
# No entry does if their fits together take longer than this.
MOST_SECONDS_FOR_ALL = 5.0
_OTHERS = {
    SUPPORT_ONLY: ("Objects", "Keep only the support objects"),
    NEW_SAMPLE: ("Draw", "A new sample"),
    MORE_OBJECTS: ("Draw", "Ten times as many"),
}


def _support_only(points: Points, support: Sequence[int]) -> Points | None:
    """Return the support objects alone, or None if that changes nothing or leaves too many to edit."""
    if not 0 < len(support) < len(points.data) or len(support) > edits.MAX_DRAGGED or points.is_balanced:
        return None  # balanced weights would change with the ranks' sizes, and so would the model
    return points.edited(edits.keep(points.data, np.array(support)))


def _changed(points: Points, name: str, support: Sequence[int]) -> Points | None:
    """Return the points after a what-if, or None if it does not apply."""
    if name == SUPPORT_ONLY:
        return _support_only(points, support)
    if name == NEW_SAMPLE:
        return points.with_new_sample()
    if name == MORE_OBJECTS:
        return points.with_more_objects()
    if name == what_ifs.BALANCE and points.is_balanced:
        return None
    return points.after(name) if what_ifs.applies(name, points.data) else None


def _support_of(models: Sequence[Model]) -> tuple[int, ...]:
    """Return the objects that any of the models rests on, and one of each rank that would otherwise have none.

    A method without margins rests on all objects.
    """
    if not models or not all(isinstance(model, Trained) for model in models):
        return ()
    support = {index for model in models if isinstance(model, Trained) for index in model.fit.support.tolist()}
    ranks = models[0].data.ranks
    for rank in set(models[0].present.tolist()) - set(ranks[list(support)].tolist()):
        support.add(int((ranks == rank).argmax()))
    return tuple(sorted(support))


def _offered(points: Points, support: Sequence[int]) -> dict[str, tuple[str, str]]:
    """Return the row and the label of each what-if that applies, by its name."""
    offered = {}
    if len(points.chain) < what_ifs.MAX_CHAIN:
        for name in what_ifs.applicable(points.data):
            kind, numbers = what_ifs.parse(name)
            if name != what_ifs.BALANCE or not points.is_balanced:
                offered[name] = what_ifs.KINDS[kind].row, what_ifs.KINDS[kind].label(points.data, numbers)
    for name, row_and_label in _OTHERS.items():
        if _changed(points, name, support):
            offered[name] = row_and_label
    return offered


def verdicts_after(points: Points, settings: Settings, support: tuple[int, ...]) -> dict[str, str]:
    """Return the verdict on TFM after each what-if for which that is quick, and leaves more than two ranks."""
    verdicts = {}
    for name in _offered(points, support):
        changed = _changed(points, name, support)
        if changed is None or changed.n_ranks_in_use <= 2:
            continue
        own = model_settings(changed, settings, "tfm")
        if fit_cost(changed.data, own)[0] <= MOST_SECONDS_FOR_ONE:
            with suppress(InputError):
                diagnosis = train_strategy(changed.weighted, changed.scaling, own).diagnosis
                assert diagnosis is not None
                verdicts[name] = diagnosis.verdict
    return verdicts


def _verdicts(context: Context, count: int, support: tuple[int, ...]) -> dict[str, str]:
    """Return the verdicts of `count` entries if they are quick or ready, and otherwise none."""
    points = context.points
    settings = replace(context.settings.for_fit, strategy="tfm", solver="auto")
    seconds, memory = fit_cost(points.data, settings)
    if points.n_ranks_in_use <= 2 or seconds > MOST_SECONDS_FOR_ONE or count * seconds > MOST_SECONDS_FOR_ALL:
        return {}
    arguments = points.without_upload, settings, support
    task = Task(verdicts_after, arguments, "", count * seconds, 10 * memory, cache_size=4, is_silent=True)
    return context.result(task) if task.seconds <= QUICK_SECONDS else context.partial_result(task) or {}


def menu(context: Context, methods: Sequence[str]) -> dict[str, Any] | None:
    """Return the menu as stage/static/what-if.js draws it. Its entries are worked out only while it is open."""
    if context.is_preview or not context.settings.shows("editing"):
        return None
    if not context.is_open(SECTION):
        return {"isOpen": False}
    points = context.points
    models = [model for method in methods if (model := or_none(model_of, context, method))]
    support = _support_of(models)
    offered = _offered(points, support)
    verdicts = _verdicts(context, len(offered), support)
    rows: dict[str, list[dict[str, Any]]] = {}
    for name, (title, label) in offered.items():
        entry: dict[str, Any] = {"label": label, "event": {"type": "what if", "value": name}}
        if name in verdicts:
            entry |= {"tone": verdicts[name], "verdict": VERDICT_NAMES[verdicts[name]]}
        rows.setdefault(title, []).append(entry)
    about = "Each entry changes the objects. The model from before stays as a grey ghost."
    if verdicts:
        about = "Each entry shows the verdict that TFM would get. The model from before stays as a grey ghost."
    if so_far := chain_in_words(points):
        about += f" So far the points were {so_far}."
    if not offered:
        about = "There is nothing to change yet. Add objects of two ranks first."
    actions = []
    if models:
        actions.append({"label": "Pin this model as the ghost", "event": {"type": "what if", "value": PINNED}})
    if points.is_edited and len(points.original):
        actions.append({"label": "Take all changes back", "event": {"type": "reset"}})
    shown = [{"title": title, "entries": entries} for title, entries in rows.items()]
    return {"isOpen": True, "about": about, "rows": shown, "actions": actions}


def events(methods_of: Callable[[Context], Sequence[str]]) -> dict[str, Handler]:
    """Return the events of a page that shows the methods which `methods_of` names."""

    def apply_what_if(context: Context, event: Event) -> State:
        name = CAUSE.read("what_if", event["value"])
        state = context.state.put(Sections(tuple(each for each in context[Sections].open if each != SECTION)))
        state = state.put(context.settings.with_plain_picture())  # the others draw no ghost
        if name == PINNED:
            return with_ghost_of(state, state, PINNED)
        models = [model_of(context, method) for method in methods_of(context)] if name == SUPPORT_ONLY else []
        changed = _changed(context.points, name, _support_of(models))
        if changed is None:
            raise InputError(f"The what-if {quoted(name)} does not apply to these points.")
        if changed.lineage != context.points.lineage and context.points.is_edited_by_hand:
            context.notices.append("These are new points, without your edits. Undo brings back the edited ones.")
        return with_ghost_of(state, state.set(Plane, points=changed), name)

    return {"what if": apply_what_if, "hide ghost": lambda context, _: without_ghost(context.state)}
