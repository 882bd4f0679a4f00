"""A browser tab, used as a person would use it."""

from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from tests.harness import object_pixel

expect.set_options(timeout=30_000)
PICTURE = ":is(.st-key-picture, .site-chart)"
PLOT = f"document.querySelector('{PICTURE} .ol-plot')"

# The host and the stage are both at rest, every chart is drawn and nothing moves, for three frames in a row.
SETTLED = """async (states) => {
  const isSettled = () => document.querySelector("[data-test-script-state=notRunning], main[data-route]")
    && states.includes(document.querySelector(".ol-status")?.dataset.state)
    && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]")
    && [...document.querySelectorAll(".st-key-picture, .ol-chart:not(.site-chart [hidden])")]
      .every((each) => each.querySelector(".main-svg"));
  let before;
  const isStill = () => {
    const { scrollTop, scrollHeight } = document.querySelector("[data-testid=stMain]") ?? {};
    const isAnimated = document.getAnimations().some(({ playState }) => playState === "running");
    return before === (before = `${scrollTop} ${scrollHeight}`) && !(isAnimated && states.length === 1);
  };
  const end = performance.now() + 60000;
  for (let calm = 0; calm < 3; calm = isStill() && isSettled() ? calm + 1 : 0) {
    if (performance.now() > end) throw new Error(`Not settled: ${document.querySelector(".ol-status")?.outerHTML}`);
    // Asking for frames costs the processor's time, which the page needs while it is busy.
    await new Promise((done) => (isSettled() ? requestAnimationFrame(() => setTimeout(done)) : setTimeout(done, 25)));
  }
}"""


def keyed(key):
    """The selector of a Streamlit element, whose key may end in a random part."""
    return f':is(.st-key-{key}, [class*="st-key-{key}--"])'


def clear_storage(profile, url):
    """Erase what a site has stored in a shared profile, or a deck or an answer would reach the next test."""
    session = profile.new_cdp_session(profile.pages[0])
    origin = "/".join(url.split("/")[:3])
    session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage,indexeddb"})
    session.detach()


def start_python(page, site_url):
    """Start the static site's Python as the variable `python`, on a page that runs nothing else."""
    page.goto(f"{site_url}/data/")
    page.evaluate("""async () => {
      const site = await (await fetch("../site.json")).json(), at = (path) => new URL(`../${path}/`, location).href;
      const { startPython } = await import(`${at(site.app)}python.js`);
      window.python = (await startPython({ app: at(site.app), runtime: at(site.runtime) }, () => {})).python;
    }""")


class Tab:
    def __init__(self, context, url):
        self.url, self.faults = url, []
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._watch)
        self.verdict = self.page.locator(f"{PICTURE} .ol-message")
        self.status = self.page.locator(".ol-status")
        self.sidebar = self.page.locator("[data-testid=stSidebar]")
        self.main = self.page.locator("[data-testid=stMain], main[data-route]")

    def _watch(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.url):
            self.faults.append(f"outside request: {request.url}")

    def close(self):
        """Returns all that went wrong in the tab."""
        faults = self.faults + self.page.locator("[data-testid=stException]").all_inner_texts()
        self.page.close()
        return faults

    def open(self, path, jobs=True):
        self.page.goto(path if path.startswith("http") else self.url + path)
        return self.settle(jobs)

    def reload(self):
        self.page.reload()
        return self.settle()

    def widget(self, key):
        return self.page.locator(keyed(key))

    def settle(self, jobs=True):
        """Wait until the page has caught up with all that was done to it, and with `jobs` until they have ended."""
        self.page.evaluate(SETTLED, ["idle"] if jobs else ["idle", "working"])
        return self

    def press(self, name, role="button", jobs=True):
        self.page.get_by_role(role, name=name, exact=True).first.click()
        return self.settle(jobs)

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()
        return self.settle()

    def site_menu(self, title):
        """Open one of the static site's menus, and return the page."""
        self.page.keyboard.press("Escape")
        self.page.locator(".site-menus > details > summary", has_text=title).click()
        return self.settle().page

    def edit(self):
        """Open the tools for adding, erasing and zooming, unless they are open."""
        closed = self.page.get_by_role("button", name="Edit", exact=True, pressed=False)
        if closed.count():
            closed.click()
        return self.settle()

    def focus_picture(self):
        """Reach the picture with the Tab key, from the last button before it."""
        self.page.locator(f"{PICTURE} :is(.ol-at-rest, .ol-toolbar) button:enabled").last.focus()
        self.page.keyboard.press("Tab")
        return self

    def pick(self, key, option):
        self.widget(key).get_by_text(option, exact=True).click()
        return self.settle()

    def choose(self, key, option):
        box = self.page.locator(f"{keyed(key)} input")
        box.click()
        box.fill(option[:40])
        self.page.get_by_role("option", name=option, exact=True).click()
        if self.page.get_by_role("listbox").count():
            self.page.keyboard.press("Escape")
        return self.settle()

    def upload(self, key, name, content, jobs=True):
        content = content.encode() if isinstance(content, str) else content
        own = next(name for name in self.widget(key).get_attribute("class").split() if name.startswith("st-key-"))
        with self.page.expect_response(
            lambda response: "upload_file" in response.url and response.request.method == "PUT"
        ):
            self.page.locator(f"{keyed(key)} input[type=file]").set_input_files(
                {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            )
        # A new, empty uploader takes its place once the server has the file.
        expect(self.page.locator(f".{own}")).to_have_count(0)
        return self.settle(jobs)

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return Path(started.value.path()).read_bytes()

    def pixel(self, index, axis=""):
        return object_pixel(self.page, index, axis)

    def pixel_at(self, x, y, plot=PLOT):
        return self.page.evaluate(
            f"""([x, y]) => {{ const plot = {plot}, box = plot.getBoundingClientRect(), axes = plot._fullLayout;
            const along = (axis, value) => axis._offset + axis.d2p(value);
            return [box.left + along(axes.xaxis, x), box.top + along(axes.yaxis, y)]; }}""",
            [x, y],
        )

    def click(self, pixel):
        self.page.mouse.click(*pixel)
        return self.settle()

    def drag(self, index, x, y, drop=True):
        self.page.mouse.move(*self.pixel(index))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel_at(x, y), steps=6)
        if drop:
            self.page.mouse.up()
            self.settle()

    def touch(self, *steps):
        """Each step gives the places of all fingers."""
        session = self.page.context.new_cdp_session(self.page)
        for kind, places in zip(["Start", *["Move"] * (len(steps) - 1), "End"], [*steps, []], strict=True):
            touches = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)]
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        return self.settle()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        return self.settle()

    def drawn(self, role, axis="x"):
        """The (x, y) of everything drawn in that role, without the gaps."""
        points = self.page.evaluate(
            f"""([role, axis]) => {PLOT}.data.filter((t) => t.meta.role === role && (t.xaxis ?? "x") === axis)
            .flatMap((t) => Array.from(t.x, (x, i) => [x, t.y[i]]))""",
            [role, axis],
        )
        points = np.array(points, dtype=float).reshape(-1, 2)
        return points[~np.isnan(points[:, 0])]

    def ranges(self):
        return self.page.evaluate(f"[...{PLOT}._fullLayout.xaxis.range, ...{PLOT}._fullLayout.yaxis.range]")
