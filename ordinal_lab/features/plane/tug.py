"""The tug of war on a page: choosing a threshold, its phases from TFM to FFM, and pulling it off its optimum."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ordinal_core.ordinal.pairs import counted_pairs, sides
from ordinal_core.ordinal.strategies import STRATEGIES
from ordinal_lab.engine.controls import Control, switch
from ordinal_lab.engine.page import Context, Event, Handler, View, or_none
from ordinal_lab.features.plane.fits import frame_of, trained_of
from ordinal_lab.features.plane.views import draw_options, has_two_ranks, name_and_caption, rank_marks, verdict_of
from ordinal_lab.figures.score_axis import score_range
from ordinal_lab.figures.style import Figure
from ordinal_lab.figures.tug import tug_picture
from ordinal_lab.models.explain import verdict_details
from ordinal_lab.models.forces import Tug, copy_with, ignored_shifts, with_all_objects_counted
from ordinal_lab.models.trained import Model, Trained
from ordinal_lab.models.tug_words import tug_verdict
from ordinal_lab.state import edits
from ordinal_lab.state.fields import COORDINATE
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import STRATEGY_CAPTIONS, TUG_PHASES, Focus
from ordinal_lab.text import threshold_name

MAX_BUTTONS = 6
MAX_IN_GRID = 10
_PHASE_HELPS = {
    "own": "TFM: the threshold listens only to the ranks on its two sides",
    "all": "Switch on the objects that TFM ignores, and keep TFM's direction",
    "turned": "Fit the direction anew too, which gives FFM",
}


def chosen_threshold(context: Context, model: Model) -> int | None:
    """Return the index of the threshold whose tug of war is shown, or None."""
    threshold = context.settings.threshold
    return threshold - 1 if 0 < threshold <= len(model.thresholds) else None


def in_phase(context: Context, model: Model, phase: str) -> Model:
    """Return a TFM model as it is in one phase of the way to FFM. Any other model has no phases."""
    if phase == "own" or model.strategy != "tfm" or not isinstance(model, Trained):
        return model
    return (
        copy_with(trained_of(context, "ffm"), "TFM, turned to FFM")
        if phase == "turned"
        else with_all_objects_counted(model)
    )


def tug_of(context: Context, model: Model) -> Tug | None:
    """Return the tug of war at the chosen threshold, or None if there is none or the method has no such forces."""
    threshold = chosen_threshold(context, model)
    if threshold is None or model.strategy not in STRATEGIES or not isinstance(model, Trained):
        return None
    reach = Tug(model, threshold).max_pull
    return Tug(model, threshold, min(reach, max(-reach, context[Focus].pull)))


def current_phase(context: Context) -> str:
    """Return the phase on a page with one model, or "" if it has none. There the last phase is FFM itself."""
    settings = context.settings
    if settings.strategy == "ffm":
        return "turned"
    if settings.strategy == "tfm":
        return "own" if settings.tug == "own" else "all"
    return ""


def current_tug(context: Context) -> Tug | None:
    return tug_of(context, in_phase(context, trained_of(context), current_phase(context) or "own"))


def tug_view(context: Context) -> View:
    """Return the picture of the page's one model, with the tug of war at its chosen threshold."""
    trained = trained_of(context)
    tug = current_tug(context)
    phase = current_phase(context)
    assert tug is not None
    # Both of TFM's phases share one score axis, so that it is the threshold that slides.
    span = (
        score_range(trained, with_all_objects_counted(trained)) if trained.strategy == "tfm" else score_range(trained)
    )
    start = tug.position - tug.pull
    tug = replace(tug, pull=min(span[1] - start, max(span[0] - start, tug.pull)))
    truncated = or_none(trained_of, context, "tfm") if phase else None
    view = View(
        tug_verdict(tug, phase, verdict_of(trained), truncated),
        tug_picture(tug, span, frame_of(context.points), draw_options(context)),
    )
    return with_tug_controls(context, view, [trained], tug, phase if context.settings.shows("strategy") else "")


