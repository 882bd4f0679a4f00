"""Seeded random sequences of edits, undo, page changes, links and restarts, with the library as the oracle."""

import csv
import io
import logging
import random

import numpy as np
import pytest

from ordinal_core import OrdinalSVM, RankingSVM
from ordinal_core.data.generators import Recipe
from ordinal_lab.engine.page import or_none
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.ranking.settings import Choices
from ordinal_lab.features.ranking.training import model_of
from ordinal_lab.state import saved
from ordinal_lab.state.files import File
from ordinal_lab.state.lasting import LastingEntries
from ordinal_lab.state.link import why_unlinked
from ordinal_lab.state.presets import PRESETS, SEARCHES
from ordinal_lab.state.scene import Plane
from tests.helpers import SITE, opened, scene, to_file

pytestmark = pytest.mark.filterwarnings("error")


def table(seed):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(18, 3)).round(2) + np.arange(18)[:, None] // 7
    rows = (f"q{i % 2},{a},{b},{c},{1 + i % 3 / 2},{i % 2},{i // 7}\n" for i, (a, b, c) in enumerate(X))
    return File(f"{seed}.csv", ("query,a,b,c,w,odd,y\n" + "".join(rows)).encode())


FILES = [table(0), table(1)]
SCENE = File("scene.json", to_file(scene("one_outlier", C=7.0, strategy="ffm").state))


def random_event(rng, context, is_ranking):
    data, upload = context.points.data, context[Plane].upload
    place = {"x": rng.randrange(40) / 10, "y": rng.randrange(40) / 10}
    rank, events = rng.randrange(len(data.rank_names)), [("undo", None), ("redo", None), ("reset", None)]
    events += [
        ("upload", rng.choice(FILES)),
        ("source", rng.choice(["Preset", "Upload"])),
        ("share", rng.random() < 0.7),
    ]
    if is_ranking:
        events += [("pair_C", rng.choice([0.1, 3])), ("mu", rng.random() < 0.5), ("preset", rng.choice(list(SEARCHES)))]
    else:
        events += [("C", rng.choice([0.1, 3])), ("strategy", rng.choice(["tfm", "ffm"])), ("source", "Generate")]
        events += [("preset", rng.choice(["crossing", "disorder"])), ("seed", rng.randrange(3)), ("scene file", SCENE)]
    events = [{"type": kind, "value": value} for kind, value in events] + [{"type": "add", "rank": rank, **place}]
    if len(data):
        index = rng.randrange(len(data))
        events += [
            {"type": kind, "index": index, "rank": rank, **place} for kind in ("move", "rank", "remove", "select")
        ]
    if upload and upload.file:
        choices = {"label": rng.choice(["y", "odd"]), "standardize": rng.random() < 0.5, "ranks": None}
        choices |= {"features": rng.sample("abc", 2)} if is_ranking else {"axes": rng.sample("abc", 2)}
        choices |= {} if is_ranking else {"balanced": rng.random() < 0.5, "weight": rng.choice(["w", None])}
        for name, value in choices.items():
            value = data.rank_names[::-1] if name == "ranks" else value
            events.append({"type": "upload choice", "name": name, "value": value})
    return rng.choice(events)


def as_the_controls_say(points, is_ranking):
    """The unedited objects and ranks, read here from what the controls show."""
    source = points.source
    if isinstance(source, Recipe | str):
        data = source.generate() if isinstance(source, Recipe) else (PRESETS | SEARCHES)[source].load()
        return data.features, [data.rank_names[rank] for rank in data.ranks], data.rank_names
    rows = list(csv.DictReader(io.StringIO(source.file.content.decode())))
    columns = (source.features or points.data.feature_names) if is_ranking else source.axes
    answers = [row[source.label] for row in rows]
    order = tuple(name for name in source.ranks or sorted(set(answers)) if name in answers)
    return np.array([[float(row[name]) for name in columns] for row in rows]), answers, order


