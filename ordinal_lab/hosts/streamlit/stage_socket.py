"""The routes of the stage: its WebSocket, and the files that the browser stores and sends back.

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
from ordinal_lab.hosts.streamlit.preview_turns import PreviewTurns
from ordinal_lab.hosts.streamlit.tabs import TABS
from ordinal_lab.state import saved
from ordinal_lab.state.files import LARGEST_STORED

SOCKET_PATH = "api/drag"
FILES_PATH = "api/kept/{token}/{name}"
MAX_QUEUED = 64
MAX_RETURNED_BYTES = 8 * LARGEST_STORED
POLICY_VIOLATION = 1008  # the WebSocket's closing code for a refused message
_PREVIEW_TURNS = PreviewTurns()


async def _answer(conversation: SocketConversation, messages: list[Message]) -> list[bytes]:
    """Answer the messages: on the event loop if that is quick, and otherwise in a thread.

    With a thread for every answer, a whole class would be slowed down by contention for the GIL.
    """
    lock = conversation.tab.workspace.lock
    if lock.acquire(blocking=False):
        try:
            if conversation.is_quick(messages):
                return conversation.answer(messages)
        finally:
            lock.release()
    return await asyncio.to_thread(conversation.answer, messages)


async def _next_messages(
    received: asyncio.Queue[Message | None], conversation: SocketConversation
) -> list[Message | None]:
    """Wait for messages. A preview then waits for its turn, unless something else arrives, such as the drop."""
    first = await received.get()
    queued = [first]
    is_preview = first and "preview" in first and received.empty()
    if is_preview and not _PREVIEW_TURNS.take_if_free(id(conversation), conversation.view_seconds):
        turn = asyncio.create_task(_PREVIEW_TURNS.wait_and_take(id(conversation), conversation.view_seconds))
        arrival = asyncio.create_task(received.get())
        await asyncio.wait([turn, arrival], return_when=asyncio.FIRST_COMPLETED)
        if arrival.done():
            queued.append(arrival.result())
        turn.cancel()
        arrival.cancel()
    return queued + [received.get_nowait() for _ in range(received.qsize())]


async def serve_stage_socket(socket: WebSocket) -> None:
    """Talk to one stage until it disconnects. Its random `token` names its tab, and is the only way to its work."""
    token = socket.query_params.get("token", "")
    tab = TABS.find_or_open(token) if re.fullmatch(r"\w{32,64}", token) else None
    if tab is None:
        await socket.close()
        return
    await socket.accept()
    loop = asyncio.get_running_loop()
    received = asyncio.Queue[Message | None](MAX_QUEUED)  # None marks the end

    def queue_update() -> None:
        if not received.full():
            received.put_nowait({})

    def request_update() -> None:
        loop.call_soon_threadsafe(queue_update)

    async def listen() -> None:
        while (frame := await socket.receive())["type"] == "websocket.receive":
            text = frame.get("text") or ""
            message = guards.parse_message(text)
            if message is None:
                message = guards.event_for_refused(text)
            if message is None:
                await socket.close(POLICY_VIOLATION)
                break
            await received.put(message)
        await received.put(None)

    tab.request_update = request_update
    conversation = SocketConversation(tab)
    listening = asyncio.create_task(listen())
    try:
        with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises these once a socket has closed
            while True:
                queued = await _next_messages(received, conversation)
                messages = [message for message in queued if message is not None]
                replies = await _answer(conversation, messages) if messages else []
                if None in queued or tab.request_update is not request_update:
                    break
                for reply in replies:
                    await socket.send_bytes(reply)
    finally:
        listening.cancel()
        if tab.request_update is request_update:  # no newer socket has taken over
            tab.request_update = None
            tab.last_connected = time.monotonic()
            tab.workspace.results.cancel_process()


async def serve_stored_file(request: Request) -> Response:
    """Give a file of the tab's work to the browser's store (GET), or take one back from it (PUT), by its digest."""
    tab = TABS.by_token.get(request.path_params["token"])
    name = request.path_params["name"]
    if tab is None:
        return Response(status_code=404)
    if request.method != "PUT":
        file = await asyncio.to_thread(lambda: saved.save(tab.workspace.state_to_store())[1].get(name))
        headers = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
        return Response(file.content, 200, headers, "application/octet-stream") if file else Response(status_code=404)
    if tab.is_restored:
        return Response(status_code=409)
    room = MAX_RETURNED_BYTES - sum(map(len, tab.returned_files.values()))
    most = min(LARGEST_STORED, room)
    content = bytearray()
    async for piece in request.stream():
        content += piece
        if len(content) > most:
            return Response(status_code=413)
    if (await asyncio.to_thread(hashlib.sha256, content)).hexdigest() != name:
        return Response(status_code=400)
    tab.returned_files[name] = bytes(content)
    return Response(status_code=204)
