from functools import cache

import pytest

from ordinal_lab.hosts.static.export import export
from tests import harness
from tests.browser.driver import Tab, clear_storage, start_python
from tests.browser.nginx import nginx

# A test's page lives for seconds, so optimising its scripts and tidying its memory cost more than they save.
# Parsing scripts as they arrive would repeat, for each tab, what its process has compiled already.
SHORT_LIVED_PAGES = (
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --min-semi-space-size=32 --no-script-streaming "
    "--single-threaded-gc --initial-old-space-size=500"
)
# Optimised WebAssembly pays only where later tabs reuse it.
SHORT_LIVED_PROCESSES = f"{SHORT_LIVED_PAGES} --no-wasm-tier-up --no-wasm-dynamic-tiering"


@pytest.fixture(scope="session")
def browser():
    if harness.chromium_path() is None:
        pytest.skip("Chromium is not on PATH; install it, or name it in the CHROMIUM variable")
    with harness.chromium(SHORT_LIVED_PROCESSES) as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with harness.serving() as running:
        yield running


@pytest.fixture(scope="session")
def www(tmp_path_factory, browser):
    """A folder that has the exported site in course/lab, and the address at which nginx serves it."""
    folder = tmp_path_factory.mktemp("www")
    export(folder / "course" / "lab")
    with nginx(folder, f"root {folder};") as port:
        yield folder, f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session")
def profile(browser, server):
    """Gives one browser profile for each set of options.

    Compiling Streamlit's and Plotly's scripts is over half the cost of opening a page. So a profile's tabs share one
    process, which an idle tab keeps alive. Tests of races between tabs make their own profiles in `browser`.
    """
    with harness.launch(browser.browser_type, SHORT_LIVED_PAGES, "--process-per-site") as sharing:

        @cache
        def made(**options):
            width, height = harness.VIEWPORT
            context = sharing.new_context(
                viewport={"width": width, "height": height}, reduced_motion="reduce", **options
            )
            context.grant_permissions(["clipboard-read", "clipboard-write"])
            context.new_page().goto(f"{server.url}/_stcore/health")
            return context

        yield made


@pytest.fixture
def new_tab(profile, server):
    """Opens tabs, each with work of its own. None may crash or reach outside."""
    tabs = []

    def make(path="/", url=server.url, jobs=True, color_scheme=None, reduced_motion=None, **options):
        tabs.append(Tab(profile(**options), url))
        tabs[-1].page.emulate_media(color_scheme=color_scheme, reduced_motion=reduced_motion)
        return tabs[-1].open(path, jobs)

    yield make
    profiles = {(tab.page.context, tab.url) for tab in tabs}
    faults = [fault for tab in tabs for fault in tab.close()]
    for context, url in profiles:
        clear_storage(context, url)
    assert faults == []


@pytest.fixture(scope="session")
def site_profile(profile, www):
    """The shared profile, with a Python in an idle tab. Its process then compiles the site's WebAssembly only once."""
    start_python(profile().new_page(), f"{www[1]}/course/lab")
    return profile()


@pytest.fixture
def visit(browser, www, request):
    """Opens the static site, for visitors who have stored nothing. None may crash, or ask for anything elsewhere.

    A test's first visitor uses the shared profile, unless it has options or needs a profile that `is_new`.
    """
    tabs = []
    own_profiles = []

    def make(folder="/course/lab", host="127.0.0.1", is_new=False, **options):
        if tabs or is_new or options:
            chosen = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
            own_profiles.append(chosen)
        else:
            chosen = request.getfixturevalue("site_profile")
        tabs.append(Tab(chosen, www[1].replace("127.0.0.1", host) + folder))
        return tabs[-1]

    yield make
    faults = [fault for tab in tabs for fault in tab.faults]
    for tab in tabs:
        if tab.page.context in own_profiles:
            tab.page.context.close()
        else:
            tab.page.close()
            clear_storage(tab.page.context, tab.url)
    assert faults == []