def objective(context, is_ranking):
    model = or_none(model_of if is_ranking else trained_of, context)
    return model and (model.objective if is_ranking else model.fit.objective)


def check_model(context, is_ranking):
    points, upload, data = context.points, context.points.upload, context.points.data
    X = data.features
    if points.source is not None:
        features, answers, order = as_the_controls_say(points, is_ranking)
        assert (points.original.features.tolist(), data.rank_names) == (features.tolist(), order)
        assert [order[rank] for rank in points.original.ranks] == answers
        X = (X - features.mean(axis=0)) / features.std(axis=0) if upload and upload.standardize else X
    else:
        X = points.scaling.apply(X)
    if upload and not is_ranking:
        assert (data.weights is not None) == (upload.weight is not None)
    if (found := objective(context, is_ranking)) is None:
        return
    if is_ranking:
        peer = RankingSVM(context[Choices].C, None, context[Choices].mu).fit(X, data.ranks, data.queries)
    else:
        weighting = "balanced" if upload and upload.balanced else None
        peer = OrdinalSVM(context.settings.strategy, context.settings.C, class_weight=weighting)
        peer.fit(X, data.ranks, data.weights)
    assert found == pytest.approx(peer.objective_, rel=1e-7)


def fingerprint(work):
    context = work.context()
    plane = context[Plane]
    others = [context[kind].for_fit for kind in work.page.parts if kind is not Plane]
    data = [np.asarray(value).tolist() for value in vars(plane.points.data).values()]
    return data, plane.points.source, plane.pending, plane.points.is_edited, others


def restarted(work):
    text, files = saved.save(work.state)
    state, notices = saved.load(text.encode(), {digest: file.content for digest, file in files.items()}, SITE.parts)
    assert notices == []
    again = Workspace(SITE)
    again.restore(state)
    entries = LastingEntries(SITE.parts).take_new_writes(work.state)
    again.follow_storage({name: write["text"] for name, write in entries.items()}, is_full_snapshot=True)
    again.open(work.page.route, work.address())
    return again


@pytest.mark.parametrize("seed", range(24))
def test_the_model_is_always_the_one_that_the_controls_describe(seed, caplog):
    caplog.set_level(logging.DEBUG, "ordinal_lab")
    rng, is_ranking = random.Random(seed), seed % 3 == 2
    route = "ranking" if is_ranking else "playground"
    work, visited = opened(route), []
    for _ in range(35):
        before, steps, luck = fingerprint(work), len(work.history.past), rng.random()
        if luck < 0.08:
            work.visit(rng.choice(["compare", "data", "lessons", "ranking", "playground"]))
            work.visit(route)
            assert fingerprint(work) == before
        elif luck < 0.14:
            address, work, visited = work.address(), restarted(work), []
            assert (fingerprint(work), work.address(), work.notices) == (before, address, ())
        elif luck < 0.22 and visited:
            address, expected = rng.choice(visited[-4:])
            work.open(route, address)
            if not work.notices:  # the points of an address are gone once a new change has replaced what Redo held
                assert objective(work.context(), is_ranking) == pytest.approx(expected)
        else:
            event = random_event(rng, work.context(), is_ranking)
            work.handle(event)
            if len(work.history.past) > steps and event["type"] != "redo" and rng.random() < 0.3:
                after = fingerprint(work)
                work.handle({"type": "undo"})
                assert fingerprint(work) == before
                work.handle({"type": "redo"})
                assert fingerprint(work) == after
        context = work.context()
        check_model(context, is_ranking)
        assert work.refresh().figure["data"]
        visited.append((work.address(), objective(context, is_ranking)))
        if not why_unlinked(context.state):
            other = opened(route, **work.address())
            assert (objective(other.context(), is_ranking), other.notices) == (pytest.approx(visited[-1][1]), ())
    assert caplog.text == ""
