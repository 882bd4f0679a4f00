"""A lecturer's deck may hold steps of the installed lessons, and formulas."""

from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest

from ordinal_lab.features.stories.catalogue import built_in
from ordinal_lab.features.stories.prose import with_formulas
from ordinal_lab.features.stories.slides import story_of
from ordinal_lab.features.stories.story import SETTINGS
from ordinal_lab.features.stories.thumbnails import thumbnail_of
from ordinal_lab.state.deck import Deck, OwnDeck, Slide
from ordinal_lab.state.scene import Plane, Settings
from tests.helpers import opened, send
from tests.problems import ROOT

LECTURE = built_in()["svm-lecture"]


def played(deck, part, **query):
    return opened("lessons", deck=deck.packed, part=str(part), **query)


def test_the_lecture_on_svms_takes_45_minutes_and_ends_where_the_one_on_ranks_begins():
    assert sum(step.minutes for step in LECTURE.steps) == 45
    assert all(step.notes for step in LECTURE.steps)
    last, first = (story.steps[place] for story, place in ((LECTURE, -1), (built_in()["lecture"], 0)))
    assert last.scene[Plane].points.lineage == first.scene[Plane].points.lineage


def test_a_copied_lecture_keeps_its_questions_when_steps_are_dropped():
    work = opened("teach")
    send(work, "copy lecture", lesson="svm-lecture")
    for _ in range(5):
        deck = send(work, "remove slide", index=0)[OwnDeck].deck
    assert len(deck.slides) == len(LECTURE.steps) - 5
    work = played(deck, 4, present="1")
    story = work.refresh().story
    assert (story["title"], story["next"], len(story["tasks"])) == ("C, the price of slack", "Reveal", 1)
    assert send(work, "turn", 1).settings.C == 0.3


def test_a_step_of_a_lesson_can_be_added_and_its_new_title_is_never_evaluated():
    (slide,) = send(opened("lessons", lesson="kernels", part="4"), "add to deck")[OwnDeck].deck.slides
    story = played(Deck(slides=(replace(slide, caption="{{ 7 * 7 }}", notes="{{ 7 * 7 }}"),)), 1).refresh().story
    assert (story["title"], story["notes"]) == ("{{ 7 * 7 }}", "")
    assert "RBF kernel" in story["text"]["html"]


def test_a_step_that_is_not_installed_says_so():
    story = played(Deck(slides=(Slide("", lesson="mine", step="mine/1/First"),)), 1).refresh().story
    assert "'mine', which is not installed here" in story["remarks"][0]["text"]


def test_the_frozen_deck_of_version_2_opens_whole():
    deck = Deck.from_bytes((ROOT / "tests/formats/deck-2.json").read_bytes(), SETTINGS)
    steps = [step.load() if step.load else step for step in story_of("deck", deck, built_in()).steps]
    assert [(step.view, step.title, step.fault) for step in steps] == [
        ("lift", "Closeness", ""),
        ("lift", "", ""),
        ("dual", "", ""),
    ]
    assert (steps[1].scene[Settings].tilt, steps[2].scene[Settings].own_moves) == (70, (0, 12, 3, 0.25))


@pytest.mark.parametrize(
    "tex",
    [r"\text{<img src=x onerror=alert(1)>}", r"\href{javascript:alert(1)}{x}", r'\color{" onclick="x}{y}', "a<b", "{"],
)
def test_a_caption_gives_only_harmless_mathml(tex):
    made = fromstring(f"<p>{with_formulas(f'<b>{{{{ 7 }}}}</b> ${tex}$')}</p>")
    assert made.text.startswith("<b>{{ 7 }}</b> ")
    assert all(element.tag[0] == "m" for element in list(made.iter())[1:])
    assert not {name for element in made.iter() for name in element.attrib} & {"href", "onclick", "style"}


def test_a_formula_is_typeset_and_prices_are_not():
    assert "<mi>λ</mi>" in with_formulas(r"$\lambda$")
    assert with_formulas("It costs $5 or $6.") is None


def test_every_step_of_the_lectures_has_a_small_picture():
    for name in ("svm-lecture", "lecture"):
        for step in built_in()[name].steps:
            assert len(fromstring(thumbnail_of(Slide("", lesson=name, step=step.key)))) > 1
    assert thumbnail_of(Slide("generator=bands&n=100000")) is None
