"""Several users at once on one real server, and how their previews share it."""

import asyncio
from dataclasses import replace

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


def test_previews_of_several_users_take_turns_and_leave_half_the_time_free(monkeypatch):
    monkeypatch.setattr(preview_turns.time, "monotonic", lambda: 100.0)
    turns = preview_turns.PreviewTurns()
    assert [turns.seconds_to_wait(user, 0.005) for user in (1, 2, 3)] == pytest.approx([0, 0.01, 0.02])
    assert turns.seconds_to_wait(4, 9.0) == pytest.approx(0.03)
    assert turns.seconds_to_wait(5, 0.005) == pytest.approx(0.09)  # a slow one before it counts as 30 ms


def test_a_user_who_drags_alone_never_waits():
    turns = preview_turns.PreviewTurns()
    assert [turns.seconds_to_wait(1, 0.02) for _ in range(5)] == [0] * 5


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
