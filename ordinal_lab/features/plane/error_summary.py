"""The errors beside the verdict, and any remark on the model."""

from collections.abc import Sequence
from dataclasses import replace

from ordinal_core.data.generators import Recipe
from ordinal_lab.engine.page import Context, ErrorTable, Note, View, or_none
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.plane.fits import model_of, settings_with
from ordinal_lab.models import errors, new_data
from ordinal_lab.models.assessment import Assessment, assess
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.folds import FOLDS
from ordinal_lab.models.methods import fit_cost
from ordinal_lab.models.trained import Model
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings

# Errors on new data are measured unasked if that takes no longer than this. A remark may take ten times the fits.
MOST_SECONDS = 30.0
FITS_FOR_REMARK = 10
_WAITING = "…"
_MISSING = "–"


def assess_all(points: Points, each_method: tuple[Settings, ...], makes_remark: bool) -> list[Assessment]:
    """Assess each method. Only the first gets a remark."""
    return [assess(points, each, makes_remark and place == 0) for place, each in enumerate(each_method)]


def settings_and_cost(context: Context, methods: Sequence[str]) -> tuple[tuple[Settings, ...], float, float]:
    """Return each method's settings, and the seconds and bytes that it takes to test them all on new data."""
    points = context.points
    each_method = tuple(settings_with(context.settings.for_fit, strategy=name, solver="auto") for name in methods)
    seconds, memory = fit_cost(points.data, each_method[0])
    fits = 1 if isinstance(points.source, Recipe) and not points.is_edited_by_hand else FOLDS + 1
    return each_method, len(methods) * fits * seconds, memory


def assessment_task(context: Context, methods: Sequence[str]) -> Task[list[Assessment]] | None:
    """Return the task that assesses these methods, or None if it would take too long."""
    each_method, seconds, memory = settings_and_cost(context, methods)
    if seconds > MOST_SECONDS:
        return None
    arguments = context.points.without_upload, each_method, FITS_FOR_REMARK * seconds <= MOST_SECONDS
    # Most models have no fault, and so need few of the fits for a remark.
    return Task(assess_all, arguments, "Testing on new data", 2 * seconds, memory, cache_size=8, is_silent=True)


def _table(context: Context, models: Sequence[Model], new: Sequence[tuple[str, str]], alert: str) -> ErrorTable:
    cells = []
    for model, new_texts in zip(models, new, strict=True):
        cells += [errors.on_training_data(context.points, model).rates.texts, new_texts]
    wrong, ranks_off = zip(*cells, strict=True)
    rows = [[errors.WRONG_RANK, *wrong], [errors.RANKS_OFF, *ranks_off]]
    return ErrorTable([model.name for model in models], rows, alert)


def add_errors(context: Context, view: View, methods: Sequence[str], has_remark: bool = True) -> None:
    """Add the errors of the methods' models to their view. Those on new data follow when the user pauses."""
    methods = list(dict.fromkeys(methods))
    models = [model for name in methods if (model := or_none(model_of, context, name))]
    if not models:
        return
    if context.is_preview:
        view.errors = _table(context, models, [(_WAITING, _WAITING)] * len(models), "")
        return
    task = assessment_task(context, [model.strategy for model in models])
    found = context.partial_result(task) if task else None
    if found is None:
        mark = _WAITING if task else _MISSING
        view.errors = _table(context, models, [(mark, mark)] * len(models), "")
        return
    new = [each.new.texts if each.new else (_MISSING, _MISSING) for each in found]
    remark = found[0].remark if has_remark else None
    table = _table(context, models, new, remark.headline if remark else "")
    view.errors = replace(table, help=new_data.method_in_words(context.points))
    if remark is None:
        return
    offers = []
    if cure := remark.cure:
        offers.append({"label": cure.label, "event": {"type": cure.event_type, "value": cure.event_value}})
    headline = f"{remark.headline}, under {models[0].name}" if len(models) > 1 else remark.headline
    view.notes = [*view.notes, Note(Verdict("warning", headline, remark.reason), offers)]
    if view.verdict and view.verdict.tone == "good":  # green would read as praise
        view.verdict = replace(view.verdict, tone="neutral")
