"""The app behind a real nginx that has a public name and strips its prefix, as JupyterHub's proxy does."""

import sys
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import expect

from tests import harness
from tests.browser.driver import Tab
from tests.browser.nginx import nginx
from tests.hosts.test_server import WITH_STAND_INS

PREFIX = "/user/ann/lab"
LOCATION = """
location {prefix}/ {{
  proxy_pass {url}/;
  proxy_http_version 1.1;
  proxy_set_header Upgrade $http_upgrade;
  proxy_set_header Connection upgrade;
  {host}
}}
"""


@contextmanager
def proxied(browser, folder, *flags):
    """Yields a tab and the proxy's address. Under /renamed it gives the app its own name as Host, as by default."""
    command = [sys.executable, "-c", WITH_STAND_INS, str(folder / "asked"), *flags, "--no-browser", "--port"]
    with harness.serving(command) as server:
        locations = LOCATION.format(prefix=PREFIX, url=server.url, host="proxy_set_header Host $http_host;")
        locations += LOCATION.format(prefix="/renamed", url=server.url, host="")
        with nginx(folder, locations) as port, browser.new_context() as profile:
            yield Tab(profile, f"http://{harness.PUBLIC_NAME}:{port}")
    assert not (folder / "asked").exists()


def test_without_the_flag_the_page_says_what_to_set(browser, tmp_path):
    with proxied(browser, tmp_path) as tab:
        for prefix in (PREFIX, "/renamed"):
            tab.page.goto(f"{tab.url}{prefix}/")
            expect(tab.page.locator("body")).to_contain_text(f"ordinal-lab --public-name {harness.PUBLIC_NAME}")


def test_links_keep_the_prefix_and_a_long_one_passes(browser, tmp_path):
    with proxied(browser, tmp_path, "--public-name", harness.PUBLIC_NAME) as tab:
        root = f"{tab.url}{PREFIX}/"
        tab.open(f"{PREFIX}/teach").press("Copy to my deck").unfold("Link")
        deck = tab.widget("deck-link").locator("code").inner_text()
        homework = tab.pick("task", "Set homework").widget("homework-link").locator("code").inner_text()
        expect(tab.open(homework).main).to_contain_text("Homework")
        tab.open(deck).press("QR code")
        scene = tab.page.locator("[data-testid=stPopoverBody] code").inner_text()
        assert [link.partition("?")[0] for link in (deck, homework, scene)] == [
            f"{root}lessons",
            f"{root}lessons",
            root,
        ]

        points = np.random.RandomState(0).normal(size=(500, 2)).round(9)
        table = "x,y,grade\n" + "".join(f"{x},{y},{1 + (x > 0) + (x + y > 1)}\n" for x, y in points)
        tab.open("/renamed/").pick("source", "Upload").upload("upload-file", "many.csv", table)
        tab.press("Share: not in the link").page.get_by_text("Put my data in the link").click()
        link = tab.settle().page.url
        assert len(link) > 8_192
        other = Tab(tab.page.context, tab.url).open(link)
        assert len(other.drawn("objects")) == 500
        assert len(other.press("FFM").press("TFM vs FFM", "link").reload().drawn("objects")) == 500
        assert "?" not in other.page.url
        assert other.close() == tab.close() == []
