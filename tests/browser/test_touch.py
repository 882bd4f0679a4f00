import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.problems import wait_until

CHOSEN_ROW = ".ol-objects .ol-chosen td:first-child"


def count(tab):
    return len(tab.drawn("objects"))


def test_dragging_flips_the_verdict_before_the_drop_and_the_link_reproduces_it(new_tab):
    tab = new_tab("/?C=50")
    expect(tab.verdict).to_contain_text("Equivalent")
    tab.edit().press("Zoom out")
    zoomed, box = tab.ranges(), tab.page.locator(".ol-stage").bounding_box()
    at_rest = tab.page.screenshot(clip=box)
    tab.drag(4, 3.9, 1.6, drop=False)
    expect(tab.verdict).to_contain_text("Disorder")
    expect(tab.page.locator(".ol-overlay")).to_be_visible()
    expect(tab.page.locator(".legendtext", has_text="disorder")).to_be_visible()
    assert_allclose(tab.ranges(), zoomed)
    assert tab.page.screenshot(clip=box) != at_rest
    assert "scene=" not in tab.page.url
    tab.page.mouse.up()
    expect(tab.page.locator(".ol-overlay")).to_be_hidden()
    assert_allclose(tab.drawn("selected"), [[3.9, 1.6]], atol=0.03)
    assert_allclose(tab.ranges(), zoomed)
    assert tab.page.locator(".ol-stage").bounding_box() == box

    tab.press("Share").press("Copy link")
    other = new_tab(tab.page.evaluate("navigator.clipboard.readText()"))
    assert other.verdict.inner_text() == tab.verdict.inner_text()
    for role in ("objects", "hyperplanes"):
        assert (other.drawn(role) == tab.drawn(role)).all()
    tab.page.keyboard.press("Escape")
    tab.press("Undo")
    expect(tab.verdict).to_contain_text("Equivalent")


def test_add_remove_rerank_undo_redo_reset(new_tab):
    tab = new_tab()
    assert count(tab.click(tab.pixel_at(1, 3.5))) == 34  # nothing is added until Edit is pressed
    tab.edit().press("good").click(tab.pixel_at(1, 3.5))
    assert count(tab) == 35
    tab.click(tab.pixel(34))
    expect(tab.main).to_contain_text("Object 34, “good”")
    tab.page.get_by_title("Change its rank").select_option("poor")
    expect(tab.main).to_contain_text("Object 34, “poor”")
    tab.press("Remove").press("Erase").click(tab.pixel(0))
    assert count(tab) == 33
    assert count(tab.press("Undo").press("Undo")) == 35
    assert count(tab.press("Redo")) == 34
    assert count(tab.reload().edit().press("Erase").click(tab.pixel(0))) == 33
    assert count(tab.press("Reset")) == 34
    assert "scene=" not in tab.page.url


def test_a_blank_canvas_says_what_to_add(new_tab):
    tab = new_tab().edit().press("Erase").press("Blank")
    expect(tab.verdict).to_contain_text("no objects yet")
    tab.page.mouse.dblclick(*tab.pixel_at(1, 1))
    expect(tab.verdict).to_contain_text("Add an object of another rank")
    assert count(tab.settle()) == 1
    tab.press("high").click(tab.pixel_at(4, 3))
    expect(tab.verdict).to_contain_text("2 support objects")
    assert len(tab.drawn("hyperplanes")) == 2


def test_a_finger_drags_and_adds(new_tab):
    tab = new_tab(has_touch=True)
    (left, top), (right, bottom) = tab.pixel(4), tab.pixel_at(3, 0.3)
    tab.touch([(left, top)], [(left + 20, top)], [(right, bottom)])
    assert_allclose(tab.settle().drawn("selected"), [[3, 0.3]], atol=0.03)
    tab.edit().page.touchscreen.tap(*tab.pixel_at(1, 3.5))
    assert count(tab.settle()) == 35


def test_a_swipe_scrolls_the_page_unless_it_starts_on_an_object(new_tab):
    tab = new_tab(has_touch=True).resize(390, 844).open("/")
    before, ranges = tab.drawn("objects"), tab.ranges()

    def scrolled_by_a_swipe_from(left, top):
        tab.touch(*[[(left, top - step)] for step in range(0, 100, 20)])
        return tab.main.evaluate("(main) => main.scrollTop")

    assert scrolled_by_a_swipe_from(*tab.pixel(0)) == 0
    assert tab.drawn("objects")[0, 1] > before[0, 1] + 1
    tab.press("Undo")
    assert scrolled_by_a_swipe_from(*tab.pixel_at(0.3, 3.2)) > 40
    assert (tab.drawn("objects").tolist(), tab.ranges()) == (before.tolist(), pytest.approx(ranges))


def test_a_selection_is_shared_by_plane_score_axis_and_table(new_tab):
    tab = new_tab("/?preset=one_outlier").unfold("The numbers")
    tab.verdict.scroll_into_view_if_needed()
    tab.click(tab.pixel(2, "2"))
    assert_allclose(tab.press("FFM").press("TFM").drawn("selected"), [[9, 0]])
    numbers = tab.page.locator(".ol-details")
    expect(numbers).to_contain_text("δ′ ≤ h₂ − h₁4.251.752.50✗ fails")
    expect(numbers).to_contain_text("h₂belowignoredignoredignored")
    expect(tab.page.locator(CHOSEN_ROW)).to_have_text("2")
    tab.page.locator(".ol-objects tbody tr").first.click()
    tab.settle()
    assert_allclose(tab.drawn("selected"), [[0, 0]])
    assert tab.drawn("selected", "x2")[0, 0] == 0


