"""The screen is calm: few controls at rest, the picture near the top, and nothing that does not apply."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PICTURE

PHONE = 390, 664
# Everything on the whole page that can be pressed, typed into or unfolded, but for the navigation and the sidebar's
# own handle. The arrow of a drop-down list counts as part of it.
CONTROLS = """() => [...document.querySelectorAll("button, input, select, textarea, summary, a[href], [role=slider]")]
  .filter((each) => each.checkVisibility({ visibilityProperty: true }) && each.getBoundingClientRect().width > 1)
  .filter((each) => !each.closest("header, [data-testid=stSidebarHeader]"))
  .filter((each) => !each.matches("[data-testid=stSelectbox] button"))
  .map((each) => each.ariaLabel || each.innerText)"""


def plane_box(tab):
    return tab.page.locator(f"{PICTURE} .nsewdrag").first.bounding_box()


@pytest.mark.parametrize("route", ["/", "/compare", "/worked"])
def test_a_laptop_shows_few_controls_and_the_sources(new_tab, route):
    tab = new_tab(route)
    controls = tab.page.evaluate(CONTROLS)
    assert 10 < len(controls) <= (22 if route == "/compare" else 20), controls  # that page has two lists of methods
    for source in ("Generate", "Upload"):
        expect(tab.sidebar.get_by_text(source, exact=True)).to_be_in_viewport(ratio=1)


def test_on_a_laptop_the_plane_starts_near_the_top_under_one_sentence(new_tab):
    tab = new_tab()
    plane = plane_box(tab)
    assert plane["y"] <= 200
    assert plane["y"] + plane["height"] <= 768
    assert re.fullmatch(r"[^.\d]+\.", tab.verdict.inner_text().strip())
    expect(tab.page.locator(".ol-controls button[aria-pressed]")).to_have_text(["TFM", "FFM"])
    expect(tab.page.locator(".ol-grid")).to_be_hidden()
    expect(tab.press("Show why").page.locator(".ol-grid")).to_contain_text("6 to 2")


@pytest.mark.parametrize("route", ["/", "/worked"])
def test_a_phones_first_screen_has_the_verdict_the_whole_plane_the_strategy_and_C(new_tab, route):
    tab = new_tab(has_touch=True).resize(*PHONE).open(route)
    for part in (tab.verdict, tab.page.get_by_role("button", name="FFM", exact=True), tab.page.get_by_role("slider")):
        expect(part).to_be_in_viewport(ratio=1)
    plane = plane_box(tab)
    assert plane["y"] + plane["height"] <= tab.page.locator(".ol-controls").bounding_box()["y"]
    assert plane["x"] + plane["width"] <= PHONE[0]


def test_on_a_phone_the_worked_solution_gets_the_screen(new_tab):
    tab = new_tab(has_touch=True).resize(*PHONE).open("/worked")
    tab.page.locator(".ol-sheet section").nth(2).evaluate("section => section.scrollIntoView()")
    expect(tab.settle().page.locator(f"{PICTURE} .ol-stage")).not_to_be_in_viewport()


@pytest.mark.parametrize("route", ["/", "/worked"])
def test_two_ranks_are_a_plain_svm(new_tab, route):
    tab = new_tab(f"{route}?generator=blobs&ranks=2&n=6").unfold("Model").unfold("Layers")
    if route == "/":
        tab.unfold("The numbers").press("Show the forces")
    text = tab.main.inner_text() + tab.sidebar.inner_text()
    assert re.findall(r"TFM\b(?! vs)|Theorem 3|Strategy|Disorder", text) == []


def test_a_click_explains_an_object_and_shades_nothing(new_tab):
    tab = new_tab()
    tab.click(tab.pixel(22))
    expect(tab.page.locator(".ol-hint")).to_contain_text("Object 22, “good”")
    expect(tab.page.locator(".ol-hint")).to_be_in_viewport(ratio=1)
    assert len(tab.drawn("map")) == 0


def test_a_row_of_the_causes_lights_its_object(new_tab):
    tab = new_tab("/compare").resize(1366, 1400).unfold("The cause")
    row = tab.page.locator(".ol-objects tbody tr").nth(1)
    row.hover()
    box = tab.page.locator(".ol-light").first.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert middle == pytest.approx(tab.pixel(int(row.locator("td").first.inner_text())), abs=1.5)
