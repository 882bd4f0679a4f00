"""Verdicts, refusals and notices. All of them show their text literally."""

from collections.abc import Iterable

import streamlit as st

from ordinal_lab.hosts.streamlit import session
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import markdown

_TONES = {"good": "success", "warning": "warning", "alarm": "error", "neutral": "info"}


def banner(verdict: Verdict) -> None:
    getattr(st, _TONES[verdict.tone])(f"**{markdown(verdict.headline)}:** {markdown(verdict.reason)}")


def refusal(error: Exception | str) -> None:
    st.error(markdown(str(error)))


def refusal_of(*events: str) -> None:
    """Why the user's last event, if it was one of these, changed nothing."""
    if (found := session.workspace().refusal) and found.type in events:
        refusal(found.text)


def notices(standing: Iterable[str] = (), elsewhere: Iterable[str] = ()) -> None:
    """The refusals of the events `elsewhere` are shown beside their own controls.

    Always one container, so that what follows keeps its place and is not mounted again.
    """
    work = session.workspace()
    with st.container(key="notices"):
        if work.refusal and work.refusal.type not in elsewhere:
            refusal(work.refusal.text)
        for notice in (*work.notices, *standing):
            st.warning(markdown(notice))
