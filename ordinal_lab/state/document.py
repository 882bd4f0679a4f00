"""A scene as versioned JSON. docs/formats.md describes the format."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from ordinal_core import limits
from ordinal_core.data import documents
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.state import fields
from ordinal_lab.state.scene import Points, Scene, Settings, source_points

KIND = "ordinal-lab scene"
VERSION = 1


def scene_file(scene: Scene) -> bytes:
    document = {
        "format": KIND,
        "version": VERSION,
        "settings": _written(fields.SETTINGS, scene.settings),
        "source": _source_part(scene.points.source),
        "points": points_part(scene.points),
    }
    return json.dumps(document, ensure_ascii=False).encode()


def open_scene_file(content: bytes) -> Scene:
    with documents.reading(content, KIND, VERSION) as document:
        settings = Settings(**fields.read_fields(fields.SETTINGS, documents.mapping(document["settings"])))
        source = read_source(documents.mapping(document["source"]))
        points = read_points(document["points"], source)
        return Scene(replace(points, private=source is None), settings)


def _written(table: fields.Fields, holder: object) -> dict[str, Any]:
    values = {name: getattr(holder, attribute) for name, (attribute, _) in table.items()}
    return {name: sorted(value) if isinstance(value, frozenset) else value for name, value in values.items()}


def _source_part(source: str | Recipe | None) -> dict[str, Any]:
    if isinstance(source, Recipe):
        return _written(fields.RECIPE, source)
    return {} if source is None else {"preset": source}


def read_source(values: dict[str, Any], faults: list[str] | None = None) -> str | Recipe | None:
    if "preset" in values:
        return fields.read_fields({"preset": ("name", fields.PRESET)}, values, faults).get("name")
    if not values.keys() & fields.RECIPE.keys():
        return None
    recipe = Recipe(**fields.read_fields(fields.RECIPE, values, faults))
    if recipe.size < recipe.n_ranks:
        fault = f"n must be at least the number of ranks, {recipe.n_ranks}, not {recipe.size}."
        if faults is None:
            raise InputError(fault)
        faults.append(fault)
    return replace(recipe, size=max(recipe.size, recipe.n_ranks))


def points_part(points: Points, by_reference: bool = False) -> dict[str, Any]:
    """With `by_reference`, an object that the source already has is written as its index there."""
    data = points.data
    objects: list[Any] = _objects(data)
    if by_reference and points.source is not None:
        known = {row: index for index, row in enumerate(_objects(points.original))}
        objects = [known.get(row, row) for row in objects]
    part = {
        "features": data.feature_names,
        "label": data.label,
        "ranks": data.rank_names,
        "centre": points.scaling.centre.tolist(),
        "scale": points.scaling.scale.tolist(),
        "objects": objects,
    }
    part |= {} if data.queries is None else {"query_names": data.query_names}
    part |= {} if data.ordered else {"ordered": False}
    extras = {"weights": data.weights, "lines": data.lines, "queries": data.queries}
    return part | {name: values.tolist() for name, values in extras.items() if values is not None}


def _objects(data: Dataset) -> list[tuple[float, float, int]]:
    return list(zip(*data.features.T.tolist(), data.ranks.tolist(), strict=True))


def read_points(part: Any, source: str | Recipe | None, most: int = limits.TABLE_ROWS) -> Points:
    """Call it inside `documents.reading`, which reports what is malformed."""
    original = None if source is None else source_points(source).original
    objects = documents.sequence(part["objects"], "objects", most)
    known = _objects(original) if original is not None and any(isinstance(row, int) for row in objects) else []
    rows = [known[row] if isinstance(row, int) and row >= 0 else row for row in objects]
    table = documents.numbers(rows or np.zeros((0, 3)), "objects", (len(rows), 3))
    rank_names = documents.names(part["ranks"], "ranks", limits.RANKS)
    feature_names = documents.names(part["features"], "features", 2, distinct=False)
    weights, lines = (
        documents.numbers(part[key], key, (len(rows),)) if key in part else None for key in ("weights", "lines")
    )
    scaling = Scaling(*(documents.numbers(part[key], key, (2,)) for key in ("centre", "scale")))

    documents.require(len(feature_names) == 2 and len(rank_names) > 1, "two features and at least two ranks")
    documents.require(np.isin(table[:, 2], range(len(rank_names))).all(), "a listed rank for every object")
    documents.require(weights is None or (weights > 0).all(), "weights above 0")
    documents.require(lines is None or (np.abs(lines) < 2**31).all(), "real line numbers")
    documents.require((scaling.scale > 1 / limits.MAGNITUDE).all(), "a scale above 0")
    documents.numbers(scaling.apply(table[:, :2]), "objects", (len(rows), 2))
    label = documents.names([part["label"]], "label", 1)[0]
    numbered = None if lines is None else lines.astype(np.intp)
    data = Dataset(
        table[:, :2].copy(), table[:, 2].astype(np.intp), feature_names, rank_names, label, weights, numbered
    )
    data = replace(data, ordered=part.get("ordered") is not False)
    if "queries" in part:
        names = documents.names(part["query_names"], "queries", most)
        queries = documents.numbers(part["queries"], "queries", (len(rows),))
        documents.require(names and np.isin(queries, range(len(names))).all(), "a listed query for every object")
        data = replace(data, queries=queries.astype(np.intp), query_names=names)
    if original is not None and all(
        np.array_equal(value, getattr(original, name)) for name, value in vars(data).items()
    ):
        data = original
    return Points(data, data if original is None else original, scaling, source)
