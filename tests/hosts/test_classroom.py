"""Several users at once on one real server, and how their previews share it."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

import pytest

from benchmarks.classroom import SCENARIOS, lesson
from ordinal_lab.hosts.conversation import Conversation
from ordinal_lab.hosts.streamlit import preview_turns
from tests.harness import serving
from tests.helpers import opened


def test_each_user_gets_back_their_own_points():
    with serving() as server:
        for scenario in SCENARIOS:
            if not scenario.is_heavy:
                tally = asyncio.run(lesson(server, replace(scenario, users=3), 1))
                assert (len(tally.waits), tally.errors, tally.leaks) == (3, 0, 0), scenario.name
                assert bool(tally.previews) == scenario.is_dragging


@pytest.fixture
def clock(monkeypatch):
    """A clock for the turns, which moves only while one of them sleeps."""
    clock = SimpleNamespace(now=0.0)

    async def sleep(seconds):
        await asyncio.sleep(0)
        clock.now += max(0, seconds)

    monkeypatch.setattr(preview_turns, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(preview_turns, "asyncio", SimpleNamespace(Lock=asyncio.Lock, sleep=sleep))
    return clock


def starts_of_previews(clock, costs, cancelled=()):
    """Have one user for each cost ask for a preview at once, and return when each user's preview starts."""
    turns = preview_turns.PreviewTurns()
    starts = {}

    async def preview(user):
        if not turns.take_if_free(user, costs[user]):
            await turns.wait_and_take(user, costs[user])
        starts[user] = clock.now

    async def ask_at_once():
        tasks = [asyncio.create_task(preview(user)) for user in range(len(costs))]
        await asyncio.sleep(0)
        for user in cancelled:
            tasks[user].cancel()
        await asyncio.wait(tasks)

    asyncio.run(ask_at_once())
    return starts


def test_previews_of_several_users_take_turns_and_leave_half_the_time_free(clock):
    starts = starts_of_previews(clock, [0.005, 0.005, 0.005, 9.0, 0.005])
    assert starts == pytest.approx({0: 0, 1: 0.01, 2: 0.02, 3: 0.03, 4: 0.09})  # the slow one counts as 30 ms


def test_previews_that_were_given_up_hold_up_nobody(clock):
    starts = starts_of_previews(clock, [0.005] * 50, cancelled=range(1, 49))
    assert starts == pytest.approx({0: 0, 49: 0.01})


def test_a_user_who_drags_alone_never_waits(clock):
    turns = preview_turns.PreviewTurns()
    assert [turns.take_if_free(1, 0.02) for _ in range(5)] == [True] * 5
    assert not turns.take_if_free(2, 0.02)


def test_a_preview_that_its_drop_has_overtaken_is_answered_but_not_computed():
    conversation = Conversation(opened())
    move = {"type": "move", "index": 0, "x": 1, "y": 1}
    replies = conversation.replies(
        [{"hello": True}, {"preview": move}, {"event": {"number": 1, **move}}, {"preview": move}]
    )
    assert [(each["type"], each["view"] is not None) for each in replies] == [
        ("preview", False),
        ("preview", True),
        ("update", True),
    ]
