import pytest

from benchmarks import harness
from tests.browser.driver import Tab


@pytest.fixture(scope="session")
def browser():
    if harness.chromium_path() is None:
        pytest.skip("Chromium is not on PATH; install it, or name it in the CHROMIUM variable")
    with harness.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with harness.serving() as running:
        yield running


@pytest.fixture
def new_tab(browser, server):
    """Opens tabs, each in a browser context of its own. None may crash or reach outside."""
    tabs = []

    def make(path="/", url=server.url, jobs=True, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1].open(path, jobs)

    yield make
    for tab in tabs:
        faults = tab.faults + tab.page.locator("[data-testid=stException]").all_inner_texts()
        tab.page.context.close()
        assert faults == []
