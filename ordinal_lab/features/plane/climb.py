"""The view of the dual's climb, and the events with which a student steps through it or sets a multiplier."""

from dataclasses import replace

import numpy as np

from ordinal_core.errors import InputError
from ordinal_core.ordinal.ascent import Move
from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control
from ordinal_lab.engine.page import Context, Event, Handler, View
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.plane.fits import frame_of, strategy_of, trained_of
from ordinal_lab.features.plane.views import draw_options, fit_picture, name_and_caption
from ordinal_lab.figures.climb import climb_picture
from ordinal_lab.models import climb_words
from ordinal_lab.models.climb import MAX_OBJECTS, Position, climb
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import object_name
from ordinal_lab.state.fields import Number, Switch
from ordinal_lab.state.parts import State
from ordinal_lab.state.presets import OPENING
from ordinal_lab.state.scene import MAX_OWN_MOVES, Settings

_LAYERS = frozenset({"regions", "hyperplanes", "margins"})
_SLIDER_STEPS = 100
_HINT = "Each step changes two multipliers, so that Σ gλ stays 0. Click an object to set its λ yourself."
_CLOSE = {"label": "Close the climb", "event": {"type": "dual", "value": -1}}


def position_of(context: Context) -> Position:
    """Return where the scene's climb stands. Auto is climbed as FFM, and explicit order as TFM."""
    if len(context.points.data) > MAX_OBJECTS:
        raise InputError(f"The dual can be climbed with at most {MAX_OBJECTS} objects.")
    settings = context.settings
    optimum = trained_of(context, strategy_of(context))
    whole = context.result(Task(climb, (optimum,), "Climbing the dual", 0.02, 1e6, cache_size=2))
    n_objects, n_thresholds = whole.dual.bounds.shape
    moves = []
    for start in range(0, len(settings.own_moves) - 3, 4):
        threshold, raised, lowered, amount = settings.own_moves[start : start + 4]
        if 0 <= threshold < n_thresholds and min(raised, lowered) >= 0 and max(raised, lowered) < n_objects:
            moves.append(Move(int(threshold), int(raised), int(lowered), amount))
    return Position(whole, min(max(settings.dual, 0), whole.n_steps), moves)


def _open_move(position: Position, index: int) -> tuple[Position, list[Move], Move | None]:
    """Return the position from which the student moves this object, its possible moves, and the one in hand."""
    moves = position.own_moves
    if moves and moves[-1].raised == index:
        before = replace(position, own_moves=moves[:-1])
        return before, before.partners(index), moves[-1]
    partners = position.partners(index)
    return position, partners, next(iter(partners), None)


def _own_move_tools(position: Position, index: int) -> list[Control]:
    """Return a slider for the object's multiplier, and a list of the objects that can keep the balance."""
    before, partners, move = _open_move(position, index)
    if move is None:
        return []
    dual = position.climb.dual
    data = position.model.data
    place = index, move.threshold
    low, high = sorted(dual.after(before.multipliers, replace(move, amount=end))[place] for end in (-np.inf, np.inf))
    value = float(f"{position.multipliers[place]:.4g}")
    steps = sorted({value, *(float(f"{each:.4g}") for each in np.linspace(low, high, _SLIDER_STEPS + 1))})
    slider = controls.switch(
        "multiplier", f"λ of {object_name(data, index)}", value, {each: str(each) for each in steps}
    )
    labels = {}
    for each in sorted(partners, key=lambda each: (each.threshold, each.lowered)):
        at = climb_words.at_threshold(position, each.threshold)
        labels[f"{each.threshold} {each.lowered}"] = f"balanced by {object_name(data, each.lowered)}{at}"
    partner = controls.drop_down(
        "partner", "The object that keeps the balance", f"{move.threshold} {move.lowered}", labels
    )
    return [slider | {"kind": "slider"}, partner]


def climb_view(context: Context) -> View:
    count = len(context.points.data)
    if count > MAX_OBJECTS:
        reason = f"this scene has {count:,} objects, and a climb can be followed with at most {MAX_OBJECTS}."
        smaller = {"label": "Take a small scene", "event": {"type": "preset", "value": OPENING}}
        return replace(
            fit_picture(context), verdict=Verdict("warning", "Too many to climb", reason), offers=[smaller, _CLOSE]
        )
    position = position_of(context)
    options = replace(draw_options(context), layers=context.settings.layers & _LAYERS)
    if position.last_move and position.multipliers.shape[1] > 1 and not position.is_at_end:
        options = replace(options, threshold=position.last_move.threshold)  # early margins are wide, and would overlap
    figure = climb_picture(position, frame_of(context.points), options)
    tools = [controls.player("dual", "the climb", position.step, position.climb.n_steps)]
    hint = _HINT
    if context.selected is not None:
        tools += _own_move_tools(position, context.selected)
        hint = climb_words.condition(position, context.selected)
    return View(
        climb_words.verdict(position),
        figure,
        offers=[_CLOSE],
        hint=hint,
        tools=tools,
        zoom_key="climb",
        **name_and_caption(context, [position.climb.optimum], f"step {position.step} of the dual's climb"),
    )


def _with_own_move(context: Context, before: Position, move: Move) -> State:
    moves = [*before.own_moves, move]
    if len(moves) > MAX_OWN_MOVES:
        raise InputError(f"You can take {MAX_OWN_MOVES} steps of your own in a row. Press Next or Back to start again.")
    numbers = [number for each in moves for number in (each.threshold, each.raised, each.lowered, each.amount)]
    return context.state.put(context.settings.updated({"own_moves": numbers}))


def _move_in_hand(context: Context) -> tuple[Position, list[Move], Move]:
    if context.selected is None:
        raise LookupError("No object is selected.")
    before, partners, move = _open_move(position_of(context), context.selected)
    if move is None:
        raise LookupError("No object can balance the selected one.")
    return before, partners, move


def _set_multiplier(context: Context, event: Event) -> State:
    before, _, move = _move_in_hand(context)
    place = move.raised, move.threshold
    change = Number(0, 1e12).read("λ", event["value"]) - before.multipliers[place]
    return _with_own_move(context, before, replace(move, amount=float(before.climb.dual.sides[place] * change)))


def _choose_partner(context: Context, event: Event) -> State:
    before, partners, _ = _move_in_hand(context)
    by_value = {f"{each.threshold} {each.lowered}": each for each in partners}
    return _with_own_move(context, before, by_value[event["value"]])


def _go_to_step(context: Context, event: Event) -> State:
    """Go to a step of the greedy climb, which drops the student's own steps."""
    return context.state.put(context.settings.updated({"dual": event["value"], "own_moves": []}))


def _switch(context: Context, event: Event) -> State:
    settings = context.settings.with_plain_picture()
    return context.state.put(replace(settings, dual=0) if Switch().read("climb", event["value"]) else settings)


def switch_control(settings: Settings) -> Control:
    return controls.checkbox("climb", "Climb the dual, step by step", settings.dual >= 0)


EVENTS: dict[str, Handler] = {
    "climb": _switch,
    "dual": _go_to_step,
    "multiplier": _set_multiplier,
    "partner": _choose_partner,
}
