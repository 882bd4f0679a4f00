"""A slide that holds back its verdict does not give it away by a colour, a legend entry or a word."""

import json
import re

import pytest

from ordinal_lab.state.deck import Deck, Slide
from tests.helpers import opened, send

RED = re.compile(r"@alarm|rgba\(235,50,65")
VERDICT_WORDS = re.compile(r"disorder|violat|equivalent|crossed|outvoted|excess|differ|ignored push", re.IGNORECASE)
IGNORED_PUSHES = re.compile(r"ignored-forces|more ignored|isIgnored")
EVERY_LAYER = "layers=regions,hyperplanes,margins,intervals,direction,support,slacks,disorder,violators"
VIEWS = [
    ("playground", ""),
    ("playground", "strategy=auto"),
    ("playground", "kernel=poly&degree=1&gamma=1"),
    ("playground", "threshold=3"),
    ("compare", ""),
    ("compare", "view=overlaid"),
    ("compare", "threshold=3"),
    ("compare", "threshold=3&view=overlaid"),
]


def presented(page, query, hold):
    deck = Deck(slides=(Slide(f"preset=crossing&{EVERY_LAYER}&{query}", page, hold=hold),))
    return opened("lessons", deck=deck.packed, present="1")


def verdict_clues(view):
    """The colours and words on the stage, and in a saved figure, that tell the verdict."""
    legend = [trace["name"] for trace in view.figure["data"] if trace.get("showlegend")]
    notes = [note["text"] for note in view.figure["layout"]["annotations"]]
    saved = re.sub("crossed.thresholds", "", f"{view.name} {view.caption}", flags=re.IGNORECASE)  # the preset's title
    words = [legend, notes, vars(view.verdict), saved, view.hint, view.controls, view.grid]
    ignored_pushes = IGNORED_PUSHES.findall(repr(view.figure))
    return RED.findall(repr(view.figure)) + ignored_pushes + VERDICT_WORDS.findall(json.dumps(words))


@pytest.mark.parametrize("C", [1, 10, 50])
@pytest.mark.parametrize(("page", "query"), VIEWS)
def test_nothing_gives_a_held_verdict_away_until_it_is_revealed(page, query, C):
    work = presented(page, f"{query}&C={C}", ("verdict",))
    assert verdict_clues(work.refresh()) == []
    assert verdict_clues(work.preview({"type": "C", "value": 2})) == []
    send(work, "turn", 1)
    assert verdict_clues(work.refresh())


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("query", ["", "view=overlaid", "threshold=2"])
def test_a_comparison_that_holds_a_panel_holds_its_verdict_too(side, query):
    view = presented("compare", f"{query}&C=1", (side,)).refresh()
    assert verdict_clues(view) == []
    lines = [trace.get("xaxis", "x") for trace in view.figure["data"] if trace["meta"]["role"] == "hyperplanes"]
    assert lines == ["x2" if side == "left" else "x"]


def test_the_lecture_shows_red_only_once_it_has_revealed_the_disorder():
    work = opened("lessons", lesson="lecture", part="18", present="1")
    view = work.refresh()
    assert (view.verdict.headline, verdict_clues(view)) == ("The verdict", [])
    send(work, "turn", 1)
    view = work.refresh()
    red = {trace["meta"]["role"] for trace in view.figure["data"] if RED.search(repr(trace))}
    assert view.verdict.headline == "Disorder"
    assert red >= {"crossed", "labels", "values", "disorder"}
