"""The multi-class page's choice of model and code."""

from functools import partial

import numpy as np
import streamlit as st

from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.multiclass import training
from ordinal_lab.features.multiclass.coding import CODE_NAMES, code_name
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.state import fields
from ordinal_lab.state.scene import CLASSIFIERS

CAPTIONS = {
    "cs": "One score per class, and the highest wins. An object's own class should lead by a margin of 1.",
    "ecoc": "Error-correcting output codes: each column of a matrix splits the classes in two, and trains its own SVM.",
    "joint": "The columns of the matrix are trained together, so that each object's own row leads by 1.",
}


def model_controls(work: Workspace) -> None:
    settings = work.scene.settings
    kind, n_classes = settings.classifier, len(np.unique(work.scene.points.data.ranks))
    bound(
        st.radio,
        "Model",
        "classifier",
        kind,
        lambda value: work.set(classifier=value, decoding="auto", beside=training.VIEWS[value][0], column=0),
        options=list(CLASSIFIERS),
        format_func=CLASSIFIERS.get,
    )
    st.caption(CAPTIONS[kind])
    if kind != "cs":
        name = code_name(settings, n_classes)
        bound(
            st.pills,
            "Start the matrix from",
            "code",
            name,
            lambda value: work.set(code=value or work.scene.settings.code, column=0),
            options=list(CODE_NAMES),
            format_func=CODE_NAMES.get,
        )
        if name == "random":
            seed = (settings.code_seed + 1) % (int(fields.SEED.high) + 1)
            st.button("Draw another", on_click=partial(work.set, code_seed=seed))
        elif name not in (None, settings.code) and n_classes > 1:
            st.caption("Your own matrix was made for another number of classes, so one-vs-rest stands in.")
    twin = "Joint ECOC" if kind == "cs" else "Crammer–Singer"
    bound(
        st.segmented_control,
        "Beside it",
        "beside",
        training.view_of(work.scene),
        lambda value: work.set(beside=value),
        options=training.views_of(work.scene),
        format_func={"columns": "Columns", "ordinal": "FFM", "twin": twin}.get,
        required=True,
        width="stretch",
    )
    bound(
        st.checkbox,
        "Intercepts",
        "intercept",
        settings.intercept,
        lambda value: work.set(intercept=value),
        help="Without them every border passes through the origin. A joint model gets them from a "
        "constant feature, so they count in its norm, and the points are centred first to keep them small.",
    )
