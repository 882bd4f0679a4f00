import json
import re
from itertools import pairwise

from playwright.sync_api import expect

from ordinal_lab.features.stories.grading import grade
from ordinal_lab.state.files import File
from tests import harness
from tests.browser.driver import Tab
from tests.features.stories.students import handed_in
from tests.features.stories.test_decks import MARKUP


def fill(tab, key, text):
    tab.widget(key).locator("input").fill(text)
    tab.page.keyboard.press("Enter")
    return tab.settle()


def test_a_deck_is_built_opened_in_a_new_browser_and_played_by_keys_alone(new_tab, browser):
    tab = new_tab("/?preset=disorder").press("Share").press("Add to my deck")
    tab.page.keyboard.press("Escape")
    tab.press("TFM vs FFM", "link").press("Share").press("Add to my deck (1)")
    tab.page.keyboard.press("Escape")
    tab.press("Teach", "link")
    fill(tab, "caption-1", MARKUP).pick("hold-1", "Verdict").widget("earlier-1").get_by_role("button").click()
    expect(tab.settle().widget("caption-0").locator("input")).to_have_value(MARKUP)
    later = new_tab("/teach")
    link = later.unfold("Link").widget("deck-link").locator("code").inner_text()

    room = Tab(browser.new_context(viewport={"width": 1920, "height": 1080}), tab.url).open(link)
    caption = room.page.locator(".ol-body")
    expect(caption).to_have_text(MARKUP.replace("$y$", "y"))
    expect(room.page.locator(".ol-stage")).to_be_in_viewport(ratio=1)
    expect(room.page.locator("[data-testid=stHeader]")).to_be_hidden()
    expect(room.verdict).to_contain_text("what do you expect?")
    for key, words in [
        ("PageDown", "TFM is not FFM"),
        ("Space", "have crossed"),
        ("ArrowLeft", "what do you expect?"),
        ("ArrowRight", "TFM is not FFM"),
        ("PageUp", "what do you expect?"),
        ("ArrowDown", "TFM is not FFM"),
    ]:
        room.page.keyboard.press(key)
        expect(room.settle().verdict).to_contain_text(words)
        if key == "Space":
            expect(room.page.locator(".ol-stage")).to_contain_text("2.40")  # h₁ of the second slide's scene
    room.drag(3, 3.5, 2)
    room.page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("Disorder from four objects, C = 0.5")
    expect(room.press("QR code").page.get_by_text("Only this computer can reach the app")).to_be_visible()
    assert room.close() == []


def test_a_lesson_is_finished_on_a_phone_across_a_reload(new_tab):
    tab = new_tab("/lessons", has_touch=True).resize(390, 664).open("/lessons?lesson=ranks")
    story = tab.page.locator(".ol-story")
    picture = tab.page.locator(".ol-stage")
    expect(picture).to_be_in_viewport(ratio=1)
    expect(tab.press("Yes").main).to_contain_text("would need two different scores")
    tab.press("No").press("Next").page.get_by_label("Your answer").fill("6.13")
    expect(tab.press("Check").reload().main).to_contain_text("Right: 6.13")
    tab.main.evaluate("main => main.scrollTop = 9999")
    expect(picture).to_be_in_viewport(ratio=1)
    tab.press("Next").page.touchscreen.tap(*tab.pixel_at(0.3, 3.6))
    assert len(tab.settle().drawn("objects")) == 34
    start = tab.pixel(21)
    end = tab.pixel_at(2.7, 2.0)
    tab.touch([start], [((start[0] + end[0]) / 2, start[1])], [end])
    expect(story).to_contain_text("✓ Complete")
    expect(
        new_tab("/lessons", has_touch=True).press("Contents").page.locator(".ol-entry", has_text="two ranks")
    ).to_contain_text("✓")
    tab.press("Contents").press("Start again").press("Ask every task anew?")
    expect(tab.page.get_by_role("button", name="Yes", exact=True)).to_be_enabled()


