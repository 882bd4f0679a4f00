"""Reading back what a figure draws."""

import numpy as np


def pieces(figure, role, axis="x"):
    """Return each path of that role in one panel, by default the plane."""
    paths = []
    for trace in figure["data"]:
        if trace["meta"]["role"] != role or trace.get("xaxis", "x") != axis:
            continue
        points = np.column_stack([trace["x"], trace["y"]]).astype(float)
        for piece in np.split(points, np.flatnonzero(np.isnan(points[:, 0]))):
            paths.append(piece[~np.isnan(piece[:, 0])])
    return paths


def places(figure, *roles):
    """Return the set of points that the plane draws in these roles."""
    return {tuple(point) for role in roles for path in pieces(figure, role) for point in path}


def roles(figure):
    return {trace["meta"]["role"] for trace in figure["data"]}


def legend(figure):
    """Return, by its text, the trace that gives each legend entry its symbol."""
    return {trace["name"]: trace for trace in figure["data"] if trace["showlegend"]}


def is_filled(outlines, points):
    """Say for each point whether the outlines wind round it, which is how SVG and a canvas fill them."""
    turns = np.zeros(len(points))
    for outline in outlines:
        offsets = (outline[:, 0] - points[:, [0]]) + 1j * (outline[:, 1] - points[:, [1]])
        turns += np.angle(np.roll(offsets, -1, axis=1) / offsets).sum(axis=1)
    return np.abs(turns) > np.pi
