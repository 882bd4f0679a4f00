"""The Playground's upload: two features and a label from the user's table."""

from functools import partial

import streamlit as st

from ordinal_core.data.dataset import with_balanced_ranks
from ordinal_core.data.defaults import default_features
from ordinal_core.data.selection import Prepared
from ordinal_lab.engine.projection import two_columns
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.hosts.streamlit import messages, table_form
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.controls import drop_preset_C
from ordinal_lab.hosts.streamlit.session import kept
from ordinal_lab.hosts.streamlit.sources import Applied
from ordinal_lab.hosts.streamlit.table_form import Upload
from ordinal_lab.text import markdown

NO_COLUMN = ""


def upload_controls(work: Workspace, ordinal: bool = True) -> None:
    upload = table_form.current_upload()
    table_form.file_picker(upload)
    table = upload.table
    if table is None:
        st.caption("One row per object, with columns for its features and its rank. The file stays on this server.")
        return
    st.caption(markdown(f"{upload.name}: {len(table):,} rows"))
    table_form.label_picker(upload, table)
    axes = axis_pickers(upload)
    prepared = table_form.ranked_rows(upload, table, axes, ordinal=ordinal) if axes else None
    table_form.standardize_switch(upload)
    if prepared:
        table_form.reading_report(prepared)
        # Only a new choice replaces the points, so edits survive the page's other reruns.
        is_away = work.scene.points.source is not None
        if not kept("applied-upload", Applied).resume(work, _choice(upload, prepared), upload.standardize, is_away):
            send_to_scene(work, upload, prepared)
    elif work.scene.points.data.ordered:
        work.notices.append(table_form.waiting(upload))
    table_form.reading_options(upload, table)


def send_to_scene(work: Workspace, upload: Upload, prepared: Prepared, balanced: bool = False) -> None:
    drop_preset_C(work)
    data = two_columns(prepared)
    data = with_balanced_ranks(data) if balanced else data
    kept("applied-upload", Applied).load(work, _choice(upload, prepared), data, upload.standardize)


def _choice(upload: Upload, prepared: Prepared) -> object:
    return upload.table, prepared.selection, prepared.dataset.ordered


def axis_pickers(upload: Upload, preferred: tuple[str, ...] | None = None) -> tuple[str, ...]:
    """The one or two columns for the plane."""
    assert upload.table is not None
    others = [name for name in upload.table.names if name not in (upload.selection.label, upload.selection.weight)]
    if not others:
        messages.refusal("The table has a single column. Check the separator under Reading options, or add a feature.")
        return ()
    if not upload.axes or any(name not in others for name in upload.axes):
        usual = (
            preferred or default_features(upload.table, (upload.selection.label, upload.selection.weight))[0] or others
        )
        upload.axes = tuple(dict.fromkeys([*(name for name in upload.axes if name in others), *usual]))[:2]
    axes = [*upload.axes, NO_COLUMN][:2]

    def change(place: int, name: str) -> None:
        if name == axes[1 - place]:  # picking the other axis's column swaps them
            axes[1 - place] = axes[place]
        axes[place] = name
        upload.axes = tuple(filter(None, axes))

    for place, (label, options) in enumerate((("Feature across", others), ("Feature up", [*others, NO_COLUMN]))):
        bound(
            st.selectbox,
            label,
            f"axis-{place}",
            axes[place],
            partial(change, place),
            options=options,
            format_func=lambda name: name or "(none)",
        )
    return upload.axes
