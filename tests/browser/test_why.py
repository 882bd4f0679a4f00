"""The tug of war, the track of C, the verdict map and the worked solution, by mouse, finger and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PLOT

PHONE = 390, 664
RECORD = """() => { window.frames_ = []; const note = () => {
  const chart = document.querySelector(".ol-chart");
  if (chart.matches(".ol-gliding")) frames_.push(getComputedStyle(chart.querySelector(".ol-message p")).visibility);
  requestAnimationFrame(note); }; note(); }"""


def on_score_axis(tab, score, row):
    return tab.page.evaluate(
        f"""([x, y]) => {{ const box = {PLOT}.getBoundingClientRect(), {{ xaxis2, yaxis2 }} = {PLOT}._fullLayout;
        return [box.left + xaxis2._offset + xaxis2.l2p(x), box.top + yaxis2._offset + yaxis2.l2p(y)]; }}""",
        [score, row],
    )


def test_a_threshold_is_chosen_by_its_name_pulled_and_let_go(new_tab):
    tab = new_tab()
    tab.click(on_score_axis(tab, 6.41, 1.5))
    expect(tab.verdict).to_contain_text("h₂ listens only to “fair” and “good”")
    tab.page.mouse.move(*on_score_axis(tab, 6.41, 0))
    tab.page.mouse.down()
    tab.page.mouse.move(*on_score_axis(tab, 5.95, 0), steps=4)
    expect(tab.verdict).to_contain_text("it is pushed up, 6 to 2")
    tab.page.mouse.up()
    expect(tab.verdict).to_contain_text("3 to 3")
    assert tab.settle().drawn("chosen", "x2")[0, 0] == pytest.approx(6.41, abs=0.01)
    expect(tab.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert len(tab.click(tab.pixel_at(1, 3)).drawn("objects")) == 34
    expect(tab.press("Add the ignored").reload().verdict).to_contain_text("slides from 6.41 to 5.90")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_lines_glide_with_no_verdict_unless_the_reader_prefers_stillness(new_tab, motion):
    tab = new_tab("/?threshold=2", reduced_motion=motion)
    tab.page.evaluate(RECORD)
    expect(tab.press("Turn to FFM").verdict).to_contain_text("turns by 9.2°")
    assert set(tab.page.evaluate("frames_")) == (set() if motion == "reduce" else {"hidden"})


@pytest.mark.parametrize("route", ["/", "/compare"])
def test_the_tug_of_war_by_keyboard(new_tab, route):
    tab = new_tab(route)
    tab.page.get_by_role("button", name="Show why").press("Enter")
    tab.settle().sidebar.get_by_title("Show what pushes h₃ under TFM").press("Enter")
    expect(tab.settle().verdict).to_contain_text("h₃ listens only to")
    for _ in range(4):
        tab.page.get_by_role("slider", name="Pull h₃").press("ArrowRight")
    expect(tab.verdict).to_contain_text("h₃ held at 5.89: it is pushed down")
    tab.page.keyboard.press("Escape")
    expect(tab.verdict).to_contain_text("h₃ listens only to")


def test_a_finger_pulls_a_threshold_on_a_phone(new_tab):
    tab = new_tab("/", has_touch=True).resize(*PHONE)
    assert tab.pixel(22)[1] < PHONE[1] - 90
    tab.page.get_by_role("button", name="Show why").tap()
    scrolled = tab.settle().main.evaluate("main => main.scrollTop")
    expect(tab.verdict).to_be_in_viewport(ratio=1)
    assert on_score_axis(tab, 6.41, 0.5)[1] < PHONE[1] - 90
    tab.settle().page.evaluate(
        "addEventListener('ordinal-lab-drawn', () => window.said ||= /held "
        "at.*/.exec(document.querySelector('.ol-message').innerText)?.[0])"
    )
    tab.touch(*([on_score_axis(tab, score, 1.5)] for score in (6.41, 6.0, 5.8, 5.6, 5.4, 5.2, 5.0, 4.8)))
    assert "pushed up" in tab.page.evaluate("said")
    assert tab.main.evaluate("main => main.scrollTop") == scrolled
    expect(tab.verdict).to_contain_text("3 to 3")


def test_C_is_typed_played_and_clicked_in_its_narrowest_band(new_tab):
    tab = new_tab("/?preset=thin_middle&C=0.1")
    band = tab.page.locator(".ol-bands [data-verdict=violated]").bounding_box()
    tab.click((band["x"] + band["width"] / 2, band["y"] + 4))
    expect(tab.verdict).to_contain_text("Violated")
    box = tab.page.get_by_role("textbox", name="type a value")
    for text, words, value in (("0.25", "Disorder", "0.25"), ("lots", "C must be a number from", "0.25")):
        box.fill(text)
        box.press("Enter")
        expect(tab.settle().main).to_contain_text(words)
        expect(box).to_have_value(value)
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.verdict).to_contain_text("Equivalent")
    expect(tab.page.get_by_role("button", name="Play")).to_be_visible()
    assert float(box.input_value()) > 1


def test_the_map_stays_under_a_drag_and_tells_the_truth(new_tab):
    tab = new_tab("/?preset=crossing&C=10")
    assert len(tab.click(tab.pixel(22)).drawn("map")) == 0
    tab.press("Verdict map")
    expect(tab.main).to_contain_text(re.compile(r"sampled at [\d,]+ places\. No single move of it helps"))
    shading = tab.drawn("map")
    tab.drag(22, 1.5, 3)
    expect(tab.verdict).to_contain_text("Disorder")
    assert (tab.drawn("map") == shading).all()
    assert len(tab.press("Verdict map").drawn("map")) == 0


def test_a_term_lights_its_object_and_the_solution_follows_a_drag(new_tab):
    tab = new_tab("/worked")
    light, step = tab.page.locator(".ol-light"), tab.page.locator(".ol-sheet section", has_text="The direction")

    def is_on(index):
        box = light.bounding_box()
        return (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx(tab.pixel(index), abs=1.5)

    step.locator('[data-objects="2"]').first.hover()
    assert is_on(2)
    expect(light).to_be_in_viewport()
    tab.page.mouse.move(0, 0)
    step.press("ArrowRight")
    assert is_on(0)
    before = step.inner_text()
    tab.drag(3, 3.5, 2)
    assert step.inner_text() != before
    assert rb"\subsection*{8. Theorem 3}" in tab.press("Share").download("LaTeX solution")


def test_a_drawing_is_named_and_its_ranks_renamed_and_removed(new_tab):
    tab = new_tab().pick("source", "Draw")
    for rank, x in (("low", 1), ("high", 4)):
        tab.page.get_by_title(f"A click on empty space adds: {rank}").click()
        tab.click(tab.pixel_at(x, 2))
    for label, name in (("Name", "Wines"), ("Name of rank 3", "superb")):
        tab.sidebar.get_by_label(label, exact=True).fill(name)
        tab.page.keyboard.press("Enter")
        tab.settle()
    tab.widget("remove-rank-1").get_by_role("button").click()
    other = new_tab(tab.settle().page.url)
    expect(other.page.locator(".legend2 .legend2text")).to_have_text(["low", "superb"])
    expect(other.sidebar.get_by_label("Name", exact=True)).to_have_value("Wines")


def test_long_survey_answers_are_written_in_full(new_tab):
    answers = [
        "Strongly disagree",
        "Somewhat disagree",
        "Neither agree nor disagree",
        "Somewhat agree",
        "Strongly agree",
    ]
    table = "a,b,answer\n" + "".join(f"{i},{i * 7 % 5},{answers[i // 4]}\n" for i in range(20))
    tab = new_tab().pick("source", "Upload").upload("upload-file", "survey.csv", table)
    for size in ((1366, 768), PHONE):
        tab.resize(*size)
        assert [text.replace("<br>", " ") for text in tab.page.evaluate(f"{PLOT}.layout.yaxis2.ticktext")] == answers
        expect(tab.page.locator(".legend2 .legend2text")).to_have_text(answers)
