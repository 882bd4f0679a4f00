"""A lecturer's deck: built from scenes, kept, passed on as a file or a link, and never more than plain data."""

import json
from html import escape

import pytest

from ordinal_core.data.generators import Recipe
from ordinal_lab.features.stories.deck_controls import slide_summary
from ordinal_lab.hosts.streamlit.room import room_address
from ordinal_lab.state import packing, saved
from ordinal_lab.state.deck import Deck, OwnDeck, Slide
from ordinal_lab.state.files import File
from tests.helpers import SITE, ManualRunner, opened, send, upload
from tests.problems import ROOT

FROZEN_DECK = (ROOT / "tests" / "formats" / "deck-1.json").read_bytes()
MARKUP = "<b>{{ 7 * 7 }}</b> {% raw %} **x** $y$ :red[z]"


def built():
    work = opened(preset="disorder", threshold="1")
    send(work, "move", index=0, x=2.5, y=1)
    send(work, "add to deck")
    work.open("compare", {"preset": "crossing", "C": "10"})
    send(work, "add to deck")
    work.visit("teach")
    send(work, "edit slide", MARKUP, index=0, name="caption")
    send(work, "edit slide", ["verdict"], index=1, name="hold")
    return work


def assert_plays(work):
    view = work.refresh()
    points = work.context().points
    assert (view.story["text"], view.story["count"], points.data.features[0].tolist()) == (
        {"html": escape(MARKUP).replace("$y$", "<math><mrow><mi>y</mi></mrow></math>"), "isLiteral": True},
        2,
        [2.5, 1],
    )
    assert "h₁ listens only to" in view.verdict.reason
    headlines = []
    for _ in range(2):
        send(work, "turn", 1)
        headlines.append(work.refresh().verdict.headline)
    assert headlines == ["The verdict", "Violated"]


def test_a_deck_plays_from_its_link_and_leaves_the_readers_own_alone():
    deck = built().state[OwnDeck].deck
    reader = opened()
    send(reader, "add to deck")
    reader.open("lessons", {"deck": deck.packed, "present": "1"})
    assert_plays(opened("lessons", **reader.address()))
    assert_plays(reader)
    assert len(reader.state[OwnDeck].deck.slides) == 1


@pytest.mark.parametrize("content", [FROZEN_DECK, built().state[OwnDeck].deck.to_bytes()], ids=["frozen", "new"])
def test_a_deck_plays_from_its_file(content):
    work = opened("teach")
    send(work, "deck file", File("deck.json", content))
    send(work, "play", lesson="my-deck", present=True)
    work.visit("lessons")
    assert_plays(work)


def test_a_deck_outlasts_its_tab():
    work = built()
    state, notices = saved.load(work.lasting.take_new_writes(work.state)["OwnDeck"]["text"].encode(), {}, SITE.parts)
    assert (notices, list(state.parts.values())) == ([], [work.state[OwnDeck]])


def test_steps_are_reordered_and_removed_and_undo_brings_them_back():
    work = built()

    def pages():
        return [slide.page for slide in work.state[OwnDeck].deck.slides]

    send(work, "move slide", index=1, by=-1)
    assert pages() == ["compare", "playground"]
    send(work, "remove slide", index=0)
    assert pages() == ["playground"]
    send(work, "undo")
    assert pages() == ["compare", "playground"]


def test_an_upload_too_large_for_a_link_goes_into_a_deck_and_its_file():
    work = opened()
    rows = "".join(f"{i**0.5},{(i * 7 % 13) ** 0.5 + i / 7919},{i // 1000}\n" for i in range(3000))
    features = upload(work, "upload", "large.csv", f"a,b,y\n{rows}").points.data.features
    deck = send(work, "add to deck")[OwnDeck].deck
    work.open("lessons", {"lesson": "my-deck"})
    assert (deck.packed, work.context().points.data.features.tolist()) == (None, features.tolist())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3}, "newer Ordinal Lab"),
        ({"format": "ordinal-lab scene"}, "not an Ordinal Lab deck"),
        ({"slides": [{"scene": "preset=nothing"}]}, "One of its scenes is damaged"),
        ({"slides": [{"scene": "", "points": "AAAA"}]}, "damaged"),
        ({"slides": [{"scene": "", "caption": 3}]}, "damaged"),
        ({"slides": [{"scene": "", "page": "data"}]}, "damaged"),
        ({"slides": [{"scene": ""}] * 101}, "past the limit of 100"),
    ],
)
def test_a_bad_deck_changes_nothing_and_says_why(change, words):
    work = built()
    content = json.dumps(json.loads(FROZEN_DECK) | change).encode()
    before = work.state[OwnDeck]
    assert send(work, "deck file", File("bad.json", content))[OwnDeck] is before
    assert words in work.refusal.text
    assert words in opened("lessons", deck=packing.deflated(content)).notices[0]


def test_a_deck_of_a_hundred_large_scenes_makes_only_the_one_that_is_shown(monkeypatch):
    made = []
    generate = Recipe.generate
    monkeypatch.setattr(Recipe, "generate", lambda recipe: made.append(recipe.seed) or generate(recipe))
    deck = Deck(slides=tuple(Slide(f"n=100000&seed={seed}") for seed in range(100)))
    work = opened("lessons", ManualRunner(), deck=deck.packed, part="7")
    assert work.refresh().story["count"] == 100
    work.visit("teach")
    send(work, "keep deck")
    stored = work.lasting.take_new_writes(work.state)["OwnDeck"]["text"]
    assert saved.load(stored.encode(), {}, SITE.parts)[0][OwnDeck].deck == deck
    assert slide_summary(deck.slides[50]) == "Parallel bands, 100,000 objects, seed 50: TFM, C = 1"
    assert made == [6]


def test_a_slide_whose_points_are_damaged_says_so_and_the_others_play():
    deck = Deck(slides=(Slide("", points=packing.deflated(b"{}")), Slide("preset=disorder")))
    work = opened("lessons", deck=deck.packed)
    assert "This step has a fault" in work.refresh().story["remarks"][0]["text"]
    assert len(send(work, "turn", 1).points.data) == 4


@pytest.mark.parametrize(
    ("root", "listening", "address"),
    [
        ("http://localhost:8501/", "127.0.0.1", None),
        ("http://localhost:8501/", "0.0.0.0", "http://10.1.2.3:8501/"),
        ("http://localhost:8501/lab/", "0.0.0.0", "http://10.1.2.3:8501/lab/"),
        ("https://lab.example/user/ann/proxy/8501/", "127.0.0.1", "https://lab.example/user/ann/proxy/8501/"),
    ],
)
def test_the_room_gets_an_address_only_if_it_can_reach_the_server(root, listening, address):
    found = room_address(root, listening, lambda: "10.1.2.3")
    assert (None if found.warning else found.root) == address
