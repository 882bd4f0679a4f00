"""What-ifs, the errors and the losses, as a student uses them."""

from playwright.sync_api import expect


def test_a_student_cures_the_disorder_and_the_cure_survives_a_reload_and_undo(new_tab):
    tab = new_tab()
    errors = tab.page.get_by_role("group", name="Errors")
    expect(errors).to_contain_text("Wrong rank 12%, on new data 15%")
    tab.press("What if…").press("good + excellent Equivalent")
    expect(tab.page.get_by_role("dialog", name="What if")).to_be_hidden()
    expect(tab.verdict).to_contain_text("Equivalent")
    expect(errors).to_contain_text("Wrong rank 3%")
    expect(tab.page.locator(".ol-note")).to_be_in_viewport(ratio=1)
    expect(tab.press("What if…").reload().page.locator(".ol-note")).to_contain_text("Merged")
    assert len(tab.drawn("ghost")) == 6
    expect(tab.press("Undo").verdict).to_contain_text("Disorder")
    assert len(tab.drawn("ghost")) == 0

    tab.click(tab.pixel(17)).press("Its loss")
    expect(tab.verdict).to_contain_text("(18) fails")
    tab.drag(17, 2.0, 1.6, drop=False)
    expect(tab.verdict).to_contain_text("both charge it")
    tab.page.mouse.up()
    tab.settle().press("Close").unfold("The errors at every C")
    chart = tab.page.locator(".ol-details .nsewdrag").last
    chart.evaluate("chart => chart.scrollIntoView({ block: 'center' })")
    tab.settle()
    box = chart.bounding_box()
    tab.click((box["x"] + box["width"] - 3, box["y"] + 20))
    assert "C=10000" in tab.page.url


def test_on_a_phone_a_note_can_be_moved_off_the_plane(new_tab):
    tab = new_tab(has_touch=True).resize(390, 664).open("/?preset=crossing&what_if=outlier")
    note = tab.page.locator(".ol-note").first
    expect(note).to_be_in_viewport(ratio=1)
    expect(tab.press("Move the notes below the picture").page.locator(".ol-note").first).not_to_be_in_viewport()
    expect(note).to_contain_text("Added an outlier")
    tab.press("What if…").page.get_by_role("button", name="good + excellent").click()
    expect(note).to_contain_text("Merged")
    expect(note).to_be_in_viewport(ratio=1)
