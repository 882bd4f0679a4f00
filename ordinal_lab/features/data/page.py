"""The page Your data: its settings, its events and the results that it shows."""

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
from ordinal_lab.state.ghost import without_ghost
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Plane, Settings
from ordinal_lab.state.upload import Upload, Uploaded

if TYPE_CHECKING:
    from ordinal_core.data.saved_model import SavedModel
    from ordinal_lab.features.tables.forms import Form

_MEASURES = {"folds": f"{FOLDS}-fold cross-validation", "held out": "holding out a fifth of the rows"}
_TEXTS = Several(Text(), 2_000)
# The folded sections that hold the downloads of large tables.
EVERY_ROW = "every-row-csv"
NEW_ROWS = "new-rows-csv"


@dataclass(frozen=True)
class Testing(Part):
    """The settings for measuring the model's error."""

    choose_C: bool = setting(False, Switch(), "Choose C by cross-validation", fit=True, linked=False)
    measure: str = setting("folds", Choice(_MEASURES), "Measure the error by", fit=True, linked=False)


@dataclass(frozen=True)
class Predicting(Part):
    """The inputs for predicting new cases.

    `model` is an opened model file, and `rows` a table to predict. `typed` alternates column names and typed values.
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
    """Return the form of the table in use, or None if there is no table."""
    upload = context[Tables].table
    return uploads.form(context, upload, FEATURES) if upload else None


def edited_form_of(context: Context) -> "Form | None":
    """Return the form that the controls show, which is the pending table's if there is one."""
    upload = table_slot(context.state).edited
    return uploads.form(context, upload, FEATURES) if upload else None


def plan_of(context: Context) -> Plan:
    """Collect the user's choices into the plan of the analysis."""
    upload = context[Tables].table or Upload()
    testing = context[Testing]
    settings = context.settings.for_fit
    if testing.choose_C:
        settings = replace(settings, C=1.0)
    plan = Plan(settings, upload.standardize, upload.balanced, testing.choose_C, testing.measure == "held out")
    form = or_none(form_of, context)
    if form and form.prepared:
        return replace(plan, references=evaluation.references(form.prepared.encoders))
    return plan


def analysis_of(context: Context) -> Analysis | None:
    """Return the analysis of the table in use, or None if it gives no data yet."""
    form = form_of(context)
    plan = plan_of(context)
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
    """Return the model that predicts new cases: the opened model file, or else the model that the page trained."""
    if file := context[Predicting].model:
        return _opened_model(context, file)
    return trained_model_of(context)


def trained_model_of(context: Context) -> "SavedModel | None":
    """Return the model that the page trained on its table, or None if there is none yet."""
    form = form_of(context)
    analysis = analysis_of(context)
    if not (form and form.prepared and analysis):
        return None
    from ordinal_lab.models.saving import saved_model

    return context.result(Task(saved_model, (analysis.trained, form.prepared.columns, analysis.calibration)))


def predictions_of(context: Context, rows: Upload | None) -> outputs.NewPredictions | None:
    """Return the predictions for an uploaded table, or None if the table or the model is missing."""
    model = predictor_of(context)
    if rows is None or model is None:
        return None
    return context.result(outputs.prediction_task(model, uploads.table_of(context, rows)))


def why_no_predictions(context: Context, rows: Upload) -> str | None:
    """Return why none of these rows gets a prediction, or None if some do."""
    try:
        predictions = predictions_of(context, rows)
    except InputError as error:
        return str(error)
    return predictions.refusal if predictions else "There is no model to predict with."


def csv_task_of(context: Context, section: str) -> Task[bytes] | None:
    """Return the task that writes the download in this section, which is EVERY_ROW or NEW_ROWS."""
    if section == NEW_ROWS:
        rows = context[Predicting].rows
        model = predictor_of(context)
        return outputs.csv_task(model, uploads.table_of(context, rows)) if rows and model else None
    form = form_of(context)
    analysis = analysis_of(context)
    model = trained_model_of(context)
    return outputs.csv_task(model, form.table, analysis.trained) if form and analysis and model else None


def field_values_of(context: Context) -> dict[str, Any]:
    """Return the value in each field of the case to predict, by column name."""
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
    """Open or remove a model file. The fields keep their values, even though another model has other defaults."""
    file = None if event["value"] is None else uploads.file_of(event)
    if file:
        _opened_model(context, file)
    shown = or_none(field_values_of, context) or {}
    return _with_typed(context, {column: str(value) for column, value in shown.items()}).set(Predicting, model=file)


def _explore(context: Context, _: Event) -> State:
    """Open two of the table's columns in the Playground, with the ranks' order, the weights and the settings."""
    form = form_of(context)
    analysis = analysis_of(context)
    sources = Sources()
    if form is None or analysis is None:
        return context.state
    if refusal := uploads.form(context, form.upload, sources.purpose).refusal:
        raise InputError(refusal)
    scene = sources.read(context.at(context.state.within("")), form.upload)
    settings = context.settings
    if (points := scene[Plane].points).is_edited:  # the same table was sent before, and then dragged
        scene = without_ghost(scene.set(Plane, points=points.without_changes()))
    context.destinations.append("playground")
    return scene.set(
        Settings,
        C=analysis.trained.C,
        strategy=settings.strategy,
        kernel=settings.kernel,
        gamma=settings.gamma,
        degree=settings.degree,
    )


def _visit(context: Context, _: Event) -> State:
    """Start from the Playground's table, if this page has never had one."""
    slot = upload_slot(context.state.within(""))
    upload = slot.in_use if slot.has_two_files else slot.edited
    if upload and upload.file and not context.state.has(Tables):
        return context.state.put(Tables(upload))
    return context.state


def _normalise(context: Context) -> State:
    """Set the defaults on the first visit, and start using a pending file as soon as it can be used."""
    state = context.state
    if not state.has(Settings):  # real data needs the correct model, so the default here is Auto and not TFM
        state = state.put(evaluation.DEFAULT_SETTINGS)
    if state[Tables].pending_table and state[Tables].table is None:  # the browser did not store the older file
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
    normalise=_normalise,
)
