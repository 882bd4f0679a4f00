"""What-ifs give the right models, say true things, and survive Undo, links, files, decks and a restart."""

import random
from urllib.parse import parse_qsl

import numpy as np
import pytest

from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.state import saved, what_ifs
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.ghost import ghost_of
from tests import oracles
from tests.helpers import SITE, ManualRunner, context_of, from_file, from_link, opened, send, to_file, upload
from tests.problems import ROOT

GENERATED = {"generator": "thin", "n": "30", "ranks": "4", "noise": "0.5", "seed": "3"}
TABLE = "a,b,grade\n" + "".join(f"{i % 7 + i // 5},{2000 + (i * 5) % 11},{min(i // 5, 2)}\n" for i in range(18))
# From the table of what-ifs in the methods: the verdict, TFM's thresholds, and the wrong ranks and ranks off of each.
KNOWN = {
    "balance": ("violated", [4.881, 7.436, 9.158], (8, 8), (8, 8)),
    "merge-3": ("equivalent", [4.977, 7.898], (1, 1), (1, 1)),
    "merge-2": ("equivalent", [4.295, 7.320], (3, 3), (3, 3)),
    "swap-3": ("violated", [3.476, 5.841, 8.317], (3, 5), (3, 3)),
    "reverse": ("disordered", [-5.490, -6.413, -3.743], (6, 9), (5, 5)),
    "stretch-1-2": ("equivalent", [12.951, 22.112, 23.457], (2, 2), (2, 2)),
    "stretch-1": ("disordered", [5.720, 9.785, 9.262], (3, 3), (3, 3)),
}


def entries(work):
    """Open the menu, and return its entries by the names of their what-ifs."""
    send(work, "section", True, name="what if")
    rows = work.refresh().what_if["rows"]
    return {entry["event"]["value"]: entry for row in rows for entry in row["entries"]}


def note(work):
    verdict = work.refresh().notes[0].verdict
    return f"{verdict.headline}: {verdict.reason}"


def drawn(work, role):
    return [trace for trace in work.refresh().figure["data"] if trace["meta"]["role"] == role]


@pytest.mark.parametrize("name", KNOWN)
def test_the_opening_scenes_what_ifs_have_the_known_values(name):
    verdict, thresholds, *errors = KNOWN[name]
    work = opened()
    assert entries(work)[name]["tone"] == verdict
    send(work, "what if", name)
    assert trained_of(work.context()).diagnosis.verdict == verdict
    assert trained_of(work.context()).thresholds == pytest.approx(thresholds, abs=6e-4)
    for strategy, (wrong, ranks_off) in zip(("tfm", "ffm"), errors, strict=True):
        send(work, "strategy", strategy)
        assert [row[1] for row in work.refresh().errors.rows] == [f"{wrong / 34:.0%}", f"{ranks_off / 34:.2f}"]


def expected_data(name, X, y, new_X, new_y):
    """Return the features, ranks and weights that a what-if should give, or check the properties of a random one."""
    kind, *numbers = name.split("-")
    rank = int(numbers[0]) - 1 if numbers else None
    if kind == "balance":
        return X, y, len(y) / (4 * np.bincount(y)[y])
    if kind == "merge":
        return X, np.where(y > rank, y - 1, y), None
    if kind == "swap":
        return X, np.where(y == rank, rank + 1, np.where(y == rank + 1, rank, y)), None
    if kind == "reverse":
        return X, 3 - y, None
    if kind == "stretch":
        return X * [10 if axis in numbers else 1 for axis in "12"], y, None
    before, after = (set(map(tuple, np.column_stack(pair).tolist())) for pair in ((X, y), (new_X, new_y)))
    if kind == "thin":
        assert after < before
        assert {row[2] for row in before - after} == {rank}
        assert (new_y == rank).sum() == np.ceil((y == rank).sum() / 4)
    elif kind == "mislabel":
        assert np.array_equal(X, new_X)
        assert (y != new_y).sum() == len(y) // 10
    elif kind == "outlier":
        [(*place, own)] = after - before
        assert own == 0
        assert np.argmin([np.linalg.norm(X[y == each].mean(axis=0) - place) for each in range(4)]) == 3
    elif kind == "support":
        assert after < before
    else:
        assert len(after) == (10 if kind == "more" else 1) * len(y)
        assert after != before
    return new_X, new_y, None


