"""A scene as versioned JSON. docs/formats.md describes the format."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ordinal_core import limits
from ordinal_core.data import documents
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.state.fields import Choice
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import Part, State, declared, default, link_names
from ordinal_lab.state.points import (
    NAME,
    Generated,
    Points,
    checked_dataset,
    checked_gamma,
    checked_scaling,
    extras_of,
    names_of,
    source_points,
)
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene import Plane

KIND = "ordinal-lab scene"
VERSION = 1


def _written(part: Part) -> dict[str, Any]:
    settings = declared(type(part)).items()
    return {name: each.field.save(part.value(name), Files()) for name, each in settings if each.linked}


def scene_file(state: State, kinds: Iterable[type[Part]]) -> bytes:
    """`kinds` are the parts whose settings belong to a scene."""
    points = state[Plane].points
    recipe = _written(Generated.of(points.source)) if isinstance(points.source, Recipe) else {}
    document = {
        "format": KIND,
        "version": VERSION,
        "settings": {name: value for kind in kinds for name, value in _written(state[kind]).items()},
        "source": {"preset": points.source} if points.preset else recipe,
        "points": points_part(points),
    }
    return json.dumps(document, ensure_ascii=False).encode()


def open_scene_file(state: State, content: bytes, kinds: Iterable[type[Part]]) -> State:
    with documents.reading(content, KIND, VERSION) as document:
        settings = [state[kind].opened(default(kind), documents.mapping(document["settings"])) for kind in kinds]
        points = read_points(document["points"], read_source(documents.mapping(document["source"])))
        return state.put(Plane(points), *settings)


def read_source(values: Mapping[str, Any], faults: list[str] | None = None) -> str | Recipe | None:
    """A fault is added to `faults`, or raised without that list."""
    try:
        if "preset" in values:
            return str(Choice(PRESETS).read("preset", values["preset"]))
        if not values.keys() & link_names(Generated):
            return None
        chosen = Generated().updated(values, faults)
        if chosen.size < chosen.n_ranks:
            raise InputError(f"n must be at least the number of ranks, {chosen.n_ranks}, not {chosen.size}.")
    except InputError as error:
        if faults is None:
            raise
        faults.append(str(error))
    return None if "preset" in values else chosen.recipe


def points_part(points: Points, by_reference: bool = False) -> dict[str, Any]:
    """With `by_reference`, an object that the original has is written as its index there."""
    data = points.weighted
    objects: list[Any] = _objects(data)
    if by_reference:
        known = {row: index for index, row in enumerate(_objects(points.original))}
        objects = [known.get(row, row) for row in objects]
    arrays = vars(points.scaling) | extras_of(data)
    names = names_of(data) | ({"name": points.name} if points.name else {})
    part = names | {name: values.tolist() for name, values in arrays.items()} | {"objects": objects}
    # Own points reopen as their own original. A preset or a recipe brings its original, and so its γ.
    if points.is_own and (gamma := points.as_original().inherited_gamma) is not None:
        part["automatic_gamma"] = gamma
    return part


def _objects(data: Dataset) -> list[tuple[float, float, int]]:
    return list(zip(*data.features.T.tolist(), data.ranks.tolist(), strict=True))


def read_points(part: Any, source: str | Recipe | None, most: int = limits.TABLE_ROWS) -> Points:
    """Call it inside `documents.reading`, which reports what is malformed."""
    loaded = None if source is None else source_points(source)
    objects = documents.sequence(part["objects"], "objects", most)
    known = _objects(loaded.original) if loaded and any(isinstance(row, int) for row in objects) else []
    rows = [known[row] if isinstance(row, int) and row >= 0 else row for row in objects]
    data = checked_dataset(part, documents.numbers(rows or np.zeros((0, 3)), "objects", (len(rows), 3)), part)
    scaling = checked_scaling(part, data)
    if loaded is None:
        name = NAME.read("name", part.get("name", ""))
        return Points(data, data, scaling, None, name=name, inherited_gamma=checked_gamma(part))
    is_same = all(np.array_equal(value, getattr(loaded.original, name)) for name, value in vars(data).items())
    return replace(loaded, data=loaded.original if is_same else data, scaling=scaling)
