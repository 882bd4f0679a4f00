"""Handing a scene to the room as a QR code, if the room can reach this server."""

from collections.abc import Callable
from urllib.parse import urlencode, urlsplit

import streamlit as st

from ordinal_lab.engine.page import Context
from ordinal_lab.hosts.streamlit import internals
from ordinal_lab.hosts.streamlit.serve import LOOPBACK
from ordinal_lab.hosts.streamlit.server import base_path
from ordinal_lab.hosts.streamlit.session import workspace

# A longer code is too fine to be read from the back of a room.
LONGEST_LINK = 1_200


def room_address(page_url: str, listening: str | None, own_address: Callable[[], str | None]) -> str | None:
    """Return the app's address as others must give it, or None if only this computer can reach it."""
    page = urlsplit(page_url)
    base = base_path()
    if page.hostname and page.hostname not in LOOPBACK:
        return f"{page.scheme}://{page.netloc}{base}"
    host = own_address() if listening in (None, "", "0.0.0.0", "::") else listening
    return None if host is None or host in LOOPBACK else f"{page.scheme}://{host}:{page.port or 80}{base}"


def app_address() -> str:
    """Return the address for a link to pass on: the room's if there is one, and otherwise the one in this browser."""
    page = urlsplit(st.context.url or "")
    base = base_path()
    return reachable_address() or f"{page.scheme}://{page.netloc}{base}"


def reachable_address() -> str | None:
    return room_address(st.context.url or "", st.get_option("server.address"), internals.local_network_address)


def qr_code(context: Context) -> None:
    """Show the link to the page's scene as a QR code, or say why the room could not use one."""
    work = workspace()
    route, query = work.page.room_link(context) if work.page.room_link else (work.page.route, work.address())
    address = reachable_address()
    path = "" if route == context.site.first.route else route
    link = f"{address}/{path}?{urlencode({name: text for name, text in query.items() if name != 'present'})}"
    if address is None:
        st.text("Only this computer can reach the app. To let the room in, start it with: ordinal-lab --host 0.0.0.0")
    elif "unlinked" in query:
        st.text("These points are not in the link. Put them there under Share, or pass on their scene file.")
    elif len(link) > LONGEST_LINK:
        st.text("This scene's link is too long for a QR code. Pass it on as text:")
        st.code(link, None)
    else:
        import segno

        code = segno.make(link, error="l", micro=False)
        st.image(code.png_data_uri(scale=8, light="white"), width=420)
        st.code(link, None)
