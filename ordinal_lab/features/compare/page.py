"""What the engine needs to know of the comparison."""

from dataclasses import dataclass, replace

from ordinal_lab.engine.controls import Control, stage_controls
from ordinal_lab.engine.page import Context, Event, Page, View, or_none
from ordinal_lab.features.plane import decks, editing, tug
from ordinal_lab.features.plane.c_slider import is_swept_unasked, live_C, sweep_task
from ordinal_lab.features.plane.compared import Compared, comparison, comparison_with_forces, tug_in
from ordinal_lab.features.plane.sources import Sources
from ordinal_lab.features.plane.views import with_editor
from ordinal_lab.models.comparison import Comparison
from ordinal_lab.models.sweep import Sweep
from ordinal_lab.models.trained import Online
from ordinal_lab.state.deck import OwnDeck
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


def _view(context: Context) -> View:
    view, chosen = with_editor(context, comparison_with_forces), context[Compared]
    pair, index = or_none(comparison, context), context.selected
    hint = view.hint or "The same points under two methods. Drag one, and watch both answers move."
    models = (pair.left, pair.right) if pair else ()
    return replace(
        view,
        hint=pair.object_summary(index) if pair and index is not None and not view.tools else hint,
        controls=[*stage_controls(context, chosen, "view"), *live_C(context, *models), *_player(pair)],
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
    other_parts=(OwnDeck,),
    view=_view,
    events=editing.EVENTS
    | decks.adding("compare")
    | SOURCES.events
    | {"sweep click": _set_C_by_click, "threshold": tug.choose, "pull": tug.pulling(tug_in, has_score_axis=False)},
    needs=_needs,
)
