"""Links and scene files: round trips, the frozen formats, and damage."""

import base64
import json
import random
import zlib
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.errors import InputError
from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.features.plane.editing import with_data
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.state import edits
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import Plane, Settings, is_shared, with_sharing
from tests.helpers import (
    SITE,
    context_of,
    from_file,
    from_link,
    opened,
    scene,
    send,
    to_file,
    to_link,
    upload,
)
from tests.problems import CASES, ROOT

SCENE_FILE = (ROOT / "tests/formats/scene-1.json").read_bytes()
LINK = dict(parse_qsl(urlsplit((ROOT / "tests/formats/link-1.txt").read_text().strip()).query))


def assert_same(one, other):
    assert [one[kind] for kind in SITE.scene_parts] == [other[kind] for kind in SITE.scene_parts]
    one, other = one[Plane].points, other[Plane].points
    assert (one.source, one.is_edited) == (other.source, other.is_edited)
    for part in ("data", "scaling"):
        for name, value in vars(getattr(one, part)).items():
            assert np.array_equal(value, getattr(getattr(other, part), name)), name


def test_the_frozen_link_of_format_1_opens_whole():
    state, notices = from_link(LINK)
    recipe = Recipe("thin", 12, 3, 0.2, 5)
    assert (notices, state[Plane].points.source) == ([], recipe)
    layers, hidden = frozenset({"hyperplanes", "test"}), frozenset({"data"})
    assert (state[Settings], state[Compared]) == (
        Settings("auto", 2.5, "auto", layers, True, hidden, 2),
        Compared("overlaid"),
    )
    expected = np.vstack([recipe.generate().features[1:], [2, 2]])
    expected[1] = 0.25, -1.5
    assert (state[Plane].points.data.features == expected).all()
    assert state[Plane].points.data.ranks.tolist() == [0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 1]


def test_the_frozen_scene_file_of_format_1_opens_whole():
    state = from_file(SCENE_FILE)
    data = state[Plane].points.data
    marks = "regions hyperplanes margins intervals direction support slacks disorder violators"
    assert state[Settings] == Settings("ffm", 0.5, "cvxopt", frozenset(marks.split()))
    assert (data.feature_names, data.rank_names, data.label) == (("Größe", "price $"), ("low", "mid", "high"), "grade")
    assert data.features.tolist() == [[3, 1], [2, 3], [3, 0], [4, 3]]
    assert (data.ranks.tolist(), data.weights.tolist(), data.lines.tolist()) == (
        [0, 0, 1, 2],
        [1, 2, 1, 0.5],
        [2, 3, 5, 6],
    )
    assert state[Plane].points.scaling.centre.tolist() == [3, 1.75]
    assert not is_shared(state, state[Plane].points)


@pytest.mark.parametrize("source", [*PRESETS, *(Recipe(name, 30, 3, 0.7, 9) for name in GENERATORS)], ids=str)
@pytest.mark.parametrize("edited", [False, True])
def test_round_trips(source, edited):
    state = scene(source, strategy="auto", C=1 / 3, layers=frozenset(), left="prank", code="random").state
    if edited:
        moved = edits.move(state[Plane].points.data, 0, np.pi, -1e-7)
        state = with_data(state, edits.add(edits.add_rank(moved), 1, 2, 2))
    assert_same(from_file(to_file(state)), state)
    again, notices = from_link(to_link(state))
    assert notices == []
    assert_same(again, state)


@pytest.mark.parametrize("name", CASES)
def test_a_preset_link_opens_its_case_under_tfm(name):
    trained = trained_of(opened(preset=name).context())
    assert trained.thresholds == pytest.approx(CASES[name]["tfm"]["thresholds"])


@pytest.mark.parametrize(
    ("name", "ffm", "tfm", "verdict"),
    [("tips", 263.7623, 172.0137, "disordered"), ("diabetes", 657.7578, 506.1204, "violated")],
)
def test_real_presets(name, ffm, tfm, verdict):
    work = scene(name)
    assert [trained_of(work, strategy).fit.objective for strategy in ("ffm", "tfm")] == pytest.approx(
        [ffm, tfm], abs=5e-5
    )
    assert trained_of(work).fit.diagnosis.verdict == verdict


