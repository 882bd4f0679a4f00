"""From events to views: what the controls say is what the model uses, and no work is lost."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ordinal_lab.features.data.page import Predicting, analysis_of, predictor_of
from ordinal_lab.features.experiments.page import Experiment
from ordinal_lab.features.multiclass.settings import Classifier
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.ranking.page import tested_documents as documents_to_test
from ordinal_lab.features.ranking.settings import Choices
from ordinal_lab.features.tables.uploads import Tables
from ordinal_lab.state.scene import Plane
from ordinal_lab.state.shelves import chosen_source
from tests.helpers import choose, opened, scene, send, to_file, upload
from tests.problems import FILES, ROOT

CLEAN = (FILES / "clean.csv").read_bytes()
MODEL = (ROOT / "tests/formats/model-1.json").read_bytes()
SCENE = (ROOT / "tests/formats/scene-1.json").read_bytes()
WIDE = "a,b,c,y\n" + "".join(f"{i % 5},{i * i % 7},{i / 4},{min(i // 3, 2)}\n" for i in range(14))
QUERIES = "query,x,z,grade\n" + "".join(f"q{i % 2},{i / 2},{i * i % 5},{i // 4}\n" for i in range(12))

WITHOUT_THE_HEAVY_LIBRARIES = """
import sys
sys.modules.update(dict.fromkeys(["streamlit", "pandas", "pyarrow", "sklearn", "cvxopt", "plotly"]))
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.pages import full_app
from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.state import saved
SITE = full_app()

work = Workspace(SITE)
for route, query in [
    ("playground", {"preset": "disorder"}),
    ("playground", {"generator": "rings", "kernel": "rbf", "strategy": "ffm"}),
    ("compare", {"preset": "crossing"}),
    ("multiclass", {"classifier": "ecoc"}),
    ("ranking", {"search": "top"}),
    ("lessons", {"lesson": "margin"}),
]:
    work.open(route, query)
    print(work.refresh().verdict.headline)
    work.handle({"type": "move", "index": 0, "x": 1, "y": 1})
    assert work.context().points.is_edited and as_bytes(work.refresh()) and work.address()
