"""Thirty users on loopback, each changing their scene once a second, beside one user alone.

python -m benchmarks.classroom [SECONDS]

A user speaks Streamlit's WebSocket protocol, since thirty browsers would measure the browsers. Each
drops a point at a new place, which refits and rebuilds the picture and all tables, and checks that the picture
that comes back holds its own points and nobody else's.
"""

import asyncio
import json
import sys
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Server, chromium, serving
from ordinal_core.data.generators import Recipe
from ordinal_lab.hosts.streamlit.stage import PICTURE

USERS, OBJECTS = 30, 60


@dataclass
class Tally:
    latencies: list[float] = field(default_factory=list)
    errors: int = 0
    leaks: int = 0


@dataclass
class User:
    socket: ClientConnection
    tally: Tally
    query: str
    component: str = ""
    fragment: str = ""
    page: str = ""

    async def run(self, event: dict[str, Any] | None) -> dict[str, Any]:
        """Rerun the page, and return the figure that it sends."""
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_script_hash = self.query, self.page
        if event:
            state.fragment_id = self.fragment
            trigger = state.widget_states.widgets.add(id=_make_trigger_id(self.component, "events"))
            trigger.json_trigger_value = json.dumps(
                [{"event": "events", "value": {"sender": "user", "events": [event]}}]
            )
        await self.socket.send(request.SerializeToString())
        figure: dict[str, Any] = {}
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 120))
            element = message.delta.new_element
            self.tally.errors += element.HasField("exception")
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif message.HasField("navigation"):
                self.page = message.navigation.page_script_hash
            elif element.bidi_component.id.endswith(PICTURE):
                self.component, self.fragment = element.bidi_component.id, message.delta.fragment_id
                figure = json.loads(json.loads(element.bidi_component.json)["figure"])
            elif message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return figure


def drawn_points(figure: dict[str, Any]) -> np.ndarray:
    points = np.zeros((OBJECTS, 2))
    for trace in figure["data"]:
        if trace["meta"]["role"] == "objects" and "xaxis" not in trace:
            points[np.array(trace["customdata"], dtype=int)] = np.column_stack([trace["x"], trace["y"]])
    return points


async def attend(server: Server, seed: int, seconds: int, tally: Tally) -> None:
    rng, own = np.random.RandomState(seed), Recipe(size=OBJECTS, seed=seed).generate().features
    await asyncio.sleep(seed / USERS)
    async with connect(server.url.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None) as socket:
        user = User(socket, tally, f"n={OBJECTS}&seed={seed}")
        await user.run(None)
        due = time.perf_counter()
        for number in range(1, seconds + 1):
            await asyncio.sleep(max(0.0, due + number - time.perf_counter()))
            index, (x, y) = rng.randint(OBJECTS), rng.normal(size=2).round(2)
            own[index] = x, y
            start = time.perf_counter()
            figure = await user.run({"type": "move", "number": number, "index": index, "x": x, "y": y})
            tally.latencies.append(time.perf_counter() - start)
            tally.leaks += not np.array_equal(drawn_points(figure), own)


async def lesson(server: Server, users: int, seconds: int) -> None:
    tally, memory, start = Tally(), [], time.perf_counter()
    everyone = asyncio.gather(*(attend(server, seed, seconds, tally) for seed in range(users)))
    while not everyone.done():
        memory.append(psutil.Process(server.pid).memory_info().rss / 2**20)
        await asyncio.sleep(0.5)
    await everyone
    middle, slow = 1000 * np.percentile(tally.latencies, [50, 95])
    quarters = " → ".join(f"{part.max():.0f}" for part in np.array_split(np.array(memory), 4))
    rate = len(tally.latencies) / (time.perf_counter() - start)
    timing = f"{len(tally.latencies):,} | {rate:.1f} | {middle:.0f} ms | {slow:.0f} ms"
    print(f"| {users} | {timing} | {tally.errors} | {tally.leaks} | {quarters} |")
    if tally.errors or tally.leaks:
        raise SystemExit("A user met an error or another user's scene.")


def cold_start() -> None:
    with chromium() as browser:
        page, start = browser.new_page(), time.perf_counter()
        with serving() as server:
            listening = time.perf_counter() - start
            page.goto(server.url)
            page.wait_for_selector(".ol-plot .point")
            drawn = time.perf_counter() - start
            print(f"Cold start: listening after {listening:.1f} s, first picture after {drawn:.1f} s.\n")


def main() -> None:
    cold_start()
    print("| users | changes | per second | median | 95th percentile | errors | leaks | peak MB in each quarter |")
    print("|---|---|---|---|---|---|---|---|")
    with serving() as server:
        asyncio.run(lesson(server, 1, 10))
        asyncio.run(lesson(server, USERS, int(sys.argv[1]) if len(sys.argv) > 1 else 60))


if __name__ == "__main__":
    main()
