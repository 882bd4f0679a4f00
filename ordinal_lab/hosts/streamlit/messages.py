"""The page's lead line, the verdict and notices. All of them show their text literally."""

from collections.abc import Callable
from typing import Protocol

import streamlit as st

from ordinal_lab.engine.explain import Verdict
from ordinal_lab.text import markdown

_TONES = {"good": "success", "warning": "warning", "alarm": "error", "neutral": "info"}


class HasNotices(Protocol):
    notices: list[str]


def lead(title: str, text: str, beside: Callable[[], None] | None = None) -> None:
    with st.container(key="lead", horizontal=True, vertical_alignment="center", gap="medium"):
        st.title(title, width="content")
        st.text(text, width="stretch")
        if beside:
            beside()


def banner(verdict: Verdict) -> None:
    getattr(st, _TONES[verdict.tone])(f"**{markdown(verdict.headline)}:** {markdown(verdict.reason)}")


def refusal(error: Exception | str) -> None:
    st.error(markdown(str(error)))


def notices(work: HasNotices) -> None:
    """Always one container, so that what follows keeps its place and is not mounted again."""
    with st.container():
        for notice in work.notices:
            st.warning(markdown(notice))
    work.notices.clear()
