"""The workspace of one browser tab, kept in step with its address bar."""

from collections.abc import Callable, Collection
from typing import TypeVar

import streamlit as st

from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.state import link
from ordinal_lab.state.scene import preset_scene

Value = TypeVar("Value")


def kept(key: str, make: Callable[[], Value]) -> Value:
    """A value that lives as long as the session; unlike a widget's, it survives a change of page."""
    if key not in st.session_state:
        st.session_state[key] = make()
    value: Value = st.session_state[key]
    return value


def remembered(key: str, inputs: object, make: Callable[[], Value]) -> Value:
    """The result for the latest `inputs` only, so that memory stays bounded."""
    if key not in st.session_state or st.session_state[key][0] != inputs:
        st.session_state[key] = inputs, make()
    value: Value = st.session_state[key][1]
    return value


def workspace() -> Workspace:
    return kept("workspace", lambda: Workspace(preset_scene()))


def open_workspace() -> Workspace:
    """The workspace, after following an address that the user changed. A change of page empties the query."""
    query = {name: value for name, value in st.query_params.items() if name in link.PARAMETERS}
    if query and query != st.session_state.get("address"):
        known = st.session_state["workspace"].steps if "workspace" in st.session_state else ()
        scene, notices = link.from_query(query, known)
        work = kept("workspace", lambda: Workspace(scene))
        work.open(scene)
        work.notices += notices
        st.session_state["address"] = query
    return workspace()


def own_parameters(names: Collection[str], own_C: str) -> dict[str, str]:
    """A page's own part of the address, if the user changed it. Call it before `open_workspace`.

    The scene's parameters stay beside it. A `C` that comes without any of the others is meant for this page.
    """
    query = st.query_params.to_dict()
    if query.keys() & link.PARAMETERS == {"C"} and own_C not in query:
        query[own_C] = query.pop("C")
        st.query_params.from_dict(query)
    own = {name: value for name, value in query.items() if name in names}
    return own if own != st.session_state.get("own address") else {}


def publish(work: Workspace, **extra: str) -> None:
    """Write the scene into the address bar. Beside `extra` parameters, the opening scene is left out."""
    query = link.to_query(work.scene)
    query = {} if extra and query == link.to_query(preset_scene()) else query
    if st.query_params.to_dict() != query | extra:
        st.query_params.from_dict(extra | query)
    st.session_state["address"] = query
    st.session_state["own address"] = extra
