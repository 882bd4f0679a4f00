"""Your data: predicting new rows, and taking the model away."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.data.description import Description
from ordinal_core.data.saved_model import SavedModel
from ordinal_core.data.table.frames import table_from_values
from ordinal_core.data.table.units import FRACTION
from ordinal_core.errors import InputError, listed
from ordinal_lab.engine import uploads
from ordinal_lab.engine.evaluation import Analysis, Plan
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.forms import Form
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.engine.saving import saved_model, training_predictions, with_cells
from ordinal_lab.engine.tasks import PendingError
from ordinal_lab.features.data.page import Predicting, new_predictions_of, predictor_of
from ordinal_lab.features.data.snippet import snippet
from ordinal_lab.hosts.streamlit import messages
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.files import download, file_picker
from ordinal_lab.hosts.streamlit.session import send, sender
from ordinal_lab.hosts.streamlit.table_form import TableForm, show_notices
from ordinal_lab.hosts.streamlit.tables import data_table, heading, text_table
from ordinal_lab.text import markdown, number, shortened

SHOWN_ROWS = 1_000
EPOCH = date(1970, 1, 1)


def predictions(context: Context, form: Form | None) -> None:
    """With the model above, or with a model file while one is open."""
    chosen, model = context[Predicting], or_none(predictor_of, context)
    heading("Predict new cases" if model else "Or predict with a saved model")
    with st.expander("Open a saved model", expanded=form is None or chosen.model is not None):
        file_picker("A model file from this page, the Playground or the command line", "model", chosen.model)
        if chosen.model and form:
            st.caption("The predictions below are this file's. Remove it to go back to the page's own model.")
    if model is None:
        return
    own = form.data if form and chosen.model is None else None
    names = "Type one in", "Upload more rows"
    typed, uploaded = st.tabs(names, default=names[chosen.rows is not None])
    with typed:
        typical = np.median(own.features[:10_000], axis=0) if own else model.scaling.centre
        _typed_object(model, typical, chosen.typed_values)
    with uploaded:
        _uploaded_rows(context, model)


def _typed_object(model: SavedModel, typical: np.ndarray, typed: dict[str, str]) -> None:
    values, start = {}, 0
    with st.container(
        horizontal=True,
        vertical_alignment="bottom",
        height=330 if len(model.encoders) > 16 else "content",
        border=False,
    ):
        for encoder in model.encoders:
            width = len(encoder.feature_names)
            values[encoder.name] = _value_input(encoder, typical[start : start + width], typed.get(encoder.name))
            start += width
    found = model.predictions(table_from_values(values, model.columns))
    with st.container(key="prediction"):
        if found.far:
            st.warning(markdown(f"The value of {listed(found.far)} is far from the training rows, so this is a guess."))
        if found.rows.n_dropped:
            messages.refusal(f"No prediction: {next(found.rows.dropped())[1]}. Fill it in.")
            return
        answer = f"{found.ranks[0]} (score {number(found.scores[0], 3)})"
        messages.banner(Verdict("neutral", f"Predicted {shortened(model.label, 60)}", answer))
        if found.probabilities is not None:
            chances = zip(model.ranks, found.probabilities[0], strict=True)
            text_table([{"Rank ": "Probability"} | {rank: f"{chance:.0%}" for rank, chance in chances}])


def _value_input(encoder: Description, typical: np.ndarray, typed: str | None) -> Any:
    """What was typed for a column of this name, if it is still of the column's kind, or else a typical value."""
    widget: Any
    value: Any
    options: dict[str, Any]
    if encoder.levels:
        widget, options = st.selectbox, {"options": encoder.levels}
        place = typical.argmax() if encoder.kind == "text" else np.clip(typical[0] - 0.5, 0, len(encoder.levels) - 1)
        value = typed if typed in encoder.levels else encoder.levels[int(place)]
    elif encoder.kind == "date":
        widget, options = st.date_input, {"min_value": date(1680, 1, 1), "max_value": date(2260, 1, 1)}
        usual = EPOCH + timedelta(days=int(np.clip(typical[0], -100_000, 100_000)))
        value = _parsed(date.fromisoformat, typed, usual)
    else:
        step = 10.0 ** np.clip(np.floor(np.log10(abs(typical[0]) or 1.0)) - 1, -12, 12)
        widget, options = st.number_input, {"step": float(step), "format": "%.12g"}
        value = _parsed(float, typed, float(f"{typical[0]:.12g}"))
    unit = f" ({'0.1 is 10%' if encoder.unit == FRACTION else encoder.unit})" * bool(encoder.unit)
    label, key = markdown(shortened(encoder.name, 70) + unit), f"new-{encoder.kind}-{encoder.name}"
    bound(
        widget,
        label,
        key,
        value,
        lambda new: send("typed", column=encoder.name, value=str(new)),
        width=235,
        **options,
    )
    return value


def _parsed(parse: Callable[[str], Any], text: str | None, usual: Any) -> Any:
    try:
        return usual if text is None else parse(text)
    except ValueError:
        return usual


def _uploaded_rows(context: Context, model: SavedModel) -> None:
    upload = context[Predicting].rows
    st.caption("It needs the model's feature columns, under the same names and in any order.")
    file_picker("CSV, text, Excel, SPSS, Stata or ARFF", "rows", upload.file if upload else None)
    table = or_none(uploads.table_of, context, upload) if upload else None
    if upload is None or table is None:
        return
    TableForm(Form(upload, table), "rows").reading_options()
    try:
        added, notices = new_predictions_of(context) or ({}, [])
    except InputError as error:
        messages.refusal(error)
        return
    except PendingError:
        return
    show_notices(notices)
    if unusable := added["predicted"].count(None):
        st.warning(f"{unusable:,} of {len(table):,} rows get no prediction. The column “problem” says why.")
    cells = [(column.name, column.cells[:SHOWN_ROWS].to_pylist()) for column in table.columns[:100]]
    data_table([*((name, values[:SHOWN_ROWS]) for name, values in added.items()), *cells], height=260)
    download("Download these predictions", partial(with_cells, added, table), "new-predictions.csv")


def take_away(form: Form, analysis: Analysis, plan: Plan) -> None:
    upload, prepared, file, trained = form.upload, form.prepared, form.upload.file, analysis.trained
    assert prepared is not None
    assert file is not None
    model = saved_model(trained, prepared.columns, analysis.calibration)

    def every_row() -> bytes:
        return with_cells(training_predictions(trained, model, form.table), form.table)

    heading("Take it with you")
    with st.container(horizontal=True):
        download("Predictions for every row (CSV)", every_row, "predictions.csv")
        download("Model (JSON)", model.to_bytes, "model.json")
    with st.expander("The same fit in Python"):
        st.code(snippet(upload.name, upload.options, prepared.selection, plan, trained.C), wrap_lines=True)
        download("The table as it was read", lambda: file.content, upload.name, key="own-table", type="tertiary")
        st.markdown('To open the saved model: `ordinal_core.load_model("model.json").predict("new-rows.csv")`')


def to_playground(form: Form) -> None:
    heading(
        "Explore two columns in the Playground",
        "There you can drag a row and see what it changes. The order, weights and settings go along.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        TableForm(form, "table").axes()
        st.button("Send to the Playground", type="primary", on_click=sender("explore"))
    messages.refusal_of("explore")
