"""120 users on loopback, each dropping a point once a second in the Playground, beside one user alone.

python -m benchmarks.classroom [SECONDS]

A user speaks the app's two protocols, since 120 browsers would measure the browsers. Each drop refits, and each user
checks that the picture that comes back holds their own points and nobody else's. Where the server asks for a rerun of
Streamlit, the user's wait includes it.

In the last row 30 users never stop dragging. Between two drops they ask for previews, one at a time and at most 60 a
second, as the stage does.
"""

import asyncio
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import psutil

from tests.harness import Server, chromium, serving
from tests.socket_user import User, visiting

Place = tuple[float, float]
USERS = 120
HEAVY = "n=3000&kernel=rbf&gamma=30&ranks=10&C=10"
HEAVY_PAUSE = 5
DRAGGING_USERS = 30
FRAME_SECONDS = 1 / 60


@dataclass(frozen=True)
class Scenario:
    name: str
    users: int = USERS
    has_tables: bool = False
    is_heavy: bool = False
    is_dragging: bool = False


SCENARIOS = (
    Scenario("as it opens", USERS // 2),
    Scenario("as it opens"),
    Scenario("tables open", has_tables=True),
    Scenario("beside a heavy job", is_heavy=True),
    Scenario("all dragging", DRAGGING_USERS, is_dragging=True),
)


@dataclass
class Tally:
    """The measurements. `waits` are those from a drop until the whole page has caught up."""

    waits: list[float] = field(default_factory=list)
    previews: int = 0
    errors: int = 0
    leaks: int = 0


async def drag(user: User, index: int, places: tuple[Place, Place], end: float, tally: Tally) -> None:
    """Ask for previews of an object on its way between two places, until the time `end`.

    The last one may still be unanswered then, as when a pointer lets go.
    """
    start, goal = np.array(places)
    with suppress(TimeoutError):
        async with asyncio.timeout(end - time.perf_counter()):
            while (asked := time.perf_counter()) < end:
                x, y = (goal + (start - goal) * min(1.0, end - asked)).tolist()
                answer = await user.preview("move", index=index, x=x, y=y)
                if answer["view"]:
                    tally.previews += 1
                await asyncio.sleep(asked + FRAME_SECONDS - time.perf_counter())


async def attend(
    server: Server, scenario: Scenario, seed: int, seconds: int, tally: Tally, seated: asyncio.Barrier
) -> None:
    """Simulate one user who drops a point once a second, at a random offset within the second."""
    rng = np.random.RandomState(seed)
    await asyncio.sleep(seed / 10)
    async with visiting(server.url) as user:
        if scenario.has_tables:
            await user.send("section", name="numbers", value=True)
            await user.rerun()
        points = user.points()
        await seated.wait()
        first = time.perf_counter() + rng.uniform()
        for second in range(seconds):
            index = rng.randint(len(points))
            x, y = (np.array(points[index]) + rng.normal(0, 0.5, 2)).round(2).tolist()
            if scenario.is_dragging:
                await drag(user, index, (points[index], (x, y)), first + second, tally)
            await asyncio.sleep(first + second - time.perf_counter())
            start = time.perf_counter()
            if start > first + seconds:
                break
            points[index] = x, y
            await user.send("move", index=index, x=x, y=y)
            if user.update["isStale"]:
                await user.rerun()
            tally.waits.append(time.perf_counter() - start)
            view = user.drawn["view"]
            if view["errors"] is None or (scenario.has_tables and not view["details"][-1]["blocks"]):  # it has no model
                tally.errors += 1
            if user.points() != points:
                tally.leaks += 1
        tally.errors += user.errors


async def train_heavily(server: Server) -> None:
    """Keep restarting two kernel fits of several seconds each, by deleting a point."""
    async with visiting(server.url, "compare", HEAVY) as user:
        while True:
            await user.send("remove", index=0)
            if user.update["job"] is None:
                raise SystemExit("The heavy user's fit is no job.")
            await user.rerun()
            await asyncio.sleep(HEAVY_PAUSE)


def megabytes(server: Server) -> float:
    """Return the resident memory of the server and its workers."""
    process = psutil.Process(server.pid)
    total = 0
    for each in [process, *process.children()]:
        with suppress(psutil.Error):
            total += each.memory_info().rss
    return total / 2**20


async def lesson(server: Server, scenario: Scenario, seconds: int) -> Tally:
    """Run all the scenario's users at once."""
    tally = Tally()
    seated = asyncio.Barrier(scenario.users)
    heavy = asyncio.create_task(train_heavily(server)) if scenario.is_heavy else None
    await asyncio.gather(*(attend(server, scenario, seed, seconds, tally, seated) for seed in range(scenario.users)))
    if heavy and not heavy.cancel():
        heavy.result()
    return tally


async def measure(server: Server, scenario: Scenario, seconds: int) -> None:
    """Print one row of the table: a single user's wait beside that of the whole class."""
    single = await lesson(server, replace(scenario, users=1, is_heavy=False), min(seconds, 20))
    alone = float(np.median(single.waits))
    running = asyncio.create_task(lesson(server, scenario, seconds))
    peak = 0.0
    while not running.done():
        peak = max(peak, megabytes(server))
        await asyncio.sleep(1)
    tally = running.result()
    middle, slow = np.percentile(tally.waits, [50, 95])
    times = [f"{1000 * each:,.1f} ms" for each in (alone, middle, slow)]
    rates = [f"{count / seconds:.0f}" for count in (len(tally.waits), tally.previews)]
    cells = [scenario.name, str(scenario.users), *times[:2], f"{middle / alone:,.1f}×", times[2], *rates]
    print("|", " | ".join([*cells, f"{peak:,.0f}"]), "|", flush=True)
    if tally.errors or tally.leaks:
        raise SystemExit("A user met an error or another user's scene.")


def cold_start() -> None:
    """Print the time from starting the server to the first picture."""
    with chromium() as browser:
        page = browser.new_page()
        start = time.perf_counter()
        with serving() as server:
            listening = time.perf_counter() - start
            page.goto(server.url)
            page.wait_for_selector(".ol-plot .point")
            drawn = time.perf_counter() - start
            print(f"Cold start: listening after {listening:.1f} s, first picture after {drawn:.1f} s.\n")


def main() -> None:
    cold_start()
    seconds = int(sys.argv[1]) if len(sys.argv) > 1 else 60
    names = "Playground", "users", "one alone", "all", "ratio", "95th percentile", "drops a second", "previews a second"
    print("|", " | ".join([*names, "peak MB"]), "|\n" + "|---" * 9 + "|")
    for scenario in SCENARIOS:
        with serving() as server:
            asyncio.run(measure(server, scenario, seconds))


if __name__ == "__main__":
    main()
