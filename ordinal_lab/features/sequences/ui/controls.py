"""The sequences page's state in the session, its sidebar and its sentence box."""

from functools import partial

import streamlit as st

from ordinal_core.errors import counted
from ordinal_lab.features.sequences.corpus import bio_file, built_in
from ordinal_lab.features.sequences.state import C_STEPS, LONGEST_SENTENCE, PARAMETERS, Tagging
from ordinal_lab.hosts.streamlit import session
from ordinal_lab.hosts.streamlit.bound import bound, stepped
from ordinal_lab.hosts.streamlit.component import browser_buttons
from ordinal_lab.hosts.streamlit.share import download, open_menu
from ordinal_lab.text import markdown

LATTICE = "lattice"
MARGIN_NAMES = {"hamming": "Hamming", "unit": "Always 1"}
MARGIN_CAPTIONS = {
    "hamming": "In training, a sentence's true tags must outscore any other labelling by 1 for each tag that differs.",
    "unit": "In training, a sentence's true tags must outscore every other labelling by 1, however wrong that one is.",
}


def open_tagging() -> Tagging:
    tagging = session.kept("tagging", Tagging)
    if query := session.own_parameters(PARAMETERS, "chain_C"):
        tagging.follow(query)
    return tagging


def tagging_controls(tagging: Tagging) -> None:
    with st.sidebar:
        bound(
            st.segmented_control,
            "Margin",
            "margin",
            tagging.margin,
            partial(setattr, tagging, "margin"),
            options=list(MARGIN_NAMES),
            format_func=MARGIN_NAMES.get,
            required=True,
            width="stretch",
        )
        st.caption(MARGIN_CAPTIONS[tagging.margin])
        stepped(
            "C, the price of slack",
            "C",
            tagging.C,
            C_STEPS,
            partial(setattr, tagging, "C"),
            help="C multiplies the mean slack of the sentences, so a new corpus starts with a C that suits its size.",
        )
        bound(
            st.segmented_control,
            "Corpus",
            "corpus",
            "Upload" if tagging.uploading else "Built in",
            lambda kind: tagging.switch(kind == "Upload"),
            options=("Built in", "Upload"),
            required=True,
            width="stretch",
        )
        if tagging.uploading:
            _upload_controls(tagging)
        else:
            st.caption(
                f"{len(built_in())} sentences with the terms of machine learning marked. It is model-labelled: a "
                "language model wrote and tagged it."
            )
        if not tagging.is_own:
            download(
                "Built-in corpus as a BIO file",
                lambda: bio_file(built_in()),
                "terms.tsv",
                type="tertiary",
                icon=":material/download:",
            )


def _upload_controls(tagging: Tagging) -> None:
    def uploader(label: str, role: str, key: str) -> None:
        def receive() -> None:
            if file := st.session_state[key]:
                tagging.open(role, file.name, file.getvalue())

        st.file_uploader(label, key=key, on_change=receive)

    uploader("Tagged sentences to train on", "train", "corpus-train")
    if not tagging.is_own:
        st.caption(
            "A BIO file: on each line a token and its tag (B begins a term, I continues it, O is outside), and a "
            "blank line between sentences. It stays on this server."
        )
        return
    _describe(tagging, "train")
    uploader("Others to test on (optional)", "test", f"corpus-test-{id(tagging.files['train'])}")  # emptied with it
    if "test" in tagging.files:
        _describe(tagging, "test")
        st.button("Hold out every fifth instead", on_click=partial(tagging.open, "test", "", None))


def _describe(tagging: Tagging, role: str) -> None:
    name, corpus = tagging.files[role]
    st.caption(markdown(f"{name}: {counted(len(corpus), 'sentence')}"))
    for notice in corpus.notices:
        st.warning(markdown(notice))


def sentence_box(tagging: Tagging) -> None:
    if st.session_state.get("sentence") != tagging.sentence:  # only then, or a rerun would wipe what is being typed
        st.session_state["sentence"] = tagging.sentence
    corpus = tagging.material.unseen if len(tagging.material.unseen) else tagging.material.seen

    def next_example() -> None:
        shown = session.kept("examples-shown", lambda: [0])
        tagging.write(" ".join(corpus.words[shown[0] % len(corpus)]))
        shown[0] += 1

    with st.container(horizontal=True):
        st.text_input(
            "Sentence",
            key="sentence",
            on_change=lambda: tagging.write(st.session_state["sentence"]),
            max_chars=LONGEST_SENTENCE,
            placeholder="Type a sentence and press Enter",
            label_visibility="collapsed",
        )
        st.button("Another example", on_click=next_example, help="A sentence that was held out from training")


def share_menu(tagging: Tagging) -> None:
    if tagging.is_own:
        menu = open_menu("Share: not in the link", "An uploaded corpus stays out of the link.")
    else:
        menu = open_menu("Share", "The address bar holds this sentence and these settings.")
    if menu is not None:
        with menu:
            browser_buttons("share-buttons", LATTICE, can_link=not tagging.is_own)
