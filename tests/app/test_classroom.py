"""Several users at once on one real server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from benchmarks.classroom import Tally, attend
from benchmarks.harness import serving


def test_each_user_gets_back_their_own_points():
    tally = Tally()
    with serving() as server, ThreadPoolExecutor() as users:
        list(users.map(lambda seed: asyncio.run(attend(server, seed, 2, tally)), range(3)))
    assert (len(tally.latencies), tally.errors, tally.leaks) == (6, 0, 0)
