"""Zooming, and screens of other sizes."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from tests.problems import wait_until


def test_labels_stay_on_their_lines_and_in_view_after_a_zoom_and_a_pan(new_tab):
    tab = new_tab().edit().press("Zoom in").press("Zoom in")
    for pan in (0, 60):
        left, top = tab.pixel_at(1.9, 1.2)
        if pan:
            tab.page.mouse.move(left, top)
            tab.page.mouse.down()
            tab.page.mouse.move(left - pan, top + pan, steps=4)
            tab.page.mouse.up()
        low, high = np.reshape(tab.settle().ranges(), (2, 2)).T
        assert tab.pixel_at(1.9, 1.2) == pytest.approx((left - pan, top + pan), abs=1)
        labels, ends = tab.drawn("labels"), tab.drawn("hyperplanes")
        marks = np.vstack([labels, tab.drawn("direction")])
        assert ((low < marks) & (marks < high)).all()
        normal = (ends[1] - ends[0]) @ [[0, 1], [-1, 0]]
        assert_allclose(labels @ normal, ends[::2] @ normal)


def test_a_zoom_is_forgotten_once_other_points_were_shown(new_tab):
    tab = new_tab("/lessons?lesson=critically&part=1")
    first = tab.ranges()
    tab.page.mouse.move(*tab.pixel_at(np.mean(first[:2]), np.mean(first[2:])))
    tab.page.keyboard.down("Control")
    tab.page.mouse.wheel(0, -300)
    tab.page.keyboard.up("Control")
    wait_until(lambda: tab.ranges() != pytest.approx(first))
    assert tab.press("Next").settle().press("Back").settle().ranges() == pytest.approx(first)


def test_two_fingers_zoom_about_what_they_hold_and_edit_nothing(new_tab):
    tab = new_tab(has_touch=True)
    before, middle = tab.drawn("objects"), np.array(tab.pixel_at(1.6, 3))
    width = np.ptp(tab.ranges()[:2])
    tab.touch(*[[(middle + side * reach).tolist() for side in (-1, 1)] for reach in (30, 45, 60)])
    assert np.ptp(tab.ranges()[:2]) == pytest.approx(width / 2, rel=0.02)
    assert tab.pixel_at(1.6, 3) == pytest.approx(middle, abs=2)
    assert (tab.drawn("objects") == before).all()


def test_the_view_follows_the_keyboard_to_an_object_outside_it(new_tab):
    tab = new_tab().edit().press("Zoom in").press("Zoom in").press("Zoom in")
    assert tab.ranges()[0] > 0.4
    tab.focus_picture()
    for key in ("n", "ArrowLeft"):
        tab.page.keyboard.press(key)
    ((x, y),) = tab.settle().drawn("selected")
    assert (x, y) == pytest.approx((0.4 - 0.018, 2.1), abs=0.005)  # five pixels
    assert tab.ranges()[0] < x


@pytest.mark.parametrize("width", [390, 820, 1024])
def test_a_narrow_screen_shows_undo_and_zoom_and_a_selection_moves_nothing(new_tab, width):
    tab = new_tab().resize(width, 844).open("/").edit()
    box = tab.page.locator(".ol-stage").bounding_box()
    tab.click(tab.pixel(3))
    for name in ("Remove", "Undo", "Fit all points"):
        expect(tab.page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    assert tab.page.locator(".ol-stage").bounding_box() == pytest.approx(box, abs=1)


def test_on_a_phone_a_list_chooses_the_rank_to_add(new_tab):
    tab = new_tab().resize(390, 844).open("/").edit()
    tab.page.get_by_role("combobox", name="The rank that a click adds").select_option("good")
    tab.click(tab.pixel_at(0.3, 2.8)).click(tab.pixel(34))
    expect(tab.main).to_contain_text("Object 34, “good”")


def test_long_rank_names_stay_whole_above_the_plane_and_presenting_fits_an_old_projector(new_tab):
    rows = "".join(f"{i},{i % 3},{i // 4} <R&D> is a very long answer indeed\n" for i in range(20))
    tab = new_tab().pick("source", "Upload").upload("upload-file", "long.csv", f"x,y,answer\n{rows}")
    tab.press("Share: not in the link").press("Present").resize(1024, 768)
    names = tab.page.locator(".legend2 .legend2text")
    expect(names).to_have_count(5)
    expect(names).to_have_text([f"{i} <R&D> is a very long answer indeed" for i in range(5)])
    plane = tab.page.locator(".nsewdrag").first.bounding_box()
    assert all(box["y"] + box["height"] <= plane["y"] for box in (name.bounding_box() for name in names.all()))
    expect(tab.page.locator(".ol-stage")).to_be_in_viewport(ratio=1)


def test_a_crowd_is_seen_while_the_picture_s_lower_end_is_off_the_screen(new_tab):
    tab = new_tab().resize(390, 664).open("/?n=2000&layers=regions")
    left, top = tab.pixel_at(0.6, 0.6)
    patch = Image.open(io.BytesIO(tab.page.screenshot())).crop((left - 10, top - 10, left + 10, top + 10))
    assert np.asarray(patch.convert("L")).mean() < 200
