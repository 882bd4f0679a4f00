"""A drag, an upload and a lesson across a reload, in Firefox and WebKit, on the app and on the static site."""

import json

import pytest

from tests.browser import other_browsers
from tests.browser.driver import PICTURE, PLOT, SETTLED
from tests.harness import OBJECT_PIXEL
from tests.problems import FILES, wait_until

MIDDLE_OF = """(words) => {
  const found = [...document.querySelectorAll("button, summary")]
    .find((each) => each.textContent.trim() === words && each.getClientRects().length);
  found.scrollIntoView({ block: "center" });
  const { x, y, width, height } = found.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""
PRESS = {"type": "pointerDown", "button": 0}
RELEASE = {"type": "pointerUp", "button": 0}


def move_to(pixel):
    return {"type": "pointerMove", "x": round(pixel[0]), "y": round(pixel[1]), "duration": 100}


def settle(browser):
    browser.value_of(f"({SETTLED})(['idle'])")


def press(browser, words):
    browser.use_mouse(move_to(browser.value_of(f"({MIDDLE_OF})({json.dumps(words)})")), PRESS, RELEASE)
    settle(browser)


def wait_for_text(browser, selector, words):
    text = f"document.querySelector({json.dumps(selector)})?.textContent ?? ''"
    wait_until(lambda: words in browser.value_of(text))


def count_of_objects(browser):
    traces = f"{PLOT}.data.filter((each) => each.meta.role === 'objects' && (each.xaxis ?? 'x') === 'x')"
    return browser.value_of(f"{traces}.reduce((sum, each) => sum + each.x.length, 0)")


@pytest.mark.parametrize("host", ["app", "site"])
@pytest.mark.parametrize("start", [other_browsers.firefox, other_browsers.webkit], ids=["Firefox", "WebKit"])
def test_a_drag_an_upload_and_a_lesson(start, host, request, tmp_path):
    is_site = host == "site"
    url = f"{request.getfixturevalue('www')[1]}/course/lab" if is_site else request.getfixturevalue("server").url
    verdict = f"{PICTURE} .ol-message"
    with start(tmp_path) as browser:
        browser.go(f"{url}/?C=50")
        settle(browser)
        assert "Disorder" not in browser.value_of(f"document.querySelector({json.dumps(verdict)}).textContent")
        first, last = (browser.value_of(f"({OBJECT_PIXEL})([{index}, ''])") for index in (4, 33))
        browser.use_mouse(move_to(first), PRESS, move_to([first[0] + 20, first[1]]), move_to(last))
        wait_for_text(browser, verdict, "Disorder")
        browser.use_mouse(RELEASE)
        wait_until(lambda: "scene=" in browser.value_of("location.href"))
        settle(browser)

        if is_site:
            press(browser, "Data")
        press(browser, "Upload")
        wait_for_text(browser, "body", "One row per object")
        browser.choose_file("input[type=file]", FILES / "clean.csv")
        wait_for_text(browser, "body", "In use: clean.csv")
        settle(browser)
        assert browser.value_of("document.querySelector('.ol-status').hidden")  # it has no warning about the storage
        browser.reload()
        settle(browser)
        assert count_of_objects(browser) == 24

        browser.go(f"{url}/lessons{'/' if is_site else ''}?lesson=ranks")
        settle(browser)
        press(browser, "Yes")
        wait_for_text(browser, ".ol-story", "would need two different scores")
        press(browser, "No")
        wait_for_text(browser, ".ol-story", "Right")
        browser.reload()
        wait_for_text(browser, ".ol-story", "Right")
