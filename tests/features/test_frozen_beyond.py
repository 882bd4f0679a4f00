"""Stored links to the pages beyond ranks, and what they name. None of this may change."""

import hashlib
from urllib.parse import parse_qsl, urlsplit

import pytest

from ordinal_lab.features.multiclass.coding import matrix_of, spelled
from ordinal_lab.features.multiclass.settings import Classifier
from ordinal_lab.features.ranking.settings import Choices
from ordinal_lab.features.sequences.corpus import bio_file, built_in
from ordinal_lab.features.sequences.page import Tagging
from ordinal_lab.state.presets import SEARCHES
from ordinal_lab.state.scene import Settings
from tests.helpers import (
    from_link,
    opened,
)
from tests.problems import ROOT

LINKS = {
    urlsplit(line).path: dict(parse_qsl(urlsplit(line).query))
    for line in (ROOT / "tests/formats/links-beyond-1.txt").read_text().split()
}


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def test_the_multiclass_link_opens_whole():
    state, notices = from_link(LINKS["/multiclass"])
    own = {"code": "pp0.n0p.0nn", "code_seed": 4, "decoding": "hamming", "intercept": False, "beside": "twin"}
    assert (state[Settings], state[Classifier], notices) == (Settings(C=2), Classifier("joint", column=2, **own), [])
    assert matrix_of(state[Classifier], 3).tolist() == [[1, 1, 0], [-1, 0, 1], [0, -1, -1]]


def test_the_sequences_link_opens_whole():
    work = opened("sequences", **LINKS["/sequences"])
    assert (work.context()[Tagging], work.notices) == (Tagging("A “kernel” & more?", "unit", 30), ())


def test_the_ranking_link_opens_whole():
    work = opened("ranking", **LINKS["/ranking"])
    search, data = work.context(), work.context().points.data
    assert (search[Choices], work.notices) == (Choices("points", "ffm", 0.2, True, (5, 3, 0.5), True, 0.5, 2), ())
    assert (search.points.source, data.query_names, data.queries.tolist()) == (
        "top",
        ("one search", "query 2"),
        [0] * 7 + [1] * 2,
    )
    assert (data.features[[1, 7, 8]].tolist(), data.ranks[7:].tolist()) == ([[3, 4.25], [1, 2], [2, 1]], [2, 0])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ovr", "pnnnn.npnnn.nnpnn.nnnpn.nnnnp"),
        ("ovo", "pppp000000.n000ppp000.0n00n00pp0.00n00n0n0p.000n00n0nn"),
        ("hierarchy", "nn00.np00.p0n0.p0pn.p0pp"),
        ("random", "nnnnpnp.pnppppp.nppnppn.pnpnnnn.npppnnp"),
    ],
)
def test_named_codes_never_change(name, expected):
    assert spelled(matrix_of(Classifier(code=name, code_seed=3), 5)) == expected


def test_the_corpus_and_the_searches_never_change():
    searches = {}
    for name, preset in SEARCHES.items():
        data, costs = preset.load(), tuple(map(int, preset.settings.get("costs", ())))
        content = [data.features.tolist(), data.ranks.tolist(), data.queries.tolist(), preset.settings.get("C", 1.0)]
        searches[name] = digest(repr([*content, costs]))
    assert searches == {"queries": "1c1e946516d7", "top": "6ada8d9aebe2", "sizes": "de5af207c99e"}
    assert digest(bio_file(built_in())) == "a4937f63573b"
