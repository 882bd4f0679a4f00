from functools import cache

import pytest

from tests import harness
from tests.browser.driver import Tab, clear_storage

# A test's page lives for seconds, so optimising its WebAssembly and tidying its memory cost more than they save.
SHORT_LIVED = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering --no-flush-bytecode --min-semi-space-size=32"


@pytest.fixture(scope="session")
def browser():
    if harness.chromium_path() is None:
        pytest.skip("Chromium is not on PATH; install it, or name it in the CHROMIUM variable")
    with harness.chromium(SHORT_LIVED) as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with harness.serving() as running:
        yield running


@pytest.fixture(scope="session")
def profile(browser, server):
    """Gives one browser profile for each set of options.

    Compiling Streamlit's and Plotly's scripts is over half the cost of opening a page. So a profile's tabs share one
    process, which an idle tab keeps alive. Tests of races between tabs make their own profiles in `browser`.
    """
    with harness.launch(browser.browser_type, SHORT_LIVED, "--process-per-site") as sharing:

        @cache
        def made(**options):
            width, height = harness.VIEWPORT
            options = {"reduced_motion": "reduce"} | options  # a test of the lines' motion asks for it
            context = sharing.new_context(viewport={"width": width, "height": height}, **options)
            context.grant_permissions(["clipboard-read", "clipboard-write"])
            context.new_page().goto(f"{server.url}/_stcore/health")
            return context

        yield made


@pytest.fixture
def new_tab(profile, server):
    """Opens tabs, each with work of its own. None may crash or reach outside."""
    tabs = []

    def make(path="/", url=server.url, jobs=True, **options):
        tabs.append(Tab(profile(**options), url))
        return tabs[-1].open(path, jobs)

    yield make
    profiles = {(tab.page.context, tab.url) for tab in tabs}
    faults = [fault for tab in tabs for fault in tab.close()]
    for context, url in profiles:
        clear_storage(context, url)
    assert faults == []
