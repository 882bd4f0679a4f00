"""Answers to a drag in progress, over a WebSocket of their own.

A Streamlit rerun makes the browser render every element of the page again, which takes several
times as long as a refit, and an HTTP request for each move costs as much as one. So each move asks
here what the picture would be. That changes nothing: only the drop goes through Streamlit and into the scene.
"""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from ordinal_lab.figures.wire import as_bytes

PATH = "api/drag"
# The session holds its preview, so an entry ends with the session. The token is its only way in.
_previews: "WeakValueDictionary[str, Preview]" = WeakValueDictionary()


class Preview:
    """`draw(index, x, y)` gives the picture with one object moved."""

    draw: Callable[[int, float, float], dict[str, Any]] | None = None

    def __init__(self) -> None:
        token = secrets.token_urlsafe(24)
        _previews[token] = self
        self.url = f"{PATH}?token={token}"


async def converse(socket: WebSocket) -> None:
    token = socket.query_params.get("token", "")
    if token not in _previews:
        await socket.close()
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        while (message := await socket.receive())["type"] == "websocket.receive":
            await socket.send_bytes(await run_in_threadpool(answer, token, message.get("text") or ""))


def answer(token: str, move: str) -> bytes:
    """The picture for a move `[index, x, y]`; no bytes if the session has ended or the move fits no object."""
    preview = _previews.get(token)
    if preview is None or preview.draw is None:
        return b""
    try:
        index, x, y = json.loads(move)
        return as_bytes(preview.draw(int(index), float(x), float(y)))
    except (LookupError, ValueError, TypeError, OverflowError):
        return b""
