"""Whatever is saved or passed on opens as the model that was on screen."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import or_none
from ordinal_lab.features.data.page import analysis_of
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.state import saved
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.files import File
from ordinal_lab.state.link import why_unlinked
from ordinal_lab.state.scene import Settings
from tests.engine.test_sequences_of_events import FILES, random_event, restarted
from tests.helpers import SITE, choose, context_of, from_file, opened, send, to_file, upload
from tests.problems import ROOT

FROZEN = (ROOT / "tests/formats/scene-1-gamma.json").read_bytes()
OPENED = File("scene.json", (ROOT / "tests/formats/scene-1.json").read_bytes())
SOURCES = ["preset", "generator", "drawing", "upload", "opened"]
PROBES = np.random.RandomState(0).uniform(0, 4, (12, 2))


def scale_gamma(features):
    """scikit-learn's "scale", as its documentation gives it."""
    return 1 / (features.shape[1] * features.var())


def assert_same_model(found, expected):
    if expected is None:
        assert found is None
        return
    assert (found.strategy, found.C, found.is_linear) == (expected.strategy, expected.C, expected.is_linear)
    assert found.fit.objective == pytest.approx(expected.fit.objective, rel=1e-7)
    assert_allclose(found.heights(PROBES), expected.heights(PROBES), rtol=1e-5, atol=1e-5)


def model_in(work):
    return or_none(trained_of, work.context())


def started_from(source, rng):
    work = opened()
    if source == "generator":
        work = opened(n="16", ranks="3", seed=str(rng.randrange(9)))
    elif source == "upload":
        send(work, "upload", FILES[0])
    elif source == "opened":
        send(work, "scene file", OPENED)
    elif source == "drawing":
        send(work, "source", "Draw")
        for number in range(7):
            send(work, "add", x=rng.uniform(0, 6), y=rng.uniform(0, 4), rank=number % 3)
    return work


def by_link(work):
    send(work, "share", True)
    assert why_unlinked(work.state) is None
    return opened(**work.address())


def by_scene_file(work):
    other = opened()
    send(other, "scene file", File("scene.json", to_file(work.state)))
    return other


def by_deck(work):
    """The reader plays the last slide of the deck's file."""
    deck = send(work, "add to deck")[OwnDeck].deck
    reader = opened("teach")
    send(reader, "deck file", File("deck.json", replace(deck, slides=deck.slides[-1:]).to_bytes()))
    send(reader, "play", lesson="my-deck", present=False)
    reader.visit("lessons")
    return reader


def by_slide_and_playground(work):
    reader = restarted(by_deck(work))
    send(reader, "explore")
    reader.visit("playground")
    return reader


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("source", SOURCES)
def test_saved_work_opens_as_the_same_model(source, kernel, seed):
    """Each round goes on from one of the copies, so that copies of copies are tested too."""
    rng = random.Random(f"{source} {kernel} {seed}")
    work = started_from(source, rng)
    for round_number in range(3):
        for _ in range(3 * round_number):
            work.handle(random_event(rng, work.context(), is_ranking=False))
        send(work, "kernel", kernel)
        send(work, "gamma", rng.choice([0, 0, 0.3]) if round_number else 0)
        send(work, "add", x=rng.uniform(0, 9), y=rng.uniform(0, 9), rank=0)
        expected = model_in(work)
        assert_same_model(model_in(by_deck(work)), expected)
        copies = [route(work) for route in (by_link, by_scene_file, by_slide_and_playground, restarted)]
        for copy in copies:
            assert copy.notices == ()
            assert_same_model(model_in(copy), expected)
        work = rng.choice(copies)


@pytest.mark.parametrize("route", [by_link, by_scene_file, by_deck, by_slide_and_playground, restarted])
def test_the_automatic_gamma_stays_that_of_the_points_as_they_were_loaded(route):
    work = opened(kernel="rbf")
    loaded = send(work, "upload", FILES[0]).points.data.features
    send(work, "move", index=0, x=20.0, y=-9.0)
    standardised = (loaded - loaded.mean(axis=0)) / loaded.std(axis=0)
    assert model_in(route(work)).rule.kernel.gamma == pytest.approx(scale_gamma(standardised))


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("features", [["a"], ["a", "b"]])
def test_a_table_sent_to_the_playground_gives_the_same_model(features, standardize, kernel):
    work = opened("data")
    send(work, "table", FILES[0])
    for name, value in {"label": "y", "features": features, "standardize": standardize, "balanced": True}.items():
        choose(work, "table", name, value)
    expected = analysis_of(send(work, "kernel", kernel)).trained
    send(work, "explore")
    work.visit("playground")
    for found in (model_in(work), model_in(by_link(work)), model_in(restarted(work))):
        assert found.fit.objective == pytest.approx(expected.fit.objective, rel=1e-7)
        assert_allclose(found.scores, expected.scores, atol=1e-5)


@pytest.mark.parametrize("is_edited", [False, True])
def test_kept_points_stay_balanced_when_their_table_was_not_kept(is_edited):
    work = opened()
    upload(work, "upload", "t.csv", "a,b,y\n0,1,0\n1,0,0\n2,2,0\n3,1,0\n1,1,1\n4,3,1\n")
    choose(work, "upload", "balanced", True)
    if is_edited:
        send(work, "remove", index=0)
    text, files = saved.save(work.state)
    unnamed = {digest: file.content for digest, file in files.items() if not file.name}
    context = context_of(saved.load(text.encode(), unnamed, SITE.parts)[0])
    assert (context.points.upload, context.points.is_edited_by_hand) == (None, is_edited)
    assert_same_model(trained_of(context), model_in(work))


def test_a_frozen_scene_file_names_its_automatic_gamma():
    assert trained_of(context_of(from_file(FROZEN))).rule.kernel.gamma == 0.5


def test_a_released_scene_file_takes_gamma_from_its_own_points_and_is_saved_without_one():
    state, points = from_file(OPENED.content), json.loads(OPENED.content)["points"]
    scaled = (np.array(points["objects"])[:, :2] - points["centre"]) / points["scale"]
    trained = trained_of(context_of(state.set(Settings, kernel="rbf")))
    assert trained.rule.kernel.gamma == pytest.approx(scale_gamma(scaled))
    assert json.loads(to_file(state))["points"] == points


@pytest.mark.parametrize("value", [0, -1, "1", None, True, [1], 1e300])
def test_a_damaged_automatic_gamma_is_refused(value):
    document = json.loads(FROZEN)
    document["points"]["automatic_gamma"] = value
    with pytest.raises(InputError, match="automatic_gamma"):
        from_file(json.dumps(document).encode())
