"""The multi-class page's picture and numbers."""

from dataclasses import replace

import numpy as np
import streamlit as st

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.multiclass import explain, rivals, training
from ordinal_lab.features.multiclass import figures as panels
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.features.multiclass.coding import code_name
from ordinal_lab.features.multiclass.ui.code_table import clicked_point, shown_column
from ordinal_lab.hosts.streamlit.stage import TEST_POINTS, Shown, frame_of, look_of, refused
from ordinal_lab.hosts.streamlit.tables import figures, gap_card, text_table
from ordinal_lab.text import number

OBJECTIVES = {
    "cs": r"\tfrac12\sum_k\|w_k\|^2+C\sum_i\max\bigl(0,\;1-w_{y_i}\!\cdot x_i+\max_{k\ne y_i}w_k\cdot x_i\bigr)",
    "ecoc": r"\sum_l\Bigl(\tfrac12\|w_l\|^2+C\sum_{i:\,M_{y_il}\ne0}"
    r"\max\bigl(0,\;1-M_{y_il}\,(w_l\cdot x_i+b_l)\bigr)\Bigr)",
    "joint": r"\tfrac12\sum_l\|w_l\|^2+C\sum_i\max\bigl(0,\;1-F(x_i,y_i)+\max_{k\ne y_i}F(x_i,k)\bigr),\quad "
    r"F(x,k)=\sum_l M_{kl}\,w_l\cdot x",
}


def hint(work: Workspace, model: Classified | None) -> str:
    if model and (clicked := clicked_point(work)):
        return explain.decoded(model, clicked[0], clicked[1].capitalize())
    return "The same points, as classes with no order. Drag one, or click anywhere to see how that place is classified."


def picture(work: Workspace) -> Shown:
    data, settings, source = work.scene.points.data, work.scene.settings, work.scene.points.source
    frame, look = frame_of(work), replace(look_of(work), layers=panels.LAYERS)
    probe = None if work.probe is None else np.array(work.probe)
    try:
        model, view = training.chosen_model(work), training.view_of(work.scene)
        left, doubt = panels.model_panel(model, frame, look, ranked=view == "ordinal"), model.fit.doubt
        if view == "ordinal":
            ordinal = training.ordinal_model(work)
            fresh = (
                source.fresh(TEST_POINTS) if isinstance(source, Recipe) and not work.scene.points.is_edited else None
            )
            skips = any(trace["meta"]["role"] == "skips" and len(trace["x"]) for trace in left[1])
            verdict, right = (
                explain.against_order(model, ordinal, fresh, skips),
                panels.ordinal_panel(ordinal, frame, look),
            )
        elif view == "twin":
            twin = training.twin_model(work)
            verdict, right = explain.against_twin(model, twin), panels.model_panel(twin, frame, look)
        else:
            column = shown_column(work.scene, len(model.fit.weights))
            verdict, right = explain.of_columns(model, column), panels.columns_panel(model, frame, look, column)
    except InputError as error:
        return Shown(refused(error), panels.two_panels(data, frame, look, [], probe))
    offer = None
    if view == "twin" and model.kind == "joint" and code_name(settings, len(model.present)) != "ovr":
        offer = {"label": "Use one-vs-rest", "event": {"type": "code", "value": "ovr"}}
    elif view == "ordinal" and isinstance(source, str):
        offer = {"label": "Try noisy ranks", "event": {"type": "generate"}}
    return Shown(
        Verdict("warning", "Not certified", doubt) if doubt else verdict,
        panels.two_panels(data, frame, look, [left, right], probe, model),
        offer if settings.shows("strategy") and settings.shows("data") else None,
    )


def numbers(work: Workspace, model: Classified) -> None:
    fit, data = model.fit, model.data
    shifted, holding = model.support()
    half_norm = 0.5 * (np.square(fit.weights).sum() + (model.kind != "ecoc") * np.square(fit.intercepts).sum())
    figures(
        [
            (
                "Objective",
                number(fit.objective, 4),
                f"{number(half_norm, 4)} for the norm, {number(fit.objective - half_norm, 4)} for slack",
            ),
            (
                "Support objects",
                f"{fit.is_support.sum():,}",
                f"{shifted.sum():,} are shifted, and {(holding & ~shifted).sum():,} only hold a margin",
            ),
            ("Training errors", f"{(model.predicted != data.ranks).sum():,}", f"of {len(data):,} objects"),
            gap_card(fit.duality_gap),
        ],
        "What is minimised",
        ["Here x is centred and ends in a constant 1, whose weights are the intercepts."]
        * (work.scene.settings.intercept and model.kind != "ecoc"),
    )
    st.latex(OBJECTIVES[model.kind])
    slopes = fit.weights / model.scaling.scale
    intercepts, clicked = fit.intercepts - slopes @ model.scaling.centre, clicked_point(work)
    rows = [
        {
            "Class" if model.kind == "cs" else "Column": model.class_names[i] if model.kind == "cs" else str(i + 1),
            **{
                f"Weight {axis + 1}: {name}": number(slopes[i, axis], 4)
                for axis, name in enumerate(data.feature_names)
                if name
            },
            "Intercept": number(intercepts[i], 4),
            **({f"Score of {clicked[1]}": number(model.outputs(clicked[0][None])[0, i], 4)} if clicked else {}),
        }
        for i in range(len(slopes))
    ]
    text_table(rows, "Weights", "In the data's own units.")


def held_out(work: Workspace) -> None:
    section = st.expander("Compare with other classifiers on held-out objects", key="held-out", on_change="rerun")
    if not section.open:
        return
    points, settings = work.scene.points, replace(work.scene.settings, beside="columns", column=0)
    scaling = training.scaling_of(points, settings)
    with section:
        bar = st.empty()
        entries = work.result(
            "held out", settings, lambda: rivals.held_out(points.data, scaling, settings, bar.progress)
        )
        bar.empty()
        size = min(len(points.data), rivals.MOST_OBJECTS)
        noise = float(
            np.sqrt(np.mean([entry.errors.accuracy * (1 - entry.errors.accuracy) for entry in entries]) / size)
        )
        sample = f" of a sample of up to {size:,}" * (size < len(points.data))
        rows = [
            {
                "Classifier": entry.name,
                "Accuracy": f"{entry.errors.accuracy:.1%}",
                **({"Mean error in ranks": number(entry.errors.mean_absolute, 3)} if points.data.ordered else {}),
                **(
                    {"Guessed the commonest class in": entry.fault or ""} if any(each.fault for each in entries) else {}
                ),
            }
            for entry in entries
        ]
        text_table(
            rows,
            caption=f"Five-fold cross-validation{sample}, on the two features shown. Nothing is tuned: "
            "the SVMs use your settings, and the others "
            f"scikit-learn's defaults. An accuracy has a standard error of about {100 * noise:.1f} points.",
        )
