"""The lift: the plane, tilted so that the score is a surface above it.

The surface is painted in thin bands from the lowest score up. Seen from above, a higher point can hide a lower one, but
never the other way round, so that order needs no sorting by depth.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ordinal_core.arrays import Bools, Floats
from ordinal_core.ordinal.pairs import sides
from ordinal_core.ordinal.rule import layer_edges
from ordinal_lab.figures import layers, style, traces
from ordinal_lab.figures.boundaries import line_width, threshold_badges
from ordinal_lab.figures.camera import HALF_WIDTH
from ordinal_lab.figures.curves import filled_outlines, tracer
from ordinal_lab.figures.layers.disorder import marked_as_crossed
from ordinal_lab.figures.objects import MAX_SEGMENTS, Objects, halo
from ordinal_lab.figures.panels import Panel
from ordinal_lab.figures.picture import framed
from ordinal_lab.figures.style import ALARM, FOCUS, GRID, INK, MUTED, Figure, Trace
from ordinal_lab.figures.surface import MESH_CELLS, Lift
from ordinal_lab.text import plain, plotted

_BANDS = 12
# Below this tilt the walls and the scale would be too low to read.
_LEAST_TILT_FOR_WALLS = 12
_BADGE_ROOM = 0.13
_MESH_COLOUR = "rgba(110,120,140,0.38)"
_MARGIN_COLOUR = "rgba(110,120,140,0.26)"
_OBJECT_LAYERS = frozenset({"support", "errors"})


def lift_picture(lift: Lift) -> Figure:
    trained = lift.trained
    settings = lift.options.settings
    objects = Objects(trained.data, trained, replace(lift.options, layers=lift.options.layers & _OBJECT_LAYERS))
    features = trained.data.features
    places = lift.camera.place(features, trained.scores if lift.added is None else lift.surface(features))
    has_walls = settings.tilt >= _LEAST_TILT_FOR_WALLS
    made = _floor(lift) + (_walls(lift) + _stems(lift, objects, places) if has_walls else []) + _surface(lift)
    if lift.added is None:
        made += _cuts(lift, has_walls) + _slacks(lift, objects, places)
    if lift.own_bump is not None:
        made.append(_own_bump(lift, lift.own_bump))
    if lift.bump_owner is not None and lift.options.selected is None:
        made.append(halo("the bump's object", places[[lift.bump_owner]]))
    made += layers.draw(Panel(objects, places))
    axes = {
        "xaxis": style.blank_axis(range=[-HALF_WIDTH - 0.3, HALF_WIDTH + 0.2]),
        "yaxis": style.blank_axis(range=[-1.04, 1.04], scaleanchor="x"),
    }
    figure = framed(objects, made, axes, [], ["x"])
    figure["layout"]["dragmode"] = False
    figure["layout"]["meta"]["orbit"] = {"tilt": settings.tilt, "angle": settings.angle}
    return figure


def _mesh(places: Floats, is_shown: Bools) -> list[Floats]:
    """Return the rows and columns of the mesh through these places, where they are shown."""
    places = np.where(is_shown[..., None], places, np.nan)
    step = (len(places) - 1) // MESH_CELLS
    return [*places[::step], *places.swapaxes(0, 1)[::step]]


def _floor(lift: Lift) -> list[Trace]:
    """Draw the floor with its grid, and name the two features along its front."""
    floor = lift.span[0]
    outline = lift.camera.place(lift.rim, floor)
    places = lift.camera.place(lift.grid, floor)
    step = 2 * (len(places) - 1) // MESH_CELLS
    rules = [*places[::step, [0, -1]], *places.swapaxes(0, 1)[::step, [0, -1]]]
    made = [
        traces.area("", "floor", [outline], "rgba(128,138,155,0.1)", showlegend=False),
        traces.lines("", "floor", rules, GRID, 1, showlegend=False),
    ]
    for start, end in ((0, 1), (1, 2)):
        feature = int(lift.rim[start, 0] == lift.rim[end, 0])
        along = outline[end] - outline[start]
        if abs(along[0]) > 0.5:
            spot = (outline[start] + outline[end]) / 2 - [0, 0.06]
            side = "center" if abs(along[1]) < 0.05 else "right" if along[1] > 0 else "left"
            name = plotted(lift.trained.data.feature_names[feature], 24)
            made.append(traces.labels("feature", spot[None], [name], MUTED, f"middle {side}"))
    return made


def _walls(lift: Lift) -> list[Trace]:
    """Draw the two walls at the back, with the scale of scores on the left edge."""
    low, high = lift.span
    rough = (high - low) / 6
    power = 10 ** np.floor(np.log10(rough))
    step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough)
    ticks = (np.arange(np.ceil(low / step), high / step) * step).tolist()
    levels = [lift.on_back_walls(tick) for tick in ticks]
    bottom, top = lift.on_back_walls(low), lift.on_back_walls(high)
    names = [plain(float(f"{tick:.10g}") + 0.0).replace("-", "−") + "\u00a0\u00a0" for tick in ticks]
    return [
        traces.area("", "walls", [np.vstack([bottom, top[::-1]])], "rgba(128,138,155,0.05)", showlegend=False),
        traces.lines("", "walls", [*levels, *np.stack([bottom, top], axis=1)], GRID, 1, showlegend=False),
        traces.lines("", "scale", [np.array([bottom[0], top[0]])], MUTED, 1.5, showlegend=False),
        traces.labels("ticks", np.array([level[0] for level in levels]), names, MUTED, "middle left"),
        traces.labels("scale", top[:1] + np.array([0, 0.05]), ["score"], INK, "top center"),
    ]


def _stems(lift: Lift, objects: Objects, places: Floats) -> list[Trace]:
    """Draw each object's shadow on the floor, and for a few objects the stem up from it."""
    shown = objects.shown[:: 1 + len(objects.shown) // 500]
    shadows = lift.camera.place(lift.trained.data.features[shown], lift.span[0])
    made = [traces.markers("", "shadows", shadows, "circle", 4, _MESH_COLOUR, width=0, showlegend=False)]
    if len(shown) <= MAX_SEGMENTS:
        made.append(traces.segments("", "stems", shadows, places[shown], "rgba(128,138,155,0.3)", 1, showlegend=False))
    return made


def _faces(lift: Lift) -> list[tuple[Any, float]]:
    """Return the contours of the surface's underside and of its upper side, each with its brightness.

    They are filled apart, because where both lie in one outline they would cancel.
    """
    places = lift.places
    across = places[:-1, 1:] - places[:-1, :-1]
    along = places[1:, :-1] - places[:-1, :-1]
    is_upper = across[..., 0] * along[..., 1] >= across[..., 1] * along[..., 0]
    faces: list[tuple[Any, float]] = []
    for cells, brightness in ((~is_upper, 0.72), (is_upper, 1.0)):
        if cells.any():
            padded = np.pad(cells, 1)
            is_corner = padded[1:, 1:] | padded[1:, :-1] | padded[:-1, 1:] | padded[:-1, :-1]
            faces.append(
                (tracer(places[..., 0], places[..., 1], np.ma.array(lift.heights, mask=~is_corner)), brightness)
            )
    return faces


def _surface(lift: Lift) -> list[Trace]:
    """Draw the surface in the colours of the predicted ranks, stronger towards the top of each, under a mesh."""
    trained = lift.trained
    low, high = lift.span
    has_ranks = lift.added is None and lift.options.shows("regions")
    edges = layer_edges(trained.thresholds).clip(low, high) if has_ranks else np.array([low, high])
    faces = _faces(lift)
    made = []
    for rank, (start, end) in enumerate(pairwise(edges.tolist())):
        count = int(np.ceil(_BANDS * (end - start) / (high - low)))
        for band, (bottom, top) in enumerate(pairwise(np.linspace(start, end, count + 1).tolist())):
            opacity = round(0.3 + 0.26 * (band + 0.5) / count, 2)
            for contours, brightness in faces:
                colour = (
                    f"rgba({round(128 * brightness)},{round(150 * brightness)},{round(180 * brightness)},{opacity})"
                )
                if has_ranks:
                    own = int(trained.present[rank])
                    colour = style.rank_colour(own, len(trained.data.rank_names), opacity, brightness)
                made.append(
                    traces.area("", "surface", filled_outlines(contours, bottom, top), colour, showlegend=False)
                )
    is_within = (lift.heights >= low) & (lift.heights <= high)
    return [*made, traces.lines("", "mesh", _mesh(lift.places, is_within), _MESH_COLOUR, 0.8, showlegend=False)]


def _cuts(lift: Lift, has_walls: bool) -> list[Trace]:
    """Draw each threshold as a level cut and each margin as a slab, on the surface and on the walls."""
    trained = lift.trained
    shows = lift.options.shows
    contours = tracer(lift.places[..., 0], lift.places[..., 1], lift.heights)
    margins = trained.fit.margins.tolist()
    made = []
    if shows("margins"):
        if has_walls:
            slabs = [np.vstack([lift.on_back_walls(low), lift.on_back_walls(high)[::-1]]) for low, high in margins]
            made.append(traces.area("margin", "margins", slabs, _MARGIN_COLOUR))
        edges = [path for ends in margins for score in ends for path in contours.lines(score)]
        made.append(traces.lines("margin's edge", "margin edges", edges, MUTED, 1.2, "4px,4px"))
    if not shows("hyperplanes"):
        return made
    crossed = marked_as_crossed(trained, lift.options)
    spots: dict[int, Floats] = {}
    for threshold, score in enumerate(trained.thresholds.tolist()):
        name, colour = ("crossed thresholds", ALARM) if threshold in crossed else ("threshold", INK)
        made.append(traces.lines(name, "cuts", contours.lines(score), colour, 1.3 * line_width(trained)))
        if has_walls:
            level = lift.on_back_walls(score)
            made.append(traces.lines("", "levels", [level], colour, 1.2, showlegend=False))
            spot = level[-1:] + np.array([0.07, 0])
            while any(np.abs(spot - other).max() < _BADGE_ROOM for other in spots.values()):
                spot[0, 0] += 1.01 * _BADGE_ROOM
            spots[threshold] = spot
    return made + threshold_badges(spots, crossed)


def _slacks(lift: Lift, objects: Objects, places: Floats) -> list[Trace]:
    """Draw each object's largest slack as the drop from it to the level of its margin."""
    trained = lift.trained
    if not lift.options.shows("margins"):
        return []
    shifted, which = objects.largest(objects.support[0], trained.largest_slacks, MAX_SEGMENTS, MAX_SEGMENTS // 2)
    thresholds = trained.fit.slacks[shifted].argmax(axis=1)
    signs = sides(trained.ranks, len(trained.thresholds))[shifted, thresholds]
    ends = lift.camera.place(trained.data.features[shifted], trained.thresholds[thresholds] + signs)
    return [traces.segments(f"slack{which}", "slacks", places[shifted], ends, INK, 2)]


def _own_bump(lift: Lift, heights: Floats) -> Trace:
    """Draw one object's bump about the score 0. Where it is nearly flat, it would only hide the surface."""
    low, high = lift.span
    is_shown = (np.abs(heights) >= 0.03 * np.abs(heights).max()) & (heights >= low) & (heights <= high)
    places = np.where(is_shown[..., None], lift.camera.place(lift.grid, heights), np.nan)
    return traces.lines("its bump, gλ K", "bump", [*places[::2], *places.swapaxes(0, 1)[::2]], FOCUS, 1.3, legendrank=1)
