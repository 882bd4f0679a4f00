"""The controls for a plane's data. They show the source of the points in the picture, or an upload that is pending."""

from typing import TYPE_CHECKING, Any

import streamlit as st

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import quoted
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.plane.sources import Sources, upload_slot
from ordinal_lab.features.tables.uploads import Slot
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.files import table_picker
from ordinal_lab.hosts.streamlit.session import send, sender
from ordinal_lab.state.points import NAME, Generated, Points
from ordinal_lab.state.presets import PRESETS, SEARCHES, TOPICS
from ordinal_lab.state.scene import Plane
from ordinal_lab.state.shelves import UPLOAD, chosen_source

if TYPE_CHECKING:
    from ordinal_lab.features.tables.forms import Form

FILE_EVENTS = ("upload", "upload choice", "test", "test choice")


def data_controls(context: Context, sources: Sources) -> None:
    chosen, source = chosen_source(context.state), context.points.source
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
    elif context.points.is_drawing:
        _drawing_controls(context.points)
    elif source is None:
        st.caption(f"{len(context.points.data):,} objects from a link, a lesson or a scene file.")
    else:
        _preset_controls(str(source), sources)


def _preset_controls(current: str, sources: Sources) -> None:
    """A topic opens its first preset."""
    topic = next((topic for topic, names in TOPICS.items() if current in names), None)
    if topic:
        options: dict[str, Any] = {"options": list(TOPICS), "label_visibility": "collapsed"}
        bound(st.selectbox, "Topic", "topic", topic, lambda new: send("preset", value=TOPICS[new][0]), **options)
    titles = {name: (PRESETS | SEARCHES)[name].title for name in (TOPICS[topic] if topic else sources.presets)}
    options = {"options": list(titles), "format_func": titles.get, "label_visibility": "collapsed"}
    bound(st.radio, "Preset", "preset", current, sender("preset"), **options)


def _drawing_controls(points: Points) -> None:
    def name_box(label: str, key: str, value: str, event: str, shows_label: bool = True, **details: int) -> None:
        options = {
            "max_chars": max(NAME.longest, len(value)),
            "label_visibility": "visible" if shows_label else "collapsed",
        }
        bound(st.text_input, label, key, value, sender(event, **details), **options)

    data = points.data
    name_box("Name", "drawing-name", points.name, "rename")
    for axis, (column, label) in enumerate(zip(st.columns(2, gap="xsmall"), ("Across", "Up"), strict=True)):
        with column:
            name_box(label, f"axis-{axis}", data.feature_names[axis], "rename axis", axis=axis)
    st.text("Ranks, lowest first")
    for rank, name in enumerate(data.rank_names):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            name_box(f"Name of rank {rank + 1}", f"rank-{rank}", name, "rename rank", False, rank=rank)
            remove = sender("remove rank", rank=rank)
            st.button(
                "Remove", f"remove-rank-{rank}", on_click=remove, type="tertiary", disabled=len(data.rank_names) <= 2
            )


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
