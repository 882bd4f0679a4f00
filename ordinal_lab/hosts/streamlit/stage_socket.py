"""The routes of the stage: its WebSocket, and the files that the browser keeps and hands back.

A Streamlit rerun takes several times as long as a refit, so the stage's events never pass through Streamlit.
"""

import asyncio
import hashlib
import re
import time
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from ordinal_lab.hosts.conversation import Message
from ordinal_lab.hosts.streamlit import guards
from ordinal_lab.hosts.streamlit.conversation import SocketConversation
from ordinal_lab.hosts.streamlit.tabs import TABS
from ordinal_lab.state import saved
from ordinal_lab.state.files import LARGEST_KEPT

SOCKET_PATH, FILES_PATH = "api/drag", "api/kept/{token}/{name}"
MOST_QUEUED = 64
LARGEST_INBOX = 8 * LARGEST_KEPT
REFUSED_MESSAGE = 1008


async def _answer(conversation: SocketConversation, messages: list[Message]) -> list[bytes]:
    """A quick answer is given at once, in turn. On threads a class's answers would crawl, contending for the GIL."""
    lock = conversation.tab.work.lock
    if lock.acquire(blocking=False):
        try:
            if conversation.is_quick(messages):
                return conversation.answer(messages)
        finally:
            lock.release()
    return await asyncio.to_thread(conversation.answer, messages)


async def serve_stage_socket(socket: WebSocket) -> None:
    """The browser's random `token` names its tab, and is the only way to its work."""
    token = socket.query_params.get("token", "")
    tab = TABS.find_or_open(token) if guards.is_allowed(socket) and re.fullmatch(r"\w{32,64}", token) else None
    if tab is None:
        await socket.close()
        return
    await socket.accept()
    loop, heard = asyncio.get_running_loop(), asyncio.Queue[Message | None](MOST_QUEUED)

    def ask_for_update() -> None:
        if not heard.full():
            heard.put_nowait({})

    def wake() -> None:
        loop.call_soon_threadsafe(ask_for_update)

    async def listen() -> None:
        while (frame := await socket.receive())["type"] == "websocket.receive":
            text = frame.get("text") or ""
            message = guards.parsed(text)
            if message is None:
                message = guards.refusal_of_event(text)
            if message is None:
                await socket.close(REFUSED_MESSAGE)
                break
            await heard.put(message)
        await heard.put(None)

    tab.wake, conversation, listening = wake, SocketConversation(tab), asyncio.create_task(listen())
    try:
        with suppress(WebSocketDisconnect, RuntimeError):  # Starlette's words for a socket that has closed
            while True:
                queued = [await heard.get(), *(heard.get_nowait() for _ in range(heard.qsize()))]
                messages = [message for message in queued if message is not None]
                replies = await _answer(conversation, messages) if messages else []
                if None in queued or tab.wake is not wake:
                    break
                for reply in replies:
                    await socket.send_bytes(reply)
    finally:
        listening.cancel()
        if tab.wake is wake:  # and not that of a newer socket
            tab.wake, tab.last_connected = None, time.monotonic()
            tab.work.results.pause()


async def serve_kept_file(request: Request) -> Response:
    """GET gives a file of the tab's work by its digest, and PUT takes one back."""
    tab, name = TABS.by_token.get(request.path_params["token"]), request.path_params["name"]
    if not guards.is_allowed(request):
        return Response(status_code=403)
    if tab is None:
        return Response(status_code=404)
    if request.method != "PUT":
        file = await asyncio.to_thread(lambda: saved.save(tab.work.state_to_store())[1].get(name))
        headers = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
        return Response(file.content, 200, headers, "application/octet-stream") if file else Response(status_code=404)
    if tab.is_restored:
        return Response(status_code=409)
    room = LARGEST_INBOX - sum(map(len, tab.inbox.values()))
    most = min(LARGEST_KEPT, room)
    content = bytearray()
    async for piece in request.stream():
        content += piece
        if len(content) > most:
            return Response(status_code=413)
    if (await asyncio.to_thread(hashlib.sha256, content)).hexdigest() != name:
        return Response(status_code=400)
    tab.inbox[name] = bytes(content)
    return Response(status_code=204)
