"""What the server refuses before it does any work for a request."""

import json
from typing import Any

from starlette.requests import HTTPConnection
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

# The longest message is an address, with a packed scene in it.
LONGEST_MESSAGE = 200_000
MOST_BRACKETS = 16


def forbid_address_lookup() -> None:
    """Streamlit would ask the internet for this machine's public address whenever it doubts an Origin."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def is_allowed(connection: HTTPConnection) -> bool:
    """The same rule for Host and Origin as on Streamlit's own socket."""
    return _is_origin_allowed(connection.headers.get("origin"), connection.headers.get("host"))


def parsed(text: str | None) -> dict[str, Any] | None:
    """None for a message that the stage cannot have sent. Its size and nesting are checked before it is parsed."""
    if text is None or len(text) > LONGEST_MESSAGE or text.count("[") + text.count("{") > MOST_BRACKETS:
        return None
    try:
        message = json.loads(text)
    except ValueError:
        return None
    return message if isinstance(message, dict) else None
