"""A script run's way to its tab's workspace. Widgets hold no state of their own: they show it, and send events."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ordinal_lab.engine.page import Context
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.pages import SITE
from ordinal_lab.hosts.streamlit.component import mount
from ordinal_lab.hosts.streamlit.tabs import TABS, Session, Tab

PATIENCE_SECONDS = 8


def _session() -> Session:
    if "session" not in st.session_state:
        run = get_script_run_ctx()
        session = st.session_state["session"] = Session(run.session_id if run else "")
        TABS.sessions[session.name] = session
    found: Session = st.session_state["session"]
    return found


def _attached_tab(route: str) -> Tab:
    """A new session waits for the browser, which may have work to hand back."""
    session = _session()
    if not TABS.is_serving and session.tab is None:  # as under Streamlit's AppTest, where no browser will come
        session.tab = Tab(Workspace(SITE))
        session.tab.work.open(route, st.query_params.to_dict())
    run = session.tab.runs + 1 if session.tab else 0
    mount("connection", "connection", session=session.name, route=route, routes=list(SITE.pages), run=run)
    if session.tab is None:
        session.attached.wait(PATIENCE_SECONDS)
    if session.tab is None:
        st.stop()  # the stage says that it has no connection, and asks for another run once it has one
    return session.tab


@contextmanager
def page_run(route: str) -> Iterator[str | None]:
    """Gives the page that an event asked to go to instead, if any."""
    tab = _attached_tab(route)
    tab.is_running, work = True, tab.work
    try:
        with work.lock:
            destination, work.destination = work.destination, None
            work.visit(route)
            outline, st.session_state["context"] = work.outline(), work.context()
        tab.notify()
        yield destination
        tab.shown = outline
    except Exception:
        tab.shown = outline  # another run would only fail again
        raise
    finally:
        tab.is_running, tab.runs = False, tab.runs + 1
        tab.notify()


def workspace() -> Workspace:
    tab = _session().tab
    if tab is None:
        st.stop()
    return tab.work


def current_context() -> Context:
    """The state as this run found it. If that changes meanwhile, the stage asks for another run."""
    context: Context = st.session_state["context"]
    return context


def send(kind: str, /, **details: Any) -> None:
    if tab := _session().tab:
        tab.times_forgotten += kind == "forget"
        tab.work.handle({"type": kind, **details})
        tab.notify()


def sender(kind: str, /, **details: Any) -> Callable[..., None]:
    """A callback that sends the event, with the widget's value if it is given one."""
    return lambda *value: send(kind, **details, **({"value": value[0]} if value else {}))
