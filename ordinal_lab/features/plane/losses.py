"""The picture of one object's loss, and the events that open it and move it to another object."""

from dataclasses import replace

from ordinal_lab.engine.page import Context, Event, Handler, View
from ordinal_lab.features.plane import editing
from ordinal_lab.features.plane.fits import frame_of, trained_of
from ordinal_lab.features.plane.views import draw_options, has_two_ranks, name_and_caption
from ordinal_lab.figures.losses import loss_picture
from ordinal_lab.models.losses import ObjectLoss
from ordinal_lab.models.trained import object_name
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Settings

# The plane is only there to drag in, so it keeps few marks.
_LAYERS = frozenset({"regions", "hyperplanes"})
_HINT = (
    "Drag the object. TFM's loss covers a wrong rank, and FFM's every rank off. So prefer TFM if only the exact rank "
    "counts, and FFM if far misses cost more."
)
_HINT_FOR_TWO_RANKS = "Drag the object. Its loss is its slack: 0 outside the margin, and 1 on the hyperplane."


def object_with_loss(context: Context) -> int | None:
    """Return the object whose loss is drawn, or None."""
    index = context.settings.loss
    return index if 0 <= index < len(context.points.data) else None


def loss_view(context: Context, index: int) -> View:
    trained = trained_of(context)
    loss = ObjectLoss(trained, index)
    options = replace(draw_options(context), selected=index, layers=context.settings.layers & _LAYERS)
    figure = loss_picture(loss, frame_of(context.points), options)
    return View(
        loss.verdict,
        figure,
        offers=[{"label": "Close", "event": {"type": "loss", "value": -1}}],
        hint=_HINT_FOR_TWO_RANKS if has_two_ranks(context) else _HINT,
        transition_key=trained.strategy,
        **name_and_caption(context, [trained], f"the loss of {object_name(trained.data, index)}"),
    )


def following(handle: Handler) -> Handler:
    """Make an event that selects an object also move an open picture of the loss to it, or close it with none."""

    def handle_and_follow(context: Context, event: Event) -> State:
        state = handle(context, event)
        if context.settings.loss < 0:
            return state
        selected = context.at(state).selected
        return state.set(Settings, loss=-1 if selected is None else selected)

    return handle_and_follow


EVENTS = {name: following(editing.EVENTS[name]) for name in ("select", "move")}
