"""What the engine needs to know of the comparison."""

from dataclasses import dataclass, replace
from typing import Any

from ordinal_lab.engine import editing
from ordinal_lab.engine.compared import Compared, comparison, comparison_picture
from ordinal_lab.engine.comparison import Comparison
from ordinal_lab.engine.methods import fit_cost, model_settings
from ordinal_lab.engine.page import Context, Event, Page, View, or_none
from ordinal_lab.engine.sources import Sources
from ordinal_lab.engine.tasks import Task
from ordinal_lab.engine.trained import Online
from ordinal_lab.engine.views import stage_controls, staged
from ordinal_lab.features.compare.sweep import Sweep, sweep
from ordinal_lab.state.fields import C_STEPS, Text
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Focus, Plane, Settings

SOURCES = Sources()
SWEPT_UNASKED = {"linear": 5_000, "kernel": 300}


@dataclass(frozen=True)
class Sweeping(Part):
    """The tag of the points for which the user asked for a long sweep."""

    asked: str = setting("", Text(40), name="sweep", linked=False)


def swept(context: Context) -> Sweep | None:
    """None if it would take long and was not asked for."""
    points = context.points
    model = replace(model_settings(points, context.settings, "tfm"), C=1.0, solver="auto")
    most = SWEPT_UNASKED["linear" if model.kernel == "linear" else "kernel"]
    if len(points.data) > most and context[Sweeping].asked != points.tag:
        return None
    seconds, memory = fit_cost(points.data, model)
    arguments, title = (points.weighted, points.scaling, model), "Training TFM and FFM at every C"
    return context.result(Task(sweep, arguments, title, 3 * len(C_STEPS) * seconds, memory, reports=True))


def _set_C_by_click(context: Context, event: Event) -> State:
    """The sweep's axis is logarithmic."""
    found = swept(context)
    return (
        context.state.put(context.settings.updated({"C": found.value_near(10.0 ** event["x"])}))
        if found
        else context.state
    )


def _player(pair: Comparison | None) -> list[dict[str, Any]]:
    online = next((side for side in (pair.left, pair.right) if isinstance(side, Online)), None) if pair else None
    if online is None or online.steps == 0:
        return []
    return [{"name": "step", "kind": "player", "label": online.name, "value": online.step, "last": online.steps}]


def _view(context: Context) -> View:
    pair, index = or_none(comparison, context), context.selected
    hint = "The same points under two methods. Drag one, and watch both answers move."
    return replace(
        staged(context, comparison_picture),
        hint=pair.object_summary(index) if pair and index is not None else hint,
        controls=[*stage_controls(context, context.settings, "C"), *_player(pair)],
    )


def _needs(context: Context) -> None:
    SOURCES.form(context)
    if context.settings.shows("details"):
        comparison(context)
        swept(context)


COMPARE = Page(
    "compare",
    "TFM vs FFM",
    (Plane, Focus, Settings, Compared, Sweeping),
    view=_view,
    events=editing.EVENTS | SOURCES.events | {"sweep click": _set_C_by_click},
    needs=_needs,
)
