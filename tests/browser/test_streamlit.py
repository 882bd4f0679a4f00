"""What hosts/streamlit/static/internals.js relies on in Streamlit's page. test_store.py tests the dialog's closing."""

import pytest
from playwright.sync_api import expect

from ordinal_lab.hosts.streamlit import assets

LOAD = f"async () => {{ window.internals = await import('/{assets.url_paths()[assets.HOST]}/internals.js'); }}"


@pytest.fixture
def tab(new_tab):
    opened = new_tab(color_scheme="light")
    opened.page.evaluate(LOAD)
    return opened


def test_the_theme_is_read_and_its_change_is_heard(tab):
    assert tab.page.evaluate("internals.theme()") == "light"
    tab.page.evaluate("internals.onThemeChange(() => (window.heard = internals.theme()), new AbortController().signal)")
    tab.page.emulate_media(color_scheme="dark")
    tab.page.wait_for_function("window.heard === 'dark'")


def test_a_running_script_is_noticed(tab):
    assert not tab.page.evaluate("internals.isScriptRunning()")
    tab.page.evaluate(
        """new MutationObserver(() => (window.wasRunning ||= internals.isScriptRunning()))
        .observe(document.body, { attributes: true, subtree: true })"""
    )
    assert tab.pick("source", "Generate").page.evaluate("wasRunning")


def test_every_link_to_a_page_is_known_as_one(tab):
    tab.page.get_by_text("Beyond ranks").first.click()
    for name in ("TFM vs FFM", "Start here", "Sequences"):
        assert tab.page.get_by_text(name).first.evaluate("link => internals.isPageLink(link)"), name
    assert not tab.verdict.evaluate("verdict => internals.isPageLink(verdict)")
    tab.page.keyboard.press("Escape")
    tab.resize(390, 664)
    assert tab.sidebar.get_by_text("TFM vs FFM").evaluate("link => internals.isPageLink(link)")


def test_the_page_is_scrolled_to_its_top(tab):
    tab.page.get_by_text("The numbers").scroll_into_view_if_needed()
    expect(tab.unfold("The numbers").page.locator(".ol-objects")).to_be_visible()
    tab.page.locator(".ol-objects").scroll_into_view_if_needed()
    expect(tab.verdict).not_to_be_in_viewport()
    tab.page.evaluate("internals.scrollToTop()")
    expect(tab.verdict).to_be_in_viewport()


def test_the_scripts_are_served_for_the_browser_to_keep(tab):
    for folder, name in ((assets.STAGE, "stage.js"), (assets.PLOTLY, "plotly.min.js")):
        headers = tab.page.request.get(f"{tab.url}/{assets.url_paths()[folder]}/{name}").headers
        assert "immutable" in headers["cache-control"]
        assert headers["content-type"].startswith("text/javascript")
