"""A drawing has its own name, axes and ranks, which links, files and the browser's copy all keep."""

import pytest

from ordinal_lab.state import saved
from ordinal_lab.state.scene import Plane
from tests.helpers import SITE, from_file, opened, send, to_file


@pytest.fixture
def work():
    work = opened()
    send(work, "clear")
    for rank in (0, 1, 1, 2):
        send(work, "add", rank=rank, x=rank, y=1)
    return work


def test_its_names_are_its_own_and_are_kept(work):
    assert (work.context().points.title, work.context().points.data.rank_names) == (
        "My drawing",
        ("low", "medium", "high"),
    )
    send(work, "rename", " Wine  <b>list</b>")
    send(work, "rename axis", "price", axis=1)
    send(work, "rename rank", "fine", rank=2)
    kept = saved.save(work.state)
    restored, notices = saved.load(kept[0].encode(), {key: file.content for key, file in kept[1].items()}, SITE.parts)
    assert notices == []
    for state in (restored, from_file(to_file(work.state)), opened(**work.address()).state):
        points = state[Plane].points
        assert (points.title, points.data.feature_names) == ("Wine <b>list</b>", ("x₁", "price"))
        assert (points.data.rank_names, points.data.ranks.tolist()) == (("low", "medium", "fine"), [0, 1, 1, 2])
    assert "<b>" not in work.refresh().caption


def test_a_rank_is_removed_with_its_objects_and_undo_brings_it_back(work):
    data = send(work, "remove rank", rank=1).points.data
    assert (data.rank_names, data.ranks.tolist()) == (("low", "high"), [0, 1])
    assert "with its 2 objects" in work.notices[0]
    send(work, "remove rank", rank=0)
    assert "at least two ranks" in work.refusal.text
    assert send(work, "undo").points.data.ranks.tolist() == [0, 1, 1, 2]


@pytest.mark.parametrize(
    ("name", "words"), [("low", "already called"), ("  ", "cannot be empty"), ("x" * 61, "at most 60")]
)
def test_a_bad_name_changes_nothing(work, name, words):
    assert send(work, "rename rank", name, rank=2).points.data.rank_names[2] == "high"
    assert words in work.refusal.text


def test_it_waits_while_other_data_is_shown(work):
    assert len(send(work, "source", "Preset").points.data) == 34
    assert len(send(work, "source", "Draw").points.data) == 4
    send(work, "source", "Preset")
    assert len(send(work, "clear").points.data) == 0
    assert "press Undo and choose Draw" in work.notices[0]
    send(work, "undo")
    assert len(send(work, "source", "Draw").points.data) == 4
