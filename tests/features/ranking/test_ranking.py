"""The search-ranking page's logic and picture."""

import csv
import io
import json
import random

import numpy as np
import pytest

from ordinal_core import OrdinalSVM, RankingSVM
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.selection import Selection, prepare
from ordinal_core.data.table.read import read_table
from ordinal_lab.engine.page import or_none
from ordinal_lab.features.ranking import explain, talk, training
from ordinal_lab.features.ranking.lists import lists_csv
from ordinal_lab.features.ranking.page import picture
from ordinal_lab.features.ranking.ranked import pair_counts, relevance
from ordinal_lab.features.ranking.settings import Choices
from ordinal_lab.figures.wire import plain
from ordinal_lab.state.points import own_points
from ordinal_lab.state.scene import Plane
from ordinal_lab.state.tables import points_csv
from tests.helpers import (
    opened,
    send,
)


def searched(**query):
    return opened("ranking", **query).context()


def listed(search, query=0):
    model = training.model_of(search)
    return " ".join("npd"[grade] for grade in model.data.ranks[model.lists.of(query)])


def test_the_talks_two_rankings_and_two_queries():
    rankings, queries = talk.two_rankings(Choices()), talk.two_queries()
    assert [(row["Wrong pairs"], row["NDCG"]) for row in rankings] == [
        ("1: p above d", "0.8213"),
        ("1: n above p", "0.9832"),
    ]
    assert [(row["Pairs"], row["μ"]) for row in queries] == [("14", "2.21"), ("26", "1.19"), ("31", "1.00")]
    assert pair_counts(searched().points.data).tolist() == [14, 31]


def test_tau_turns_the_talks_first_ranking_into_its_second():
    assert (listed(searched(search="top")), listed(searched(search="top", tau="1"))) == talk.RANKINGS


def test_mu_rescues_the_small_queries():
    assert [listed(searched(search="sizes"), query) for query in (1, 2, 3)] == ["n p d"] * 3
    assert [listed(searched(search="sizes", mu="1"), query) for query in (1, 2, 3)] == ["d p n"] * 3
    assert listed(searched(search="sizes", mu="1", mu_power="0"), 1) == "n p d"


def test_the_page_trains_the_librarys_models():
    search = searched(search="sizes", tau="1", mu="1", costs="2,7,0.5", pair_C="0.2")
    data = search.points.data
    peer = RankingSVM(0.2, {(2, 1): 2, (2, 0): 7, (1, 0): 0.5}, True).fit(data.features, data.ranks, data.queries)
    assert training.model_of(search).direction == pytest.approx(peer.coef_, rel=1e-12)
    search = search.at(search.state.set(Choices, model="points"))
    assert training.model_of(search).direction == pytest.approx(
        OrdinalSVM("tfm", 0.4).fit(data.features, data.ranks).coef_
    )


@pytest.mark.parametrize("model", ["pairs", "points"])
def test_the_picture_shows_every_difference_on_its_side_of_the_border(model):
    search = searched(model=model)
    data, w = search.points.data, training.model_of(search).direction
    figure = picture(search).figure

    def drawn(role):
        return np.vstack([np.c_[trace["x"], trace["y"]] for trace in figure["data"] if trace["meta"]["role"] == role])

    expected = [
        data.features[i] - data.features[j]
        for i, j in np.ndindex(len(data), len(data))
        if data.queries[i] == data.queries[j] and data.ranks[i] > data.ranks[j]
    ]
    assert sorted(map(tuple, np.vstack([drawn("pairs"), drawn("wrong-pairs")]))) == sorted(map(tuple, expected))
    assert (drawn("wrong-pairs") @ w).max() <= 1e-12 < (drawn("pairs") @ w).min()
    assert drawn("hyperplanes") @ w == pytest.approx(0, abs=1e-9)
    assert model == "points" or drawn("margins") @ w == pytest.approx(1)


