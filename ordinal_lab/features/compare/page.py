"""What the engine needs to know of the comparison."""

from dataclasses import dataclass, replace

from ordinal_lab.engine import editing, tug
from ordinal_lab.engine.compared import DRAWINGS, Compared, comparison, comparison_picture, verdict_on
from ordinal_lab.engine.comparison import Comparison
from ordinal_lab.engine.controls import Control, live_C, stage_controls
from ordinal_lab.engine.forces import Tug
from ordinal_lab.engine.methods import frame_of
from ordinal_lab.engine.page import Context, Event, Page, View, or_none
from ordinal_lab.engine.sources import Sources
from ordinal_lab.engine.sweep import Sweep, is_swept_unasked, sweep_task
from ordinal_lab.engine.trained import Online, Trained
from ordinal_lab.engine.tug_words import told
from ordinal_lab.engine.views import look_of, staged
from ordinal_lab.state.fields import Text
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Focus, Plane, Settings

SOURCES = Sources()


@dataclass(frozen=True)
class Sweeping(Part):
    """The tag of the points for which the user asked for a long sweep."""

    asked: str = setting("", Text(40), name="sweep", linked=False)


def swept(context: Context, strategy: str = "tfm") -> Sweep | None:
    """None if it would take long and was not asked for."""
    if not is_swept_unasked(context) and context[Sweeping].asked != context.points.tag:
        return None
    return context.result(sweep_task(context, strategy, f"Training {strategy.upper()} at every C"))


def _set_C_by_click(context: Context, event: Event) -> State:
    """The sweep's axis is logarithmic."""
    found = swept(context)
    return (
        context.state.put(context.settings.updated({"C": found.value_near(10.0 ** event["x"])}))
        if found
        else context.state
    )


def _player(pair: Comparison | None) -> list[Control]:
    online = next((side for side in (pair.left, pair.right) if isinstance(side, Online)), None) if pair else None
    if online is None or online.steps == 0:
        return []
    return [{"name": "step", "kind": "player", "label": online.name, "value": online.step, "last": online.steps}]


def _staged_pair(context: Context) -> Comparison:
    pair, stage = comparison(context), context.settings.tug
    return Comparison(tug.at_stage(context, pair.left, stage), tug.at_stage(context, pair.right, stage))


def _tug_in(context: Context, panel: int) -> Tug | None:
    """Without a panel that has one, the first that there is."""
    pair = _staged_pair(context)
    sides = (pair.right, pair.left) if panel else (pair.left, pair.right)
    return tug.tug_of(context, sides[0]) or tug.tug_of(context, sides[1])


def _picture(context: Context) -> View:
    pair = or_none(comparison, context)
    if pair is None:
        return comparison_picture(context)  # it says what is missing
    models, threshold = [pair.left, pair.right], tug.chosen_threshold(context, pair.left)
    if threshold is None:
        view = comparison_picture(context)
        tug.choosable(view.figure)
        return replace(view, offers=[tug.why_offer(models)])
    shown, verdict = _staged_pair(context), verdict_on(pair)
    tugs = [tug.tug_of(context, side) for side in (shown.left, shown.right)]
    truncated = next((side for side in models if isinstance(side, Trained) and side.strategy == "tfm"), None)
    stage, narrated = (
        context.settings.tug if truncated else "",
        tugs[1] if truncated is pair.right else tugs[0] or tugs[1],
    )
    figure = DRAWINGS[context[Compared].view](shown, frame_of(context.points), look_of(context), threshold, tugs)
    view = View(told(narrated, stage, verdict, truncated) if narrated else verdict, figure)
    return tug.with_tools(context, view, models, narrated, stage)


def _view(context: Context) -> View:
    view, chosen = staged(context, _picture), context[Compared]
    pair, index = or_none(comparison, context), context.selected
    hint = view.hint or "The same points under two methods. Drag one, and watch both answers move."
    return replace(
        view,
        hint=pair.object_summary(index) if pair and index is not None and not view.tools else hint,
        controls=[*stage_controls(context, chosen, "view"), *live_C(context), *_player(pair)],
        grid=tug.grid(context, [chosen.left, chosen.right]),
    )


def _needs(context: Context) -> None:
    SOURCES.form(context)
    if context.settings.shows("details"):
        comparison(context)
        swept(context)
        swept(context, "ffm")


COMPARE = Page(
    "compare",
    "TFM vs FFM",
    (Plane, Focus, Settings, Compared, Sweeping),
    view=_view,
    events=editing.EVENTS
    | SOURCES.events
    | {"sweep click": _set_C_by_click, "threshold": tug.choose, "pull": tug.pulling(_tug_in, has_score_axis=False)},
    needs=_needs,
)
