"""The lift and the dual's climb, by mouse, finger and keys."""

from playwright.sync_api import expect


def test_the_lift_turns_by_mouse_and_keys_and_an_object_can_be_dragged_on_it(new_tab):
    tab = new_tab("/?lift=1")
    mouse = tab.page.mouse
    left, top = tab.pixel_at(-1.5, -0.9)
    mouse.move(left, top)
    mouse.down()
    mouse.move(left + 100, top - 25, steps=4)
    mouse.up()
    assert "tilt=70&angle=20" in tab.settle().page.url
    tab.page.keyboard.press("ArrowRight")
    assert "angle=26" in tab.settle().page.url

    before = tab.drawn("objects")
    tab.drag(0, 0.9, 0.3)
    expect(tab.page.get_by_role("group", name="Errors")).not_to_contain_text("Wrong rank 12%")
    assert (tab.reload().drawn("objects") != before).any()
    assert (tab.press("Undo").drawn("objects") == before).all()
    assert len(tab.press("Close the lift").drawn("surface")) == 0


def test_a_finger_turns_the_lift(new_tab):
    tab = new_tab("/?lift=1", has_touch=True).resize(390, 664)
    tab.page.locator(".ol-plot").scroll_into_view_if_needed()
    left, top = tab.pixel_at(-1.5, 0.9)
    assert "angle=0" in tab.touch([(left, top)], [(left + 25, top)], [(left + 50, top)]).page.url


def test_a_student_steps_through_the_dual_and_sets_a_multiplier(new_tab):
    tab = new_tab("/?dual=0").press("Next")
    expect(tab.verdict).to_contain_text("Step 1 of 9")
    tab.click(tab.pixel(12)).page.get_by_role("slider", name="λ of object 12").press("End")
    expect(tab.settle().reload().verdict).to_contain_text("Your step 1")
