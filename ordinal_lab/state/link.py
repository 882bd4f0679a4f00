"""A scene as the query of a link: readable settings, and edited points packed into `scene`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode
from weakref import WeakKeyDictionary

import msgspec

from ordinal_core.data import documents
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.state import scene_file, what_ifs
from ordinal_lab.state.ghost import PINNED, Ghost, ghost_of, with_ghost_of
from ordinal_lab.state.packing import LONGEST_PACKED, deflated, inflated
from ordinal_lab.state.parts import AnyPart, Part, State, default, link_names
from ordinal_lab.state.points import Generated, Points, source_points
from ordinal_lab.state.presets import OPENING, PRESETS
from ordinal_lab.state.scene import Plane, Settings, is_shared, with_sharing

MAX_LINKED = 500
_packed: WeakKeyDictionary[Points, str] = WeakKeyDictionary()
_before_last_what_if: WeakKeyDictionary[Points, Points] = WeakKeyDictionary()


def scene_names(kinds: Iterable[type[Part]]) -> frozenset[str]:
    """Return the names of all link parameters that describe a scene."""
    return link_names(Generated, *kinds) | {"preset", "scene", "unlinked", "what_if", "ghost"}


def notices_of(faults: Iterable[str]) -> list[str]:
    """Turn each fault of a link into a notice for the user."""
    return [f"Part of the link was ignored. {fault}" for fault in faults]


def defaults_for(kind: type[AnyPart], points: Points) -> AnyPart:
    """Return a part's default settings for these points. A preset overrides some of them."""
    return replace(default(kind), **points.preset.settings) if points.preset else default(kind)


def why_unlinked(state: State) -> str | None:
    """Return why the points are not in the address bar, or None if they are."""
    points = state[Plane].points
    if not points.needs_listing:
        return None
    if points.data.features.shape[1] > 2:
        return "A link holds points of two features"
    if len(points.data) > MAX_LINKED:
        return f"An edited or uploaded scene fits in a link only up to {MAX_LINKED} points"
    if not is_shared(state, points):
        return "Uploaded data stays out of the link until you ask"
    if len(packed(points)) > LONGEST_PACKED:
        return "These names are too long for a link"
    return None


def to_query(state: State, kinds: Iterable[type[Part]]) -> dict[str, str]:
    """Write the scene as link parameters. `kinds` are the parts whose settings belong to a scene."""
    query = _scene_query(state, kinds)
    ghost = _ghost_text(state)
    if ghost != _ghost_text(_with_implied_ghost(state)):
        query["ghost"] = ghost
    return query


def _scene_query(state: State, kinds: Iterable[type[Part]]) -> dict[str, str]:
    points = state[Plane].points
    query = {}
    if isinstance(points.source, Recipe):
        query = Generated.of(points.source).query()
    elif isinstance(points.source, str):
        query = {"preset": points.source}
    for kind in kinds:
        query |= state[kind].query()
    if why_unlinked(state):
        query["unlinked"] = points.tag
    elif points.needs_listing:
        query["scene"] = packed(points)
    elif points.chain:
        query["what_if"] = what_ifs.CHAIN.write(points.chain)
    return query


def _ghost_text(state: State) -> str:
    """Return the ghost's own link as one value, or "none" if there is no ghost that a link may hold."""
    ghost = ghost_of(state)
    if ghost is None or ghost.points is None or why_unlinked(state):
        return "none"
    query = _scene_query(state.put(Plane(ghost.points), ghost.settings), [Settings])
    if "unlinked" in query:
        return "none"
    if ghost.tag_after != state[Plane].points.tag:
        query["edited_since"] = "1"
    if ghost.cause != PINNED:
        del query["strategy"]  # only a pinned ghost keeps its own
    return urlencode(query | {"then": ghost.cause})


def _with_implied_ghost(state: State) -> State:
    """Return the state with the ghost that a link has if it names none: the scene before its last what-if."""
    points = state[Plane].points
    if points.needs_listing or not points.chain:
        return state.put(Ghost())
    if points not in _before_last_what_if:
        _before_last_what_if[points] = points.without_changes().after(*points.chain[:-1])
    return with_ghost_of(state.put(Plane(_before_last_what_if[points])), state, points.chain[-1])


