"""The exported site, served from a subfolder by nginx."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ordinal_lab.hosts.static.export import export
from ordinal_lab.state.presets import PRESETS
from tests import harness
from tests.browser.driver import start_python
from tests.hosts.test_export import names_in
from tests.outcomes import outcomes
from tests.problems import CASES, ROOT, random_problem

LESSON = """title = "{title}"
[[steps]]
title = "Step"
text = "Look at the two bands."
scene = "preset=disorder"
"""
IN_PYTHON = """([source, problems]) => {
  const hasScipy = python.pyimport("ordinal_core.solvers.lapack").HAS_SCIPY;
  return [hasScipy, python.runPython(`${source}\\noutcomes`)(problems)];
}"""


def test_the_sites_python_comes_as_bytecode(www):
    wanted = {"code.bin": "ordinal_lab/text.pyc", "libraries.bin": "numpy/__init__.pyc", "python_stdlib.zip": "abc.pyc"}
    site = www[0] / "course" / "lab"
    for archive, module in wanted.items():
        names = names_in(next(site.rglob(archive)))
        assert module in names
        assert [name for name in names if name.endswith(".py")] == []
    assert sum(path.stat().st_size for path in site.rglob("*")) < 30e6


def test_a_drag_flips_the_verdict_and_the_work_survives(visit):
    tab = visit().open("/?C=50")
    expect(tab.verdict).not_to_contain_text("Disorder")
    tab.drag(4, 3.9, 1.6, drop=False)
    expect(tab.verdict).to_contain_text("Disorder")
    tab.page.mouse.up()
    expect(tab.settle().reload().verdict).to_contain_text("Disorder")
    tab.site_menu("Share")
    assert "embed=1" in tab.page.get_by_label("To embed it").input_value()
    scene = tab.download("Save scene file")
    expect(tab.press("TFM vs FFM", "link").verdict).to_contain_text("TFM is not FFM")
    expect(tab.press("Work it out", "link").press("Work out a small scene").main).to_contain_text("Theorem 3")
    tab.press("Playground", "link")
    opener = tab.site_menu("Share").get_by_label("Open a scene file")
    for content, words in ((scene[:40], "damaged or cut short"), (b"a,y\n1,2\n", "not a scene file")):
        opener.set_input_files({"name": "other.json", "mimeType": "application/json", "buffer": content})
        expect(tab.page.locator(".site-notice")).to_contain_text(words)
    opener.set_input_files({"name": "scene.json", "mimeType": "application/json", "buffer": scene})
    expect(tab.page.locator(".site-notice")).to_be_hidden()
    assert len(tab.settle().drawn("objects")) == len(PRESETS["crossing"].load().ranks)


def test_kernels_written_presets_and_what_the_site_lacks(visit):
    tab = visit().open("/?preset=tips&kernel=rbf")
    assert len(tab.drawn("objects")) == len(PRESETS["tips"].load().ranks)
    tab.site_menu("Model").get_by_role("button", name="Linear").click()
    expect(tab.page).not_to_have_url(tab.url + "/?preset=tips&kernel=rbf")
    expect(tab.open("/?solver=cvxopt").page.locator("body")).to_contain_text("needs cvxopt, which is not installed")
    tab.page.goto(f"{tab.url}/experiments?verdicts_draws=20")
    expect(tab.page.locator("body")).to_contain_text("“Experiments” needs the full app")


def test_a_lesson_is_finished_on_a_phone_and_handed_in(visit):
    tab = visit(has_touch=True, viewport={"width": 390, "height": 664}).open("/lessons/?lesson=ranks&homework=ranks")
    expect(tab.page.locator(".ol-stage")).to_be_in_viewport(ratio=1)
    tab.press("No").press("Next").page.get_by_label("Your answer").fill("6.13")
    expect(tab.press("Check").reload().main).to_contain_text("Right: 6.13")
    tab.press("Next").page.touchscreen.tap(*tab.pixel_at(0.3, 3.6))
    start, end = tab.settle().pixel(21), tab.pixel_at(2.7, 2.0)
    tab.touch([start], [((start[0] + end[0]) / 2, start[1])], [end])
    expect(tab.page.locator(".ol-story")).to_contain_text("✓ Complete")
    tab.press("Homework").page.get_by_label("Your name").press_sequentially("Zoë")
    assert json.loads(tab.download("Download my hand-in"))["student"]["student"] == "Zoë"


def test_a_phone_shows_all_pages_and_both_errors_without_scrolling_sideways(visit):
    tab = visit(has_touch=True, is_mobile=True, viewport={"width": 390, "height": 664}).open("/")
    assert tab.page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [390, 390]
    expect(tab.page.get_by_role("link", name="Teach")).to_be_in_viewport(ratio=1)
    expect(tab.page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport(ratio=1)
    first, second = (line.bounding_box() for line in tab.page.locator(".ol-errors p").all())
    assert first["x"] == second["x"]
    box = tab.page.get_by_label("price of slack: type a value")
    for C in ("1000", "0.001", "1000000"):
        box.fill(C)
        box.blur()
        expect(tab.settle().page).to_have_url(re.compile(f"C={C}|C=1e"))
        assert box.evaluate("(box) => box.scrollWidth <= box.clientWidth"), C


def test_an_embedded_scene_is_live_and_alone(visit, www):
    frame = '<iframe src="lab/?C=50&embed=1" width="900" height="640" style="position: absolute; inset: 0; border: 0">'
    (www[0] / "course" / "notes.html").write_text(f'<link rel="icon" href="data:,">{frame}</iframe>')
    page = visit("/course").page
    page.goto(f"{www[1]}/course/notes.html")
    inner = page.frame_locator("iframe")
    expect(inner.locator(".ol-status")).to_have_attribute("data-state", "idle", timeout=90_000)
    expect(inner.locator("header")).to_be_hidden()
    expect(inner.locator(".ol-message")).not_to_contain_text("Disorder")
    left, top = harness.object_pixel(page.frames[1], 4)
    page.mouse.move(left, top)
    page.mouse.down()
    page.mouse.move(*harness.object_pixel(page.frames[1], len(PRESETS["crossing"].load().ranks) - 1), steps=6)
    page.mouse.up()
    expect(inner.locator(".ol-message")).to_contain_text("Disorder")


def test_a_new_export_is_picked_up_and_the_rest_comes_from_the_cache(visit, www, tmp_path):
    tab, asked = visit("/again", is_new=True), []
    for title in ("First title", "Second title"):
        (tmp_path / "own.toml").write_text(LESSON.format(title=title), encoding="utf-8")
        export(www[0] / "again", tmp_path)
        expect(tab.open("/lessons/?lesson=own").main).to_contain_text(title)
        script = "performance.getEntriesByType('resource').find(({ name }) => name.includes('plotly')).transferSize"
        asked.append(tab.page.evaluate(script))
    assert asked[0] > 1_000_000
    assert asked[1] < 1000


@pytest.mark.parametrize(
    "missing",
    [
        "site.json",
        "plotly-gl2d.min.js",
        "libraries.bin",
        "pyodide.asm.js",
        "pyodide.asm.wasm",
        "python_stdlib.zip",
        "engine-worker.js",
    ],
)
def test_a_missing_file_gets_a_message(visit, www, missing):
    shutil.copytree(www[0] / "course" / "lab", www[0] / f"no-{missing}", ignore=shutil.ignore_patterns(missing))
    tab = visit(f"/no-{missing}")
    tab.page.goto(tab.url + "/")
    expect(tab.page.locator("body")).to_contain_text("copy the whole folder again")


def test_a_disk_and_an_old_browser_get_a_message(visit, www):
    tab = visit()
    tab.page.goto(Path(www[0], "course", "lab", "index.html").as_uri())
    expect(tab.page.locator("body")).to_contain_text("will not run this site from a disk")
    tab.page.add_init_script("delete window.WebAssembly")
    tab.page.goto(tab.url + "/")
    expect(tab.page.locator("body")).to_contain_text("This browser cannot run")


def test_the_browser_gives_the_native_results(visit):
    problems = [
        (case["X"], case["y"], strategy, case["C"], None, None)
        for case in CASES.values()
        for strategy in ("tfm", "ffm")
    ]
    for seed in range(200):
        X, y, C, weights = random_problem(seed, grid=seed % 2 == 1)
        kernel = [None, None, ("rbf", 0.5, 3, 0.0), None, ("poly", 0.5, 2, 1.0)][seed % 5]
        problems.append((X.tolist(), y.tolist(), ("tfm", "auto", "ffm")[seed // 2 % 3], C, weights.tolist(), kernel))
    tab, sent = visit(), json.dumps(problems)
    start_python(tab.page, tab.url)
    has_scipy, answer = tab.page.evaluate(IN_PYTHON, [(ROOT / "tests" / "outcomes.py").read_text("utf-8"), sent])
    assert not has_scipy
    for number, (theirs, ours) in enumerate(zip(json.loads(answer), json.loads(outcomes(sent)), strict=True)):
        assert theirs == [pytest.approx(ours[0], rel=1e-9, abs=1e-12), *ours[1:]], number


def test_the_lift_the_climb_and_a_what_if_work_without_a_server(visit):
    tab = visit().open("/?lift=1&kernel=rbf")
    assert len(tab.drawn("surface")) > 100
    tab.site_menu("Model").get_by_label("Climb the dual").check()
    tab.page.keyboard.press("Escape")
    expect(tab.settle().press("Next").verdict).to_contain_text("Step 1 of")
    tab.press("What if…").page.get_by_role("button", name="Add an outlier").click()
    expect(tab.settle().page.locator(".ol-note").first).to_contain_text("Added an outlier")
    tab.site_menu("Share")
    assert json.loads(tab.download("Model JSON"))["format"] == "ordinal-lab model"
