"""The sidebar's form for a table that gives a plane its points."""

from typing import TYPE_CHECKING

import streamlit as st

from ordinal_core.errors import counted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.plane.sources import Sources, upload_slot
from ordinal_lab.features.tables.uploads import Slot
from ordinal_lab.hosts.streamlit.files import table_picker
from ordinal_lab.state.scene import Plane

if TYPE_CHECKING:
    from ordinal_lab.features.tables.forms import Form

# The form shows the refusals of these events itself.
FILE_EVENTS = ("upload", "upload choice", "test", "test choice")


def upload_form(context: Context, sources: Sources) -> None:
    upload = context[Plane].upload
    has_queries = sources.purpose.queries
    kinds = "A table with a query column, or LETOR" if has_queries else "CSV, text, Excel or ARFF"
    slot = upload_slot(context.state)
    table_picker(kinds, "upload", slot if slot.has_two_files else Slot(upload), "pending", can_remove=False)
    if upload is None or upload.file is None:
        row = (
            "document: its query, its features and its grade"
            if has_queries
            else "object, with its features and its rank"
        )
        st.caption(
            f"One row per {row}. The file goes only to the computer that runs this app. "
            "Until there is one, the picture keeps its points."
        )
    elif form := or_none(sources.form, context):
        _form_controls(form, sources)


def _form_controls(form: "Form", sources: Sources) -> None:
    from ordinal_lab.hosts.streamlit.table_form import TableForm  # the reader's libraries are slow to import

    controls = TableForm(form, "upload")
    if sources.purpose.queries:
        controls.column("query_column", placeholder="Choose one")
        controls.column("label", label="Grade column")
        title = f"Features: {len(form.features):,} of {counted(len(form.candidates), 'column')}"
        with st.expander(title, key="features-open"):
            controls.features(label_visibility="collapsed")
    else:
        controls.column("label")
        controls.axes()
    controls.ranks(needs_order=sources.purpose.needs_order)
    controls.choice("standardize")
    if not sources.purpose.queries:
        controls.choice("balanced")
        controls.weight()
    controls.report()
    controls.reading_options()