def test_homework_goes_out_by_link_and_comes_back_as_files(new_tab):
    teacher = new_tab("/teach?task=homework").pick("set_lessons", "What ranks are for")
    link = teacher.widget("homework-link").locator("code").inner_text()
    assert "homework=disorder,theorem,why&" in link  # in the order in which they were chosen
    student = new_tab(link)
    student.press("Next").press("All four").press("Homework").page.get_by_label("Your name").press_sequentially("Zoë")
    own = student.download("Download my hand-in")
    assert json.loads(own)["student"]["student"] == "Zoë"
    files = {"own.json": own, "cut.json": own[:50], **{f"{i}.json": handed_in(i).content for i in range(3)}}
    uploads = [{"name": name, "mimeType": "application/json", "buffer": content} for name, content in files.items()]
    teacher.pick("task", "Collect hand-ins").page.locator("input[type=file]").set_input_files(uploads)
    for words in ("4 students", "'cut.json' was left out", "All four"):
        expect(teacher.main).to_contain_text(words)
    assert "Zoë".encode() in teacher.settle().download("Download CSV")


def test_a_reveal_is_recorded_and_earlier_homework_can_be_handed_in_after_a_second_link(new_tab):
    tab = new_tab("/lessons?homework=ranks,why").press("Present").press("Stop presenting").press("Present")
    tab.press("Reveal (recorded)")
    expect(tab.press("Stop presenting").main).to_contain_text("Answer: No")
    expect(tab.press("Next").press("Next").press("Next lesson").main).to_contain_text("Thirty-four students")
    later = new_tab("/lessons?homework=dual")
    expect(later.main).to_contain_text("earlier homework")
    later.press("Homework").page.get_by_role("button", name="From two ranks to four ·").click()
    later.settle().press("Homework").page.get_by_label("Your name").fill("Zoë")
    [student] = grade((File("", later.download("Download my hand-in")),)).students
    assert (student.marks[0].story, student.marks[0].result) == ("From two ranks to four", "shown")


def test_a_server_that_the_room_can_reach_gives_a_code_for_the_scene(new_tab):
    command = (*harness.APP[:-1], "--host", "127.0.0.2", "--port")
    with harness.serving(command, host="127.0.0.2") as server:
        tab = new_tab("/lessons?lesson=lecture&part=16&present=1", url=server.url).press("QR code")
        menu = tab.page.locator("[data-testid=stPopoverBody]")
        expect(menu.locator("img")).to_be_visible()
        expect(new_tab(menu.locator("code").inner_text(), url=server.url).verdict).to_contain_text("h₂ listens only to")


def test_an_experiment_stops_goes_on_downloads_and_opens_a_cell(new_tab):
    tab = new_tab("/experiments?verdicts_draws=20")
    assert tab.download("Download CSV").count(b"\n") == 361
    labels = tab.resize(390, 664).widget("verdict-map").locator(".textpoint").all()
    boxes = sorted((box["y"], box["x"], box["width"]) for box in (label.bounding_box() for label in labels))
    assert len(boxes) == 18
    assert all(y < next_y or x + width < next_x for (y, x, width), (next_y, next_x, _) in pairwise(boxes))
    tab.resize(*harness.VIEWPORT)
    tab.widget("verdicts_draws").locator("[role=slider], input").first.press("End")
    counts = [0]
    for _ in range(2):
        expect(tab.widget("draws")).to_contain_text(re.compile(rf"So far: (?!{counts[-1]:,} )[\d,]+ of 54,000"))
        said = re.search(r"Stopped after ([\d,]+) ", tab.press("Stop").widget("draws").inner_text())
        counts.append(int(said[1].replace(",", "")))
        rows = tab.download("Download CSV").splitlines()[1:]
        assert len(rows) == len(set(rows)) == counts[-1] > counts[-2]
        tab.press("Go on", jobs=False)
    assert "verdicts_draws=3000" in tab.press("Stop").page.url
    tab.click(tab.pixel_at(3, 1, "document.querySelector('.st-key-verdict-map .ol-plot')"))
    expect(tab.verdict).to_contain_text("Violated")
    assert "noise=0.3" in tab.settle().page.url
