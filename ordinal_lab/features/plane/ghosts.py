"""The model from before a change: its lines in the picture, and the note on what has changed."""

from collections.abc import Sequence
from dataclasses import replace

from ordinal_lab.engine.page import Context, Note, or_none
from ordinal_lab.features.plane.fits import frame_of, model_of
from ordinal_lab.figures.ghost import ghost_lines
from ordinal_lab.figures.style import Trace
from ordinal_lab.models.trained import Model
from ordinal_lab.models.what_if_words import change_in_words, effect_in_words
from ordinal_lab.state.ghost import PINNED, Ghost, ghost_of
from ordinal_lab.state.scene import Plane
from ordinal_lab.state.what_ifs import BALANCE


def _earlier_model(context: Context, ghost: Ghost, method: str | None) -> Model | None:
    """Return the ghost's model. Without a `method` it is the page's one model, whose strategy a pin keeps."""
    assert ghost.points is not None
    if method is None:
        method = ghost.settings.strategy if ghost.cause == PINNED else context.settings.strategy
    return or_none(model_of, context.at(context.state.put(Plane(ghost.points))), method, ghost.settings)


def lines(context: Context, method: str | None = None) -> list[Trace]:
    """Draw the ghost of a method in the plane, if there is one."""
    ghost = ghost_of(context.state)
    earlier = _earlier_model(context, ghost, method) if ghost else None
    if ghost is None or earlier is None:
        return []
    return ghost_lines(earlier, frame_of(context.points), ghost.stretch)


def transition_key(context: Context) -> str:
    """Return a text that changes with each what-if, so that the lines glide away from their ghost."""
    ghost = ghost_of(context.state)
    return ghost.tag_after if ghost and ghost.cause != PINNED else ""


def notes(context: Context, method: str | None = None, other: str | None = None) -> Sequence[Note]:
    """Return the note on how a method's model, and any `other`'s, has changed since its ghost, if there is one."""
    ghost = ghost_of(context.state)
    if ghost is None or ghost.points is None:
        return []
    before = _earlier_model(context, ghost, method)
    after = or_none(model_of, context, method)
    if before is None or after is None:
        return []
    words = change_in_words(ghost, before, context.points, context.settings, after)
    if method and ghost.cause != PINNED:
        words = replace(words, headline=f"{words.headline}, under {after.name}")
    sentences = [words.reason]
    if other and other != method:
        before = _earlier_model(context, ghost, other)
        after = or_none(model_of, context, other)
        if before and after:
            effect = effect_in_words(ghost.points, before, context.points, after, ghost.stretch)
            sentences.append(f"Under {after.name}, {effect}.")
    if context.points.is_balanced and ghost.cause != BALANCE:  # unlike other what-ifs, it does not show in the points
        sentences.append("The ranks are still balanced.")
    hide = {"label": "Hide the ghost", "event": {"type": "hide ghost"}}
    return [Note(replace(words, reason=" ".join(sentences)), [hide])]
