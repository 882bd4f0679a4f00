"""What the engine needs to know of the page Your data."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, Event, Page, or_none
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.data import outputs, typed
from ordinal_lab.features.plane.sources import Sources, upload_slot
from ordinal_lab.features.tables import uploads
from ordinal_lab.features.tables.purpose import FEATURES
from ordinal_lab.features.tables.uploads import Slot, Tables
from ordinal_lab.models import evaluation
from ordinal_lab.models.evaluation import FOLDS, Analysis, Plan
from ordinal_lab.models.methods import fit_cost
from ordinal_lab.state.fields import Attachment, Choice, Maybe, Several, Switch, Text
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Plane, Settings
from ordinal_lab.state.upload import Upload, Uploaded

if TYPE_CHECKING:
    from ordinal_core.data.saved_model import SavedModel
    from ordinal_lab.features.tables.forms import Form

_MEASURES = {"folds": f"{FOLDS}-fold cross-validation", "held out": "holding out a fifth of the rows"}
_TEXTS = Several(Text(), 2_000)
# The folded sections that hold the downloads of large tables.
EVERY_ROW, NEW_ROWS = "every-row-csv", "new-rows-csv"


@dataclass(frozen=True)
class Testing(Part):
    choose_C: bool = setting(False, Switch(), "Choose C by cross-validation", fit=True, linked=False)
    measure: str = setting("folds", Choice(_MEASURES), "Measure the error by", fit=True, linked=False)


@dataclass(frozen=True)
class Predicting(Part):
    """`model` is an opened model file, and `rows` a table to predict. `typed` holds a column and its text, in turn.

    `pending_rows` is a newer file that gives no prediction yet. It replaces `rows` once it does.
    """

    model: File | None = setting(None, Maybe(Attachment()), fit=True, linked=False)
    rows: Upload | None = setting(None, Maybe(Uploaded()), fit=True, linked=False)
    pending_rows: Upload | None = setting(None, Maybe(Uploaded()), fit=True, linked=False)
    typed: tuple[str, ...] = setting((), _TEXTS, linked=False)

    @property
    def typed_values(self) -> dict[str, str]:
        return dict(zip(self.typed[::2], self.typed[1::2], strict=False))


def table_slot(state: State) -> Slot:
    return Slot(state[Tables].table, state[Tables].pending_table)


def rows_slot(state: State) -> Slot:
    return Slot(state[Predicting].rows, state[Predicting].pending_rows)


def form_of(context: Context) -> "Form | None":
    upload = context[Tables].table
    return uploads.form(context, upload, FEATURES) if upload else None


def edited_form_of(context: Context) -> "Form | None":
    """The form that the controls show: the pending table's, if there is one."""
    upload = table_slot(context.state).edited
    return uploads.form(context, upload, FEATURES) if upload else None


def plan_of(context: Context) -> Plan:
    upload, testing, settings = context[Tables].table or Upload(), context[Testing], context.settings.for_fit
    settings = replace(settings, C=1.0) if testing.choose_C else settings
    plan = Plan(settings, upload.standardize, upload.balanced, testing.choose_C, testing.measure == "held out")
    form = or_none(form_of, context)
    return replace(plan, references=evaluation.references(form.prepared.encoders)) if form and form.prepared else plan


def analysis_of(context: Context) -> Analysis | None:
    form, plan = form_of(context), plan_of(context)
    if form is None or form.data is None:
        return None
    seconds, memory = fit_cost(form.data, plan.settings)
    cost = 0.2 + 2 * plan.steps(len(form.data)) * seconds, 2 * memory
    return context.result(Task(evaluation.analyse, (form.data, plan), "Testing the model", *cost, reports=True))


def _read_model(file: File) -> "SavedModel":
    from ordinal_core.data.saved_model import SavedModel

    try:
        uploads.expect_saved(file, "model")
        return SavedModel.from_bytes(file.content)
    except InputError as error:
        raise uploads.not_opened(file, error) from None


def _opened_model(context: Context, file: File) -> "SavedModel":
    size = len(file.content)
    return context.result(Task(_read_model, (file,), "Reading the model", 3e-8 * size, 30 * size))


def predictor_of(context: Context) -> "SavedModel | None":
    """The opened model file, or else the page's own model."""
    if file := context[Predicting].model:
        return _opened_model(context, file)
    return own_model_of(context)


def own_model_of(context: Context) -> "SavedModel | None":
    """The model that the page has trained on its table."""
    form, analysis = form_of(context), analysis_of(context)
    if not (form and form.prepared and analysis):
        return None
    from ordinal_lab.models.saving import saved_model

    return context.result(Task(saved_model, (analysis.trained, form.prepared.columns, analysis.calibration)))


def predictions_of(context: Context, rows: Upload | None) -> outputs.NewPredictions | None:
    model = predictor_of(context)
    if rows is None or model is None:
        return None
    return context.result(outputs.prediction_task(model, uploads.table_of(context, rows)))


