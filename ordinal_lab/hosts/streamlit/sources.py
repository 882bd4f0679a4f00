"""The controls for a plane's data. They show the source of the points in the picture, or an upload that is pending."""

from typing import TYPE_CHECKING, Any

import streamlit as st

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import quoted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.engine.sources import UPLOAD, Sources
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.files import file_picker
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.state.points import Generated
from ordinal_lab.state.presets import PRESETS, SEARCHES
from ordinal_lab.state.scene import Plane

if TYPE_CHECKING:
    from ordinal_lab.engine.forms import Form

FILE_EVENTS = ("upload", "upload choice", "test", "test choice")


def data_controls(context: Context, sources: Sources) -> None:
    chosen, source = sources.chosen(context.state), context.points.source
    offered = sources.offered(context.state)
    bound(
        st.segmented_control,
        "Data",
        "source",
        chosen,
        sender("source"),
        options=offered,
        required=True,
        width="stretch",
    )
    if chosen == UPLOAD:
        _upload_controls(context, sources)
    elif isinstance(source, Recipe):
        _recipe_controls(Generated.of(source))
    elif source is None:
        st.caption(f"{len(context.points.data):,} objects from a link, a lesson or a scene file.")
    else:
        titles = {name: (PRESETS | SEARCHES)[name].title for name in sources.presets}
        widget: Any = st.radio if len(titles) < 5 else st.selectbox
        options = {"options": list(titles), "format_func": titles.get, "label_visibility": "collapsed"}
        bound(widget, "Preset", "preset", source, sender("preset"), **options)


def _recipe_controls(recipe: Generated) -> None:
    control(recipe, "generator", label_visibility="collapsed")
    control(recipe, "n")
    control(recipe, "noise")
    for column, name in zip(st.columns(2), ("ranks", "seed"), strict=True):
        with column:
            control(recipe, name)


def _upload_controls(context: Context, sources: Sources) -> None:
    upload, has_queries = context[Plane].upload, sources.purpose.queries
    kinds = "A table with a query column, or LETOR" if has_queries else "CSV, text, Excel or ARFF"
    file_picker(kinds, "upload", upload.file if upload else None, can_remove=False)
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
        with st.expander(f"Features: {len(form.features):,} of {len(form.candidates):,} columns", key="features-open"):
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


def pending_notices(context: Context, sources: Sources) -> list[str]:
    pending = context[Plane].pending
    if pending is None or pending.file is None:
        return []
    form = or_none(sources.form, context)
    need = (form and form.refusal) or "Scroll down the sidebar to see what it needs."
    return [f"{quoted(pending.name)} is not shown yet, so this is still the previous data. {need}"]
