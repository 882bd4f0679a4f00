"""What the engine needs to know of the page Your data."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ordinal_core.errors import InputError
from ordinal_lab.engine import evaluation, uploads
from ordinal_lab.engine.evaluation import FOLDS, Analysis, Plan
from ordinal_lab.engine.methods import fit_cost
from ordinal_lab.engine.page import Context, Event, Page, or_none
from ordinal_lab.engine.sources import Sources
from ordinal_lab.engine.tasks import Task
from ordinal_lab.engine.uploads import FEATURES, Tables
from ordinal_lab.state.fields import Attachment, Choice, Maybe, Several, Switch, Text
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Plane, Settings
from ordinal_lab.state.upload import Upload, Uploaded

if TYPE_CHECKING:
    from ordinal_core.data.saved_model import SavedModel
    from ordinal_core.data.table.columns import Table
    from ordinal_core.data.table.options import Notice
    from ordinal_lab.engine.forms import Form

_MEASURES = {"folds": f"{FOLDS}-fold cross-validation", "held out": "holding out a fifth of the rows"}
_TEXTS = Several(Text(), 2_000)


@dataclass(frozen=True)
class Testing(Part):
    choose_C: bool = setting(False, Switch(), "Choose C by cross-validation", fit=True, linked=False)
    measure: str = setting("folds", Choice(_MEASURES), "Measure the error by", fit=True, linked=False)


@dataclass(frozen=True)
class Predicting(Part):
    """`model` is an opened model file, and `rows` a table to predict. `typed` holds a column and its text, in turn."""

    model: File | None = setting(None, Maybe(Attachment()), fit=True, linked=False)
    rows: Upload | None = setting(None, Maybe(Uploaded()), fit=True, linked=False)
    typed: tuple[str, ...] = setting((), _TEXTS, linked=False)

    @property
    def typed_values(self) -> dict[str, str]:
        return dict(zip(self.typed[::2], self.typed[1::2], strict=False))


def form_of(context: Context) -> "Form | None":
    upload = context[Tables].table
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
    form, analysis = form_of(context), analysis_of(context)
    if not (form and form.prepared and analysis):
        return None
    from ordinal_lab.engine.saving import saved_model

    return context.result(Task(saved_model, (analysis.trained, form.prepared.columns, analysis.calibration)))


def _new_predictions(model: "SavedModel", table: "Table") -> "tuple[dict[str, list[object]], list[Notice]]":
    from ordinal_lab.engine.saving import prediction_columns

    found = model.predictions(table)
    return prediction_columns(model, found), found.notices


def new_predictions_of(context: Context) -> "tuple[dict[str, list[object]], list[Notice]] | None":
    rows, model = context[Predicting].rows, predictor_of(context)
    if rows is None or model is None:
        return None
    table = uploads.table_of(context, rows)
    seconds = len(table) * (2e-6 + 1e-8 * model.rule.centre.size)
    return context.result(
        Task(_new_predictions, (model, table), "Predicting", seconds, 100 * len(table) * len(model.columns))
    )


def _needs(context: Context) -> None:
    for find in (analysis_of, predictor_of, new_predictions_of):
        or_none(find, context)


def _open_model(context: Context, event: Event) -> State:
    file = None if event["value"] is None else uploads.file_of(event)
    if file:
        _opened_model(context, file)
    return context.state.set(Predicting, model=file)


def _type(context: Context, event: Event) -> State:
    values = context[Predicting].typed_values | {event["column"]: event["value"]}
    texts = [text for pair in values.items() for text in pair]
    return context.state.set(Predicting, typed=_TEXTS.read("typed", texts[-_TEXTS.most :]))


def _explore(context: Context, _: Event) -> State:
    """Two columns go to the Playground, with the order, the weights and the model's settings."""
    form, analysis, sources = form_of(context), analysis_of(context), Sources()
    if form is None or analysis is None:
        return context.state
    if refusal := uploads.form(context, form.upload, sources.purpose).refusal:
        raise InputError(refusal)
    scene, own = sources.read(context.at(context.state.within("")), form.upload), context.settings
    context.destinations.append("playground")
    return scene.set(
        Settings, C=analysis.trained.C, strategy=own.strategy, kernel=own.kernel, gamma=own.gamma, degree=own.degree
    )


def _visit(context: Context, _: Event) -> State:
    """Until it has had a table of its own, the page starts from the Playground's."""
    upload = context.state.within("")[Plane].upload
    return (
        context.state.put(Tables(upload)) if upload and upload.file and not context.state.has(Tables) else context.state
    )


DATA = Page(
    "data",
    "Your data",
    (Tables, Settings, Testing, Predicting),
    events={
        **uploads.events(
            "table", FEATURES, lambda state: state[Tables].table, lambda at, new: at.state.put(Tables(new))
        ),
        **uploads.events(
            "rows", FEATURES, lambda state: state[Predicting].rows, lambda at, new: at.state.set(Predicting, rows=new)
        ),
        "model": _open_model,
        "typed": _type,
        "explore": _explore,
        "visit": _visit,
    },
    needs=_needs,
    scope=lambda _: "data",
    # An analyst wants the right model, where the Playground starts from TFM.
    settle=lambda context: context.state if context.state.has(Settings) else context.state.put(evaluation.USUAL),
)
