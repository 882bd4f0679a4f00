"""The sweep over C on the comparison's page. On a large scene it waits until the user asks for it."""

from dataclasses import dataclass

from ordinal_lab.engine.page import Context, Event
from ordinal_lab.features.plane.c_slider import is_swept_unasked, sweep_task
from ordinal_lab.models.sweep import Sweep
from ordinal_lab.state.fields import Text
from ordinal_lab.state.parts import Part, State, setting


@dataclass(frozen=True)
class Sweeping(Part):
    """The tag of the points for which the user asked for a long sweep."""

    asked: str = setting("", Text(40), name="sweep", linked=False)


def swept(context: Context, strategy: str = "tfm") -> Sweep | None:
    """Return a strategy's sweep, or None if it would take long and was not asked for."""
    if not is_swept_unasked(context) and context[Sweeping].asked != context.points.tag:
        return None
    return context.result(sweep_task(context, strategy, f"Training {strategy.upper()} at every C"))


def set_C_by_click(context: Context, event: Event) -> State:
    """Set a C in the band of the sweep's chart that was clicked. The chart's axis is logarithmic."""
    sweep = swept(context)
    if sweep is None:
        return context.state
    return context.state.put(context.settings.updated({"C": sweep.value_near(10.0 ** event["x"])}))
