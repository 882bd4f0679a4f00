"""Several users at once on one real server."""

import asyncio

import pytest

from benchmarks.classroom import lesson
from tests.harness import serving


@pytest.mark.parametrize("has_tables", [False, True])
def test_each_user_gets_back_their_own_points(has_tables):
    with serving() as server:
        tally = asyncio.run(lesson(server, 3, 1, has_tables))
    assert (len(tally.waits), tally.errors, tally.leaks) == (3, 0, 0)