def test_private_or_large_scenes_stay_out_of_the_link():
    private = from_file(SCENE_FILE)
    large = scene(Recipe(size=501)).state
    assert "unlinked" not in to_link(large)
    for state in (private, with_data(large, edits.move(large[Plane].points.data, 0, 1, 1))):
        query = to_link(state)
        assert "scene" not in query
        assert "does not hold the points" in from_link(query)[1][0]
    shared = with_sharing(private, private[Plane].points, True)
    assert_same(from_link(to_link(shared))[0], shared)


def test_an_address_without_its_points_finds_them_again_in_the_undo_history():
    work, addresses = opened(), []
    upload(work, "scene file", "scene.json", SCENE_FILE)
    for x in (7, 8):
        send(work, "move", index=0, x=x, y=0)
        addresses.append(work.address())
    send(work, "preset", "disorder")
    for x, address in zip((7, 8), addresses, strict=True):
        work.open("playground", address)
        assert (work.context().points.data.features[0, 0], work.notices) == (x, ())
    before = work.context().points
    work.open("playground", {"unlinked": "1"})
    assert work.context().points is before
    assert "does not hold the points" in work.notices[0]


def test_a_threshold_that_the_points_lack_gives_a_notice_and_is_never_written():
    assert from_link({"threshold": "3"})[1] == []
    state, notices = from_link({"threshold": "4"})
    assert state[Settings].threshold == 0
    assert "threshold must be at most 3" in notices[0]
    work = opened("compare", threshold="3")
    send(work, "preset", "disorder")
    assert "threshold" not in work.address()


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.mark.parametrize(
    "query",
    [
        *({"C": value} for value in ("0", "1e7", "nan", "inf", "abc", "")),
        *({"n": value} for value in ("1e9", "-5", "2.5", "3")),
        *({name: "-1"} for name in ("seed", "ranks", "noise", "preset", "generator", "strategy", "layers", "present")),
        *({"scene": text} for text in ("", "%%%", "é", LINK["scene"][:-6], "A" * 50_000, packed(bytes(10**7)))),
        {"scene": packed(b"[" * 100_000)},
    ],
    ids=lambda query: str(query)[:30],
)
def test_a_bad_link_gives_a_notice_and_a_scene_that_trains(query):
    state, notices = from_link(query)
    assert "ignored" in notices[0]
    assert trained_of(context_of(state)).fit.certification_warning is None


def damaged(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.1:
            del value[key]
        else:
            value[key] = damaged(value[key], rng)
        return value
    return rng.choice([None, "x", -1, 0, 99, 1e300, 10**400, float("nan"), [], {}, [[1]], True, "\ud800"])


def test_any_damage_to_a_scene_file_is_refused_or_harmless():
    refused = 0
    for seed in range(400):
        content = json.dumps(damaged(json.loads(SCENE_FILE), random.Random(seed))).encode()
        try:
            state = from_file(content)
        except InputError:
            refused += 1
            continue
        assert_same(from_file(to_file(state)), state)
        assert np.isfinite(trained_of(context_of(state)).fit.objective)
    assert refused > 300


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("ranks", [str(rank) for rank in range(51)], "51 ranks, past the limit of 50"),
        ("ranks", ["low", "low"], "different names for its ranks"),
        ("ranks", [0, 1], "short texts"),
        ("label", "x" * 2_001, "short texts"),
        ("label", "\ud800", "damaged"),
        ("objects", {}, "a list of objects"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_misshapen_scene_file_says_what_is_wrong(key, value, words):
    document = json.loads(SCENE_FILE)
    document["points"][key] = value
    with pytest.raises(InputError, match=words):
        from_file(json.dumps(document).encode())


def test_a_newer_format_asks_for_an_update():
    with pytest.raises(InputError, match="newer"):
        from_file(SCENE_FILE.replace(b'"version": 1', b'"version": 2'))


def test_edits_never_rescale_and_bad_ones_change_nothing():
    work = opened(preset="tips")
    before = work.context().points
    moved = send(work, "move", index=3, x=99, y=1).points
    assert moved.scaling is before.scaling
    assert PRESETS["tips"].load().features[3, 0] != 99
    assert send(work, "remove", index=9999).points is moved
    assert send(work, "add", x=float("nan"), y=0, rank=0).points is moved
    assert (len(work.history.past), "must be numbers" in work.refusal.text) == (1, True)
