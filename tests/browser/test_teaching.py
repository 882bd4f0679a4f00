import re

from playwright.sync_api import expect


def test_the_first_lesson_from_start_to_end(new_tab):
    tab = new_tab("/lessons")
    challenge = tab.page.locator(".st-key-challenge")
    tab.drag(0, 3.1, 2.35)
    expect(challenge).to_contain_text("Not yet")
    tab.drag(1, 3.7, 2.9)
    expect(challenge).to_contain_text("Solved")
    yours = tab.verdict.inner_text()
    tab.press("Next")
    expect(tab.main).to_contain_text("The pink line is the best there is")
    assert tab.verdict.inner_text() == yours
    tab.press("Next").press("It gets narrower")
    expect(tab.main).to_contain_text("Not quite")
    expect(tab.main).to_contain_text("Lesson complete")
    assert tab.page.url.endswith("/lessons?lesson=margin&part=3")
    expect(new_tab(tab.page.url).main).to_contain_text("The price of slack")
    expect(tab.press("Next lesson").main).to_contain_text("One direction, many thresholds")


def test_an_experiment_stops_goes_on_downloads_and_opens_a_cell(new_tab):
    tab = new_tab("/experiments?verdicts_draws=20")
    assert tab.download("Download CSV").count(b"\n") == 361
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
