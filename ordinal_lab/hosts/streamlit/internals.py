"""All that the Python side uses of Streamlit beyond its documented interface.

static/internals.js and frame.css do the same for the browser. tests/hosts/test_internals.py tests these reliances,
and test_server.py the closing of sessions. Run them first when you widen Streamlit's version range.
"""

import socket

import streamlit as st
import uvicorn
from streamlit import net_util
from streamlit.runtime.scriptrunner import RerunException, get_script_run_ctx
from streamlit.typing import UploadedFile
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed


def run_command(arguments: list[str], name: str) -> None:
    """Run the `streamlit` command in this process. Unlike `App.run`, it finds the settings that lie beside app.py."""
    from streamlit.web.cli import main

    main(arguments, prog_name=name)


def session_id() -> str:
    """Return the id of the session whose script or callback is running, or "" if there is none."""
    run = get_script_run_ctx()
    return run.session_id if run else ""


def is_rerun_request(error: BaseException) -> bool:
    """Whether this is the exception with which Streamlit ends a script in order to run it again."""
    return isinstance(error, RerunException)


def runtime_id() -> int:
    """Return a number that differs between runtimes. A server has one, but each AppTest run makes its own."""
    return id(st.runtime.get_instance())


def close_session_if_disconnected(streamlit_id: str) -> bool:
    """Close a session whose browser has gone, and return whether it was one."""
    runtime = st.runtime.get_instance()
    if runtime.is_active_session(streamlit_id):
        return False
    runtime.close_session(streamlit_id)
    return True


def release_upload(file: UploadedFile) -> None:
    """Drop Streamlit's copy of an uploaded file, which it would hold until the session ends."""
    if run := get_script_run_ctx():
        run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]


def is_origin_allowed(origin: str | None, host: str | None) -> bool:
    """Apply the rule for the Origin and Host headers that Streamlit applies to its own socket."""
    return _is_origin_allowed(origin, host)


def forbid_address_lookup() -> None:
    """Stop Streamlit from asking the internet for this machine's public address, as it does for a foreign Origin."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def send_without_delay() -> None:
    """Turn off Nagle's algorithm for the server that is about to start.

    asyncio does that for its own sockets, but not for the one that Streamlit binds. The second of two messages in a row
    would wait for the browser to acknowledge the first, which takes 40 ms or more.
    """
    startup = uvicorn.Server.startup

    async def start_without_delay(self: uvicorn.Server, sockets: list[socket.socket] | None = None) -> None:
        for listener in sockets or []:
            if listener.family in (socket.AF_INET, socket.AF_INET6):
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
        await startup(self, sockets)

    uvicorn.Server.startup = start_without_delay  # type: ignore[method-assign]


def local_network_address() -> str | None:
    """Return this machine's address on its own network."""
    return net_util.get_internal_ip()