@pytest.mark.parametrize("query", [{}, GENERATED])
def test_every_entry_gives_an_independent_refit_and_the_verdict_that_it_showed(query):
    work = opened(**query)
    before = work.context().points.data
    offered = entries(work)
    assert {name.split("-")[0] for name in offered} >= set(what_ifs.KINDS) - {"order"} | {"support"}
    assert ({"sample", "more"} <= offered.keys()) == bool(query)
    for name, entry in offered.items():
        model = trained_of(send(work, "what if", name))
        X, y, weights = expected_data(name, before.features, before.ranks, model.data.features, model.data.ranks)
        direction, objective = oracles.primal(X, y, 1.0, "tfm", weights)
        assert model.fit.objective == pytest.approx(objective, rel=1e-6), name
        assert model.rule.direction == pytest.approx(direction, abs=1e-4), name
        assert entry["tone"] == model.diagnosis.verdict, name
        assert len(drawn(work, "ghost")) == 1
        assert send(work, "undo").points.data is before
        assert drawn(work, "ghost") == []


def test_keeping_the_support_objects_keeps_the_direction_and_J():
    work = opened()
    before = trained_of(work.context())
    after = trained_of(send(work, "what if", "support"))
    assert len(after.data) == len(before.fit.support)
    assert after.fit.objective == pytest.approx(before.fit.objective)
    assert after.rule.direction == pytest.approx(before.rule.direction)
    assert "the others had no say" in note(work)


def test_only_what_applies_is_offered():
    two_ranks = entries(opened(generator="blobs", ranks="2", n="20"))
    assert not [name for name in two_ranks if name.startswith(("merge", "swap", "balance"))]
    assert not [entry for entry in two_ranks.values() if "verdict" in entry]
    assert "more" not in entries(opened(n="20000"))
    assert "balance" not in entries(opened(what_if="balance"))
    empty = opened()
    send(empty, "clear")
    assert entries(empty) == {}
    assert opened(present="1", hide="editing").refresh().what_if is None


def test_slow_verdicts_follow_as_a_silent_job():
    runner = ManualRunner()
    work = opened(runner=runner, n="5000", ranks="8")
    assert "verdict" not in entries(work)["reverse"]
    runner.finish_silent(work)
    assert entries(work)["reverse"]["tone"] == trained_of(work.context()).diagnosis.verdict


