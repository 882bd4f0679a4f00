"""A small SVG of a figure's first panel, with its areas, lines and objects but no text."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures.style import Figure, Trace, themed

WIDTH = 150
HEIGHT = 100


def _path(places: Floats) -> str:
    """Write the places as a path that starts anew after each gap."""
    is_place = np.isfinite(places.sum(axis=1))
    starts = is_place & ~np.append(False, is_place[:-1])
    steps = zip(starts[is_place].tolist(), places[is_place].tolist(), strict=True)
    return "".join(f"{'M' if is_start else 'L'}{x:.1f} {y:.1f}" for is_start, (x, y) in steps)


def _drawn(trace: Trace, places: Floats) -> str:
    if "fill" in trace:
        return f'<path d="{_path(places)}" fill="{trace["fillcolor"]}"/>'
    if "lines" in trace["mode"]:
        line = trace["line"]
        return f'<path d="{_path(places)}" fill="none" stroke="{line["color"]}" stroke-width="{line["width"] / 2}"/>'
    if trace.get("legend") != "legend2":  # only the objects are in the legend of ranks
        return ""
    dots = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2"/>' for x, y in places.tolist())
    return f'<g fill="{trace["marker"]["color"]}">{dots}</g>'


def thumbnail(figure: Figure) -> str:
    (left, right), (bottom, top) = (figure["layout"][axis]["range"] for axis in ("xaxis", "yaxis"))
    parts = []
    for trace in themed(figure["data"], "light"):
        if trace.get("xaxis", "x") == "x":
            across = WIDTH * (np.asarray(trace["x"]) - left) / (right - left)
            down = HEIGHT * (top - np.asarray(trace["y"])) / (top - bottom)
            parts.append(_drawn(trace, np.column_stack([across, down])))
    paper = f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">{paper}{"".join(parts)}</svg>'
