"""A user without a browser, who speaks the stage's protocol and Streamlit's as a browser tab does."""

import asyncio
import json
import secrets
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

PATIENCE = 300


def unpacked(message: bytes) -> dict[str, Any]:
    """What `as_bytes` wrote. Its arrays stay spans of its `numbers`."""
    count = int(struct.unpack_from("<d", message)[0])
    return {"numbers": np.frombuffer(message, "<f8", count, 8), **json.loads(message[8 + 8 * count :])}


@dataclass
class User:
    """`update` is the stage's latest, and `drawn` the latest that had a view. `errors` counts tracebacks."""

    streamlit: ClientConnection
    stage: ClientConnection
    route: str
    query: str
    update: dict[str, Any] = field(default_factory=dict)
    drawn: dict[str, Any] = field(default_factory=dict)
    events: int = 0
    errors: int = 0

    async def rerun(self) -> None:
        """Have Streamlit run the page. Its first run waits until the stage has said hello."""
        request = BackMsg()
        request.rerun_script.page_name = "" if self.route == "playground" else self.route
        await self.streamlit.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.streamlit.recv(decode=False), PATIENCE))
            element = message.delta.new_element
            self.errors += element.HasField("exception")
            if element.bidi_component.id.endswith("connection") and not self.update:
                session = json.loads(element.bidi_component.json)["session"]
                await self.stage.send(
                    json.dumps({"hello": {"session": session, "route": self.route, "query": self.query}})
                )
                await self.listen()
            elif message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    async def listen(self) -> dict[str, Any]:
        message = unpacked(await asyncio.wait_for(self.stage.recv(decode=False), PATIENCE))
        if message["type"] == "update":
            self.update = message
            self.drawn = message if message.get("view") else self.drawn
        return message

    async def send(self, kind: str, **details: Any) -> None:
        """Ends when the view that follows from the event has come."""
        self.events += 1
        await self.stage.send(json.dumps({"event": {"type": kind, "number": self.events, **details}}))
        while self.update["acknowledged"] < self.events:
            await self.listen()

    async def preview(self, kind: str, **details: Any) -> dict[str, Any]:
        """Ends when the answer has come, and returns it."""
        await self.stage.send(json.dumps({"preview": {"type": kind, **details}}))
        while (answer := await self.listen())["type"] != "preview":
            pass
        return answer

    def points(self) -> dict[int, tuple[float, float]]:
        """The objects in the plane, by their indices."""
        places: dict[int, tuple[float, float]] = {}
        for trace in self.drawn["view"]["figure"]["data"]:
            if trace["meta"]["role"] == "objects" and "xaxis" not in trace:
                indices, x, y = (self.drawn["numbers"][slice(*trace[key]["span"])] for key in ("customdata", "x", "y"))
                places |= zip(indices.astype(int).tolist(), zip(x.tolist(), y.tolist(), strict=True), strict=True)
        return places


@asynccontextmanager
async def visiting(url: str, route: str = "playground", query: str = "") -> AsyncIterator[User]:
    base = url.replace("http", "ws")
    options: dict[str, Any] = {
        "max_size": None,
        "max_queue": None,
        "proxy": None,
        "ping_interval": None,
        "open_timeout": 60,
    }
    async with (
        connect(f"{base}/_stcore/stream", **options) as streamlit,
        connect(f"{base}/api/drag?token={secrets.token_hex(20)}", **options) as stage,
    ):
        user = User(streamlit, stage, route, query)
        await user.rerun()
        yield user