@pytest.mark.parametrize(
    ("settings", "same_as", "words"),
    [
        ({}, {"C": "100"}, "the same as C × 100"),
        ({"kernel": "rbf", "gamma": "0.01"}, {"kernel": "rbf", "gamma": "1"}, "the same as γ × 100"),
        ({"kernel": "poly", "gamma": "0.01"}, {"kernel": "poly", "gamma": "1"}, "the same as γ × 100"),
        ({"kernel": "rbf"}, {"kernel": "rbf"}, "the same model"),
        ({"preset": "tips"}, {"preset": "tips"}, "standardised"),
    ],
)
def test_a_stretch_of_both_axes_equals_what_it_says(settings, same_as, words):
    work = opened(**settings)
    stretched = trained_of(send(work, "what if", "stretch-1-2"))
    assert words in note(work)
    assert stretched.scores == pytest.approx(trained_of(opened(**same_as).context()).scores, abs=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("name", ["merge-3", "stretch-1"])
def test_the_ghost_lies_on_the_earlier_models_thresholds(name, kernel):
    work = opened(kernel=kernel)
    before = trained_of(work.context())
    send(work, "what if", name)
    [ghost] = drawn(work, "ghost")
    places = np.column_stack([ghost["x"], ghost["y"]]) / what_ifs.stretch_of([name])
    scores = before.project(places[~np.isnan(places[:, 0])])
    assert np.median(np.abs(scores[:, None] - before.thresholds).min(axis=1)) < 0.01


def test_a_reason_is_given_only_while_the_what_if_is_the_only_change():
    work = opened(what_if="merge-3")
    assert "from disordered to equivalent" in note(work)
    send(work, "C", 100)
    assert "and more since" in note(work)
    assert "as one rank" not in note(work)


def test_a_reason_is_given_only_where_it_is_true():
    assert "whole weight" in note(opened(what_if="balance,thin-2"))
    for method in ("regression", "prank", "ovr"):
        assert ", so " not in note(opened("compare", left=method, what_if="outlier"))
    assert "longer axis" not in note(opened("compare", left="prank", what_if="stretch-1-2"))


def test_a_chosen_threshold_and_loss_end_when_they_would_mean_others():
    assert send(opened(threshold="2"), "what if", "merge-1").settings.threshold == 0
    assert send(opened(n="30", loss="3"), "what if", "sample").settings.loss == -1
    assert send(opened(n="30", loss="3"), "seed", 5).settings.loss == -1


def test_a_pinned_ghost_outlasts_a_drag_a_new_C_and_strategy_but_not_other_data():
    work = opened()
    send(work, "what if", "pinned")
    [pinned] = drawn(work, "ghost")
    send(work, "move", index=17, x=2.5, y=2.1)
    send(work, "C", 50)
    send(work, "strategy", "ffm")
    np.testing.assert_array_equal(drawn(work, "ghost")[0]["x"], pinned["x"])
    send(work, "preset", "tips")
    assert drawn(work, "ghost") == []
    send(work, "undo")
    assert "pinned TFM at C = 1" in note(work)
    send(work, "hide ghost")
    assert work.refresh().notes == []


def test_each_side_of_the_comparison_has_its_own_ghost():
    left, right = drawn(opened("compare", what_if="swap-3"), "ghost")
    assert (left.get("xaxis", "x"), right["xaxis"]) == ("x", "x2")
    assert not np.allclose(left["x"], right["x"], equal_nan=True)


def test_a_large_scene_stays_in_its_link_and_a_second_mislabelling_takes_other_objects():
    work = opened(n="20000")
    first = send(work, "what if", "mislabel").points.data.ranks
    second = send(work, "what if", "mislabel").points.data.ranks
    original = work.context().points.original.ranks
    assert ((first != original) & (second != first)).sum() < 400
    assert work.address()["what_if"] == "mislabel,mislabel"
    assert np.array_equal(opened(**work.address()).context().points.data.ranks, second)
    assert len(saved.save(work.state)[0]) < 2_000


def seen(state):
    """Return all that a scene shows: the model, its errors, and the ghost's model and cause."""
    context = context_of(state)
    ghost = ghost_of(state)
    view = SITE.pages["playground"].view(context)
    sentences = [each.verdict for each in view.notes]
    return trained_of(context).scores.round(6).tolist(), view.errors.rows, ghost and ghost.cause, sentences


@pytest.mark.parametrize("seed", range(12))
def test_random_chains_reopen_the_same_from_a_link_a_file_a_deck_and_the_browser(seed):
    rng = random.Random(seed)
    work = opened(**[{}, GENERATED, {"kernel": "rbf"}][seed % 3])
    if seed % 6 >= 4:
        upload(work, "upload", "grades.csv", TABLE)
        send(work, "share", True)
    for _ in range(4):
        if rng.random() < 0.25:
            send(work, "move", index=0, x=rng.random(), y=rng.random())
        else:
            send(work, "what if", rng.choice(["pinned", *(name for name in entries(work) if name != "more")]))
        if rng.random() < 0.2:
            send(work, "C", 10)
        assert work.refusal is None
    expected = seen(work.state)
    text, files = saved.save(work.state)
    restored, losses = saved.load(text.encode(), {digest: file.content for digest, file in files.items()}, SITE.parts)
    linked, notices = from_link(work.address())
    assert losses == notices == []
    [slide] = send(work, "add to deck")[OwnDeck].deck.slides
    for state in (restored, linked, from_file(to_file(work.state)), slide.state(SITE.scene_parts)):
        assert seen(state) == expected
    assert opened(**work.address()).address() == work.address()


def test_unshared_data_stays_out_of_the_link_through_its_ghost_too():
    work = opened()
    upload(work, "upload", "grades.csv", TABLE)
    send(work, "what if", "reverse")
    assert not work.address().keys() & {"scene", "ghost", "what_if"}


def test_taking_all_back_restores_the_units():
    work = opened(preset="tips")
    before = trained_of(work.context()).scores
    for name in ("stretch-1", "balance", "merge-1"):
        send(work, "what if", name)
    assert trained_of(send(work, "reset")).scores == pytest.approx(before)
    assert work.address() == opened(preset="tips").address()


@pytest.mark.parametrize(
    "query",
    [
        {"what_if": "explode"},
        {"what_if": "merge-9"},
        {"what_if": "merge"},
        {"what_if": "balance-7"},
        {"what_if": "order-1-1-2-3"},
        {"what_if": "stretch-0"},
        {"what_if": ",".join(["reverse"] * 31)},
        {"what_if": ",".join(["stretch-1"] * 20)},
        {"ghost": "preset=nothing&then=pinned"},
        {"ghost": "preset=crossing&then=nothing"},
        {"ghost": "preset=crossing&then=merge-9"},
        {"ghost": "%%%"},
    ],
)
def test_a_bad_what_if_in_a_link_is_named_and_ignored(query):
    work = opened(preset="crossing", **query)
    assert "Part of the link was ignored" in work.notices[0]
    assert work.refresh().verdict.headline == "Disorder"


def test_the_frozen_link_and_scene_file_with_what_ifs_open():
    folder = ROOT / "tests" / "formats"
    linked, notices = from_link(dict(parse_qsl((folder / "link-1-what-if.txt").read_text().strip())))
    assert notices == []
    for state in (linked, from_file((folder / "scene-1-what-if.json").read_bytes())):
        model = trained_of(context_of(state))
        assert model.data.rank_names == ("2 + 3", "0", "1")
        assert model.fit.objective == pytest.approx(251.774)
        assert ghost_of(state).settings.C == 1
