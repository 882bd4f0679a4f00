import json
import math

import numpy as np
from playwright.sync_api import expect

from ordinal_core.data.saved_model import SavedModel


def test_every_download_and_a_scene_file_round_trip(new_tab, tmp_path):
    tab = new_tab("/?preset=disorder").press("Share")
    assert tab.download("Points CSV").decode("utf-8-sig").splitlines()[1] == '3.0,1.0,"0"'
    assert np.allclose(SavedModel.from_bytes(tab.download("Model JSON")).thresholds_, [2.4, 1.7])
    (tmp_path / "page.html").write_bytes(tab.download("HTML page"))
    scene = tab.download("Save scene file")
    assert json.loads(scene)["version"] == 1

    other = new_tab().press("Share").upload("scene-file-file", "scene.json", scene[:-9])
    expect(other.main).to_contain_text("damaged")
    assert len(other.drawn("objects")) == 34
    other.press("Share").upload("scene-file-file", "scene.json", scene)
    expect(other.verdict).to_contain_text("h₁ and h₂ have crossed")
    other.page.goto((tmp_path / "page.html").as_uri())
    expect(other.page.locator(".legend")).to_contain_text("hyperplane")


def test_presentation_mode_enlarges_the_picture_and_hides_what_was_chosen(new_tab):
    tab = new_tab()
    width, spread = tab.page.locator(".ol-stage").bounding_box()["width"], math.dist(tab.pixel(0), tab.pixel(33))
    tab.press("Share").pick("hide", "Strategy").pick("hide", "Editing and dragging").press("Present")
    expect(tab.page.locator("[data-testid=stSidebar]")).to_be_hidden()
    student = new_tab(tab.page.url)
    box = student.page.locator(".ol-stage").bounding_box()
    assert box["width"] > width + 200
    assert math.dist(student.pixel(0), student.pixel(33)) > 1.05 * spread
    assert box["y"] + box["height"] <= 768
    expect(student.page.get_by_role("slider")).to_be_visible()
    for hidden in ("button:text-is('FFM')", "[data-testid=stSidebar]", "button:text-is('Edit')", "text=Erase"):
        expect(student.page.locator(hidden)).to_be_hidden()


def test_zoom_outlives_presenting_and_a_visit_to_another_page(new_tab):
    tab = new_tab().edit().press("Zoom in").press("Edit")
    zoomed = tab.ranges()
    tab.press("Share").press("Present").press("Pages").press("TFM vs FFM", "link")
    expect(tab.verdict).to_contain_text("apart")
    tab.press("Stop presenting").press("Playground", "link")
    expect(tab.verdict).to_contain_text("have crossed")
    assert np.allclose(tab.ranges(), zoomed)


def test_back_and_forward_keep_points_that_are_not_in_the_link(new_tab):
    tab = new_tab("/?n=600")
    places = [tab.drawn("objects")]
    for x in (2, -2):
        tab.drag(4, x, 3)
        places.append(tab.drawn("objects"))
    tab.press("TFM vs FFM", "link")
    for go, step in [(tab.page.go_back, step) for step in (2, 1, 0)] + [(tab.page.go_forward, step) for step in (1, 2)]:
        go()
        expect(tab.settle().page.get_by_role("link", name="Start here")).to_be_visible()
        assert (tab.settle().drawn("objects") == places[step]).all()


def test_a_bad_link_gives_a_notice_and_a_working_page(new_tab):
    tab = new_tab("/?scene=AAAA&C=-3&n=999999999")
    for notice in ("damaged", "C must be a number from 0.0001 to 1,000,000", "n must be a whole number"):
        expect(tab.main).to_contain_text(notice)
    assert len(tab.drawn("hyperplanes")) == 6


def test_compare_dims_overlays_and_sets_C_by_a_click(new_tab):
    tab = new_tab("/compare")
    expect(tab.verdict).to_contain_text("9.2° apart, and predictions differ on 6 of 34 objects")
    assert (tab.drawn("objects") == tab.drawn("objects", "x2")).all()
    expect(tab.main).to_contain_text("objects that TFM ignores")
    tab.press("Show why").press("h₂")
    expect(tab.page.locator(".st-key-picture")).to_contain_text("TFM: h₂ listens to 14 of 34 objects")
    assert len(tab.press("Overlaid", "checkbox").drawn("differing")) == 6
    tab.press("Close").unfold("TFM and FFM at every C").page.locator(
        ".ol-details .ol-plot"
    ).first.scroll_into_view_if_needed()
    tab.click(tab.pixel_at(100, 0, "document.querySelector('.ol-details .ol-plot')"))
    expect(tab.verdict).to_contain_text("both strategies give the same rule")
    assert "C=100&" in tab.settle().page.url


def test_prank_plays_and_a_kernel_bends_the_boundaries(new_tab):
    tab = new_tab("/compare").choose("left", "PRank")
    tab.page.get_by_role("button", name="Play PRank").click()
    expect(tab.verdict).to_contain_text("Correction 2 of")
    tab.press("Pause").press("Playground", "link").unfold("Model").pick("kernel", "RBF")
    expect(tab.page.locator(".ol-controls [aria-pressed=true]")).to_have_text("TFM")
    assert len(tab.drawn("hyperplanes")) > 100
