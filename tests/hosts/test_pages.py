"""Every page, under seeded mixtures of link parameters, runs without a traceback."""

import random

import pytest
from streamlit.testing.v1 import AppTest

from ordinal_core.data.generators import GENERATORS
from ordinal_lab.features.plane.compared import METHOD
from ordinal_lab.hosts.streamlit.navigation import page_path
from ordinal_lab.state.presets import PRESETS
from tests.helpers import APP_SCRIPT, choose, opened, send, upload
from tests.problems import FILES

VALUES = {
    "strategy": ["tfm", "ffm", "auto", "explicit"],
    "C": ["0.0001", "0.7", "1000000"],
    "kernel": ["linear", "linear", "rbf", "poly"],
    "gamma": ["0", "0", "1e-300", "1000000"],
    "degree": ["1", "10"],
    "solver": ["auto", "auto", "cvxopt"],
    "left": list(METHOD.names),
    "right": list(METHOD.names),
    "view": ["side", "overlaid"],
    "threshold": ["0", "1", "40"],
    "margins_C": ["0", "0.001", "1000000"],
    "step": ["-1", "0", "3"],
    "present": ["0", "0", "1"],
    "layers": ["none", "test,regions,slacks,violators,margins,hyperplanes,direction,intervals,disorder,support"],
}


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Each AppTest would read the metadata of every installed package. Our component registers itself."""
    manager = "streamlit.components.v2.component_manager.BidiComponentManager"
    monkeypatch.setattr(f"{manager}.discover_and_register_components", lambda *_, **__: None)


def run(page, query):
    app = AppTest.from_string(APP_SCRIPT, default_timeout=120)
    app.query_params.update(query)
    return app.run() if page == "playground" else app.switch_page(str(page_path(page))).run()


@pytest.mark.parametrize("seed", range(40))
def test_any_link_gives_a_page(seed):
    rng = random.Random(seed)
    query = {name: rng.choice(values) for name, values in VALUES.items()}
    if seed % 4 < 2:
        query["preset"] = rng.choice([name for name in PRESETS if name not in ("tips", "diabetes")])
    else:
        query |= {
            "generator": rng.choice(list(GENERATORS)),
            "n": rng.choice(["2", "7", "25"]),
            "ranks": rng.choice("237"),
        }
    page = "compare" if seed % 2 else "playground"
    app = run(page, query)
    assert [error.value for error in app.exception] == []
    assert query["present"] == "1" or app.title[0].value == {"compare": "TFM vs FFM", "playground": "Playground"}[page]


@pytest.mark.parametrize(
    "query", [{"lesson": "nothing"}, {"lesson": "dual", "part": "9"}, {"lesson": "dual", "part": "²"}]
)
def test_a_bad_lesson_link_gives_a_notice_and_a_first_step(query):
    app = run("lessons", query)
    assert (len(app.exception), "no such step" in app.warning[0].value) == (0, True)


def test_the_scene_stays_in_the_address_on_a_lesson():
    assert opened("lessons", lesson="dual", preset="disorder").address().keys() >= {"lesson", "part", "preset"}


BEYOND = {
    "multiclass": {
        "C": VALUES["C"],
        "classifier": ["cs", "ecoc", "joint"],
        "code": ["ovr", "ovo", "random", "hierarchy", "pn.np", "pp.np.0n", "p.p.p"],
        "decoding": ["auto", "hamming", "loss", "dot"],
        "beside": ["columns", "ordinal", "twin"],
        "column": ["0", "1", "80"],
        "intercept": ["1", "1", "0"],
        "present": ["0", "0", "1"],
        "preset": [name for name in PRESETS if name not in ("tips", "diabetes")],
    },
    "ranking": {
        "search": ["queries", "top", "sizes"],
        "pair_C": VALUES["C"],
        "model": ["pairs", "pairs", "points"],
        "point_strategy": ["tfm", "ffm"],
        "tau": "01",
        "mu": "01",
        "costs": ["0,0,0", "1000,0,0.001", "3"],
        "query": ["0", "1", "9"],
    },
    "sequences": {
        "margin": ["unit", "hamming"],
        "chain_C": VALUES["C"],
        "sentence": ["", "x", "<b>$a$</b> %{y}", "a " * 290, "  \t"],
    },
}


@pytest.mark.parametrize("page", BEYOND)
@pytest.mark.parametrize("seed", range(14))
def test_any_link_gives_a_page_beyond_ranks(seed, page):
    rng = random.Random(seed)
    query = {name: rng.choice(values) for name, values in BEYOND[page].items()}
    app, rows = run(page, query), query.get("code", "").count(".") + 1
    is_misfit = rows > 1 and query["classifier"] != "cs" and rows != len(PRESETS[query["preset"]].load().rank_names)
    assert [error.value[:15] for error in [*app.exception, *app.warning]] == ["Your own matrix"] * is_misfit


@pytest.mark.parametrize(("page", "own"), [("ranking", "pair_C"), ("sequences", "chain_C")])
def test_a_page_with_its_own_data_takes_a_lone_C_and_leaves_the_scenes(page, own):
    alone, beside = (opened(page, **query).address() for query in ({"C": "30"}, {"C": "30", "preset": "disorder"}))
    assert ("30" in alone[own], "C" in alone) == (True, False)
    assert ("30" in beside["C"], "30" in beside[own], "disorder" in beside["preset"]) == (True, False, True)


QUERIES = "query,x,z,when,kind,grade\n" + "".join(
    f"q{i % 2},{i / 2},{i * i % 5},2024-03-{i + 1:02},{'ab'[i % 3 % 2]},{i // 5}\n" for i in range(15)
)
UPLOADS = {
    "playground": ["upload"],
    "compare": ["upload"],
    "multiclass": ["upload"],
    "ranking": ["upload", "test"],
    "data": ["table", "rows"],
}


@pytest.mark.parametrize("page", UPLOADS)
@pytest.mark.parametrize("content", [QUERIES, (FILES / "order-unknown.csv").read_text(), "y\n1\n2\n3\n"], ids=range(3))
def test_every_page_shows_an_upload_that_is_ready_unfinished_or_useless(page, content):
    app = run(page, {})
    work = app.session_state["session"].tab.workspace
    for slot in UPLOADS[page]:
        upload(work, slot, "own.csv", content)
    choose(work, UPLOADS[page][0], "features", ["x", "when", "kind"])
    for name in ("numbers", "editor", "layers", "model"):
        send(work, "section", True, name=name)
    assert [error.value for error in app.run().exception] == []
    is_shown = page == "data" or work.context().points.upload is not None
    label = "In use: own.csv" if is_shown else "Not in use yet: own.csv"
    assert any(label in each.value for each in app.text)
