"""Train the multi-class models on a scene's points."""

from dataclasses import replace

import numpy as np

from ordinal_core.arrays import Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.errors import InputError
from ordinal_core.multiclass.codes import check_code, row_spreads
from ordinal_core.multiclass.columns import train_columns
from ordinal_core.multiclass.joint import train_joint
from ordinal_lab.engine.trained import Trained
from ordinal_lab.engine.training import TooFewRanksError, train_data
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.features.multiclass.coding import CODE_NAMES, code_name, matrix_of
from ordinal_lab.state.scene import CLASSIFIERS, MOST_COLUMNS, Points, Scene, Settings

VIEWS = {"cs": ("ordinal", "twin"), "ecoc": ("columns", "ordinal"), "joint": ("twin", "columns", "ordinal")}


def views_of(scene: Scene) -> list[str]:
    """What the second panel can show."""
    return [view for view in VIEWS[scene.settings.classifier] if scene.points.data.ordered or view != "ordinal"]


def view_of(scene: Scene) -> str:
    return scene.settings.beside if scene.settings.beside in views_of(scene) else views_of(scene)[0]


def decoding_of(settings: Settings) -> str:
    usual = "loss" if settings.classifier == "ecoc" else "dot"
    return usual if settings.classifier == "cs" or settings.decoding == "auto" else settings.decoding


def model_name(settings: Settings, n_classes: int) -> str:
    code = CODE_NAMES.get(code_name(settings, n_classes) or "", "your code")
    return CLASSIFIERS[settings.classifier] + ("" if settings.classifier == "cs" else f" ({code})")


def _rows_for(present: Ints, settings: Settings, classes_of_code: Ints | None) -> Floats:
    """A fold may lack a class. The code then loses that row, and the columns that needed it."""
    if classes_of_code is None or len(classes_of_code) == len(present):
        return matrix_of(settings, len(present))
    code = matrix_of(settings, len(classes_of_code))[classes_of_code.searchsorted(present)]
    return code[:, np.ptp(code, axis=0) == 2]


def classify(data: Dataset, scaling: Scaling, settings: Settings, classes_of_code: Ints | None = None) -> Classified:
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
    fit = train(features, classes, code, settings.C, settings.intercept, data.weights)
    name = model_name(settings, len(present))
    return Classified(data, scaling, present, kind, name, settings.C, decoding_of(settings), fit)


def model_settings(settings: Settings) -> Settings:
    """Only what a fit depends on."""
    kept = ("C", "classifier", "intercept", *(("code", "code_seed") if settings.classifier != "cs" else ()))
    return Settings(**{name: getattr(settings, name) for name in kept})


def scaling_of(points: Points, settings: Settings) -> Scaling:
    """A joint model pays for its intercepts, which would punish points for lying far from the origin.

    So they are centred, as they were loaded: dragging never moves the centre.
    """
    if not (settings.intercept and len(points.original)):
        return points.scaling
    return Scaling(Scaling.learn(points.original.features).centre, points.scaling.scale)


def _remembered(work: Workspace, name: str, settings: Settings) -> Classified:
    points, own = work.scene.points, model_settings(settings)
    model = work.result(name, own, lambda: classify(points.data, scaling_of(points, own), own))
    return model if model.decoding == decoding_of(settings) else replace(model, decoding=decoding_of(settings))


def chosen_model(work: Workspace) -> Classified:
    return _remembered(work, "classifier", work.scene.settings)


def twin_model(work: Workspace) -> Classified:
    """Joint one-vs-rest at C/4 for Crammer–Singer, and for a joint code Crammer–Singer at the nearest equal C."""
    settings = work.scene.settings
    if settings.classifier == "cs":
        return _remembered(
            work, "twin", replace(settings, classifier="joint", code="ovr", C=settings.C / 4, decoding="dot")
        )
    spread = float(row_spreads(chosen_model(work).fit.code).mean())
    return _remembered(work, "twin", replace(settings, classifier="cs", C=spread * settings.C))


def ordinal_settings(settings: Settings) -> Settings:
    """FFM's objective has no ½, so twice the C puts the same price on slack."""
    return Settings(strategy="ffm", C=2 * settings.C)


def ordinal_model(work: Workspace) -> Trained:
    points, settings = work.scene.points, ordinal_settings(work.scene.settings)
    return work.result("ordinal", settings, lambda: train_data(points.data, points.scaling, settings))
