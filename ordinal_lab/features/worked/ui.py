"""What stands above the worked solution: the way to a smaller scene, or its downloads as LaTeX."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ordinal_lab.engine.methods import trained_of
from ordinal_lab.engine.page import Context, or_none
from ordinal_lab.engine.trained import Trained
from ordinal_lab.features.worked import latex
from ordinal_lab.features.worked.formulas import Step
from ordinal_lab.features.worked.page import SMALL_SCENE, all_steps, model_of
from ordinal_lab.features.worked.steps import MOST_OBJECTS, can_be_worked, is_small
from ordinal_lab.hosts.streamlit.files import download
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.text import file_name, plain


def offers(context: Context) -> None:
    trained, truncated = or_none(model_of, context), or_none(trained_of, context, "tfm")
    with st.container(horizontal=True, vertical_alignment="center"):
        if trained is None or truncated is None:
            return
        if is_small(trained):
            name = file_name(context.points.title, trained.name, f"C {plain(trained.C)}")
            for kind, write in (("exercise", latex.exercise), ("solution", latex.solution)):
                content = partial(_document, write, context.points.title, trained, truncated)
                download(f"LaTeX {kind}", content, f"{name}-{kind}.tex", key=kind)
            return
        text = f"This scene has {len(trained.fit.support):,} support objects, too many to write out."
        if can_be_worked(trained):
            text = (
                f"This scene has {len(trained.data):,} objects, so only its support objects are written out, and LaTeX "
                "is not offered."
            )
        st.text(text, width="stretch")
        st.button(
            "Work out a small scene",
            type="primary",
            on_click=sender("preset", value=SMALL_SCENE),
            help=f"Up to {MOST_OBJECTS} objects are written out in full, also as LaTeX. Undo brings this scene back.",
        )


def _document(write: Callable[[str, list[Step]], str], title: str, trained: Trained, truncated: Trained) -> str:
    return write(f"{title}, by {trained.name}", all_steps(trained, truncated))
