"""What the app adds to Streamlit's server: the route for drags, and the steps at start-up."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.routing import WebSocketRoute

from ordinal_lab.hosts.streamlit import live


def _base() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def routes() -> list[WebSocketRoute]:
    return [WebSocketRoute(f"{_base()}/{live.PATH}", live.converse)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    threading.Thread(target=_prepare, daemon=True).start()
    yield


def _prepare() -> None:
    if not st.get_option("server.headless"):
        host = st.get_option("server.address")
        host = "localhost" if host in (None, "0.0.0.0", "::", "::1") else host
        webbrowser.open(f"http://{host}:{st.get_option('server.port')}{_base()}/")
    # The browser needs a while for Streamlit's own scripts, and the first page's can load meanwhile.
    import_module("ordinal_lab.hosts.streamlit.stage")
    import_module("pandas")
