"""Links and scene files: round trips, the frozen formats, and damage."""

import base64
import json
import random
import zlib
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.state import document, edits, link
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import Scene, Settings, preset_scene, source_points
from tests.problems import CASES, ROOT

SCENE_FILE = (ROOT / "tests/formats/scene-1.json").read_bytes()
LINK = dict(parse_qsl(urlsplit((ROOT / "tests/formats/link-1.txt").read_text().strip()).query))


def assert_same(one, other):
    assert (one.settings, one.points.source) == (other.settings, other.points.source)
    assert one.points.is_edited == other.points.is_edited
    for part in ("data", "scaling"):
        for name, value in vars(getattr(one.points, part)).items():
            assert np.array_equal(value, getattr(getattr(other.points, part), name)), name


def test_the_frozen_link_of_format_1_opens_whole():
    scene, notices = link.from_query(LINK)
    recipe = Recipe("thin", 12, 3, 0.2, 5)
    assert (notices, scene.points.source) == ([], recipe)
    layers, hidden = frozenset({"hyperplanes", "test"}), frozenset({"data"})
    assert scene.settings == Settings("auto", 2.5, "auto", layers, True, hidden, "overlaid", 2)
    expected = np.vstack([recipe.generate().features[1:], [2, 2]])
    expected[1] = 0.25, -1.5
    assert (scene.points.data.features == expected).all()
    assert scene.points.data.ranks.tolist() == [0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 1]


def test_the_frozen_scene_file_of_format_1_opens_whole():
    scene = document.open_scene_file(SCENE_FILE)
    data = scene.points.data
    assert scene.settings == Settings("ffm", 0.5, "cvxopt")
    assert (data.feature_names, data.rank_names, data.label) == (("Größe", "price $"), ("low", "mid", "high"), "grade")
    assert data.features.tolist() == [[3, 1], [2, 3], [3, 0], [4, 3]]
    assert (data.ranks.tolist(), data.weights.tolist(), data.lines.tolist()) == (
        [0, 0, 1, 2],
        [1, 2, 1, 0.5],
        [2, 3, 5, 6],
    )
    assert scene.points.scaling.centre.tolist() == [3, 1.75]
    assert scene.points.private


@pytest.mark.parametrize("source", [*PRESETS, *(Recipe(name, 30, 3, 0.7, 9) for name in GENERATORS)], ids=str)
@pytest.mark.parametrize("edited", [False, True])
def test_round_trips(source, edited):
    scene = Scene(source_points(source), Settings("auto", 1 / 3, layers=frozenset()))
    if edited:
        scene = scene.with_data(edits.add(edits.add_rank(edits.move(scene.points.data, 0, np.pi, -1e-7)), 1, 2, 2))
    assert_same(document.open_scene_file(document.scene_file(scene)), scene)
    opened, notices = link.from_query(link.to_query(scene))
    assert notices == []
    assert_same(opened, scene)


@pytest.mark.parametrize("name", CASES)
def test_a_preset_link_opens_its_case_under_tfm(name):
    trained = Workspace(link.from_query({"preset": name})[0]).train()
    assert trained.thresholds == pytest.approx(CASES[name]["tfm"]["thresholds"])


@pytest.mark.parametrize(
    ("name", "ffm", "tfm", "verdict"),
    [("tips", 263.7623, 172.0137, "disordered"), ("diabetes", 657.7578, 506.1204, "violated")],
)
def test_real_presets(name, ffm, tfm, verdict):
    work = Workspace(preset_scene(name))
    assert [work.train(strategy).fit.objective for strategy in ("ffm", "tfm")] == pytest.approx([ffm, tfm], abs=5e-5)
    assert work.train().fit.diagnosis.verdict == verdict


def test_private_or_large_scenes_stay_out_of_the_link():
    private = document.open_scene_file(SCENE_FILE)
    large = Scene(source_points(Recipe(size=501)))
    assert "unlinked" not in link.to_query(large)
    for scene in (private, large.with_data(edits.move(large.points.data, 0, 1, 1))):
        query = link.to_query(scene)
        assert "scene" not in query
        assert "does not hold the points" in link.from_query(query)[1][0]
    shared = replace(private, points=replace(private.points, private=False))
    assert_same(link.from_query(link.to_query(shared))[0], shared)


def test_an_address_without_its_points_finds_them_again_in_the_undo_history():
    work, addresses = Workspace(document.open_scene_file(SCENE_FILE)), []
    for x in (7, 8):
        work.handle({"type": "move", "index": 0, "x": x, "y": 0})
        addresses.append(link.to_query(work.scene))
    work.open(preset_scene())
    for x, address in zip((7, 8), addresses, strict=True):
        scene, notices = link.from_query(address, work.steps)
        assert (scene.points.data.features[0, 0], notices) == (x, [])
    scene, notices = link.from_query({"unlinked": "1"}, work.steps)
    assert scene.points is work.scene.points
    assert "does not hold the points" in notices[0]


def test_a_threshold_that_the_points_lack_gives_a_notice_and_is_never_written():
    assert link.from_query({"threshold": "3"})[1] == []
    scene, notices = link.from_query({"threshold": "4"})
    assert scene.settings.threshold == 0
    assert "threshold must be at most 3" in notices[0]
    assert "threshold" not in link.to_query(scene.with_settings(threshold=4))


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
    scene, notices = link.from_query(query)
    assert "ignored" in notices[0]
    assert Workspace(scene).train().fit.doubt is None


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
            scene = document.open_scene_file(content)
        except InputError:
            refused += 1
            continue
        assert_same(document.open_scene_file(document.scene_file(scene)), scene)
        assert np.isfinite(Workspace(scene).train().fit.objective)
    assert refused > 300


def test_a_newer_format_asks_for_an_update():
    with pytest.raises(InputError, match="newer"):
        document.open_scene_file(SCENE_FILE.replace(b'"version": 1', b'"version": 2'))


def test_edits_never_rescale_and_a_trial_changes_nothing():
    work = Workspace(preset_scene("tips"))
    before = work.scene.points
    assert work.trial(3, 99, 1).scene.points.data.features[3].tolist() == [99, 1]
    assert work.scene.points is before
    work.handle({"type": "move", "index": 3, "x": 99, "y": 1})
    assert work.scene.points.scaling is before.scaling
    assert PRESETS["tips"].load().features[3, 0] != 99
    work.handle({"type": "remove", "index": 9999})
    work.handle({"type": "add", "x": float("nan"), "y": 0, "rank": 0})
    assert (len(work.past), len(work.notices)) == (1, 1)
