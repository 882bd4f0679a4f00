"""Each thing that stage/static/plotly-internals.js takes from Plotly. Run these before allowing a newer Plotly."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.harness import ROOT

STAGE = ROOT / "ordinal_lab" / "stage" / "static"
INTERNALS = STAGE / "plotly-internals.js"
PAGE = """<body style="margin: 0"><div class="ol-stage"><div class="ol-plot ol-own-ticks"></div></div>
<script src="plotly.min.js"></script>"""
DRAW = """(type) => Plotly.react(plot, [
    { type, mode: "markers", x: [5], y: [2] },
    { type: "scatter", mode: "markers", x: [1], y: [1], xaxis: "x2", yaxis: "y2" },
  ], {
    width: 600, height: 400, margin: { l: 50, r: 50, t: 40, b: 60 }, showlegend: false, dragmode: "pan",
    plot_bgcolor: "pink",
    xaxis: { range: [0, 10], domain: [0, 0.4] }, yaxis: { range: [0, 4] },
    xaxis2: { range: [0, 2], domain: [0.6, 1], fixedrange: true, anchor: "y2" }, yaxis2: { anchor: "x2" },
  }).then(() => null)"""
MIDDLE_OF_FIRST_PANEL = (150, 190)


@pytest.fixture
def page(browser):
    """Open a page that has only Plotly, an empty `plot`, and the module under test as `internals`."""
    page = browser.new_page()
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    page.route("**/", lambda route: route.fulfill(content_type="text/html", body=PAGE))
    page.route(
        "**/plotly.min.js", lambda route: route.fulfill(path=plotly, content_type="text/javascript; charset=utf-8")
    )
    page.route("**/internals.js", lambda route: route.fulfill(path=INTERNALS, content_type="text/javascript"))
    page.goto("http://stage.invalid/")
    page.evaluate("""async () => {
      window.plot = document.querySelector(".ol-plot");
      window.internals = await import("./internals.js");
      internals.addPlotlyStyle();
    }""")
    yield page
    page.close()


def test_a_plot_is_drawn_from_its_first_figure_until_it_is_purged(page):
    assert page.evaluate("[internals.isDrawn(plot), internals.drawnXAxes(plot)]") == [False, []]
    page.evaluate(DRAW, "scatter")
    assert page.evaluate("internals.isDrawn(plot)")
    assert page.evaluate("internals.drawnSize(plot)") == [600, 400]
    assert sorted(page.evaluate("internals.drawnXAxes(plot)")) == ["xaxis", "xaxis2"]
    page.evaluate("Plotly.purge(plot) && null")
    assert not page.evaluate("internals.isDrawn(plot)")


def test_an_axis_gives_its_pixels_and_follows_a_pan(page):
    page.evaluate(DRAW, "scatter")

    def axis(name):
        return page.evaluate("(name) => internals.drawnAxis(plot, name)", name)

    assert axis("xaxis") == {"start": 50, "length": 200, "range": [0, 10], "isFixed": False}
    assert axis("yaxis") == {"start": 40, "length": 300, "range": [0, 4], "isFixed": False}
    assert axis("xaxis2") == {"start": 350, "length": 200, "range": [0, 2], "isFixed": True}
    page.mouse.move(200, 100)
    page.mouse.down()
    page.mouse.move(100, 100, steps=3)
    page.mouse.up()
    assert axis("xaxis")["range"] == pytest.approx([5, 15])


def test_the_quick_search_finds_the_same_arrays_as_plotlys_own(page):
    draw = """async () => {
      const pair = [1, 2];
      await Plotly.newPlot(plot, [
        { x: new Float64Array(pair), y: pair, mode: "lines", fill: "toself", meta: { thresholds: pair } },
        { x: pair, y: pair, mode: "markers+text", text: ["a", "b"], customdata: pair, hovertext: ["a", "b"],
          marker: { size: pair, line: { width: 1 } } },
        { x: pair, y: pair, type: "bar" },
      ]);
      return plot._fullData.map((trace) => trace._arrayAttrs.toSorted());
    }"""
    expected = page.evaluate(draw)
    page.evaluate("internals.speedUpPlotly()")
    assert page.evaluate(draw) == expected
    assert "marker.size" in expected[1]
    page.evaluate("void (Plotly.PlotSchema.findArrayAttributes = () => ['replaced'])")
    assert page.evaluate(draw)[0] == ["replaced"]  # so Plotly does call the function that was put there


def test_the_hover_text_can_be_hidden(page):
    page.evaluate(DRAW, "scatter")
    page.mouse.move(*MIDDLE_OF_FIRST_PANEL)
    expect(page.locator(".hoverlayer .hovertext")).to_have_count(1)
    page.evaluate("internals.hideHoverText(plot)")
    expect(page.locator(".hoverlayer .hovertext")).to_have_count(0)


def test_while_the_painter_draws_plotly_shows_only_its_axes(page):
    page.evaluate(DRAW, "scatter")
    replaced = [page.locator(selector).first for selector in (".point", ".x2tick text")]
    for element in replaced:
        expect(element).to_be_visible()
    page.evaluate("plot.parentElement.classList.add('ol-live')")
    for element in replaced:
        expect(element).to_be_hidden()
    expect(page.locator(".xtick text").first).to_be_visible()


def test_a_crowd_lies_beneath_a_transparent_figure(page):
    page.evaluate(DRAW, "scattergl")
    expect(page.locator(".main-svg").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.locator(".bglayer")).to_have_css("display", "none")
    expect(page.locator(".gl-container .gl-canvas-context")).to_have_css("filter", "opacity(0.999)")


def test_the_stage_chooses_the_cursor_over_a_panel(page):
    page.evaluate(DRAW, "scatter")
    page.evaluate("plot.parentElement.dataset.cursor = 'grab'")
    cursor = page.evaluate("([x, y]) => getComputedStyle(document.elementFromPoint(x, y)).cursor", [100, 100])
    assert cursor == "grab"


def test_no_other_file_reaches_into_plotly():
    private = re.compile(
        r"\._(full[A-Z]|offset|length)|Plotly\.Fx|PlotSchema|main-svg|nsewdrag|scatterlayer|hoverlayer"
    )
    sources = [path for path in (ROOT / "ordinal_lab").rglob("*") if path.suffix in (".js", ".css")]
    assert [path for path in sources if private.search(path.read_text())] == [INTERNALS]
