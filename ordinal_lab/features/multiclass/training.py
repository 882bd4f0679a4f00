"""Train the multi-class models on a scene's points."""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError
from ordinal_core.multiclass.codes import check_code, row_spreads
from ordinal_core.multiclass.columns import train_columns
from ordinal_core.multiclass.joint import train_joint
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.features.multiclass.coding import CODE_NAMES, code_name, matrix_of
from ordinal_lab.features.multiclass.settings import CLASSIFIERS, MAX_COLUMNS, Classifier
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.models.methods import TooFewRanksError
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.scene import Settings

VIEWS = {"cs": ("ordinal", "twin"), "ecoc": ("columns", "ordinal"), "joint": ("twin", "columns", "ordinal")}


def views_of(context: Context) -> list[str]:
    """Return the views that the second panel can show."""
    return [view for view in VIEWS[context[Classifier].classifier] if context.points.data.ordered or view != "ordinal"]


def view_of(context: Context) -> str:
    """Return the view in the second panel: the chosen one if it is available, or else the first."""
    beside = context[Classifier].beside
    views = views_of(context)
    return beside if beside in views else views[0]


def decoding_of(settings: Classifier) -> str:
    """Return the decoding in use. Crammer–Singer always decodes by dot product."""
    if settings.classifier == "cs":
        return "dot"
    if settings.decoding != "auto":
        return settings.decoding
    return "loss" if settings.classifier == "ecoc" else "dot"


def model_name(settings: Classifier, n_classes: int) -> str:
    code = CODE_NAMES.get(code_name(settings, n_classes) or "", "your code")
    return CLASSIFIERS[settings.classifier] + ("" if settings.classifier == "cs" else f" ({code})")


def _rows_for(present: Ints, settings: Classifier, classes_of_code: Ints | None) -> Floats:
    """Return the coding matrix for the `present` classes.

    A fold may lack a class. The matrix then loses that row, and the columns that are left with only one side.
    """
    if classes_of_code is None or len(classes_of_code) == len(present):
        return matrix_of(settings, len(present))
    code = matrix_of(settings, len(classes_of_code))[classes_of_code.searchsorted(present)]
    return code[:, np.ptp(code, axis=0) == 2]


def classify(
    data: Dataset, scaling: Scaling, settings: Classifier, C: float, classes_of_code: Ints | None = None
) -> Classified:
    """Train the chosen model. The matrix has a row for each of `classes_of_code`, by default those with objects."""
    present = np.unique(data.ranks)
    kind = settings.classifier
    if len(present) < 2:
        raise TooFewRanksError("Add at least one object to each of two classes: choose one above the plane, and click.")
    code = np.eye(len(present)) if kind == "cs" else _rows_for(present, settings, classes_of_code)
    if code.shape[1] > MAX_COLUMNS:
        raise InputError(
            f"This code has {code.shape[1]:,} columns, past the page's limit of {MAX_COLUMNS}. "
            "Start from one-vs-rest or the hierarchy."
        )
    if kind != "cs":
        check_code(code, [data.rank_names[k] for k in present])
    features = scaling.apply(data.features)
    classes = present.searchsorted(data.ranks)
    train = train_columns if kind == "ecoc" else train_joint
    fit = train(features, classes, code, C, settings.intercept, data.weights)
    name = model_name(settings, len(present))
    return Classified(data, scaling, present, kind, name, C, decoding_of(settings), fit)


def scaling_of(original: Dataset, scaling: Scaling, settings: Classifier) -> Scaling:
    """Return a scaling that also centres the points, if the model has intercepts.

    A joint model's intercepts count in its norm, which would penalise points far from the origin. The centre is that of
    the points as they were loaded, so dragging never moves it.
    """
    if not (settings.intercept and len(original)):
        return scaling
    return Scaling(Scaling.learn(original.features).centre, scaling.scale)


def classify_cost(data: Dataset, settings: Classifier) -> tuple[float, float]:
    """Estimate the seconds and bytes that a fit takes, on the high side."""
    classes = len(data.rank_names)
    if settings.classifier == "ecoc":
        return classes**2 * 0.001 + 1e-6 * len(data) * classes, 200.0 * len(data) * classes
    return 0.005 + 1.2e-6 * len(data) * classes**2, 400.0 * len(data) * classes


def _model(context: Context, settings: Classifier, C: float) -> Classified:
    points = context.points
    relevant = settings.for_fit
    if relevant.classifier == "cs":
        relevant = replace(relevant, code=Classifier().code, code_seed=0)
    data = points.weighted
    kind = points.lineage, len(points.data).bit_length(), relevant
    arguments = data, points.original_in_current_units, points.scaling, relevant, C
    title = f"Training {CLASSIFIERS[relevant.classifier]}"
    model = context.result(
        Task(_classify_points, arguments, title, *classify_cost(data, relevant), kind=kind, cache_size=4)
    )
    return model if model.decoding == decoding_of(settings) else replace(model, decoding=decoding_of(settings))


def _classify_points(data: Dataset, original: Dataset, scaling: Scaling, settings: Classifier, C: float) -> Classified:
    return classify(data, scaling_of(original, scaling, settings), settings, C)


def chosen_model(context: Context) -> Classified:
    return _model(context, context[Classifier], context.settings.C)


def twin_model(context: Context) -> Classified:
    """Return the model to compare with: joint one-vs-rest at C/4 for Crammer–Singer, and Crammer–Singer otherwise.

    Crammer–Singer is trained at the C that comes closest to making it the same model as the joint code.
    """
    settings = context[Classifier]
    C = context.settings.C
    if settings.classifier == "cs":
        return _model(context, replace(settings, classifier="joint", code="ovr", decoding="dot"), C / 4)
    spread = float(row_spreads(chosen_model(context).fit.code).mean())
    return _model(context, replace(settings, classifier="cs"), spread * C)


def ordinal_settings(C: float) -> Settings:
    """Return the settings of the comparable FFM. Its objective has no ½, so it needs twice the C."""
    return Settings(strategy="ffm", C=2 * C)


def ordinal_model(context: Context) -> Trained:
    return trained_of(context, settings=ordinal_settings(context.settings.C))
