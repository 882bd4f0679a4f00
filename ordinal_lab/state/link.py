"""A scene as the query of a link: readable settings, and edited points packed into `scene`."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ordinal_core.data import documents
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.state import document, fields
from ordinal_lab.state.presets import OPENING, PRESETS
from ordinal_lab.state.scene import MOST_LINKED, Points, Scene, Settings, source_points

PARAMETERS = frozenset({"preset", "scene", "unlinked", *fields.SETTINGS, *fields.RECIPE})
_LONGEST_PACKED = 40_000
_LONGEST_UNPACKED = 300_000


def why_unlinked(points: Points) -> str | None:
    """Why these points are not in the address bar, or None if they are."""
    if points.source is not None and not points.is_edited:
        return None
    if len(points.data) > MOST_LINKED:
        return f"A link holds at most {MOST_LINKED} edited or uploaded points"
    if points.private:
        return "Uploaded data stays out of the link until you ask"
    return "These names are too long for a link" if len(packed(points)) > _LONGEST_PACKED else None


def to_query(scene: Scene) -> dict[str, str]:
    points, query = scene.points, {}
    if isinstance(points.source, Recipe):
        query = {name: field.write(getattr(points.source, key)) for name, (key, field) in fields.RECIPE.items()}
    elif points.source is not None:
        query = {"preset": points.source}
    for name, (key, field) in fields.SETTINGS.items():
        if name in ("strategy", "C") or getattr(scene.settings, key) != getattr(Settings(), key):
            query[name] = field.write(getattr(scene.settings, key))
    if scene.settings.threshold >= len(points.data.rank_names):  # chosen for other points
        query.pop("threshold", None)
    if why_unlinked(points):
        query["unlinked"] = points.tag
    elif points.source is None or points.is_edited:
        query["scene"] = packed(points)
    return query


def from_query(query: Mapping[str, str], known: Sequence[Points] = ()) -> tuple[Scene, list[str]]:
    """The link's scene, and a notice for each part that had to be left out.

    `known` are the points that the session still has, the current ones first. Those stay if the link's cannot be had.
    """
    faults: list[str] = []
    source = document.read_source(dict(query), faults)
    points = None
    if "scene" in query:
        try:
            points = unpacked(query["scene"], source)
        except InputError as error:
            faults.append(str(error))
    notices = [f"Part of the link was ignored. {fault}" for fault in faults]
    if points is None and "unlinked" in query:
        points = next((each for each in known if each.tag == query["unlinked"]), None)
        if points is None:
            notices.append(
                "This link does not hold the points it was made from. Upload them again, or open their scene file."
            )
    if points is None and known and ("unlinked" in query or (faults and source is None)):
        points = known[0]
    points = points or source_points(source or OPENING)

    faults = []
    usual = Settings(C=float(PRESETS[points.source].C)) if isinstance(points.source, str) else Settings()
    settings = replace(usual, **fields.read_fields(fields.SETTINGS, query, faults))
    if settings.threshold > (most := len(points.data.rank_names) - 1):
        faults.append(f"threshold must be at most {most} for these points.")
        settings = replace(settings, threshold=0)
    return Scene(points, settings), notices + [f"Part of the link was ignored. {fault}" for fault in faults]


def packed(points: Points) -> str:
    part = {"format": document.KIND, "version": document.VERSION, **document.points_part(points, by_reference=True)}
    content = json.dumps(part, separators=(",", ":"), ensure_ascii=False).encode()
    return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def unpacked(text: str, source: str | Recipe | None) -> Points:
    too_long = InputError(f"Its scene is larger than a link may be ({MOST_LINKED} points). Ask for the scene file.")
    if len(text) > _LONGEST_PACKED:
        raise too_long
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(text + "=="), _LONGEST_UNPACKED)
    except (ValueError, zlib.error):
        content = b""
    if len(content) == _LONGEST_UNPACKED:
        raise too_long
    with documents.reading(content if inflater.eof else b"", document.KIND, document.VERSION) as part:
        return document.read_points(part, source, MOST_LINKED)
