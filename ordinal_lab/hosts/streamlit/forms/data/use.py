"""Your data: predicting new cases, and downloading the model and its predictions."""

from datetime import date
from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.data.description import Description
from ordinal_core.data.saved_model import SavedModel
from ordinal_core.data.table.frames import table_from_values
from ordinal_core.data.table.units import FRACTION
from ordinal_core.errors import InputError, counted, listed, quoted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.data.outputs import DIRECT_DOWNLOAD_SECONDS
from ordinal_lab.features.data.page import (
    EVERY_ROW,
    NEW_ROWS,
    Predicting,
    csv_task_of,
    field_values_of,
    predictions_of,
    predictor_of,
    rows_slot,
    trained_model_of,
    why_no_predictions,
)
from ordinal_lab.features.data.snippet import snippet
from ordinal_lab.features.tables import uploads
from ordinal_lab.features.tables.file_controls import file_controls, table_controls
from ordinal_lab.features.tables.form_controls import FormControls, notice_control
from ordinal_lab.features.tables.forms import Form
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import bound, section
from ordinal_lab.hosts.streamlit.files import download
from ordinal_lab.hosts.streamlit.forms.data.setup import TABLE_KINDS
from ordinal_lab.hosts.streamlit.menus import MenuDrawer
from ordinal_lab.hosts.streamlit.session import send, sender
from ordinal_lab.hosts.streamlit.tables import data_table, heading, text_table
from ordinal_lab.models.evaluation import Analysis, Plan
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import markdown, number, shortened

SHOWN_ROWS = 1_000


def predictions(context: Context, form: Form | None) -> None:
    """Show the section that predicts new cases, with the opened model file or else the page's model."""
    chosen = context[Predicting]
    model = or_none(predictor_of, context)
    heading("Predict new cases" if model else "Or predict with a saved model")
    with st.expander("Open a saved model", expanded=form is None or chosen.model is not None):
        label = "A model file from this page, the Playground or the command line"
        MenuDrawer(context).in_column(file_controls("model", label, chosen.model))
        if chosen.model and form:
            st.caption("The predictions below are this file's. Remove it to go back to the page's own model.")
    if model is None:
        return
    names = "Type one in", "Upload more rows"
    typed, uploaded = st.tabs(names, default=names[0] if chosen.rows is None else names[1])
    with typed:
        _typed_object(model, field_values_of(context))
    with uploaded:
        _uploaded_rows(context)


def _typed_object(model: SavedModel, values: dict[str, Any]) -> None:
    with st.container(
        horizontal=True,
        vertical_alignment="bottom",
        height=330 if len(model.encoders) > 16 else "content",
        border=False,
    ):
        for encoder in model.encoders:
            _value_input(encoder, values[encoder.name])
    prediction = model.predictions(table_from_values(values, model.columns))
    with st.container(key="prediction"):
        if prediction.far:
            st.warning(
                markdown(f"The value of {listed(prediction.far)} is far from the training rows, so this is a guess.")
            )
        if prediction.rows.n_dropped:
            messages.refusal(f"No prediction: {next(prediction.rows.dropped())[1]}. Fill it in.")
            return
        answer = f"{prediction.ranks[0]} (score {number(prediction.scores[0], 3)})"
        messages.banner(Verdict("neutral", f"Predicted {shortened(model.label, 60)}", answer))
        if prediction.probabilities is not None:
            chances = zip(model.ranks, prediction.probabilities[0], strict=True)
            text_table([{"Rank ": "Probability"} | {rank: f"{chance:.0%}" for rank, chance in chances}])


def _value_input(encoder: Description, value: Any) -> None:
    widget: Any
    options: dict[str, Any]
    if encoder.levels:
        widget = st.selectbox
        options = {"options": encoder.levels}
    elif encoder.kind == "date":
        widget = st.date_input
        options = {"min_value": date(1680, 1, 1), "max_value": date(2260, 1, 1)}
    else:
        size = max(map(abs, encoder.span)) / 2 if encoder.span else abs(value)
        step = 10.0 ** np.clip(np.floor(np.log10(size or 1.0)) - 1, -12, 12)
        widget = st.number_input
        options = {"step": float(step), "format": "%.12g"}
    name = shortened(encoder.name, 70)
    if encoder.unit == FRACTION:
        name += " (0.1 is 10%)"
    elif encoder.unit:
        name += f" ({encoder.unit})"
    label = markdown(name)
    key = f"new-{encoder.kind}-{encoder.name}"
    bound(
        widget,
        label,
        key,
        value,
        lambda new: send("typed", column=encoder.name, value=str(new)),
        width=235,
        **options,
    )


