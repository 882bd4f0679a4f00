"""Time from a pointer move to repainted hyperplanes, beside a component that only echoes the move.

The same is timed for a move of the slider for C, beside the move of a point.

python -m benchmarks.drag
"""

import sys
from itertools import cycle, islice
from statistics import median

from playwright.sync_api import Page

from tests.harness import VIEWPORT, chromium, object_pixel, serving

ECHO = (sys.executable, "-m", "streamlit", "run", "benchmarks/echo_app.py", "--server.headless=true", "--server.port")
SLIDER_TARGET = 1.5
TARGETS = {200: 1.5, 5000: 3}
ROUNDS = 3
MOVES = 40
WARM_UP = 5

# The clock runs from the event's own time stamp until the frame that shows the answer has been rendered.
ARM = """() => { window.latency = new Promise((done) => {
  addEventListener("pointermove", ({ timeStamp }) => addEventListener("ordinal-lab-drawn",
    () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp))), { once: true }),
  { once: true, capture: true });
}); }"""

# An object of the lowest rank that these moves take across its margin, so that the model must change.
CROSSING = """() => {
  const { x, customdata } = document.querySelector(".ol-plot").data.find((t) => t.meta.role === "objects" && t.xaxis);
  return customdata[x.indexOf(x.toSorted((one, other) => one - other)[x.length >> 2])];
}"""
WATCH = """() => { window.seen = new Set(); addEventListener("ordinal-lab-drawn", ({ detail }) => {
  const { x, y } = detail.figure.data.find((t) => t.meta.role === "hyperplanes");
  seen.add([...x, ...y].map((value) => value?.toFixed(9)).join());
}); }"""


def moves(page: Page, left: float, top: float) -> list[float]:
    """Time a series of small pointer moves that starts at this pixel."""
    return timed(page, [(left + 8 + 2 * step, top + 8 + step % 7) for step in range(MOVES + WARM_UP)])


def timed(page: Page, places: list[tuple[float, float]]) -> list[float]:
    """Move the pointer to each place, and return the milliseconds until each repaint, without the warm-up."""
    times = []
    for step, place in enumerate(places):
        page.evaluate(ARM)
        page.mouse.move(*place)
        times.append(page.evaluate("window.latency"))
        page.wait_for_timeout(40 + step % 17)  # out of step with the frames
    return times[WARM_UP:]


def echo_times(page: Page, url: str) -> list[float]:
    page.goto(url)
    page.wait_for_selector("#pad")
    page.wait_for_timeout(1000)
    return moves(page, 500, 300)


def drag_times(page: Page, url: str) -> list[float]:
    """Open the scene, drag a point across its margin, and time each move."""
    page.goto(url)
    page.wait_for_selector(".ol-plot .main-svg")
    page.wait_for_selector(".ol-status[data-state=idle]", state="attached", timeout=90_000)
    page.wait_for_timeout(3000)
    start = object_pixel(page, page.evaluate(CROSSING))
    page.evaluate(WATCH)
    page.mouse.move(*start)
    page.mouse.down()
    times = moves(page, *start)
    if page.evaluate("seen.size") < 2:
        raise SystemExit("The hyperplanes did not follow the drag.")
    page.mouse.up()
    return times


def slider_times(page: Page) -> list[float]:
    """Time moves of the slider to and fro between C = 0.01 and C = 100, a step at a time."""
    page.wait_for_timeout(3000)
    slider = page.get_by_role("slider", name="price of slack")
    box = slider.bounding_box()
    last = int(slider.get_attribute("max") or 0)
    assert box is not None
    steps = islice(cycle([*range(17, 25), *range(23, 7, -1), *range(9, 17)]), MOVES + WARM_UP)
    places = [(box["x"] + 8 + (box["width"] - 16) * step / last, box["y"] + box["height"] / 2) for step in (16, *steps)]
    page.mouse.move(*places[0])
    page.mouse.down()
    times = timed(page, places[1:])
    page.mouse.up()
    return times


def main() -> None:
    scenes = [(size, strategy) for size in TARGETS for strategy in ("tfm", "ffm")]
    echo: list[float] = []
    drags: dict[tuple[int, str], list[float]] = {scene: [] for scene in scenes}
    slides: dict[tuple[int, str], list[float]] = {scene: [] for scene in scenes}
    with serving() as app, serving(ECHO) as peer, chromium() as browser:
        page = browser.new_page(viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]})
        for _ in range(ROUNDS):
            echo += echo_times(page, peer.url)
            for size, strategy in scenes:
                drags[size, strategy] += drag_times(page, f"{app.url}/?n={size}&ranks=5&strategy={strategy}")
                slides[size, strategy] += slider_times(page)
    print("| points | strategy | median | echo | ratio | target |\n|---|---|---|---|---|---|")
    for (size, strategy), times in drags.items():
        ours, theirs = median(times), median(echo)
        timing = f"{ours:.0f} ms | {theirs:.0f} ms | {ours / theirs:.2f}× | {TARGETS[size]:g}×"
        print(f"| {size:,} | {strategy.upper()} | {timing} |")
    print("\n| points | strategy | a move of C | of a point | ratio | target |\n|---|---|---|---|---|---|")
    for (size, strategy), times in slides.items():
        ours, theirs = median(times), median(drags[size, strategy])
        timing = f"{ours:.0f} ms | {theirs:.0f} ms | {ours / theirs:.2f}× | {SLIDER_TARGET:g}×"
        print(f"| {size:,} | {strategy.upper()} | {timing} |")


if __name__ == "__main__":
    main()