def test_edited_documents_round_trip_through_the_link():
    work = opened("ranking", search="sizes", tau="1")
    send(work, "add", rank=2, x=4.6, y=5.4)
    send(work, "new query")
    send(work, "add", rank=1, x=0.5, y=0.5)
    search, again = send(work, "remove", index=0), opened("ranking", **work.address())
    data, other = search.points.data, again.context()
    assert data.queries[-2:].tolist() == [3, 4]  # its nearest neighbour's query, then the one in focus
    assert (other[Choices], other.points.source, again.notices) == (search[Choices], "sizes", ())
    assert all(np.array_equal(value, getattr(other.points.data, name)) for name, value in vars(data).items())
    assert "“query 5”" in explain.idle_queries(data)


@pytest.mark.parametrize(
    "query", [{"documents": "abc"}, {"documents": "unlinked"}, {"search": "x"}, {"costs": "1,-2,3"}, {"mu_power": "2"}]
)
def test_a_bad_link_gives_a_notice_and_keeps_the_documents(query):
    work = opened("ranking", **query)
    assert (len(work.notices), work.context().points.source, work.refresh().verdict.headline) == (
        1,
        "queries",
        "Ranking SVM",
    )


@pytest.mark.parametrize("seed", range(25))
def test_any_run_of_edits_leaves_a_picture(seed):
    rng, work = random.Random(seed), opened("ranking", search=["top", "sizes"][seed % 2])
    for _ in range(14):
        kind = rng.choice(["add", "add", "remove", "rank", "select", "clear", "undo", "new rank", "query", "choose"])
        if kind == "query":
            send(work, "new query")
        elif kind == "choose":
            chosen = {"model": rng.choice(["pairs", "points"]), "tau": rng.random() < 0.5, "query": rng.randrange(4)}
            for name, value in (chosen | {"mu": True}).items():
                send(work, name, value)
        else:
            work.handle(
                {
                    "type": kind,
                    "index": 0 if kind in ("remove", "rank", "select") else None,
                    "rank": rng.randrange(3),
                    "x": rng.randrange(3),
                    "y": 1,
                }
            )
        shown, search = work.refresh(), work.context()
        assert json.dumps(shown.figure, allow_nan=False, default=plain)
        assert "nan" not in shown.verdict.reason
        if model := or_none(training.model_of, search):
            assert lists_csv(model).count(b"\n") == len(model.data) + 1


def uploaded(features, names=("0", "1", "2"), query_names=("=a", "b")):
    rows = np.arange(len(features))
    columns = tuple(f"f{i}" for i in range(features.shape[1]))
    data = Dataset(features, rows % 3, columns, names, queries=rows % 2, query_names=query_names)
    search = searched()
    return search.at(search.state.put(Plane(own_points(data, standardize=True))))


@pytest.mark.parametrize("d", [1, 2, 7])
def test_uploaded_documents_of_any_width_are_drawn_and_stay_out_of_the_link(d):
    search = uploaded(np.random.RandomState(0).normal(size=(30, d)) + np.arange(30)[:, None] % 3)
    model, shown = training.model_of(search), picture(search)
    wrong = sum(len(trace["x"]) for trace in shown.figure["data"] if trace["meta"]["role"] == "wrong-pairs")
    assert (wrong, search.site.pages["ranking"].own_query(search)["documents"].split(".")[0]) == (
        model.lists.wrong_pairs.sum(),
        "unlinked",
    )
    rows = list(csv.reader(io.StringIO(lists_csv(model).decode("utf-8-sig"))))
    assert (len(rows), rows[1][:2]) == (31, ["'=a", "1"])


def test_downloaded_documents_read_back_with_their_queries_and_the_order_of_their_grades():
    data = searched().points.data
    again = prepare(read_table(points_csv(data)), Selection(query="query")).dataset
    for name in ("features", "ranks", "rank_names", "queries", "query_names"):
        assert np.array_equal(getattr(again, name), getattr(data, name)), name


def test_nothing_to_learn_is_explained():
    assert picture(uploaded(np.ones((12, 3)))).verdict.headline == "w = 0"
    search = send(opened("ranking"), "clear")
    assert "no pairs" in picture(search).verdict.reason


@pytest.mark.parametrize(
    ("names", "expected"), [(("0", "2", "4"), [0, 2, 4]), (("1", "2", "3"), [0, 1, 2]), (("a", "b", "c"), [0, 1, 2])]
)
def test_grades_that_count_from_zero_keep_their_own_numbers(names, expected):
    assert relevance(uploaded(np.eye(3), names).points.data).tolist() == expected