def with_tug_controls(context: Context, view: View, models: Sequence[Model], tug: Tug | None, phase: str) -> View:
    """Add the controls of the tug of war to a view. An empty `phase` leaves out the way from TFM to FFM."""
    chosen = context.settings.threshold
    count = len(models[0].thresholds)
    name = threshold_name(chosen - 1)
    thresholds = switch("threshold", "Threshold", chosen, {i + 1: threshold_name(i) for i in range(count)})
    tools: list[Control] = [thresholds | {"kind": "list"} if count > MAX_BUTTONS else thresholds]
    if has_two_ranks(context):
        tools = []
        phase = ""
    if phase:
        tools.append(switch("tug", "From TFM to FFM", phase, TUG_PHASES, _PHASE_HELPS))
    hint = f"The pale objects are those that {name} ignores."
    if tug:
        tools.append({"name": "pull", "kind": "spring", "label": f"Pull {name}", "value": tug.max_pull})
        force = "one vote" if models[0].data.weights is None else "as many votes as its weight"
        hint = (
            f"An object inside the margin of {name}, or beyond it, pushes {name} away with {force}. One on the edge "
            f"of the margin pushes with less. Drag {name} and let go."
        )
        if phase == "own":
            hint += " Then add the ignored objects."
    tools.append({"name": "threshold", "kind": "button", "label": "Close", "value": 0})
    more = [f"tug of war at {name}"]
    if phase == "all":
        more.append("with the ignored objects")
    transition_key = f"{models[0].strategy} {phase} {'pulled' if tug and tug.pull else ''}"
    make_thresholds_clickable(view.figure, pulled=chosen - 1 if tug else None)
    return replace(
        view, tools=tools, hint=hint, transition_key=transition_key, **name_and_caption(context, models, *more)
    )


def make_thresholds_clickable(figure: Figure, pulled: int | None = None) -> None:
    """Let a click on a threshold's name choose it, and the `pulled` one be dragged."""
    figure["layout"]["meta"]["thresholds"] = {"pulled": pulled}


def why_offer(models: Sequence[Model]) -> dict[str, Any]:
    """Return the button that opens a tug of war: at a crossed threshold, or the one that ignores the largest shift."""
    truncated = next((each for each in models if isinstance(each, Trained) and each.strategy == "tfm"), None)
    found = truncated.diagnosis if truncated else None
    threshold = 0
    if truncated and found and found.verdict != "equivalent":
        reversals = [*(truncated.outvoted - 1), *found.disordered]
        threshold = int(reversals[0] if reversals else ignored_shifts(truncated).max(axis=0).argmax())
    label = "Show the forces" if len(models[0].thresholds) == 1 else "Show why"
    return {"label": label, "event": {"type": "threshold", "value": threshold + 1}}


def grid(context: Context, current: Sequence[str]) -> dict[str, Any] | None:
    """Return, while a tug of war is shown, the way in which each rank can push each threshold under TFM and FFM.

    A push is 1 for up, −1 for down, and 0 if the threshold ignores the rank. The `explanation` has TFM's numbers.
    """
    if not context.settings.threshold or context.points.n_ranks_in_use <= 2:
        return None
    data = context.points.data
    present = np.flatnonzero(np.bincount(data.ranks))
    ranks = np.arange(len(present) if len(present) <= MAX_IN_GRID else 0)
    count = max(0, len(ranks) - 1)
    methods = [
        {
            "strategy": name,
            "caption": STRATEGY_CAPTIONS[name],
            "isShown": name in current,
            "pushes": (-sides(ranks, count) * counted_pairs(ranks, count, name)).T.astype(int).tolist(),
        }
        for name in ("tfm", "ffm")
    ]
    truncated = or_none(trained_of, context, "tfm") if "tfm" in current else None
    marks = rank_marks(data)
    return {
        "ranks": [marks[present[i]] for i in ranks],
        "names": [threshold_name(i) for i in range(count)],
        "chosen": context.settings.threshold,
        "methods": methods,
        "explanation": verdict_details(truncated) if truncated else "",
    }


def choose(context: Context, event: Event) -> State:
    """Choose the threshold whose tug of war is shown. Closing it also goes back to the first phase."""
    settings = context.settings.updated({"threshold": event["value"]})
    return context.state.put(settings if settings.threshold else replace(settings, tug="own"))


def pull_handler(tug_in: Callable[[Context, int], Tug | None], has_score_axis: bool) -> Handler:
    """Return the handler that pulls a threshold off its optimum, which only ever happens in a preview.

    The event gives the pull as its `value`, or else gives a place in a `panel`, counted from 0.
    """

    def pull(context: Context, event: Event) -> State:
        tug = tug_in(context, event.get("panel", 0)) if context.is_preview else None
        if tug is None:
            return context.state
        if "value" in event:
            return context.state.set(Focus, pull=COORDINATE.read("pull", event["value"]))
        place = np.array([edits.position(event["x"], event["y"])])
        score = place[0, 0] if has_score_axis and event["panel"] else tug.optimum.project(place)[0]
        return context.state.set(Focus, pull=float(score - tug.position))

    return pull


def choose_phase(context: Context, event: Event) -> State:
    """Go to a phase on a page with one model. The last phase switches the strategy to FFM."""
    if event["value"] == "turned":
        return context.state.put(context.settings.updated({"strategy": "ffm", "tug": "own"}))
    return context.state.put(context.settings.updated({"strategy": "tfm", "tug": event["value"]}))