assert saved.load(saved.save(work.state)[0].encode(), {}, SITE.parts)[0].parts
"""


def test_the_engine_goes_from_link_to_view_without_streamlit_pandas_pyarrow_or_scikit_learn():
    done = subprocess.run([sys.executable, "-c", WITHOUT_THE_HEAVY_LIBRARIES], cwd=ROOT, capture_output=True, text=True)
    headlines = ["Disorder", "FFM", "Disorder", "ECOC (one-vs-one)", "Ranking SVM", "On the wrong side"]
    assert done.stdout.splitlines() == headlines, done.stderr
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("event", [{"type": "move", "index": 3, "x": 2.5, "y": -1.25}, {"type": "C", "value": 30}])
@pytest.mark.parametrize("route", ["playground", "compare", "multiclass", "ranking"])
def test_a_preview_changes_nothing_and_shows_to_the_last_bit_what_the_event_will(route, event):
    work = opened(route, n="80")
    event = event | {"type": "pair_C"} if (route, event["type"]) == ("ranking", "C") else event
    before, preview = work.state, work.preview(event)
    assert (work.state, work.context().can_undo) == (before, False)
    work.handle(event)
    view = work.refresh()
    assert preview.verdict == view.verdict
    for one, other in zip(preview.figure["data"], view.figure["data"], strict=True):
        assert one["meta"] == other["meta"]
        assert_array_equal([one["x"], one["y"]], [other["x"], other["y"]])


@pytest.mark.parametrize(
    "event",
    [
        {},
        {"type": "nothing"},
        {"type": "C", "value": 0},
        {"type": "move", "route": "nowhere"},
        {"type": "upload", "value": "a,b\n1,2"},
        {"type": "points", "value": 1},
        {"type": "pending", "value": {}},
        *({"type": "move", "index": index, "x": 0, "y": 0} for index in (34, -1, 1e999, None, "1", 1.5)),
        *({"type": "move", "index": 1, "x": x, "y": 0} for x in (float("nan"), None, "a", 1e16, 10**400)),
        {"type": "selected", "value": 99},
        {"type": "probe", "x": None, "y": 0},
    ],
    ids=lambda event: str(event)[:50],
)
def test_an_event_that_does_not_fit_changes_nothing(event):
    work = opened()
    before = work.refresh()
    assert work.preview(event) is None
    work.handle(event)
    assert work.refresh() is before


def test_the_playground_needs_no_rerun_for_a_drop_even_with_its_tables_open():
    work = opened()
    send(work, "move", index=0, x=1, y=1)
    before = work.rerun_key()
    for kind, value in (("C", 5), ("strategy", "ffm")):
        send(work, kind, value)
    send(work, "move", index=1, x=1, y=2)
    assert work.rerun_key() == before
    send(work, "section", True, name="numbers")
    tables = work.refresh().details
    send(work, "select", index=5)
    send(work, "move", index=5, x=3, y=2)
    assert work.rerun_key() == before
    assert work.refresh().details != tables


def test_a_rerun_is_needed_exactly_when_a_menu_in_sight_has_changed():
    work = opened()
    folded = work.rerun_key()
    send(work, "strategy", "ffm")
    assert work.rerun_key() == folded
    send(work, "section", True, name="model")
    unfolded = work.rerun_key()
    send(work, "strategy", "tfm")
    assert folded != unfolded != work.rerun_key()


def test_a_scene_file_opened_after_an_upload_is_shown_and_the_upload_waits():
    work = opened("data")
    upload(work, "table", "grades.csv", CLEAN)
    send(work, "explore")
    work.visit(work.destination)
    context = upload(work, "scene file", "scene.json", SCENE)
    assert (len(trained_of(context).data), context[Plane].upload, chosen_source(context.state)) == (4, None, "Opened")
    assert send(work, "source", "Upload").points.upload.name == "grades.csv"
    assert len(send(work, "source", "Opened").points.data) == 4


def test_undo_and_back_bring_the_uploads_choices_with_its_points():
    work = opened()
    first, address = upload(work, "upload", "one.csv", WIDE).points, work.address()
    choose(work, "upload", "axes", ["c", "a"])
    choose(work, "upload", "ranks", ["2", "1", "0"])
    upload(work, "upload", "two.csv", CLEAN)
    assert "'two.csv' has taken the place of 'one.csv'" in work.notices[0]
    context = send(work, "undo")
    assert (context[Plane].upload.axes, context.points.data.feature_names) == (("c", "a"),) * 2
    assert (context[Plane].upload.ranks, context.points.data.rank_names) == (("2", "1", "0"),) * 2
    work.open("playground", address)
    assert (work.context().points, work.context()[Plane].upload.axes) == (first, ("a", "b"))


@pytest.mark.parametrize(
    ("route", "preset", "C"),
    [("playground", "disorder", lambda at: at.settings.C), ("ranking", "top", lambda at: at[Choices].C)],
)
def test_undo_after_a_change_of_preset_brings_back_its_C(route, preset, C):
    work = opened(route)
    before = send(work, "move", index=0, x=1, y=1)
    assert C(send(work, "preset", preset)) != C(before)
    assert "without your edits" in work.notices[0]
    after = send(work, "undo")
    assert (after.points, C(after)) == (before.points, C(before))


def test_undo_takes_a_sliders_moves_back_at_once_and_leaves_the_view_and_other_pages_alone():
    work = opened("ranking")
    send(work, "tau", True)
    work.visit("playground")
    for C in (2, 3, 5):
        send(work, "C", C)
    send(work, "layers", ["margins"])
    context = send(work, "undo")
    assert (context.settings.C, context.settings.layers, context.can_undo) == (1, {"margins"}, False)
    assert send(work, "redo").settings.C == 5
    work.visit("ranking")
    assert (work.context()[Choices].tau, send(work, "undo")[Choices].tau) == (True, False)


def test_a_matrix_of_ones_own_outlives_a_named_one():
    work = opened("multiclass", classifier="ecoc")
    own = send(work, "cell", row=0, column=5)[Classifier].code
    send(work, "code", "ovr")
    assert send(work, "code", "random")[Classifier].own_code == own
    send(work, "undo")
    assert send(work, "undo")[Classifier].code == own


def test_back_and_another_pages_undo_leave_a_matrix_of_ones_own():
    work = opened("multiclass")
    upload(work, "scene file", "scene.json", to_file(scene(classifier="joint", C=3.0).state))
    address, own = work.address(), send(work, "cell", row=0, column=5)[Classifier].code
    work.visit("playground")
    assert (send(work, "undo").settings.C, work.context()[Classifier].code) == (1, own)
    work.open("multiclass", address)
    assert (work.context()[Classifier].code, work.context()[Classifier].own_code) == ("ovo", own)


@pytest.mark.parametrize("route", ["playground", "ranking"])
def test_back_to_a_preset_leaves_the_newest_upload_under_upload(route):
    work = opened(route)
    address = work.address()
    upload(work, "upload", "old.csv", QUERIES)
    send(work, "source", "Preset")
    upload(work, "upload", "new.csv", QUERIES + "q1,1,1,1")
    edited = send(work, "move", index=0, x=9, y=9).points
    work.open(route, address)
    assert send(work, "source", "Upload").points is edited


@pytest.mark.parametrize("other", ["Preset", "Generate"])
@pytest.mark.parametrize("has_earlier", [False, True])
def test_an_upload_that_waits_for_its_order_outlives_a_look_at_another_source(other, has_earlier):
    work = opened()
    if has_earlier:
        upload(work, "upload", "earlier.csv", WIDE)
    upload(work, "upload", "pets.csv", "x,z,y\n1,2,cat\n2,1,dog\n3,3,emu\n")
    pending = choose(work, "upload", "ranks", ["dog"])[Plane].pending
    assert send(work, "source", other)[Plane].upload is None
    assert send(work, "source", "Upload")[Plane].pending == pending
    assert choose(work, "upload", "ranks", ["dog", "cat", "emu"]).points.data.rank_names == ("dog", "cat", "emu")


def test_edits_outlive_reverse_balancing_and_a_look_at_other_sources():
    work = opened()
    upload(work, "upload", "one.csv", WIDE)
    edited = send(work, "move", index=0, x=9, y=9).points.data
    choose(work, "upload", "ranks", ["2", "1", "0"])
    choose(work, "upload", "balanced", True)
    send(work, "source", "Generate")
    generated = send(work, "remove", index=0).points
    send(work, "source", "Preset")
    assert send(work, "source", "Generate").points is generated
    data = send(work, "source", "Upload").points.data
    assert (data.features.tolist(), data.ranks.tolist()) == (edited.features.tolist(), (2 - edited.ranks).tolist())
    assert send(work, "reset").points.data.features[0].tolist() == [0, 0]


def test_balancing_goes_to_the_playground_and_outlives_a_change_of_axis_and_an_edit():
    work = opened("data")
    upload(work, "table", "one.csv", WIDE)
    choose(work, "table", "balanced", True)
    send(work, "explore")
    work.visit(work.destination)
    choose(work, "upload", "axes", ["c", "b"])
    data = trained_of(send(work, "add", rank=0, x=1, y=1)).data
    assert np.bincount(data.ranks, data.weights) == pytest.approx([5, 5, 5])


def test_choosing_the_playgrounds_axes_does_not_test_the_model_again():
    work = opened("data")
    analysis = analysis_of(upload(work, "table", "one.csv", WIDE))
    assert analysis_of(choose(work, "table", "axes", ["c", "a"])) is analysis


def test_an_opened_model_stays_in_use_until_it_is_removed():
    work = opened("data")
    own = predictor_of(upload(work, "table", "one.csv", WIDE))
    theirs = predictor_of(upload(work, "model", "model.json", MODEL))
    work.visit("playground")
    work.visit("data")
    assert predictor_of(work.context()).columns == theirs.columns != own.columns
    assert predictor_of(send(work, "model", None)).columns == own.columns


def test_every_setting_of_the_experiments_is_in_the_link():
    chosen = Experiment("costs", "thin", "rbf", 7, "size", 20, 10, 1, "size", True, 2.0)
    work = opened("experiments")
    work.state = work.state.put(chosen)
    assert opened("experiments", **work.address()).context()[Experiment] == chosen


def test_a_ranking_test_file_belongs_to_its_training_file():
    work = opened("ranking")
    upload(work, "upload", "train.csv", QUERIES)
    upload(work, "test", "test.csv", QUERIES)
    assert len(documents_to_test(choose(work, "upload", "standardize", False))[0]) == 12
    assert documents_to_test(upload(work, "upload", "other.csv", QUERIES.replace("q1", "r"))) is None
    assert len(documents_to_test(send(work, "undo"))[0]) == 12
    assert upload(work, "test", "grades.csv", CLEAN).points.upload.test.name == "test.csv"
    assert "'grades.csv' was not opened" in work.refusal.text
    assert documents_to_test(send(work, "test", None)) is None


def test_a_wrong_table_that_parses_can_be_undone_with_its_choices():
    work = opened("data")
    upload(work, "table", "one.csv", WIDE)
    before = choose(work, "table", "features", ["c"])[Tables]
    upload(work, "table", "shopping.txt", "item,price\nmilk,2\neggs,3\n")
    assert send(work, "undo")[Tables] == before


@pytest.mark.parametrize(
    ("route", "slot", "content", "words"),
    [
        ("playground", "scene file", CLEAN, ["a table, not a scene", "Your data"]),
        ("playground", "scene file", CLEAN.decode().encode("utf-16"), ["a table, not a scene"]),
        ("playground", "scene file", MODEL, ["a model file, not a scene", "Open a saved model"]),
        ("playground", "scene file", b"\x89PNG\r\n\x1a\n" + bytes(99), ["a picture, not a scene"]),
        ("playground", "scene file", SCENE[:-9], ["damaged"]),
        ("playground", "scene file", b"", ["damaged"]),
        ("playground", "upload", SCENE, ["a scene file, not a table", "Share"]),
        ("data", "model", CLEAN, ["a table, not a model", "Your data"]),
        ("data", "model", to_file(scene().state), ["a scene file, not a model", "Share"]),
        ("data", "table", MODEL, ["a model file, not a table", "Open a saved model"]),
    ],
    ids=range(10),
)
def test_a_file_in_the_wrong_place_is_named_for_what_it_is(route, slot, content, words):
    work = opened(route)
    before = work.state
    assert upload(work, slot, "file", content)[Predicting].model is None
    assert work.state is before
    assert [word for word in words if word not in work.refusal.text] == []
