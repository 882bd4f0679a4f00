"""The multi-class page's choice of model and code."""

import numpy as np
import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.features.multiclass import training
from ordinal_lab.features.multiclass.coding import CODE_NAMES, code_name
from ordinal_lab.features.multiclass.settings import Classifier
from ordinal_lab.hosts.streamlit.bound import control
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.state import fields


def model_controls(context: Context) -> None:
    settings = context[Classifier]
    control(settings, "classifier", widget=st.radio)
    if settings.classifier != "cs":
        _code_controls(settings, len(np.unique(context.points.data.ranks)))
    twin = "Joint ECOC" if settings.classifier == "cs" else "Crammer–Singer"
    labels = {"columns": "Columns", "ordinal": "FFM", "twin": twin}
    control(
        settings, "beside", value=training.view_of(context), options=training.views_of(context), format_func=labels.get
    )
    control(settings, "intercept")


def _code_controls(settings: Classifier, n_classes: int) -> None:
    name = code_name(settings, n_classes)
    own = settings.own_code
    labels = CODE_NAMES | ({own: "your own"} if own and own.count(".") + 1 == n_classes else {})
    control(
        settings,
        "code",
        widget=st.pills,
        value=name or settings.code,
        options=list(labels),
        format_func=labels.get,
        required=True,
    )
    if name == "random":
        st.button("Draw another", on_click=sender("code_seed", value=(settings.code_seed + 1) % (fields.SEED.high + 1)))


def matrix_notices(context: Context) -> list[str]:
    settings = context[Classifier]
    n_classes = len(np.unique(context.points.data.ranks))
    if settings.classifier == "cs" or n_classes < 2 or code_name(settings, n_classes) in (None, settings.code):
        return []
    rows = settings.code.count(".") + 1
    return [
        f"Your own matrix has {rows} rows, and there are {n_classes} classes. One-vs-rest stands in until they match."
    ]
