"""The server's processor time for a drop and for a preview, beside that of an earlier commit.

python -m benchmarks.server_time [COMMIT]

Both servers run at once, and take turns at the same drags on the opening scene. The time is that of the whole process.
"""

import asyncio
import sys
from statistics import median

import numpy as np
import psutil

from benchmarks.earlier import RELEASE, checked_out
from tests.harness import Server, serving
from tests.socket_user import User, visiting

ROUNDS = 7
MOVES = 150
ROWS = ("a drop", "a preview", "a drop, tables open")


def processor_seconds(server: Server) -> float:
    times = psutil.Process(server.pid).cpu_times()
    return float(times.user + times.system)


async def make_moves(user: User, row: str, seed: int) -> None:
    """Drop one object after another near its first place, or drag each in 15 previews."""
    rng = np.random.RandomState(seed)
    points = user.points()
    index = 0
    place = np.zeros(2)
    for move in range(MOVES):
        if row != "a preview" or move % 15 == 0:
            index = rng.randint(len(points))
            place = np.array(points[index])
        place = place + rng.normal(0, 0.1 if row == "a preview" else 0.5, 2)
        x, y = place.round(3).tolist()
        if row == "a preview":
            if not (await user.preview("move", index=index, x=x, y=y))["view"]:
                raise SystemExit("A preview has no picture.")
            continue
        await user.send("move", index=index, x=x, y=y)
        if user.update["isStale"]:
            await user.rerun()


async def milliseconds_per_move(server: Server, row: str, seed: int) -> float:
    async with visiting(server.url) as user:
        if row == "a drop, tables open":
            await user.send("section", name="numbers", value=True)
            await user.rerun()
        before = processor_seconds(server)
        await make_moves(user, row, seed)
        return 1000 * (processor_seconds(server) - before) / MOVES


def main() -> None:
    commit = sys.argv[1] if len(sys.argv) > 1 else RELEASE
    print(f"| | now | {commit} | ratio |\n|---|---|---|---|")
    with checked_out(commit) as folder, serving() as ours, serving(folder=folder) as earlier:
        for row in ROWS:
            rounds = [
                [asyncio.run(milliseconds_per_move(server, row, seed)) for server in (ours, earlier)]
                for seed in range(ROUNDS)
            ]
            now, before = (median(times) for times in zip(*rounds, strict=True))
            ratio = median(mine / theirs for mine, theirs in rounds)
            print(f"| {row} | {now:.1f} ms | {before:.1f} ms | {ratio:.2f}× |", flush=True)


if __name__ == "__main__":
    main()
