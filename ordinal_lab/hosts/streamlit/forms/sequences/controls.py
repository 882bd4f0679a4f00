"""The sequences page's sidebar, its Share menu and its sentence box."""

import streamlit as st

from ordinal_core.errors import counted
from ordinal_lab.engine.controls import Control, form, menu, note
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.features.sequences.corpus import bio_file, built_in
from ordinal_lab.features.sequences.page import LONGEST_SENTENCE, Corpora, Tagging, tagging_data_of
from ordinal_lab.features.tables.file_controls import file_controls
from ordinal_lab.hosts.streamlit.bound import bound, control
from ordinal_lab.hosts.streamlit.files import download
from ordinal_lab.hosts.streamlit.menus import MenuDrawer
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.text import markdown

LATTICE = "lattice"


def tagging_controls(context: Context) -> None:
    """Show the sidebar: the margin, C and the choice of corpus."""
    corpora = context[Corpora]
    kinds = {False: "Built in", True: "Upload"}
    with st.sidebar:
        control(context[Tagging], "margin")
        control(context[Tagging], "chain_C")
        options = {"options": list(kinds), "format_func": kinds.get, "required": True, "width": "stretch"}
        bound(st.segmented_control, "Corpus", "corpus", corpora.uploading, sender("uploading"), **options)
        if corpora.uploading:
            _upload_controls(context, corpora)
        else:
            st.caption(
                f"{len(built_in())} sentences with the terms of machine learning marked. It is model-labelled: a "
                "language model wrote and tagged it."
            )
        if not corpora.is_own:
            options = {"type": "tertiary", "icon": ":material/download:"}
            download("Built-in corpus as a BIO file", lambda: bio_file(built_in()), "terms.tsv", None, **options)


def _upload_controls(context: Context, corpora: Corpora) -> None:
    data = or_none(tagging_data_of, context)

    def describe(place: int) -> None:
        if data is None or place >= len(data.files):
            return
        corpus = data.files[place]
        st.caption(counted(len(corpus), "sentence"))
        for notice in corpus.notices:
            st.warning(markdown(notice))

    drawer = MenuDrawer(context)
    drawer.in_column(file_controls("train", "Tagged sentences to train on", corpora.train))
    if corpora.train is None:
        st.caption(
            "A BIO file: on each line a token and its tag (B begins a term, I continues it, O is outside), and a "
            "blank line between sentences. It goes only to the computer that runs this app."
        )
        return
    describe(0)
    drawer.in_column(file_controls("test", "Others to test on (or else every fifth is held out)", corpora.test))
    describe(1)


def sentence_box(context: Context) -> None:
    with st.container(horizontal=True):
        control(
            context[Tagging],
            "sentence",
            widget=st.text_input,
            max_chars=LONGEST_SENTENCE,
            placeholder="Type a sentence and press Enter",
            label_visibility="collapsed",
        )
        st.button("Another example", on_click=sender("example"), help="A sentence that was held out from training")


def share_menu(context: Context) -> Control:
    is_linked = not context[Corpora].is_own
    about = "The address bar holds exactly what this page shows."
    if not is_linked:
        about = "An uploaded corpus stays out of the link."
    return menu("share", "Share" if is_linked else "Share: not in the link", [note(about), form("link", is_linked)])
