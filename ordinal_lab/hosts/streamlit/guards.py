"""What the server refuses before it does any work for a request."""

import json
import re
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ordinal_lab.hosts.streamlit import internals

# The longest message is a greeting. It holds all that the browser has stored, which is up to 10 million characters.
LONGEST_MESSAGE = 32_000_000
# Parsing costs time and memory for each value, and hardly any for the characters inside a string.
MAX_STRINGS = 20_000
LONGEST_STRUCTURE = 40_000
MAX_BRACKETS = 16


class OriginGuard:
    """Middleware that refuses a foreign Host or Origin on a route, as Streamlit does on its own socket."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if internals.is_origin_allowed(headers.get("origin"), headers.get("host")):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await Response(status_code=403)(scope, receive, send)


def parse_message(text: str) -> dict[str, Any] | None:
    """Parse a message, or return None if the stage cannot have sent it. Its size and nesting are checked first."""
    if len(text) > LONGEST_MESSAGE:
        return None
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"', 2 * MAX_STRINGS)
    structure = "".join(pieces[::2])  # what lies outside the strings
    if len(structure) > LONGEST_STRUCTURE or structure.count("[") + structure.count("{") > MAX_BRACKETS:
        return None
    try:
        message = json.loads(text)
    except ValueError:
        return None
    return message if isinstance(message, dict) else None


def event_for_refused(text: str) -> dict[str, Any] | None:
    """Return an event to take the place of a refused one, or None if the text is no event.

    It has the same number. That is then acknowledged, so the stage does not send the refused event again.
    """
    found = re.match(r'\{"event":\{"number":(\d{1,9})', text)
    return {"event": {"number": int(found[1]), "type": "too large"}} if found else None
