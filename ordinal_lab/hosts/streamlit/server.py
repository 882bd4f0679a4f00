"""What the app adds to Streamlit's server: the stage's routes, and the steps at start-up and while it runs."""

import asyncio
import ctypes
import gc
import logging
import platform
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute

from ordinal_lab.hosts.streamlit import assets, guards, internals, stage_socket
from ordinal_lab.hosts.streamlit.refused_page import RefusedPage
from ordinal_lab.hosts.streamlit.tabs import TABS

MIDDLEWARE = [Middleware(RefusedPage)]

# These must happen before the server starts.
internals.forbid_address_lookup()
internals.send_without_delay()


def base_path() -> str:
    """Return the path under which the app is served: "" or one such as "/lab"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[BaseRoute]:
    base = base_path()
    guard = [Middleware(guards.OriginGuard)]
    socket_path = f"{base}/{stage_socket.SOCKET_PATH}"
    files_path = f"{base}/{stage_socket.FILES_PATH}"
    return [
        WebSocketRoute(socket_path, stage_socket.serve_stage_socket, middleware=guard),
        Route(files_path, stage_socket.serve_stored_file, methods=["GET", "PUT"], middleware=guard),
        *assets.mounts(base),
    ]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    TABS.is_serving = True
    threading.Thread(target=_warm_up, daemon=True).start()
    forgetting = asyncio.create_task(_keep_forgetting())
    yield
    forgetting.cancel()
    TABS.workers.close()


async def _keep_forgetting() -> None:
    """Free the memory of closed tabs, for as long as the server runs. One failure must not end that."""
    seconds = st.get_option("server.disconnectedSessionTTL")
    while True:
        await asyncio.sleep(max(0.25, seconds / 20))
        try:
            await _forget_closed_tabs(seconds)
        except Exception:
            logging.getLogger(__name__).exception("The memory of closed tabs could not be freed.")


async def _forget_closed_tabs(seconds: float) -> None:
    """Close the sessions that have no browser, and forget the tabs that have had none for that long.

    Streamlit drops an ended session only when another one ends, so a quiet server would keep its memory for ever.
    Nothing is lost by closing one early: a page that comes back gets a new session, attached to the same tab.
    """
    for name, session in list(TABS.sessions.items()):
        if internals.close_session_if_disconnected(session.streamlit_id):
            TABS.sessions.pop(name).detach()
    if TABS.expire(seconds):
        gc.collect()
        await asyncio.to_thread(_return_freed_memory)


def _return_freed_memory() -> None:
    """Hand freed memory back to the system. The allocators of Arrow and glibc would keep it for this process."""
    if "pyarrow" in sys.modules:
        import_module("pyarrow").default_memory_pool().release_unused()  # this waits if a page is still importing it
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _warm_up() -> None:
    """Open the browser, and get ready for the first page."""
    if not st.get_option("server.headless"):
        host = st.get_option("server.address")
        host = "localhost" if host in (None, "0.0.0.0", "::", "::1") else host
        webbrowser.open(f"http://{host}:{st.get_option('server.port')}{base_path()}/")
    # The browser needs a while for Streamlit's own scripts, and the first page's can load meanwhile.
    import_module("ordinal_lab.hosts.streamlit.layout")
    # A view is thousands of short-lived dicts, and each full collection would walk all the libraries' objects.
    gc.freeze()
    gc.set_threshold(20_000)
