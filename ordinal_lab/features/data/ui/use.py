"""Your data: predicting new rows, and taking the model away."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ordinal_core.data.encoders import Encoder
from ordinal_core.data.saved_model import SavedModel
from ordinal_core.data.selection import Prepared, prepare
from ordinal_core.data.table.frames import table_from_values
from ordinal_core.errors import InputError, listed
from ordinal_lab.engine.evaluation import Plan
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.engine.saving import new_predictions, predictions_csv, saved_model
from ordinal_lab.engine.trained import Trained
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.data.snippet import snippet
from ordinal_lab.hosts.streamlit import messages, table_form
from ordinal_lab.hosts.streamlit.navigation import page_path
from ordinal_lab.hosts.streamlit.session import kept, remembered
from ordinal_lab.hosts.streamlit.share import download
from ordinal_lab.hosts.streamlit.table_form import Upload
from ordinal_lab.hosts.streamlit.tables import data_table, heading
from ordinal_lab.hosts.streamlit.upload import axis_pickers, send_to_scene
from ordinal_lab.text import csv_bytes, distinct, markdown, number, shortened

SHOWN_ROWS = 1_000
EPOCH = date(1970, 1, 1)


def predictions(prepared: Prepared | None, trained: Trained | None) -> None:
    """With the model above, or with a model file while one is open."""
    model, typical = None, None
    if prepared and trained:
        model = remembered("own-model", trained, lambda: saved_model(trained, prepared.encoders))
        typical = remembered("typical", prepared, lambda: np.median(prepared.dataset.features[:10_000], axis=0))
    heading("Predict new cases" if model else "Or predict with a saved model")
    with st.expander("Open a saved model", expanded=model is None and table_form.current_upload().table is None):
        file = st.file_uploader("A model file from this page, the Playground or the command line", key="model-file")
    if file:
        try:
            model = remembered("opened-model", file.file_id, lambda: SavedModel.from_bytes(file.getvalue()))
            typical = model.scaling.centre
            st.caption(markdown(f"Predicting with {file.name}. Remove it above to go back to the page's own model."))
        except InputError as error:
            messages.refusal(error)
    if model is not None and typical is not None:
        typed, uploaded = st.tabs(["Type one in", "Upload more rows"])
        with typed:
            _typed_object(model, typical)
        with uploaded:
            _uploaded_rows(model)


@st.fragment
def _typed_object(model: SavedModel, typical: np.ndarray) -> None:
    values, start = {}, 0
    with st.container(
        horizontal=True,
        vertical_alignment="bottom",
        height=330 if len(model.encoders) > 16 else "content",
        border=False,
    ):
        for encoder in model.encoders:
            width = len(encoder.feature_names)
            values[encoder.column] = _value_input(encoder, typical[start : start + width])
            start += width
    rows, scores, ranks = model.apply(table_from_values(values, model.columns))
    with st.container(key="prediction"):
        if far := _far_off(model, values):
            st.warning(markdown(f"The value of {listed(far)} is far from the training rows, so this is a guess."))
        if rows.n_dropped:
            messages.refusal(f"No prediction: {next(rows.dropped())[1]}. Fill it in.")
        else:
            messages.banner(
                Verdict(
                    "neutral", f"Predicted {shortened(model.label, 60)}", f"{ranks[0]} (score {number(scores[0], 3)})"
                )
            )


def _far_off(model: SavedModel, values: dict[str, Any]) -> list[str]:
    """The columns whose value lies more than five standard deviations from the training rows' mean."""
    if model.scaling.is_identity:
        return []
    distances = dict(zip(model.feature_names, zip(model.scaling.centre, model.scaling.scale, strict=True), strict=True))
    numbers = {name: value for name, value in values.items() if isinstance(value, float)}
    return [name for name, value in numbers.items() if abs(value - distances[name][0]) > 5 * distances[name][1]]


def _value_input(encoder: Encoder, typical: np.ndarray) -> Any:
    label = markdown(shortened(encoder.column, 70))
    options: dict[str, Any] = {"key": f"new-{encoder.kind}-{encoder.column}", "width": 235}
    if encoder.kind == "text":
        return st.selectbox(label, encoder.levels, int(typical.argmax()), **options)
    if encoder.kind == "date":
        usual = EPOCH + timedelta(days=int(np.clip(typical[0], -100_000, 100_000)))
        return st.date_input(label, usual, date(1680, 1, 1), date(2260, 1, 1), **options)
    step = 10.0 ** np.clip(np.floor(np.log10(abs(typical[0]) or 1.0)) - 1, -12, 12)
    return st.number_input(label, value=float(f"{typical[0]:.12g}"), step=float(step), format="%.12g", **options)


def _uploaded_rows(model: SavedModel) -> None:
    upload = kept("new-rows", lambda: Upload(key="rows"))
    st.caption("It needs the model's feature columns, under the same names and in any order.")
    table_form.file_picker(upload)
    table = upload.table
    if table is None:
        return
    table_form.reading_options(upload, table)
    try:
        added = remembered("new-predictions", (model, table), lambda: new_predictions(model, table))
    except InputError as error:
        messages.refusal(error)
        return
    table_form.show_notices([*table.notices, *(notice for name in model.columns for notice in table[name].notices)])
    if unusable := sum(map(bool, added["problem"])):
        st.warning(f"{unusable:,} of {len(table):,} rows get no prediction. The column “problem” says why.")
    cells = [(column.name, column.cells[:SHOWN_ROWS].to_pylist()) for column in table.columns[:100]]
    data_table([*((name, values[:SHOWN_ROWS]) for name, values in added.items()), *cells], height=260)

    def content() -> bytes:
        columns = [*added.values(), *(column.cells.to_pylist() for column in table.columns)]
        return csv_bytes(distinct([*added, *table.names]), zip(*columns, strict=True))

    download("Download these predictions", content, "new-predictions.csv")


def take_away(upload: Upload, prepared: Prepared, trained: Trained, plan: Plan) -> None:
    heading("Take it with you")
    with st.container(horizontal=True):
        download("Predictions for every row (CSV)", partial(predictions_csv, trained, upload.table), "predictions.csv")
        download("Model (JSON)", lambda: saved_model(trained, prepared.encoders).to_bytes(), "model.json")
    with st.expander("The same fit in Python"):
        st.code(snippet(upload.name, upload.options, prepared.selection, plan, trained.C), wrap_lines=True)
        download("The table as it was read", lambda: upload.content, upload.name, key="own-table", type="tertiary")
        st.markdown('To open the saved model: `ordinal_core.load_model("model.json").predict("new-rows.csv")`')


def to_playground(work: Workspace, upload: Upload, prepared: Prepared, plan: Plan, C: float) -> None:
    heading(
        "Explore two columns in the Playground",
        "There you can drag a row and see what it changes. The order, weights and settings go along.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        axes = axis_pickers(upload, prepared.selection.features)
        pressed = st.button("Send to the Playground", type="primary")
    if pressed and upload.table:
        try:
            send_to_scene(work, upload, prepare(upload.table, replace(upload.selection, features=axes)), plan.balanced)
        except InputError as error:
            messages.refusal(error)
            return
        work.set(C=C, **{name: getattr(plan.settings, name) for name in ("strategy", "kernel", "gamma", "degree")})
        st.switch_page(page_path("playground"))
