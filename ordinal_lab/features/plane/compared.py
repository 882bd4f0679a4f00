"""Two methods on a page's points: which two, and their picture. The comparison and the lessons both show it."""

from dataclasses import dataclass, replace
from typing import ClassVar

from ordinal_core.ordinal.strategies import STRATEGIES
from ordinal_core.ordinal.sum_of_margins import UnboundedError
from ordinal_lab.engine.page import Context, View, or_none
from ordinal_lab.features.plane import ghosts, tug
from ordinal_lab.features.plane.fits import frame_of, model_of, trained_of
from ordinal_lab.features.plane.views import draw_options, name_and_caption
from ordinal_lab.figures import compare
from ordinal_lab.figures.picture import picture
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.forces import Tug
from ordinal_lab.models.methods import METHODS
from ordinal_lab.models.trained import Trained
from ordinal_lab.models.tug_words import tug_verdict
from ordinal_lab.state.fields import Choice
from ordinal_lab.state.parts import Part, setting

METHOD = Choice({key: method.name for key, method in METHODS.items() if method.is_compared})
DRAWINGS = {"side": compare.side_by_side, "overlaid": compare.overlaid}


@dataclass(frozen=True)
class Compared(Part):
    """Which two methods are compared, and how they are drawn."""

    scoped: ClassVar[bool] = True
    in_scene: ClassVar[bool] = True

    view: str = setting("side", Choice({"side": "Side by side", "overlaid": "Overlaid"}), "View")
    left: str = setting("tfm", METHOD, "Left", fit=True)
    right: str = setting("ffm", METHOD, "Right", fit=True)


def comparison(context: Context) -> Comparison:
    return Comparison(model_of(context, context[Compared].left), model_of(context, context[Compared].right))


def comparison_picture(context: Context) -> View:
    """Return the picture of the two methods. A chosen threshold only dims the objects that it ignores."""
    chosen = context[Compared]
    frame = frame_of(context.points)
    options = draw_options(context)
    try:
        pair = comparison(context)
    except UnboundedError as error:
        other = chosen.right if chosen.left == "margins" else chosen.left
        if other not in STRATEGIES:
            raise
        trained = trained_of(context, other)
        verdict = Verdict("warning", f"Only {trained.name} is shown", str(error))
        return View(verdict, picture(trained.data, trained, frame, options))
    earlier = [ghosts.lines(context, method) for method in (chosen.left, chosen.right)]
    figure = DRAWINGS[chosen.view](pair, frame, options, tug.chosen_threshold(context, pair.left), ghosts=earlier)
    transition_key = f"{chosen.left} {chosen.right} {ghosts.transition_key(context)}"
    return View(
        verdict_on(pair), figure, transition_key=transition_key, **name_and_caption(context, [pair.left, pair.right])
    )


def verdict_on(pair: Comparison) -> Verdict:
    certification_warning = pair.left.certification_warning or pair.right.certification_warning
    return Verdict("warning", "Not certified", certification_warning) if certification_warning else pair.verdict()


def _pair_in_phase(context: Context) -> Comparison:
    pair = comparison(context)
    phase = context.settings.tug
    return Comparison(tug.in_phase(context, pair.left, phase), tug.in_phase(context, pair.right, phase))


def tug_in(context: Context, panel: int) -> Tug | None:
    """Return the tug of war in this panel, or in the other one if this has none."""
    pair = _pair_in_phase(context)
    sides = (pair.right, pair.left) if panel else (pair.left, pair.right)
    return tug.tug_of(context, sides[0]) or tug.tug_of(context, sides[1])


def comparison_with_forces(context: Context) -> View:
    """Return the picture with the tug of war at the chosen threshold, or else with a button that opens one."""
    pair = or_none(comparison, context)
    if pair is None:
        return comparison_picture(context)  # it says what is missing
    models = [pair.left, pair.right]
    threshold = tug.chosen_threshold(context, pair.left)
    if threshold is None:
        view = comparison_picture(context)
        tug.make_thresholds_clickable(view.figure)
        return replace(view, offers=[tug.why_offer(models)])
    shown = _pair_in_phase(context)
    verdict = verdict_on(pair)
    tugs = [tug.tug_of(context, side) for side in (shown.left, shown.right)]
    truncated = next((side for side in models if isinstance(side, Trained) and side.strategy == "tfm"), None)
    phase = context.settings.tug if truncated else ""
    # The verdict describes one of the two tugs of war: TFM's, or else the first that there is.
    narrated = tugs[1] if truncated is pair.right else tugs[0] or tugs[1]
    figure = DRAWINGS[context[Compared].view](shown, frame_of(context.points), draw_options(context), threshold, tugs)
    view = View(tug_verdict(narrated, phase, verdict, truncated) if narrated else verdict, figure)
    return tug.with_tug_controls(context, view, models, narrated, phase)
