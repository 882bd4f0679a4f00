"""Telling a visitor why the app does not load under a host name that it was not told of."""

import json
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ordinal_lab.hosts.streamlit import internals

_NOT_STORED = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


def _advice(host: str) -> str:
    name = host if host.endswith("]") else host.rsplit(":", 1)[0]
    return (
        f"Ordinal Lab does not answer under the name {name}, since it was not told of it.\n\n"
        f"If this is your server, and you gave it that name, start it with:\n\nordinal-lab --public-name {name}\n"
    )


def _refusal(path: str, headers: Headers) -> Response | None:
    """Return what to send in place of a page or script whose sockets would be refused, or None if they would not."""
    host = headers.get("host", "")
    if "text/html" in headers.get("accept", "") and not internals.is_origin_allowed(None, host):
        return PlainTextResponse(_advice(host), 403, _NOT_STORED)
    # A proxy may replace the Host header. The public name then first shows when the page asks for its scripts.
    scheme, _, rest = headers.get("referer", "").partition("://")
    public_host = rest.partition("/")[0]
    if path.endswith(".js") and public_host and not _is_allowed(f"{scheme}://{public_host}", host):
        script = f"document.body.innerText = {json.dumps(_advice(public_host))};"
        return Response(script, 200, _NOT_STORED, "text/javascript")
    return None


def _is_allowed(origin: str, host: str) -> bool:
    try:
        urlsplit(origin)
    except ValueError:
        return False
    return internals.is_origin_allowed(origin, host)


class RefusedPage:
    """Middleware that says what to set, where Streamlit would show an empty page for ever."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)
