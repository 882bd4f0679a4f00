"""The browser's copy of the work: the frozen format, missing files, and damage."""

import base64
import json
import random

import pytest

from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.data.page import Predicting, plan_of
from ordinal_lab.features.multiclass.settings import Classifier
from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.features.sequences.page import Corpora
from ordinal_lab.features.stories.answers import answer_to
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.tables.uploads import Tables
from ordinal_lab.state import saved
from ordinal_lab.state.parts import declared, link_names
from tests.helpers import SITE, opened, send, upload
from tests.problems import FILES, ROOT
from tests.state.test_scene import damaged

KEPT = json.loads((ROOT / "tests/formats/work-1.json").read_text())
CONTENTS = {digest: base64.b64decode(text) for digest, text in KEPT["files"].items()}


def restored(state=KEPT["state"], contents=CONTENTS):
    work = Workspace(SITE)
    work.restore(*saved.load(state.encode(), contents, SITE.parts))
    return work


def losses(work):
    return work.state[saved.Losses].notices


def at(work, route):
    work.visit(route)
    return work.context()


def test_the_frozen_work_of_format_1_opens_whole():
    work = restored()
    scene = work.context()
    points, own = scene.points, scene.points.upload
    assert (losses(work), own.name, own.balanced, own.ranks) == ((), "grades.csv", True, ("high", "medium", "low"))
    assert (points.data.features[2].tolist(), len(points.data), points.data.rank_names) == ([4.5, 6.25], 24, own.ranks)
    assert (scene.settings.C, scene.selected, scene.is_open("numbers"), "scene" in work.address()) == (3, 2, True, True)
    assert (scene[Compared].left, scene[Classifier].classifier, scene[Classifier].code) == ("prank", "ecoc", "ovr")

    data = at(work, "data")
    assert data[Tables].table.file.content == (FILES / "clean.csv").read_bytes()
    assert (data[Predicting].model.name, data[Predicting].typed_values) == ("model.json", {"hours": "7.5"})
    assert (plan_of(data).held_out, plan_of(data).balanced, data.settings.strategy) == (True, True, "auto")
    assert at(work, "ranking").points.data.queries.tolist() == [0] * 7 + [1]
    assert work.address().items() >= {"search": "top", "tau": "1", "pair_C": "0.3", "query": "2"}.items()
    assert (at(work, "sequences")[Corpora].train.name, work.address()["margin"]) == ("own.tsv", "unit")
    at(work, "experiments")
    assert work.address().items() >= {"experiment": "errors", "errors_draws": "10"}.items()
    assert [action.value for action in answer_to(work.state, "ranks 1").actions] == ["2"]
    assert answer_to(work.state, "margin 1").has("solved")
    attempt = attempt_of(at(work, "lessons"))  # those were answers to another edition of these lessons
    assert (attempt.story.name, attempt.is_open, attempt.is_picture_changed) == ("ranks", True, False)


def test_a_file_too_large_to_keep_is_named_and_its_points_stay(monkeypatch):
    monkeypatch.setattr("ordinal_lab.state.files.LARGEST_STORED", 2_000)
    work = opened()
    rows = "".join(f"{i}.5,{i % 4},{'remark' * 30},{i // 8}\n" for i in range(24))
    upload(work, "upload", "large.csv", f"x,z,note,y\n{rows}")
    before = send(work, "move", index=0, x=3, y=3).points
    text, files = saved.save(work.state)
    again = restored(text, {digest: file.content for digest, file in files.items()})
    assert again.context().points.data.features.tolist() == before.data.features.tolist()
    assert (again.context().points.source, losses(again)[0][:23]) == (None, "Open 'large.csv' again.")


def test_without_any_file_every_page_still_opens_and_the_notice_names_them():
    work = restored(contents={})
    assert all(name in " ".join(losses(work)) for name in ("grades.csv", "model.json", "own.tsv"))
    for route, page in SITE.pages.items():
        work.visit(route)
        assert page.view is None or work.refresh().figure["data"]


def test_any_damage_is_left_out_with_a_notice_or_harmless():
    noticed = 0
    for seed in range(150):
        work = restored(json.dumps(damaged(json.loads(KEPT["state"]), random.Random(seed))))
        noticed += bool(losses(work))
        for route in ("playground", "ranking", "lessons"):
            work.visit(route)
            assert work.address()
            assert work.refresh().figure["data"]
    assert noticed > 75


def test_work_from_a_newer_release_gives_a_notice():
    assert "newer" in losses(restored(KEPT["state"].replace('"version":1', '"version":99')))[0]


@pytest.mark.parametrize("page", SITE.pages.values(), ids=SITE.pages)
def test_no_two_parts_or_settings_of_a_page_share_a_name(page):
    assert len({kind.__name__ for kind in SITE.parts}) == len(SITE.parts)
    names = [name for kind in page.parts for name in declared(kind)]
    assert len(set(names)) == len(names)
    assert not link_names(*page.own_parts) & link_names(*SITE.scene_parts)
