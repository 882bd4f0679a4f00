"""120 users on loopback, each dropping a point once a second in the Playground, beside one user alone.

python -m benchmarks.classroom [SECONDS]

A user speaks the app's two protocols, since 120 browsers would measure the browsers. Each drop refits, and each user
checks that the picture that comes back holds their own points and nobody else's. Where the server asks for a rerun of
Streamlit, the user's wait includes it.
"""

import asyncio
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import psutil

from tests.harness import Server, chromium, serving
from tests.socket_user import visiting

USERS = 120
HEAVY = "n=3000&kernel=rbf&gamma=30&ranks=10&C=10"
HEAVY_PAUSE = 5


@dataclass
class Tally:
    """The measurements. `pictures` are the waits for the picture, and `waits` are those for the whole page."""

    pictures: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    errors: int = 0
    leaks: int = 0


async def attend(
    server: Server, seed: int, seconds: int, tally: Tally, seated: asyncio.Barrier, has_tables: bool
) -> None:
    """Simulate one user who moves a point once a second, at a random offset within the second."""
    rng = np.random.RandomState(seed)
    await asyncio.sleep(seed / 10)
    async with visiting(server.url) as user:
        if has_tables:
            await user.send("section", name="numbers", value=True)
            await user.rerun()
        points = user.points()
        await seated.wait()
        first = time.perf_counter() + rng.uniform()
        for second in range(seconds):
            await asyncio.sleep(max(0.0, first + second - time.perf_counter()))
            start = time.perf_counter()
            index = rng.randint(len(points))
            if start > first + seconds:
                break
            x, y = (np.array(points[index]) + rng.normal(0, 0.5, 2)).round(2).tolist()
            points[index] = x, y
            await user.send("move", index=index, x=x, y=y)
            tally.pictures.append(time.perf_counter() - start)
            if user.update["isStale"]:
                await user.rerun()
            tally.waits.append(time.perf_counter() - start)
            if has_tables and not user.drawn["view"]["details"][-1]["blocks"]:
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


async def lesson(server: Server, users: int, seconds: int, has_tables: bool = False, is_heavy: bool = False) -> Tally:
    """Run a class of users at once, optionally with the tables open or beside one user's heavy job."""
    tally = Tally()
    seated = asyncio.Barrier(users)
    heavy = asyncio.create_task(train_heavily(server)) if is_heavy else None
    await asyncio.gather(*(attend(server, seed, seconds, tally, seated, has_tables) for seed in range(users)))
    if heavy and not heavy.cancel():
        heavy.result()
    return tally


async def measure(server: Server, name: str, seconds: int, has_tables: bool, is_heavy: bool) -> None:
    """Print one row of the table: a single user's wait beside that of the whole class."""
    alone = float(np.median((await lesson(server, 1, min(seconds, 20), has_tables)).waits))
    running = asyncio.create_task(lesson(server, USERS, seconds, has_tables, is_heavy))
    peak = 0.0
    while not running.done():
        peak = max(peak, megabytes(server))
        await asyncio.sleep(1)
    tally = running.result()
    middle, slow = np.percentile(tally.waits, [50, 95])
    times = [f"{1000 * each:,.1f} ms" for each in (alone, middle, slow, np.median(tally.pictures))]
    cells = [name, *times[:2], f"{middle / alone:,.1f}×", *times[2:], f"{len(tally.waits) / seconds:.0f}"]
    print("|", " | ".join([*cells, str(tally.errors), str(tally.leaks), f"{peak:,.0f}"]), "|", flush=True)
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
    names = "Playground", "one user", f"{USERS} users", "ratio", "95th percentile", "picture alone", "drops a second"
    print("|", " | ".join([*names, "errors", "leaks", "peak MB"]), "|\n" + "|---" * 10 + "|")
    for name, has_tables, is_heavy in (
        ("as it opens", False, False),
        ("beside a heavy job", False, True),
        ("tables open", True, False),
    ):
        with serving() as server:
            asyncio.run(measure(server, name, seconds, has_tables, is_heavy))


if __name__ == "__main__":
    main()
