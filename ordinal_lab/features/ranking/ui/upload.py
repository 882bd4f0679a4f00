"""The ranking page's upload: a table with a query column or a LETOR file, and a second one to test on."""

from functools import partial

import streamlit as st

from ordinal_core.data.dataset import Dataset
from ordinal_core.data.defaults import default_features, default_query
from ordinal_core.data.held_out import like_training
from ordinal_core.data.selection import Prepared, Selection
from ordinal_core.data.table.columns import Table
from ordinal_core.errors import InputError, quoted
from ordinal_core.ranking.pairs import check_pair_count
from ordinal_lab.features.ranking.ranked import pair_counts
from ordinal_lab.features.ranking.search import Search
from ordinal_lab.hosts.streamlit import messages, table_form
from ordinal_lab.hosts.streamlit.bound import bound
from ordinal_lab.hosts.streamlit.session import kept, remembered
from ordinal_lab.hosts.streamlit.sources import Applied
from ordinal_lab.hosts.streamlit.table_form import Upload
from ordinal_lab.text import markdown

KINDS = "A table with a query column, or LETOR"


class Documents(Upload):
    def start_choosing(self, table: Table) -> None:
        super().start_choosing(table)
        self.choose(query=default_query(table, self.selection.label))
        self.standardize = not table.is_letor  # LETOR comes scaled


def upload_controls(search: Search) -> Dataset | None:
    """Puts the file's documents on the page, and returns those to test on, if there are any."""
    upload = kept("documents", lambda: Documents("documents"))
    table_form.file_picker(upload, KINDS)
    table = upload.table
    if table is None:
        st.caption("One row per document: its query, its features and its grade. The file stays on this server.")
        return None
    st.caption(markdown(f"{upload.name}: {len(table):,} rows"))
    features = _column_pickers(upload, table)
    prepared = table_form.ranked_rows(upload, table, features) if upload.selection.query else None
    table_form.standardize_switch(upload)
    if prepared:
        table_form.reading_report(prepared)
    else:
        search.notices.append(table_form.waiting(upload))
    is_shown = prepared is not None and _show(search, upload, prepared)
    table_form.reading_options(upload, table)
    return _test_documents(prepared) if prepared and is_shown else None


def _column_pickers(upload: Upload, table: Table) -> tuple[str, ...]:
    def change(role: str, name: str) -> None:
        """Picking the other role's column swaps the two."""
        roles = {"label": upload.selection.label, "query": upload.selection.query}
        roles = {each: roles[role] if value == name else value for each, value in roles.items()} | {role: name}
        upload.selection = Selection(
            roles["label"] or next(other for other in table.names if other != name or len(table.names) == 1),
            query=roles["query"],
        )

    chosen = upload.selection
    bound(
        st.selectbox,
        "Query column",
        "query-column",
        chosen.query,
        partial(change, "query"),
        options=table.names,
        placeholder="Choose one",
    )
    bound(st.selectbox, "Grade column", "grade-column", chosen.label, partial(change, "label"), options=table.names)
    roles = chosen.label, chosen.query
    usual, left_out = remembered("document-features", (table, roles), lambda: default_features(table, roles))
    features = tuple(usual) if chosen.features is None else chosen.features
    options = [name for name in table.names if name not in roles]
    with st.expander(f"Features: {len(features):,} of {len(options):,} columns", key="document-features-open"):
        bound(
            st.multiselect,
            "Features",
            "document-columns",
            list(features),
            lambda names: upload.choose(features=tuple(names)),
            options=options,
            label_visibility="collapsed",
        )
    table_form.show_notices(left_out if chosen.features is None else ())
    return features


def _show(search: Search, upload: Upload, prepared: Prepared) -> bool:
    """Only a new choice replaces the documents, so that edits survive the page's other reruns."""
    applied, choice = kept("applied-documents", Applied), (upload.table, prepared.selection)
    is_away = search.preset is not None
    if applied.resume(search, choice, upload.standardize, is_away):
        search.choices = search.own_choices if is_away else search.choices
        return True
    try:
        check_pair_count(int(pair_counts(prepared.dataset).sum()))
    except InputError as error:
        search.notices.append(f"{quoted(upload.name)} was not opened. {error}")
        return False
    search.choose(query=0, **({"C": 1.0, "costs": ()} if is_away else {}))  # a preset's own numbers leave with it
    applied.load(search, choice, prepared.dataset, upload.standardize)
    if prepared.rows.n_dropped:
        search.notices.append(f"In {quoted(upload.name)}, {prepared.rows.summary(2)}. The sidebar lists them.")
    return True


def _test_documents(prepared: Prepared) -> Dataset | None:
    upload = kept("test-documents", lambda: Upload("test-documents"))
    table_form.file_picker(upload, "Other queries to test on (optional)")
    table = upload.table
    if table is None:
        return None
    st.button("Stop testing on it", type="tertiary", on_click=partial(setattr, upload, "table", None))
    try:
        data, rows = remembered("tested-documents", (table, prepared), lambda: like_training(table, prepared))
    except InputError as error:
        messages.refusal(f"{quoted(upload.name)} cannot be tested on. {error}")
        return None
    st.caption(
        markdown(
            f"{upload.name}: {len(data):,} rows are tested on" + (f"; {rows.summary()}." if rows.n_dropped else ".")
        )
    )
    return data
