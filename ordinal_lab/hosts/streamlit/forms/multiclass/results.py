"""The multi-class page's numbers."""

import numpy as np
import streamlit as st

from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.multiclass import page, rivals
from ordinal_lab.features.multiclass.classified import Classified
from ordinal_lab.features.multiclass.page import clicked_point
from ordinal_lab.features.multiclass.settings import Classifier
from ordinal_lab.hosts.streamlit.bound import section
from ordinal_lab.hosts.streamlit.tables import figures, gap_card, text_table
from ordinal_lab.text import number

OBJECTIVES = {
    "cs": r"\tfrac12\sum_k\|w_k\|^2+C\sum_i\max\bigl(0,\;1-w_{y_i}\!\cdot x_i+\max_{k\ne y_i}w_k\cdot x_i\bigr)",
    "ecoc": r"\sum_l\Bigl(\tfrac12\|w_l\|^2+C\sum_{i:\,M_{y_il}\ne0}"
    r"\max\bigl(0,\;1-M_{y_il}\,(w_l\cdot x_i+b_l)\bigr)\Bigr)",
    "joint": r"\tfrac12\sum_l\|w_l\|^2+C\sum_i\max\bigl(0,\;1-F(x_i,y_i)+\max_{k\ne y_i}F(x_i,k)\bigr),\quad "
    r"F(x,k)=\sum_l M_{kl}\,w_l\cdot x",
}


def numbers(context: Context, model: Classified) -> None:
    fit = model.fit
    data = model.data
    shifted, holding = model.support()
    half_norm = 0.5 * np.square(fit.weights).sum()
    notes = []
    if model.kind != "ecoc":  # the other models penalise their intercepts too
        half_norm += 0.5 * np.square(fit.intercepts).sum()
        if context[Classifier].intercept:
            notes.append("Here x is centred and ends in a constant 1, whose weights are the intercepts.")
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
        notes,
    )
    st.latex(OBJECTIVES[model.kind])
    slopes = fit.weights / model.scaling.scale
    intercepts = fit.intercepts - slopes @ model.scaling.centre
    clicked = clicked_point(context)
    rows = []
    for i in range(len(slopes)):
        row = {"Class": model.class_names[i]} if model.kind == "cs" else {"Column": str(i + 1)}
        for axis, name in enumerate(data.feature_names):
            if name:
                row[f"Weight {axis + 1}: {name}"] = number(slopes[i, axis], 4)
        row["Intercept"] = number(intercepts[i], 4)
        if clicked:
            position, clicked_name = clicked
            row[f"Score of {clicked_name}"] = number(model.outputs(position[None])[0, i], 4)
        rows.append(row)
    text_table(rows, "Weights", "In the data's own units.")


def held_out(context: Context) -> None:
    place = section(context, "held-out", "Compare with other classifiers on held-out objects")
    points = context.points
    entries = or_none(page.held_out, context) if place else None
    if place is None or entries is None:
        return
    with place:
        size = min(len(points.data), rivals.MAX_OBJECTS)
        accuracies = np.array([entry.errors.accuracy.value for entry in entries])
        noise = float(np.sqrt(np.mean(accuracies * (1 - accuracies)) / size))
        sample = f" of a sample of up to {size:,}" if size < len(points.data) else ""
        rows = []
        for entry in entries:
            row = {"Classifier": entry.name, "Accuracy": f"{entry.errors.accuracy.value:.1%}"}
            if points.data.ordered:
                row["Mean error in ranks"] = number(entry.errors.mean_absolute.value, 3)
            if any(each.fault for each in entries):
                row["Guessed the commonest class in"] = entry.fault or ""
            rows.append(row)
        text_table(
            rows,
            caption=f"Five-fold cross-validation{sample}, on the two features shown. Nothing is tuned: "
            "the SVMs use your settings, and the others "
            f"scikit-learn's defaults. An accuracy has a standard error of about {100 * noise:.1f} points.",
        )
