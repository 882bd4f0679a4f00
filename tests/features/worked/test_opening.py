"""Work it out opens on a small scene of its own, but never in place of the user's."""

import pytest

from tests.helpers import opened, send


def shown(work):
    context = work.context()
    return context.points.source, context.settings.C


def test_the_small_scene_stays_on_its_page():
    work = opened()
    work.visit("worked")
    assert shown(work) == ("disorder", 0.5)
    assert not work.context().can_undo
    work.visit("playground")
    assert shown(work) == ("crossing", 1)


@pytest.mark.parametrize("event", [{"type": "C", "value": 5}, {"type": "move", "index": 0, "x": 1, "y": 1}])
@pytest.mark.parametrize(("first", "second"), [("playground", "worked"), ("worked", "playground")])
def test_a_scene_that_the_user_has_changed_follows_them(first, second, event):
    work = opened(first)
    work.handle(event)
    before = work.context()
    work.visit(second)
    assert (work.context().points, work.context().settings) == (before.points, before.settings)


@pytest.mark.parametrize(
    ("query", "scene"),
    [
        ({"preset": "crossing", "strategy": "tfm", "C": "1"}, ("crossing", 1)),
        ({"preset": "disorder", "strategy": "tfm", "C": "0.5"}, ("disorder", 0.5)),
        ({"C": "5"}, ("crossing", 5)),
    ],
)
def test_a_link_opens_the_scene_that_it_opens_on_any_page(query, scene):
    work = opened("worked", **query)
    assert shown(work) == scene
    work.visit("playground")
    assert shown(work) == scene


def test_a_large_scene_is_one_click_from_a_small_one_and_undo_brings_it_back():
    work = opened("worked", preset="crossing")
    [offer] = work.refresh().offers
    work.handle(offer["event"])
    assert work.refresh().sheet
    assert len(work.context().points.data) == 4
    assert len(send(work, "undo").points.data) == 34
