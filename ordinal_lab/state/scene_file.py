"""A scene as versioned JSON. docs/formats.md describes the format."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from ordinal_core import limits
from ordinal_core.data import documents
from ordinal_core.data.dataset import Dataset
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError, quoted
from ordinal_lab.state import what_ifs
from ordinal_lab.state.dataset_checks import checked_dataset, checked_gamma, checked_scaling
from ordinal_lab.state.fields import Choice
from ordinal_lab.state.files import Files
from ordinal_lab.state.ghost import CAUSE, OTHER_CAUSES, Ghost, ghost_of
from ordinal_lab.state.parts import Part, State, declared, default, link_names
from ordinal_lab.state.points import NAME, Generated, Points, extras_of, source_points
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.saved_points import names_of
from ordinal_lab.state.scene import Plane, Settings

KIND = "ordinal-lab scene"
VERSION = 1


class _SceneDocument(msgspec.Struct):
    settings: dict[str, Any]
    source: dict[str, Any]
    points: dict[str, Any]


class _GhostDocument(_SceneDocument):
    then: str
    edited_since: bool = False


def _linked_settings(part: Part) -> dict[str, Any]:
    settings = declared(type(part)).items()
    return {name: each.field.save(part.value(name), Files()) for name, each in settings if each.linked}


def _scene_part(points: Points, parts: Iterable[Part]) -> dict[str, Any]:
    recipe = _linked_settings(Generated.of(points.source)) if isinstance(points.source, Recipe) else {}
    return {
        "settings": {name: value for part in parts for name, value in _linked_settings(part).items()},
        "source": {"preset": points.source} if points.preset else recipe,
        "points": points_part(points),
    }


def scene_file(state: State, kinds: Iterable[type[Part]]) -> bytes:
    """Write the scene as a file. `kinds` are the parts whose settings belong to a scene."""
    points = state[Plane].points
    document = {"format": KIND, "version": VERSION, **_scene_part(points, [state[kind] for kind in kinds])}
    if (ghost := ghost_of(state)) and ghost.points:
        since = {"then": ghost.cause, "edited_since": ghost.tag_after != points.tag}
        document["ghost"] = _scene_part(ghost.points, [ghost.settings]) | since
    return json.dumps(document, ensure_ascii=False).encode()


def open_scene_file(state: State, content: bytes, kinds: Iterable[type[Part]]) -> State:
    """Return the state with the file's points and settings. Raises InputError if the file is damaged."""
    with documents.reading(content, KIND, VERSION) as document:
        scene = msgspec.convert(document, _SceneDocument)
        settings = [state[kind].opened(default(kind), scene.settings) for kind in kinds]
        points = read_points(scene.points, read_source(scene.source))
        ghost = _read_ghost(document["ghost"], points) if "ghost" in document else Ghost()
        return state.put(Plane(points), ghost, *settings)


def _read_ghost(part: Any, points: Points) -> Ghost:
    given = msgspec.convert(part, _GhostDocument)
    earlier = read_points(given.points, read_source(given.source))
    return ghost_for(points, earlier, Settings().updated(given.settings), given.then, given.edited_since)


def ghost_for(points: Points, earlier: Points, settings: Settings, cause: str, is_edited_since: bool) -> Ghost:
    """Make the ghost that came with these points in a link or a file."""
    cause = CAUSE.read("then", cause)
    if cause not in OTHER_CAUSES and not what_ifs.applies(cause, earlier.data):
        raise InputError(f"The what-if {quoted(cause)} does not apply to the points from before it.")
    if earlier.is_own:
        earlier = replace(earlier, lineage=points.lineage)
    return Ghost(earlier, settings.for_fit, cause, "" if is_edited_since else points.tag)


def read_source(values: Mapping[str, Any], faults: list[str] | None = None) -> str | Recipe | None:
    """Return the preset's name or the recipe that `values` describe, or None if they describe neither.

    A bad value is reported in `faults`, or raises InputError if there is no such list.
    """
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
    """Return the points as JSON data. With `by_reference`, an unchanged object is written as its original index."""
    data = points.data
    objects: list[Any] = _objects(data)
    if by_reference:
        known = {row: index for index, row in enumerate(_objects(points.original))}
        objects = [known.get(row, row) for row in objects]
    arrays = vars(points.scaling) | extras_of(data)
    part = names_of(data)
    if points.name:
        part["name"] = points.name
    for name, values in arrays.items():
        part[name] = values.tolist()
    part["objects"] = objects
    # The user's data reopens as unedited data, so its γ must be saved. A preset or a recipe gives the same γ again.
    reopened = points.as_own_data() if points.is_own else points
    if reopened.inherited_gamma is not None:
        part["automatic_gamma"] = reopened.inherited_gamma
    if reopened.chain:
        part["what_if"] = list(reopened.chain)
    return part


def _objects(data: Dataset) -> list[tuple[float, float, int]]:
    return list(zip(*data.features.T.tolist(), data.ranks.tolist(), strict=True))


def read_points(part: Any, source: str | Recipe | None, most: int = limits.TABLE_ROWS) -> Points:
    """Reverse `points_part`. Call it inside `documents.reading`, which turns malformed data into a message."""
    loaded = None if source is None else source_points(source)
    objects = documents.convert(part["objects"], list, "a list of objects")
    documents.check_count(objects, "objects", most)
    known = _objects(loaded.original) if loaded and any(isinstance(row, int) for row in objects) else []
    rows = [known[row] if isinstance(row, int) and row >= 0 else row for row in objects]
    data = checked_dataset(part, documents.as_array(rows, "objects", (len(rows), 3)), part)
    scaling = checked_scaling(part, data)
    chain = what_ifs.CHAIN.read("what_if", part.get("what_if", []))
    if loaded is None:
        name = NAME.read("name", part.get("name", ""))
        balance = (what_ifs.BALANCE,) if what_ifs.BALANCE in chain else ()
        return Points(data, data, scaling, None, name=name, inherited_gamma=checked_gamma(part), chain=balance)
    with suppress(InputError):  # a what-if may have applied only after an edit by hand
        replayed = loaded.after(*chain)
        if all(np.array_equal(value, getattr(replayed.data, name)) for name, value in vars(data).items()):
            return replace(replayed, scaling=scaling)
    return replace(loaded, data=data, scaling=scaling, chain=chain)
