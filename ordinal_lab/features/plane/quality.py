"""How good a page's models are: the errors beside the verdict, any remark, and the charts against C and γ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine import details
from ordinal_lab.engine.details import Block
from ordinal_lab.engine.page import Context, ErrorTable, Event, Handler, Note, View, or_none
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.features.plane.fits import model_of
from ordinal_lab.figures.error_curves import error_figure
from ordinal_lab.models import errors, new_data
from ordinal_lab.models.assessment import Assessment, assess
from ordinal_lab.models.error_curves import SWEPT, error_curves, nearest_step
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.methods import fit_cost, model_settings
from ordinal_lab.models.trained import Model
from ordinal_lab.state.parts import State
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import file_name, plotted

# Errors on new data are measured unasked if that takes no longer than this. A remark may take ten times the fits.
MOST_SECONDS = 30.0
FITS_FOR_REMARK = 10
MOST_SECONDS_FOR_CHART = 600.0
CHART_HEIGHT = 380
_WAITING = "…"
_MISSING = "–"


def assess_all(points: Points, methods: tuple[Settings, ...], makes_remark: bool) -> list[Assessment]:
    """Assess each method. Only the first gets a remark."""
    return [assess(points, each, makes_remark and place == 0) for place, each in enumerate(methods)]


def _settings_and_cost(context: Context, methods: Sequence[str]) -> tuple[tuple[Settings, ...], float, float]:
    """Return each method's settings, and the seconds and bytes that it takes to test them all on new data."""
    points = context.points
    each_method = tuple(replace(context.settings.for_fit, strategy=name, solver="auto") for name in methods)
    seconds, memory = fit_cost(points.data, each_method[0])
    fits = 1 if isinstance(points.source, Recipe) else new_data.FOLDS + 1
    return each_method, len(methods) * fits * seconds, memory


def assessment_task(context: Context, methods: Sequence[str]) -> Task[list[Assessment]] | None:
    """Return the task that assesses these methods, or None if it would take too long."""
    each_method, seconds, memory = _settings_and_cost(context, methods)
    if seconds > MOST_SECONDS:
        return None
    arguments = context.points.without_upload, each_method, FITS_FOR_REMARK * seconds <= MOST_SECONDS
    return Task(assess_all, arguments, "Testing on new data", 2 * seconds, memory, cache_size=8, is_silent=True)


def _table(context: Context, models: Sequence[Model], new: Sequence[tuple[str, str]], alert: str) -> ErrorTable:
    cells = []
    for model, new_texts in zip(models, new, strict=True):
        cells += [errors.on_training_data(context.points, model).rates.texts, new_texts]
    wrong, ranks_off = zip(*cells, strict=True)
    rows = [[errors.WRONG_RANK, *wrong], [errors.RANKS_OFF, *ranks_off]]
    return ErrorTable([model.name for model in models], rows, alert)


def with_errors(context: Context, view: View, methods: Sequence[str], has_remark: bool = True) -> View:
    """Add the errors of the methods' models to their view. Those on new data follow when the user pauses."""
    methods = list(dict.fromkeys(methods))
    models = [model for name in methods if (model := or_none(model_of, context, name))]
    if not models:
        return view
    if context.is_preview:
        return replace(view, errors=_table(context, models, [(_WAITING, _WAITING)] * len(models), ""))
    task = assessment_task(context, [model.strategy for model in models])
    found = context.partial_result(task) if task else None
    if found is None:
        mark = _WAITING if task else _MISSING
        return replace(view, errors=_table(context, models, [(mark, mark)] * len(models), ""))
    new = [each.new.texts if each.new else (_MISSING, _MISSING) for each in found]
    remark = found[0].remark if has_remark else None
    table = _table(context, models, new, remark.headline if remark else "")
    view = replace(view, errors=replace(table, help=new_data.method_in_words(context.points)))
    if remark is None:
        return view
    offers = []
    if cure := remark.cure:
        offers.append({"label": cure.label, "event": {"type": cure.name, "value": cure.value}})
    headline = f"{remark.headline}, under {models[0].name}" if len(models) > 1 else remark.headline
    note = Note(Verdict("warning", headline, remark.reason), offers)
    verdict = view.verdict
    if verdict and verdict.tone == "good":  # green would read as praise
        verdict = replace(verdict, tone="neutral")
    return replace(view, verdict=verdict, notes=[*view.notes, note])


def _curves(context: Context, methods: Sequence[str], setting: str) -> list[errors.ErrorCurve]:
    each_method, seconds, memory = _settings_and_cost(context, methods)
    # The curve does not depend on the setting's current value, so moving it must not compute the curve again.
    each_method = tuple(each.updated({setting: 1}) for each in each_method)
    arguments = context.points.without_upload, each_method, setting
    title = f"Testing every {SWEPT[setting].symbol}"
    task = Task(
        error_curves, arguments, title, 0.2 + len(SWEPT[setting].steps) * seconds, memory, cache_size=6, reports=True
    )
    return context.result(task)


def error_charts(context: Context, methods: Sequence[str]) -> Iterator[Block]:
    """Yield the charts of both errors against C and, with a kernel, against γ."""
    methods = list(dict.fromkeys(methods))
    current = model_settings(context.points, context.settings)
    settings = ["C"] if current.kernel == "linear" else ["C", "gamma"]
    _, seconds, _ = _settings_and_cost(context, methods)
    if len(SWEPT["C"].steps) * seconds > MOST_SECONDS_FOR_CHART:
        yield details.paragraph("There are too many objects to test this model at every C. Use fewer, or no kernel.")
        return
    for setting in settings:
        symbol = SWEPT[setting].symbol
        try:
            curves = _curves(context, methods, setting)
        except InputError as error:
            yield details.paragraph(str(error))
            return
        except PendingError as pending:
            yield details.paragraph("Stopped." if pending.is_stopped else "Training…") | {"height": f"{CHART_HEIGHT}px"}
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
    yield details.paragraph(
        f"Click a chart to go there. {new_data.method_in_words(context.points)} Where the errors on new data rise "
        "while those in training fall, the model overfits."
    )


def _go_to(setting: str) -> Handler:
    def go(context: Context, event: Event) -> State:
        return context.state.put(context.settings.updated({setting: nearest_step(setting, event["x"])}))

    return go


EVENTS = {f"pick {setting}": _go_to(setting) for setting in SWEPT}
