"""The exported site beside the Streamlit app: the first picture, the time until a drag is answered, and a drag.

python -m benchmarks.site
"""

import tempfile
import zlib
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext

from benchmarks.drag import drag_times
from ordinal_lab.hosts.static.export import export
from tests.harness import FILES, VIEWPORT, chromium, serving

ROUNDS = 5
# Both clocks start with the navigation. The site is live once Python has answered.
CLOCKS = """window.times = Promise.all([
  new Promise((done) => addEventListener("ordinal-lab-drawn",
    () => requestAnimationFrame(() => setTimeout(() => done(performance.now()))), { once: true })),
  new Promise((done) => setInterval(() => document.querySelector(".ol-plot .main-svg")
    && ["idle", "working"].includes(document.querySelector(".ol-status")?.dataset.state)
    && done(performance.now()), 25)),
])"""


def visit(profile: BrowserContext, url: str) -> list[float]:
    """Open the page, and return the milliseconds until the first picture and until Python has answered."""
    page = profile.new_page()
    page.add_init_script(CLOCKS)
    page.goto(url, wait_until="commit")
    times: list[float] = page.evaluate("window.times")
    page.close()
    return times


def main() -> None:
    times: dict[tuple[str, str], list[float]] = {}
    requested: set[str] = set()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        size = export(folder)
        with serving() as app, serving(FILES, folder) as site, chromium() as browser:
            visit(browser.new_context(), app.url)  # so that the server has imported everything
            for _ in range(ROUNDS):
                for host, url in (("site", site.url), ("app", app.url)):
                    profile = browser.new_context(viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]})
                    profile.on("request", lambda request: requested.add(request.url))
                    for kind in ("first visit", "later visit"):
                        for what, taken in zip(("picture", "live"), visit(profile, url), strict=True):
                            times.setdefault((f"{what}, {kind}", host), []).append(taken)
                    drags = drag_times(profile.new_page(), f"{url}/?n=200&ranks=5&strategy=tfm")
                    times.setdefault(("a drag, 200 points", host), []).extend(drags)
                    profile.close()
        paths = {urlsplit(url).path[1:] or "index.html" for url in requested if url.startswith(site.url)}
        sent = [(folder / path).read_bytes() for path in paths if (folder / path).is_file()]
    print("| | site | app | ratio |\n|---|---|---|---|")
    for row in dict.fromkeys(row for row, _ in times):
        ours, theirs = median(times[row, "site"]), median(times[row, "app"])
        print(f"| {row} | {ours:,.0f} ms | {theirs:,.0f} ms | {ours / theirs:.2f}× |")
    plain = sum(len(content) for content in sent)
    packed = sum(len(zlib.compress(content)) for content in sent)
    print(f"\nFolder: {size / 1e6:.1f} MB. Sent: {plain / 1e6:.1f} MB, or {packed / 1e6:.1f} MB with gzip.")


if __name__ == "__main__":
    main()
