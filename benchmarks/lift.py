"""Time from a pointer move to the repainted lift while it is turned, beside the move of a point in the plane.

python -m benchmarks.lift
"""

from statistics import median

from playwright.sync_api import Page

from benchmarks.drag import ROUNDS, drag_times, moves
from tests.harness import VIEWPORT, chromium, serving

TARGET = 1.5


def turn_times(page: Page, url: str) -> list[float]:
    page.goto(f"{url}&lift=1")
    page.wait_for_selector(".ol-plot .main-svg")
    page.wait_for_selector(".ol-status[data-state=idle]", state="attached", timeout=90_000)
    page.wait_for_timeout(3000)
    box = page.locator(".ol-plot").bounding_box()
    assert box is not None
    start = box["x"] + 20, box["y"] + box["height"] / 2
    page.mouse.move(*start)
    page.mouse.down()
    times = moves(page, *start)
    page.mouse.up()
    return times


def main() -> None:
    print("| kernel | a turn | a move of a point | ratio | target |\n|---|---|---|---|---|")
    with serving() as app, chromium() as browser:
        page = browser.new_page(viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]})
        for kernel in ("linear", "rbf"):
            url = f"{app.url}/?n=200&ranks=5&strategy=ffm&kernel={kernel}"
            turns: list[float] = []
            drags: list[float] = []
            for _ in range(ROUNDS):
                turns += turn_times(page, url)
                drags += drag_times(page, url)
            turn, drag = median(turns), median(drags)
            print(f"| {kernel} | {turn:.0f} ms | {drag:.0f} ms | {turn / drag:.2f}× | {TARGET:g}× |")


if __name__ == "__main__":
    main()
