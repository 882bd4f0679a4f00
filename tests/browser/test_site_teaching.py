"""Teach on the static site, under a public name."""

import json

from playwright.sync_api import expect

from tests.features.stories.students import handed_in
from tests.features.stories.test_decks import MARKUP
from tests.harness import PUBLIC_NAME


def test_homework_and_a_deck_go_out_by_the_sites_own_links_and_hand_ins_come_back(visit):
    teacher = visit(host=PUBLIC_NAME).open("/teach/?task=homework")
    teacher.page.get_by_label("What ranks are for").check()
    link = teacher.settle().page.locator("#homework-link input").input_value()
    assert link.startswith(f"{teacher.url}/lessons/?homework=disorder,theorem,why&")
    expect(teacher.main).not_to_contain_text("Only this computer")

    student = visit(host=PUBLIC_NAME).open(link)
    student.press("Next").press("All four").press("Homework").page.get_by_label("Your name").press_sequentially("Zoë")
    own = student.download("Download my hand-in")
    assert json.loads(own)["student"]["student"] == "Zoë"
    files = {"own.json": own, "cut.json": own[:50], "other.json": handed_in(1).content}
    uploads = [{"name": name, "mimeType": "application/json", "buffer": content} for name, content in files.items()]
    teacher.press("Collect hand-ins").page.get_by_label("Drop the students' files").set_input_files(uploads)
    expect(teacher.main).to_contain_text("2 students")
    expect(teacher.main).to_contain_text("'cut.json'")
    assert "Zoë".encode() in teacher.settle().download("Download CSV")

    teacher.press("Playground", "link").site_menu("Share")
    teacher.press("Add to my deck").press("Teach", "link").press("Lectures and decks")
    teacher.page.get_by_label("Caption").fill(MARKUP)
    teacher.page.keyboard.press("Enter")
    link = teacher.settle().unfold("Link").page.locator("#deck-link input").input_value()
    expect(student.open(link).page.locator(".ol-body")).to_have_text(MARKUP.replace("$y$", "y"))
    student.site_menu("QR code")
    expect(student.page.get_by_role("img", name="A QR code")).to_be_visible()
    assert student.page.locator("#room-link input").input_value().startswith(f"{teacher.url}/?preset=crossing")
    expect(teacher.press("Show").page.locator(".ol-body")).to_have_text(MARKUP.replace("$y$", "y"))
