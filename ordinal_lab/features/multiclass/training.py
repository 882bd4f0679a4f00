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
from ordinal_lab.features.multiclass.settings import CLASSIFIERS, MOST_COLUMNS, Classifier
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.models.methods import TooFewRanksError
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.scene import Settings

VIEWS = {"cs": ("ordinal", "twin"), "ecoc": ("columns", "ordinal"), "joint": ("twin", "columns", "ordinal")}


def views_of(context: Context) -> list[str]:
    """What the second panel can show."""
    return [view for view in VIEWS[context[Classifier].classifier] if context.points.data.ordered or view != "ordinal"]


def view_of(context: Context) -> str:
    beside, views = context[Classifier].beside, views_of(context)
    return beside if beside in views else views[0]


def decoding_of(settings: Classifier) -> str:
    usual = "loss" if settings.classifier == "ecoc" else "dot"
    return usual if settings.classifier == "cs" or settings.decoding == "auto" else settings.decoding


def model_name(settings: Classifier, n_classes: int) -> str:
    code = CODE_NAMES.get(code_name(settings, n_classes) or "", "your code")
    return CLASSIFIERS[settings.classifier] + ("" if settings.classifier == "cs" else f" ({code})")


def _rows_for(present: Ints, settings: Classifier, classes_of_code: Ints | None) -> Floats:
    """A fold may lack a class. The code then loses that row, and the columns that needed it."""
    if classes_of_code is None or len(classes_of_code) == len(present):
        return matrix_of(settings, len(present))
    code = matrix_of(settings, len(classes_of_code))[classes_of_code.searchsorted(present)]
    return code[:, np.ptp(code, axis=0) == 2]


def classify(
    data: Dataset, scaling: Scaling, settings: Classifier, C: float, classes_of_code: Ints | None = None
) -> Classified:
    """The matrix has a row for each of `classes_of_code`, by default those that have objects."""
    present, kind = np.unique(data.ranks), settings.classifier
    if len(present) < 2:
        raise TooFewRanksError("Add at least one object to each of two classes: choose one above the plane, and click.")
    code = np.eye(len(present)) if kind == "cs" else _rows_for(present, settings, classes_of_code)
    if code.shape[1] > MOST_COLUMNS:
        raise InputError(
            f"This code has {code.shape[1]:,} columns, past the page's limit of {MOST_COLUMNS}. "
            "Start from one-vs-rest or the hierarchy."
        )
    if kind != "cs":
        check_code(code, [data.rank_names[k] for k in present])
    features, classes = scaling.apply(data.features), present.searchsorted(data.ranks)
    train = train_columns if kind == "ecoc" else train_joint
    fit = train(features, classes, code, C, settings.intercept, data.weights)
    name = model_name(settings, len(present))
    return Classified(data, scaling, present, kind, name, C, decoding_of(settings), fit)


def scaling_of(original: Dataset, scaling: Scaling, settings: Classifier) -> Scaling:
    """A joint model pays for its intercepts, which would punish points for lying far from the origin.

    So they are centred, as they were loaded: dragging never moves the centre.
    """
    if not (settings.intercept and len(original)):
        return scaling
    return Scaling(Scaling.learn(original.features).centre, scaling.scale)


def classify_cost(data: Dataset, settings: Classifier) -> tuple[float, float]:
    """The seconds and bytes that a fit may take, on the high side."""
    classes = len(data.rank_names)
    if settings.classifier == "ecoc":
        return classes**2 * 0.001 + 1e-6 * len(data) * classes, 200.0 * len(data) * classes
    return 0.005 + 1.2e-6 * len(data) * classes**2, 400.0 * len(data) * classes


def _model(context: Context, settings: Classifier, C: float) -> Classified:
    points, own = context.points, settings.for_fit
    own = replace(own, code=Classifier().code, code_seed=0) if own.classifier == "cs" else own
    data, kind = points.weighted, (points.lineage, len(points.data).bit_length(), own)
    arguments = data, points.original, points.scaling, own, C
    title = f"Training {CLASSIFIERS[own.classifier]}"
    model = context.result(Task(_classify_points, arguments, title, *classify_cost(data, own), kind=kind, kept=4))
    return model if model.decoding == decoding_of(settings) else replace(model, decoding=decoding_of(settings))


def _classify_points(data: Dataset, original: Dataset, scaling: Scaling, settings: Classifier, C: float) -> Classified:
    return classify(data, scaling_of(original, scaling, settings), settings, C)


def chosen_model(context: Context) -> Classified:
    return _model(context, context[Classifier], context.settings.C)


def twin_model(context: Context) -> Classified:
    """Joint one-vs-rest at C/4 for Crammer–Singer, and for a joint code Crammer–Singer at the nearest equal C."""
    settings, C = context[Classifier], context.settings.C
    if settings.classifier == "cs":
        return _model(context, replace(settings, classifier="joint", code="ovr", decoding="dot"), C / 4)
    spread = float(row_spreads(chosen_model(context).fit.code).mean())
    return _model(context, replace(settings, classifier="cs"), spread * C)


def ordinal_settings(C: float) -> Settings:
    """FFM's objective has no ½, so twice the C puts the same price on slack."""
    return Settings(strategy="ffm", C=2 * C)


def ordinal_model(context: Context) -> Trained:
    return trained_of(context, settings=ordinal_settings(context.settings.C))
