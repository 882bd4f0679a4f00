"""The view of the lift, and the events that turn it and move an object on it."""

from dataclasses import replace

import numpy as np

from ordinal_lab.engine import controls
from ordinal_lab.engine.page import Context, Event, Handler, View
from ordinal_lab.features.plane.fits import frame_of, trained_of
from ordinal_lab.features.plane.views import draw_options, name_and_caption, verdict_of
from ordinal_lab.figures.lift import lift_picture
from ordinal_lab.figures.surface import Lift
from ordinal_lab.models.bumps import Bumps
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import object_name
from ordinal_lab.state import edits
from ordinal_lab.state.fields import Number, Switch
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Focus
from ordinal_lab.text import number

_HINT = (
    "The height is the score, and each threshold cuts the surface at one level. Turn it by a drag or the arrow keys."
)
_DEGREES = Number(-1e6, 1e6)


def lift_of(context: Context) -> Lift:
    trained = trained_of(context)
    order = Bumps(trained).order
    count = context.settings.bumps
    added = order[:count] if 0 <= count < len(order) else None
    return Lift(trained, frame_of(context.points), draw_options(context), added)


def _bump_in_words(lift: Lift, index: int) -> str:
    height = lift.bumps.heights[index]
    name = object_name(lift.trained.data, index)
    return f"{name} {'raises' if height > 0 else 'lowers'} the surface by its bump, with gλ = {number(height)}."


def _verdict(lift: Lift) -> Verdict:
    if lift.added is None:
        return verdict_of(lift.trained)
    if len(lift.added) == 0:
        return Verdict("neutral", "No bump yet", "the score is 0 everywhere. Each support object will add one.")
    headline = f"Bump {len(lift.added)} of {len(lift.bumps.order)}"
    return Verdict("neutral", headline, _bump_in_words(lift, int(lift.added[-1])))


def _hint(lift: Lift) -> str:
    index = lift.options.selected
    if lift.trained.is_linear:
        return _HINT if index is None else ""
    if index is None:
        return f"{_HINT} Click a support object to see its bump."
    if lift.bump_owner is None:
        return f"{object_name(lift.trained.data, index).capitalize()} does not push, so it adds no bump."
    words = _bump_in_words(lift, index)
    return f"{words[0].upper()}{words[1:]} The surface is the sum of all such bumps."


def lift_view(context: Context) -> View:
    lift = lift_of(context)
    tools = [controls.setting_control(context.settings, "tilt")]
    if count := len(lift.bumps.order):
        tools.append(controls.player("bumps", "the bumps", count if lift.added is None else len(lift.added), count))
    return View(
        _verdict(lift),
        lift_picture(lift),
        offers=[{"label": "Close the lift", "event": {"type": "lift", "value": False}}],
        hint=_hint(lift),
        tools=tools,
        zoom_key="lift",
        **name_and_caption(context, [lift.trained], "the score as height"),
    )


def in_the_plane(context: Context, event: Event) -> Event:
    """Return a move to a place in the lift's drawing as a move to the point of the surface that appears there."""
    lift = lift_of(context)
    start = context.points.data.features[event["index"]]
    point = lift.camera.point_under(np.array(edits.position(event["x"], event["y"])), lift.surface, start)
    decimals = 3 - np.floor(np.log10(lift.frame.size)).astype(int)  # as fine as a pixel, which keeps links short
    x, y = (round(value, int(digits)) for value, digits in zip(point.tolist(), decimals, strict=True))
    return {**event, "x": x, "y": 0.0 if lift.frame.is_line else y}


def _orbit(context: Context, event: Event) -> State:
    tilt = min(max(round(_DEGREES.read("tilt", event["tilt"])), 0), 90)
    angle = (round(_DEGREES.read("angle", event["angle"])) + 180) % 360 - 180
    return context.state.put(replace(context.settings, tilt=tilt, angle=angle))


def _add_bumps(context: Context, event: Event) -> State:
    """Show the sum of so many bumps. All of them stay all, however the model changes."""
    settings = context.settings.updated({"bumps": event["value"]})
    is_whole = settings.bumps >= len(Bumps(trained_of(context)).order)
    state = context.state.set(Focus, selected=None)  # so that the bump in sight is the one just added
    return state.put(replace(settings, bumps=-1) if is_whole else settings)


def _switch(context: Context, event: Event) -> State:
    settings = context.settings.with_plain_picture()
    return context.state.put(replace(settings, lift=Switch().read("lift", event["value"])))


EVENTS: dict[str, Handler] = {"lift": _switch, "orbit": _orbit, "bumps": _add_bumps}
