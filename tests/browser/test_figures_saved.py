"""A saved figure has its own size, whatever the window."""

from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image


def saved(tab, *choices, kind="SVG", chart=0):
    tab.edit().page.get_by_role("button", name="Save…").nth(chart).press("Enter")
    dialog = tab.page.get_by_role("dialog", name="Save the figure")
    for choice in choices:
        dialog.get_by_label(choice, exact=True).click()
    with tab.page.expect_download() as started:
        dialog.get_by_role("button", name=kind).click()
    tab.page.keyboard.press("Escape")
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def test_sizes_panels_captions_and_names(new_tab):
    tab = new_tab("/?preset=crossing&C=10")
    name, wide = saved(tab, kind="PNG")
    assert (name, Image.open(BytesIO(wide)).size) == ("crossed-thresholds-tfm-c-10-violated-slide.png", (1920, 1080))
    assert saved(tab.resize(390, 664), kind="PNG")[1] == wide
    whole = saved(tab)[1].decode()
    assert all(words in whole for words in ("hours of reading", "score f(x)", "TFM, C = 10.", "on TFM: violated"))
    name, part = saved(tab, "Column of text", "score axis", "With a caption")
    assert name == "crossed-thresholds-tfm-c-10-violated-score-axis-column-no-caption.svg"
    assert [words in part.decode() for words in ('width="504"', "score f(x)", "hours of", "C = 10")] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    "path",
    ["/compare", "/worked", "/lessons", "/multiclass", "/ranking", "/sequences", "/experiments?verdicts_draws=20"],
)
def test_every_chart_of_a_page_can_be_saved(new_tab, path):
    tab = new_tab(path)
    files = dict(saved(tab, chart=i) for i in range(tab.page.locator(".ol-chart").count()))
    assert len(files) == tab.page.locator(".ol-plot").count() > 0
    assert all(b'width="1280" height="720"' in content and b"<text" in content for content in files.values())


def test_a_saved_slide_keeps_its_bands_and_tells_the_support_objects_apart(new_tab):
    _, content = saved(new_tab("/lessons?lesson=dual&part=7"))
    svg = "{http://www.w3.org/2000/svg}"
    shapes = {}
    for group in ElementTree.fromstring(content).iter(f"{svg}g"):
        if group.get("class") == "traces":
            shapes[group.find(f"{svg}text").text] = group.find(f".//{svg}path[@class='scatterpts']")
    assert "A" in shapes["support, on margin"].get("d")  # an arc
    assert "A" not in shapes["support, shifted"].get("d")
    assert content.count(b"fill: rgb(112, 126, 150)") == 3  # the band in each panel, and the legend's symbol