def why_no_predictions(context: Context, rows: Upload) -> str | None:
    """The reason why none of these rows gets a prediction, or None if some do."""
    try:
        found = predictions_of(context, rows)
    except InputError as error:
        return str(error)
    return found.refusal if found else "There is no model to predict with."


def csv_task_of(context: Context, section: str) -> Task[bytes] | None:
    """The task that writes the download of EVERY_ROW of the table, or of the NEW_ROWS."""
    if section == NEW_ROWS:
        rows, model = context[Predicting].rows, predictor_of(context)
        return outputs.csv_task(model, uploads.table_of(context, rows)) if rows and model else None
    form, analysis, model = form_of(context), analysis_of(context), own_model_of(context)
    return outputs.csv_task(model, form.table, analysis.trained) if form and analysis and model else None


def field_values_of(context: Context) -> dict[str, Any]:
    """The value in each field of the case to predict, by its column."""
    chosen = context[Predicting]
    if chosen.model:
        model = _opened_model(context, chosen.model)
        return typed.field_values(model.encoders, model.scaling.centre, chosen.typed_values)
    form = form_of(context)
    if not (form and form.prepared and form.data):
        return {}
    return typed.field_values(form.prepared.encoders, typed.median_row(form.data), chosen.typed_values)


def _needs(context: Context) -> None:
    or_none(edited_form_of, context)
    analysis = or_none(analysis_of, context)
    for rows in (context[Predicting].rows, context[Predicting].pending_rows):
        or_none(predictions_of, context, rows)
    if analysis:
        or_none(context.result, outputs.projection_task(analysis.trained))
    for section in (EVERY_ROW, NEW_ROWS):
        if context.is_open(section) and (task := or_none(csv_task_of, context, section)):
            or_none(context.result, task)


def _put_table(context: Context, upload: Upload | None) -> State:
    slot = table_slot(context.state).receiving(
        upload, is_usable=lambda new: uploads.form(context, new, FEATURES).data is not None
    )
    return context.state.put(Tables(slot.in_use, slot.pending))


def _put_rows(context: Context, upload: Upload | None) -> State:
    slot = rows_slot(context.state).receiving(upload, is_usable=lambda new: why_no_predictions(context, new) is None)
    return context.state.set(Predicting, rows=slot.in_use, pending_rows=slot.pending)


def _with_typed(context: Context, values: dict[str, Any]) -> State:
    texts = [text for pair in (context[Predicting].typed_values | values).items() for text in pair]
    return context.state.set(Predicting, typed=_TEXTS.read("typed", texts[-_TEXTS.most :]))


def _open_model(context: Context, event: Event) -> State:
    """Open or remove a model file. The fields keep their values, though each model has typical ones of its own."""
    file = None if event["value"] is None else uploads.file_of(event)
    if file:
        _opened_model(context, file)
    shown = or_none(field_values_of, context) or {}
    return _with_typed(context, {column: str(value) for column, value in shown.items()}).set(Predicting, model=file)


def _explore(context: Context, _: Event) -> State:
    """Two columns go to the Playground, with the order, the weights and the model's settings."""
    form, analysis, sources = form_of(context), analysis_of(context), Sources()
    if form is None or analysis is None:
        return context.state
    if refusal := uploads.form(context, form.upload, sources.purpose).refusal:
        raise InputError(refusal)
    scene, own = sources.read(context.at(context.state.within("")), form.upload), context.settings
    if (points := scene[Plane].points).is_edited:  # the same table was sent before, and then dragged
        scene = scene.set(Plane, points=points.edited(points.original))
    context.destinations.append("playground")
    return scene.set(
        Settings, C=analysis.trained.C, strategy=own.strategy, kernel=own.kernel, gamma=own.gamma, degree=own.degree
    )


def _visit(context: Context, _: Event) -> State:
    """Until it has had a table of its own, the page starts from the Playground's."""
    slot = upload_slot(context.state.within(""))
    upload = slot.in_use if slot.has_two_files else slot.edited
    return (
        context.state.put(Tables(upload)) if upload and upload.file and not context.state.has(Tables) else context.state
    )


def _settle(context: Context) -> State:
    """Fill in the settings on the first visit, and put a pending file to use if nothing holds it back any more."""
    state = context.state
    if not state.has(Settings):  # an analyst wants the right model, where the Playground starts from TFM
        state = state.put(evaluation.USUAL)
    if state[Tables].pending_table and state[Tables].table is None:  # the browser did not keep the older file
        state = state.put(Tables(state[Tables].pending_table))
    if rows := state[Predicting].pending_rows:  # another model may have come, which fits these rows
        state = or_none(_put_rows, context.at(state), rows) or state
    return state


DATA = Page(
    "data",
    "Your data",
    (Tables, Settings, Testing, Predicting),
    events={
        **uploads.events("table", FEATURES, table_slot, _put_table),
        **uploads.events("rows", FEATURES, rows_slot, _put_rows),
        "model": _open_model,
        "typed": lambda context, event: _with_typed(context, {event["column"]: event["value"]}),
        "explore": _explore,
        "visit": _visit,
    },
    has_forms=True,
    needs=_needs,
    scope=lambda _: "data",
    settle=_settle,
)
