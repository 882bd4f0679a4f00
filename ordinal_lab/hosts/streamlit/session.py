"""A script run's way to its tab's workspace. Widgets hold no state of their own: they show it, and send events."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import RerunException, get_script_run_ctx

from ordinal_lab.engine.page import Context
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.pages import full_app
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.tabs import TABS, Session, Tab

PATIENCE_SECONDS = 8


_by_streamlit_id: WeakValueDictionary[str, Session] = WeakValueDictionary()


def _streamlit_id() -> str:
    run = get_script_run_ctx()
    return run.session_id if run else ""


def current() -> Session:
    """Not through `st.session_state`: at each use of that Streamlit may abandon a callback for a newer rerun."""
    return _by_streamlit_id[_streamlit_id()]


def _begin_run(route: str) -> Session:
    session: Session = st.session_state.setdefault("session", Session(_streamlit_id()))
    _by_streamlit_id[session.streamlit_id] = session
    if TABS.is_serving:
        TABS.sessions[session.name] = session
    session.route = route
    return session


def _attached_tab(route: str) -> Tab:
    """A new session waits for the browser, which may have work to hand back."""
    session = _begin_run(route)
    if not TABS.is_serving and session.tab is None:  # as under Streamlit's AppTest, where no browser will come
        session.tab = Tab(Workspace(full_app()))
        session.tab.work.open(route, st.query_params.to_dict())
    run = session.tab.runs + 1 if session.tab else 0
    mount("connection", "connection", session=session.name, route=route, routes=list(full_app().pages), run=run)
    if session.tab is None:
        session.attached.wait(PATIENCE_SECONDS)
    if session.tab is None:
        st.stop()  # the stage says that it has no connection, and asks for another run once it has one
    return session.tab


@contextmanager
def page_run(route: str) -> Iterator[str | None]:
    """Gives the page that an event asked to go to instead, if any."""
    tab = _attached_tab(route)
    tab.is_running, work, is_last = True, tab.work, True
    with work.lock:
        work.visit(route)
        rerun_key, destination, current().context = work.rerun_key(), work.destination, work.context()
    tab.notify()
    try:
        yield destination
    except RerunException:
        is_last = False  # a request for a rerun now would name the old page, and undo a change of page
        raise
    finally:
        if is_last:
            tab.shown, tab.is_running, tab.runs = rerun_key, False, tab.runs + 1
            tab.notify()


def workspace() -> Workspace:
    tab = current().tab
    if tab is None:
        st.stop()
    return tab.work


def current_context() -> Context:
    """The state as this run found it. If that changes meanwhile, the stage asks for another run."""
    context = current().context
    assert context is not None
    return context


def send(kind: str, /, **details: Any) -> None:
    """For callbacks. The run that follows them tells the browser."""
    if tab := current().tab:
        tab.is_running = True
        tab.work.handle({"type": kind, "route": current().route, **details})


def sender(kind: str, /, **details: Any) -> Callable[..., None]:
    """A callback that sends the event, with the widget's value if it is given one."""
    return lambda *value: send(kind, **details, **({"value": value[0]} if value else {}))