def _uploaded_rows(context: Context) -> None:
    slot = rows_slot(context.state)
    st.caption("It needs the model's feature columns, under the same names and in any order.")
    drawer = MenuDrawer(context)
    drawer.in_column(table_controls("rows", TABLE_KINDS, slot, "pending_rows"))
    if slot.in_use is None or slot.edited is None:
        return
    try:
        if slot.pending and (reason := why_no_predictions(context, slot.pending)):
            consequence = f"so the predictions below are still those for {quoted(slot.in_use.name)}"
            st.warning(markdown(f"{quoted(slot.pending.name)} cannot be used yet, {consequence}. {reason}"))
        form = Form(slot.edited, uploads.table_of(context, slot.edited))
        drawer.in_column(FormControls(context, form, "rows").reading_options())
        table = uploads.table_of(context, slot.in_use)
        predicted = predictions_of(context, slot.in_use)
    except InputError as error:
        messages.refusal(error)
        return
    except PendingError:
        return
    if predicted is None:
        return
    drawer.in_column(map(notice_control, predicted.notices))
    if unusable := predicted.columns["predicted"].count(None):
        st.warning(
            f"There is no prediction for {unusable:,} of {counted(len(table), 'row')}. The column “problem” says why."
        )
    cells = [(column.name, column.cells[:SHOWN_ROWS].tolist()) for column in table.columns[:100]]
    data_table([*((name, values[:SHOWN_ROWS]) for name, values in predicted.columns.items()), *cells], height=260)
    _csv_download(context, NEW_ROWS, "Download these predictions", "new-predictions.csv")


def _csv_download(context: Context, name: str, label: str, file_name: str) -> None:
    """Offer a CSV of predictions. A large one is written by a job, which starts when its section is opened."""
    task = csv_task_of(context, name)
    if task is None:
        return
    if task.seconds <= DIRECT_DOWNLOAD_SECONDS and not context.is_open(name):
        download(label, lambda: task.run().value, file_name)
    elif place := section(context, name, label):
        with place:
            content = or_none(context.result, task)
            if content is None:
                st.caption("The file is not ready yet. The bar at the top of the page shows its progress.")
            else:
                download(f"Save {file_name}", lambda: content, file_name)


def take_away(context: Context, form: Form, analysis: Analysis, plan: Plan) -> None:
    """Offer the predictions, the model file and a script that repeats the fit."""
    upload = form.upload
    prepared = form.prepared
    file = upload.file
    trained = analysis.trained
    model = trained_model_of(context)
    assert prepared is not None
    assert file is not None
    assert model is not None
    heading("Take it with you")
    with st.container(horizontal=True):
        _csv_download(context, EVERY_ROW, "Predictions for every row (CSV)", "predictions.csv")
        download("Model (JSON)", model.to_bytes, "model.json")
    with st.expander("The same fit in Python"):
        st.code(snippet(upload.name, upload.options, prepared.selection, plan, trained.C), wrap_lines=True)
        download("The table as it was read", lambda: file.content, upload.name, key="own-table", type="tertiary")
        st.markdown('To open the saved model: `ordinal_core.load_model("model.json").predict("new-rows.csv")`')


def to_playground(context: Context, form: Form) -> None:
    """Show the controls that send two columns to the Playground."""
    heading(
        "Explore two columns in the Playground",
        "There you can drag a row and see what it changes. The order, weights and settings go along.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        MenuDrawer(context).in_column(FormControls(context, form, "table").axes())
        st.button("Send to the Playground", type="primary", on_click=sender("explore"))
    messages.refusal_of("explore")
