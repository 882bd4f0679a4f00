"""Verdicts, refusals and notices. All of them show their text literally."""

from collections.abc import Iterable

import streamlit as st

from ordinal_lab.hosts.streamlit import session
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import markdown

_BOX_OF_TONE = {"good": st.success, "warning": st.warning, "alarm": st.error, "neutral": st.info}


def banner(verdict: Verdict) -> None:
    _BOX_OF_TONE[verdict.tone](f"**{markdown(verdict.headline)}:** {markdown(verdict.reason)}")


def refusal(error: Exception | str) -> None:
    st.error(markdown(str(error)))


def refusal_of(*events: str) -> None:
    """Show why the user's last event changed nothing, if it was one of these."""
    if (found := session.workspace().refusal) and found.type in events:
        refusal(found.text)


def notices(standing: Iterable[str] = (), elsewhere: Iterable[str] = ()) -> None:
    """Show the last refusal, the last event's notices, and the `standing` ones.

    The events named in `elsewhere` show their refusals beside their own controls. The container is there even when
    empty, so that what follows it keeps its place and is not mounted again.
    """
    work = session.workspace()
    with st.container(key="notices"):
        if work.refusal and work.refusal.type not in elsewhere:
            refusal(work.refusal.text)
        for notice in (*work.notices, *standing):
            st.warning(markdown(notice))
