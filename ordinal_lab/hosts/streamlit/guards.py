"""What the server refuses before it does any work for a request."""

import json
import re
from typing import Any

from starlette.requests import HTTPConnection
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

# The longest message is a greeting. It holds all that the browser has stored, which is up to 10 million characters.
LONGEST_MESSAGE = 32_000_000
# Parsing costs time and memory for each value, and hardly any for the characters inside a string.
MOST_STRINGS = 20_000
LONGEST_STRUCTURE = 40_000
MOST_BRACKETS = 16


def forbid_address_lookup() -> None:
    """Streamlit would ask the internet for this machine's public address whenever it doubts an Origin."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def is_allowed(connection: HTTPConnection) -> bool:
    """The same rule for Host and Origin as on Streamlit's own socket."""
    return _is_origin_allowed(connection.headers.get("origin"), connection.headers.get("host"))


def parsed(text: str) -> dict[str, Any] | None:
    """Parse a message, or return None if the stage cannot have sent it. Its size and nesting are checked first."""
    if len(text) > LONGEST_MESSAGE:
        return None
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"', 2 * MOST_STRINGS)
    structure = "".join(pieces[::2])  # what lies outside the strings
    if len(structure) > LONGEST_STRUCTURE or structure.count("[") + structure.count("{") > MOST_BRACKETS:
        return None
    try:
        message = json.loads(text)
    except ValueError:
        return None
    return message if isinstance(message, dict) else None


def refusal_of_event(text: str) -> dict[str, Any] | None:
    """Return an event to take the place of a refused one, or None if the text is no event.

    It has the same number. That is then acknowledged, so the stage does not send the refused event again.
    """
    found = re.match(r'\{"event":\{"number":(\d{1,9})', text)
    return {"event": {"number": int(found[1]), "type": "too large"}} if found else None