def test_a_selection_scrolls_the_table_and_leaves_the_toolbar_and_the_picture_in_place(new_tab):
    tab = new_tab().edit().unfold("The numbers")
    tab.verdict.scroll_into_view_if_needed()
    box = tab.page.locator(".ol-stage").bounding_box()
    tab.click(tab.pixel(30))
    assert tab.page.locator(".ol-stage").bounding_box() == box
    expect(tab.page.get_by_role("button", name="excellent")).to_be_visible()
    expect(tab.page.locator(CHOSEN_ROW)).to_have_text("30")
    table = tab.page.locator(".ol-objects .ol-scrolls").bounding_box()
    assert table["y"] < tab.page.locator(CHOSEN_ROW).bounding_box()["y"] < table["y"] + table["height"]


def test_the_table_edits_points_from_the_keyboard(new_tab):
    tab = new_tab("/?preset=disorder")
    tab.edit().page.get_by_text("Edit the points in a table").click()
    grid = tab.settle().page.locator("[class*=st-key-grid-] canvas").first
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    tab.click((box["x"] + 0.3 * box["width"], box["y"] + 50))
    for value in ("1.5", "0.5"):  # Enter moves down a row
        tab.page.keyboard.press("Enter")
        tab.page.locator(".gdg-input").fill(value)
        tab.page.keyboard.press("Enter")
        tab.settle()
    wait_until(lambda: tab.drawn("objects")[:2].tolist() == [[1.5, 1], [0.5, 3]])  # the grid reports after a pause


@pytest.mark.parametrize("route", ["/", "/lessons?lesson=margin"])
def test_the_keyboard_selects_and_moves_an_object(new_tab, route):
    tab = new_tab(route)
    before, other = tab.pixel(1), tab.pixel(0)
    tab.focus_picture()
    for key in ("n", "n", "Shift+ArrowRight", "ArrowRight", "ArrowUp"):
        tab.page.keyboard.press(key)
    assert tab.settle().pixel(1) == pytest.approx((before[0] + 30, before[1] - 5), abs=2)
    assert tab.pixel(0) == pytest.approx(other, abs=0.5)


def test_the_picture_follows_C_while_the_slider_is_held(new_tab):
    tab = new_tab()
    slider = tab.page.get_by_role("slider").bounding_box()
    for share in (0.4, 0.7):
        tab.page.mouse.move(slider["x"] + share * slider["width"], slider["y"] + slider["height"] / 2, steps=3)
        if share == 0.4:
            tab.page.mouse.down()
    expect(tab.verdict).to_contain_text("Equivalent")
    assert tab.page.url.endswith("C=1")
    tab.page.mouse.up()
    shown = tab.settle().page.locator(".ol-slider [type=text]").input_value()
    assert tab.page.url.endswith(f"C={shown}")
    assert float(shown) > 100
    expect(tab.press("Undo").verdict).to_contain_text("Disorder")
    expect(tab.page.locator(".ol-slider [type=text]")).to_have_value("1")


def test_escape_abandons_a_drag(new_tab):
    tab = new_tab("/?C=50")
    before = tab.drawn("objects")
    tab.drag(4, 3.9, 1.6, drop=False)
    expect(tab.page.locator(".legendtext", has_text="disorder")).to_be_visible()
    tab.page.keyboard.press("Escape")
    tab.page.mouse.up()
    expect(tab.settle().verdict).to_contain_text("Equivalent")
    assert (tab.drawn("objects") == before).all()


def test_a_sorted_table_is_not_scrolled_to_where_the_row_used_to_be(new_tab):
    tab = new_tab().unfold("The numbers")
    for _ in range(2):
        tab.page.locator(".ol-objects th button").first.click()
        tab.settle()
    expect(tab.page.locator(".ol-objects th").first).to_have_attribute("aria-sort", "descending")
    expect(tab.page.locator(".ol-objects td").first).to_have_text("33")
    tab.verdict.scroll_into_view_if_needed()
    tab.click(tab.pixel(30))
    expect(tab.page.locator(CHOSEN_ROW)).to_have_text("30")


def test_the_table_refuses_a_far_coordinate_where_the_user_is_looking(new_tab):
    tab = new_tab("/?preset=disorder")
    before = tab.drawn("objects")
    tab.edit().page.get_by_text("Edit the points in a table").click()
    grid = tab.settle().page.locator("[class*=st-key-grid-] canvas").first
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    tab.click((box["x"] + 0.3 * box["width"], box["y"] + 50))
    tab.page.keyboard.press("Enter")
    tab.page.locator(".gdg-input").fill("2000000000000000")
    tab.page.keyboard.press("Enter")
    expect(tab.widget("editor")).to_contain_text("coordinates must be numbers between")
    assert (tab.drawn("objects") == before).all()
