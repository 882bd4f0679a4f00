"""What only a browser can show of a picture: marks that follow a zoom, and the room that a slide gives it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.problems import wait_until


def test_a_bracket_stays_on_its_thresholds_name_after_a_zoom(new_tab):
    tab = new_tab("/?preset=crossing")
    before = tab.drawn("brackets")
    tab.page.mouse.move(*tab.pixel_at(2.5, 1.5))
    tab.page.keyboard.down("Control")
    for _ in range(5):
        tab.page.mouse.wheel(0, -300)
    tab.page.keyboard.up("Control")
    wait_until(lambda: not np.allclose(tab.drawn("brackets"), before))
    brackets = tab.settle().drawn("brackets").reshape(3, 8, 2)
    assert_allclose(brackets[:, 3], tab.drawn("labels"))


@pytest.mark.parametrize("part", [11, 17, 26])
def test_a_slides_picture_takes_the_room_that_its_caption_leaves(new_tab, part):
    page = new_tab(f"/lessons?lesson=lecture&present=1&part={part}").page
    caption = page.locator(".ol-body > *").last.bounding_box()
    chart = page.locator(".ol-chart").bounding_box()
    stage = page.locator(".ol-stage").bounding_box()
    buttons = page.locator(".ol-turning").bounding_box()
    assert chart["y"] - (caption["y"] + caption["height"]) < 50
    assert 0 <= buttons["y"] - (stage["y"] + stage["height"]) < 50
