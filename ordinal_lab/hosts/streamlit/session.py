"""Connects a run of a page's script to its tab's workspace. Widgets only show that state, and send it events."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.pages import full_app
from ordinal_lab.hosts.streamlit import internals
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.tabs import TABS, Session, Tab

WAIT_FOR_BROWSER_SECONDS = 8

_by_streamlit_id: WeakValueDictionary[str, Session] = WeakValueDictionary()


def current() -> Session:
    """Return the session of the running script or callback.

    It is not read from `st.session_state`, since at each use of that Streamlit may abandon a callback for a newer run.
    """
    return _by_streamlit_id[internals.session_id()]


def _begin_run(route: str) -> Session:
    session: Session = st.session_state.setdefault("session", Session(internals.session_id()))
    _by_streamlit_id[session.streamlit_id] = session
    if TABS.is_serving:
        TABS.sessions[session.name] = session
    session.route = route
    return session


def _attached_tab(route: str) -> Tab:
    """Return this session's tab. A new session first waits for the browser, which may have stored work to send."""
    session = _begin_run(route)
    if not TABS.is_serving and session.tab is None:  # as under Streamlit's AppTest, where no browser will come
        session.tab = Tab(Workspace(full_app()))
        session.tab.workspace.open(route, st.query_params.to_dict())
    run = session.tab.runs + 1 if session.tab else 0
    mount("connection", "connection", session=session.name, route=route, routes=list(full_app().pages), run=run)
    if session.tab is None:
        session.attached.wait(WAIT_FOR_BROWSER_SECONDS)
    if session.tab is None:
        st.stop()  # the stage says that it has no connection, and asks for another run once it has one
    return session.tab


@contextmanager
def page_run(route: str) -> Iterator[str | None]:
    """Wrap one run of a page's script. It yields the route that an event has asked to go to instead, if any."""
    tab = _attached_tab(route)
    tab.is_running = True
    work = tab.workspace
    with work.lock:
        work.visit(route)
        rerun_key = work.rerun_key()
        destination = work.destination
        current().context = work.context()
    tab.notify()
    is_followed_by_another = False
    try:
        yield destination
    except BaseException as error:
        is_followed_by_another = internals.is_rerun_request(error)
        raise
    finally:
        # Between two runs the stage must not ask for a third: it would name the old page, and undo a change of page.
        if not is_followed_by_another:
            tab.finish_run(rerun_key)


def workspace() -> Workspace:
    tab = current().tab
    if tab is None:
        st.stop()
    return tab.workspace


def current_context() -> Context:
    """Return the state as this run found it. If that changes meanwhile, the stage asks for another run."""
    context = current().context
    assert context is not None
    return context


def send(kind: str, /, **details: Any) -> None:
    """Handle an event from a widget's callback. The run that follows the callback updates the browser."""
    if tab := current().tab:
        tab.is_running = True
        tab.workspace.handle({"type": kind, "route": current().route, **details})


def sender(kind: str, /, **details: Any) -> Callable[..., None]:
    """Return a callback that sends this event, with the widget's value if it is called with one."""

    def callback(*value: object) -> None:
        if value:
            send(kind, **details, value=value[0])
        else:
            send(kind, **details)

    return callback
