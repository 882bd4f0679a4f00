"""Work it out opens on a small scene of its own, but never in place of the user's."""

import pytest

from tests.helpers import opened, send


def shown(work):
    context = work.context()
    return context.points.source, context.settings.C


def test_the_small_scene_stays_on_its_page():
    work = opened()
    work.visit("worked")
    assert shown(work) == ("disorder", 1)
    assert work.refresh().verdict.headline == "Disorder"
    assert not work.context().can_undo
    work.visit("playground")
    assert shown(work) == ("crossing", 1)


@pytest.mark.parametrize(("first", "second"), [("playground", "worked"), ("worked", "playground")])
def test_settings_follow_the_user_while_each_page_keeps_its_own_opening_points(first, second):
    work = opened(first)
    send(work, "strategy", "ffm")
    send(work, "C", 5)
    work.visit(second)
    assert shown(work) == ({"playground": "crossing", "worked": "disorder"}[second], 5)
    assert work.context().settings.strategy == "ffm"
    send(work, "undo")
    assert shown(work) == ({"playground": "crossing", "worked": "disorder"}[second], 1)


@pytest.mark.parametrize(
    "event", [{"type": "preset", "value": "separable"}, {"type": "move", "index": 0, "x": 1, "y": 1}]
)
@pytest.mark.parametrize(("first", "second"), [("playground", "worked"), ("worked", "playground")])
def test_points_that_the_user_has_chosen_or_edited_follow_them(first, second, event):
    work = opened(first)
    work.handle(event)
    before = work.context()
    work.visit(second)
    assert (work.context().points, work.context().settings) == (before.points, before.settings)


@pytest.mark.parametrize(
    ("query", "scene"),
    [
        ({"preset": "crossing", "strategy": "tfm", "C": "1"}, ("crossing", 1)),
        ({"preset": "disorder", "strategy": "tfm", "C": "1"}, ("disorder", 1)),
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


def test_a_scene_that_cannot_be_written_out_says_so_where_the_solution_would_be():
    [step] = opened("worked", preset="crossing", kernel="rbf").refresh().sheet
    assert "support objects, too many" in str(step["blocks"])


def test_replacing_an_edited_preset_that_waits_behind_another_source_is_announced():
    work = opened()
    edited = send(work, "move", index=0, x=1, y=1).points
    send(work, "source", "Generate")
    send(work, "preset", "disorder")
    assert "press Undo, and then choose Preset" in work.notices[0]
    send(work, "undo")
    assert send(work, "source", "Preset").points is edited
