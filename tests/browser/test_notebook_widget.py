"""The notebook's widget in a real page, with a stand-in for the kernel's connection."""

import base64

from playwright.sync_api import expect

import ordinal_lab

PAGE = '<link rel="icon" href="data:,"><div id="output" style="width: 1000px"></div>'
RENDER = """async (source) => {
  const { default: widget } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  let listener;
  const send = async (content) => {
    for (const [reply, text] of await toPython(content)) {
      listener(reply, [new DataView(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer)]);
    }
  };
  widget.render({ model: { send, on: (_, given) => (listener = given), off() {} }, el: output });
}"""


def test_the_widget_shows_the_picture_and_python_follows_its_controls(browser):
    explorer = ordinal_lab.explore()
    replies = []
    explorer.send = lambda content, buffers: replies.append([content, base64.b64encode(buffers[0]).decode()])

    def to_python(content):
        explorer._receive(content)
        return [replies.pop(0) for _ in range(len(replies))]

    with browser.new_page() as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.route("http://127.0.0.1/", lambda route: route.fulfill(content_type="text/html", body=PAGE))
        page.goto("http://127.0.0.1/")
        page.expose_function("toPython", to_python)
        page.evaluate(RENDER, explorer._esm)
        expect(page.locator(".ol-message")).to_contain_text("Disorder")
        expect(page.locator(".ol-plot .point").first).to_be_visible()
        page.get_by_role("button", name="FFM", exact=True).click()
        expect(page.locator(".ol-message")).to_contain_text("FFM:")
        page.locator("summary", has_text="The numbers").click()
        expect(page.locator(".ol-details")).to_contain_text(f"{explorer.model.objective_:.4f}")
    assert (explorer.model.strategy, faults) == ("ffm", [])
