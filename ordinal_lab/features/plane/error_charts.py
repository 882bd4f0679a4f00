"""The charts of both errors against C and γ, and the clicks on them."""

from collections.abc import Iterator, Sequence

from ordinal_core.errors import InputError
from ordinal_lab.engine import details
from ordinal_lab.engine.details import Block
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.features.plane.error_summary import settings_and_cost
from ordinal_lab.figures.error_curves import error_figure
from ordinal_lab.models import errors, new_data
from ordinal_lab.models.error_curves import SWEPT, error_curves, nearest_step
from ordinal_lab.models.methods import model_settings
from ordinal_lab.state.parts import State
from ordinal_lab.text import file_name, plotted

MOST_SECONDS = 600.0
CHART_HEIGHT = 380


def _curves(context: Context, methods: Sequence[str], setting: str) -> list[errors.ErrorCurve]:
    each_method, seconds, memory = settings_and_cost(context, methods)
    # The curve does not depend on the setting's current value, so moving it must not compute the curve again.
    each_method = tuple(each.updated({setting: 1}) for each in each_method)
    arguments = context.points.without_upload, each_method, setting
    title = f"Testing every {SWEPT[setting].symbol}"
    task = Task(
        error_curves, arguments, title, 0.2 + len(SWEPT[setting].steps) * seconds, memory, cache_size=6, reports=True
    )
    return context.result(task)


def charts(context: Context, methods: Sequence[str]) -> Iterator[Block]:
    """Yield the charts of both errors against C and, with a kernel, against γ."""
    methods = list(dict.fromkeys(methods))
    current = model_settings(context.points, context.settings)
    swept = ["C"] if current.kernel == "linear" else ["C", "gamma"]
    _, seconds, _ = settings_and_cost(context, methods)
    if len(SWEPT["C"].steps) * seconds > MOST_SECONDS:
        yield details.paragraph("There are too many objects to test this model at every C. Use fewer, or no kernel.")
        return
    yield details.paragraph(
        f"Click a chart to go there. {new_data.method_in_words(context.points)} Where the errors on new data rise "
        "while those in training fall, the model overfits."
    )
    for setting in swept:
        symbol = SWEPT[setting].symbol
        try:
            curves = _curves(context, methods, setting)
        except (InputError, PendingError) as cause:
            yield details.in_place_of_chart(cause, CHART_HEIGHT)
            return
        names = " and ".join(curve.name for curve in curves)
        title = f"{context.points.title}: the errors of {names} at every {symbol}"
        yield details.chart(
            error_figure(curves, symbol, current.value(setting), f"pick {setting}"),
            CHART_HEIGHT,
            f"The share of wrong ranks and the mean ranks off, against {symbol}.",
            listening=context.settings.shows("C"),
            name=file_name(context.points.title, "errors at every", setting),
            caption=plotted(f"{title}. {new_data.method_in_words(context.points)}", 400),
        )


def _go_to(setting: str) -> Handler:
    def go(context: Context, event: Event) -> State:
        return context.state.put(context.settings.updated({setting: nearest_step(setting, event["x"])}))

    return go


EVENTS = {f"pick {setting}": _go_to(setting) for setting in SWEPT}
