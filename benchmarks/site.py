"""The exported site beside an earlier commit's site and the Streamlit app: its first picture, its start, and a drag.

python -m benchmarks.site [COMMIT]
"""

import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Browser, BrowserContext

from benchmarks.drag import drag_times
from benchmarks.earlier import RELEASE, checked_out
from ordinal_lab.hosts.static.export import export
from tests.harness import FILES, VIEWPORT, chromium, serving

ROUNDS = 5
IDLE_PERCENT = 15
# Both clocks start with the navigation. The site is live once Python has answered.
CLOCKS = """window.times = Promise.all([
  new Promise((done) => addEventListener("ordinal-lab-drawn",
    () => requestAnimationFrame(() => setTimeout(() => done(performance.now()))), { once: true })),
  new Promise((done) => setInterval(() => document.querySelector(".ol-plot .main-svg")
    && ["idle", "working"].includes(document.querySelector(".ol-status")?.dataset.state)
    && done(performance.now()), 25)),
])"""


def wait_until_idle() -> None:
    """Let the last visit's jobs and workers end, for at most 10 s. They would slow down the next host's start."""
    for _ in range(40):
        if psutil.cpu_percent(0.25) < IDLE_PERCENT:
            return


def visit(profile: BrowserContext, url: str) -> list[float]:
    """Open the page, and return the milliseconds until the first picture and until Python has answered."""
    page = profile.new_page()
    page.add_init_script(CLOCKS)
    wait_until_idle()
    page.goto(url, wait_until="commit")
    times: list[float] = page.evaluate("window.times")
    page.close()
    return times


def requested_addresses(browser: Browser, url: str) -> set[str]:
    """Return what a first visit fetches. Listening to requests takes time, so this visit is not among the timed."""
    requested: set[str] = set()
    with browser.new_context() as profile:
        profile.on("request", lambda request: requested.add(request.url))
        visit(profile, url)
    return {each for each in requested if each.startswith(url)}


def measure(browser: Browser, urls: dict[str, str]) -> dict[tuple[str, str], list[float]]:
    """Visit the hosts in turn, and return the times by row and host."""
    times: dict[tuple[str, str], list[float]] = {}
    visit(browser.new_context(), urls["app"])  # so that the server has imported everything
    for _ in range(ROUNDS):
        for host, url in urls.items():
            profile = browser.new_context(viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]})
            for kind in ("first visit", "later visit"):
                for what, taken in zip(("picture", "live"), visit(profile, url), strict=True):
                    times.setdefault((f"{what}, {kind}", host), []).append(taken)
            lesson = visit(profile, f"{url}/lessons{'' if host == 'app' else '/'}?lesson=ranks")
            times.setdefault(("live, a lesson", host), []).append(lesson[1])
            drags = drag_times(profile.new_page(), f"{url}/?n=200&ranks=5&strategy=tfm")
            times.setdefault(("a drag, 200 points", host), []).extend(drags)
            profile.close()
    return times


def main() -> None:
    commit = sys.argv[1] if len(sys.argv) > 1 else RELEASE
    with tempfile.TemporaryDirectory() as name, checked_out(commit) as earlier:
        folder = Path(name)
        size = export(folder)
        command = [sys.executable, "-m", "ordinal_lab", "export", "site"]
        subprocess.run(command, cwd=earlier, check=True, stdout=subprocess.DEVNULL)
        with (
            serving() as app,
            serving(FILES, folder) as site,
            serving(FILES, earlier / "site") as earlier_site,
            chromium() as browser,
        ):
            requested = requested_addresses(browser, site.url)
            times = measure(browser, {"site": site.url, commit: earlier_site.url, "app": app.url})
        paths = {urlsplit(url).path[1:] or "index.html" for url in requested}
        sent = [(folder / path).read_bytes() for path in paths if (folder / path).is_file()]
    print(f"| | site | site of {commit} | ratio | app | ratio |\n|---|---|---|---|---|---|")
    for row in dict.fromkeys(row for row, _ in times):
        ours = median(times[row, "site"])
        peers = [median(times[row, host]) for host in (commit, "app")]
        cells = [f"{theirs:,.0f} ms | {ours / theirs:.2f}×" for theirs in peers]
        print(f"| {row} | {ours:,.0f} ms | {' | '.join(cells)} |")
    plain = sum(len(content) for content in sent)
    packed = sum(len(zlib.compress(content)) for content in sent)
    print(f"\nFolder: {size / 1e6:.1f} MB. Sent: {plain / 1e6:.1f} MB, or {packed / 1e6:.1f} MB with gzip.")


if __name__ == "__main__":
    main()