def _with_linked_ghost(state: State, text: str) -> State:
    """Return the state with the ghost that `_ghost_text` wrote. Raises InputError if the text is damaged."""
    if text == "none":
        return state.put(Ghost())
    query = dict(parse_qsl(text))
    earlier, notices = _from_scene_query(State(), query, [Settings], ())
    if notices or "then" not in query:
        raise InputError("The model from before cannot be drawn, because that part is damaged.")
    points = state[Plane].points
    is_edited_since = "edited_since" in query
    return state.put(
        scene_file.ghost_for(points, earlier[Plane].points, earlier[Settings], query["then"], is_edited_since)
    )


def from_query(
    state: State, query: Mapping[str, str], kinds: Iterable[type[Part]], known: Sequence[Points] = ()
) -> tuple[State, list[str]]:
    """Return the state with the link's scene, and a notice for each part of the link that was ignored.

    `known` are the points that undo can reach. If the link's points cannot be restored, the current ones stay.
    """
    state, notices = _from_scene_query(state, query, kinds, known)
    if "unlinked" in query and "ghost" not in query:
        return state, notices  # the ghost is as absent from the link as the points are
    try:
        state = _with_linked_ghost(state, query["ghost"]) if "ghost" in query else _with_implied_ghost(state)
    except InputError as error:
        return state.put(Ghost()), notices + notices_of([str(error)])
    return state, notices


def _from_scene_query(
    state: State, query: Mapping[str, str], kinds: Iterable[type[Part]], known: Sequence[Points]
) -> tuple[State, list[str]]:
    faults: list[str] = []
    notices = []
    source = scene_file.read_source(query, faults)
    points = None
    if "scene" in query:
        try:
            points = unpacked(query["scene"], source, known)
            state = with_sharing(state, points, True)
        except InputError as error:
            faults.append(str(error))
    if points is None and "unlinked" in query:
        points = next((each for each in known if each.tag == query["unlinked"]), None)
        if points is None:
            notices.append(
                "This link does not hold the points it was made from. Open their scene file, or their table."
            )
    if points is None and state.has(Plane) and ("unlinked" in query or (faults and source is None)):
        points = state[Plane].points
    points = points or _replayed(source or OPENING, query.get("what_if", ""), state[Plane].points, faults)

    state = state.put(Plane(points))
    for kind in kinds:
        defaults = defaults_for(kind, points) if kind is Settings else default(kind)
        state = state.put(state[kind].opened(defaults, query, faults))
    n_thresholds = len(points.data.rank_names) - 1
    if state[Settings].threshold > n_thresholds:
        faults.append(f"threshold must be at most {n_thresholds} for these points.")
        state = state.set(Settings, threshold=0)
    return state, notices + notices_of(faults)


def _replayed(source: str | Recipe, chain_text: str, current: Points, faults: list[str]) -> Points:
    """Return the source's points after the link's what-ifs. If the `current` points are those, they stay."""
    try:
        chain = what_ifs.CHAIN.read("what_if", chain_text)
        if current.source == source and current.chain == chain and not current.is_edited_by_hand:
            return current
        return source_points(source).after(*chain)
    except InputError as error:
        faults.append(str(error))
        return source_points(source)


def packed(points: Points) -> str:
    """Compress the points to text for a link. The text is cached for as long as the points exist."""
    if points not in _packed:
        by_reference = isinstance(points.source, Recipe) or (points.preset is not None and points.source in PRESETS)
        part = {
            "format": scene_file.KIND,
            "version": scene_file.VERSION,
            **scene_file.points_part(points, by_reference),
        }
        _packed[points] = deflated(msgspec.json.encode(part))
    return _packed[points]


def unpacked(text: str, source: str | Recipe | None, known: Sequence[Points] = (), most: int = MAX_LINKED) -> Points:
    """Reverse `packed`.

    If one of the `known` points was packed to this text, it is returned, because it still has its upload.
    """
    for points in known:
        if _packed.get(points) == text and source == (None if points.is_own else points.source):
            return points
    too_long = f"Its scene is larger than a link may be ({most:,} points). Ask for the scene file."
    with documents.reading(inflated(text, too_long, most // MAX_LINKED), scene_file.KIND, scene_file.VERSION) as part:
        return scene_file.read_points(part, source, most)
