"""The answers to a drag in progress."""

import json
import struct
from functools import partial
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ordinal_core.data.generators import Recipe
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.figures.wire import as_json
from ordinal_lab.hosts.streamlit import live
from ordinal_lab.hosts.streamlit.stage import draft, fit_picture
from ordinal_lab.state.scene import Scene, source_points


def opened(work):
    preview = live.Preview()
    preview.draw = partial(draft, work, fit_picture)
    return preview, parse_qs(urlsplit(preview.url).query)["token"][0]


def read(answer):
    count = int(struct.unpack_from("<d", answer)[0])
    numbers = struct.unpack_from(f"<{count}d", answer, 8)
    return json.loads(
        answer[8 + 8 * count :], object_hook=lambda part: numbers[slice(*part["span"])] if "span" in part else part
    )


@pytest.mark.parametrize("strategy", ["tfm", "ffm"])
def test_a_move_changes_nothing_and_shows_to_the_last_bit_what_the_drop_will(strategy):
    work = Workspace(Scene(source_points(Recipe(size=80, n_ranks=4))).with_settings(strategy=strategy))
    before, (_preview, token) = work.scene, opened(work)
    moving = read(live.answer(token, "[3, 2.5, -1.25]"))
    assert work.scene is before
    assert not work.past

    work.handle({"type": "move", "index": 3, "x": 2.5, "y": -1.25})
    dropped = fit_picture(work)
    assert moving["verdict"] == vars(dropped.verdict)
    for one, other in zip(moving["figure"]["data"], json.loads(as_json(dropped.figure))["data"], strict=True):
        assert one["meta"] == other["meta"]
        assert_array_equal([one["x"], one["y"]], np.array([other["x"], other["y"]], dtype=float))


@pytest.mark.parametrize(
    "move",
    ["", "7", "[1, 2]", "[80, 0, 0]", "[-1, 0, 0]", "[1e999, 0, 0]", "[1, NaN, 0]", "[1, null, 0]", '[1, "a", 0]'],
)
def test_a_move_that_fits_no_object_gets_an_empty_answer(move):
    _preview, token = opened(Workspace(Scene(source_points(Recipe(size=80)))))
    assert live.answer(token, move) == b""
    assert live.answer(token, "[1, 0, 0]")


def test_a_token_ends_with_its_session():
    preview, token = opened(Workspace(Scene(source_points(Recipe()))))
    assert live.answer(token[:-1], "[1, 0, 0]") == b""
    del preview
    assert live.answer(token, "[1, 0, 0]") == b""
