"""The few kinds of trace that pictures are made of. stage/static/painter.js can draw exactly these.

Each has a `name`, which is its entry in the legend, and a `role`, by which the stage and the tests find it.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures.style import ALARM, CLEAR, FONT_SIZE, INK, PAPER, Trace

# Spaces that keep a text clear of the mark that it stands beside.
TEXT_GAP = "\u00a0" * 5
# The role of a trace that draws nothing, and only gives a legend entry its symbol.
LEGEND_KEY = "legend-key"
_GAP = np.full((1, 2), np.nan)
# The shapes of markers that stage/static/sprites.js can paint.
SYMBOLS = {"circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "cross", "x", "x-thin"}


def _trace(name: str, role: str, points: Floats, look: Trace) -> Trace:
    return {
        "type": "scatter",
        "name": name,
        "meta": {"role": role},
        "hoverinfo": "skip",
        "x": points[:, 0],
        "y": points[:, 1],
        **look,
    }


def _joined(paths: Iterable[Floats]) -> Floats:
    """Join paths into one array, with a gap between each two."""
    pieces = []
    for path in paths:
        if len(path):
            pieces += [path, _GAP]
    if not pieces:
        return np.zeros((0, 2))
    if len(pieces) == 2:
        return pieces[0]
    return np.concatenate(pieces[:-1])


def lines(
    name: str, role: str, paths: Iterable[Floats], colour: str, width: float, dash: str = "solid", **more: Any
) -> Trace:
    """Draw each path as a line."""
    line = {"color": colour, "width": width, "dash": dash}
    return _trace(name, role, _joined(paths), {"mode": "lines", "line": line, **more})


def segments(name: str, role: str, starts: Floats, ends: Floats, colour: str, width: float, **more: Any) -> Trace:
    """Draw a straight line from each start to its end."""
    path = np.full((3 * len(starts), 2), np.nan)
    path[::3] = starts
    path[1::3] = ends
    return lines(name, role, [path[:-1]], colour, width, **more)


def area(name: str, role: str, outlines: Iterable[Floats], colour: str, **more: Any) -> Trace:
    """Fill the outlines with a colour."""
    return _trace(name, role, _joined(outlines), {"mode": "none", "fill": "toself", "fillcolor": colour, **more})


def hatched(name: str, role: str, outlines: Iterable[Floats], colour: str = ALARM, opacity: float = 0.7) -> Trace:
    """Fill the outlines with diagonal strokes."""
    pattern = {"shape": "/", "fgcolor": colour, "bgcolor": CLEAR, "size": 9, "solidity": 0.16, "fgopacity": opacity}
    return area(name, role, outlines, CLEAR, fillpattern=pattern)


def markers(
    name: str,
    role: str,
    points: Floats,
    symbol: str,
    size: float,
    fill: str,
    edge: str = INK,
    width: float = 0.8,
    **more: Any,
) -> Trace:
    """Draw a filled shape at each point. `width` is that of its edge."""
    if symbol not in SYMBOLS:
        raise ValueError(f"sprites.js cannot paint {symbol!r} during a drag. Choose one of {sorted(SYMBOLS)}.")
    marker = {"symbol": symbol, "size": size, "color": fill, "line": {"color": edge, "width": width}}
    return _trace(name, role, points, {"mode": "markers", "marker": marker, **more})


def rings(
    name: str, role: str, points: Floats, size: float, colour: str, width: float, symbol: str = "circle", **more: Any
) -> Trace:
    """Draw the outline of a shape at each point."""
    return markers(name, role, points, symbol, size, CLEAR, colour, width, **more)


def labels(
    role: str,
    points: Floats,
    texts: Sequence[str],
    colour: str = INK,
    position: str = "middle center",
    scale: float = 1,
) -> Trace:
    """Write a text at each point, with a halo that keeps it readable over lines."""
    font: dict[str, Any] = {"color": colour, "shadow": "auto"}
    if scale != 1:
        font["size"] = round(scale * FONT_SIZE)
    look = {"mode": "text", "text": list(texts), "textposition": position, "textfont": font, "showlegend": False}
    return _trace("", role, points, look)


def badges(role: str, points: Floats, texts: Sequence[str], colour: str = INK, size: float = 24, **more: Any) -> Trace:
    """Write a short text in a disc at each point."""
    disc = markers("", role, points, "circle", size, PAPER, colour, 1.3, showlegend=False, **more)
    return disc | {"mode": "markers+text", "text": list(texts), "textfont": {"color": colour}}


def arrows(
    name: str, role: str, starts: Floats, ends: Floats, colour: str = INK, width: float = 2, **more: Any
) -> Trace:
    """Draw an arrow from each start to its end."""
    # Each segment is a start, an end and a gap, and only the end has a head.
    sizes = [0, 7 + 2.4 * width, 0] * len(starts)
    heads = {
        "symbol": "arrow",
        "size": sizes[:-1],
        "angleref": "previous",
        "color": colour,
        "line": {"width": 0},
        "opacity": 1,
    }
    shafts = segments(name, role, starts, ends, colour, width, **more)
    return shafts | {"mode": "lines+markers", "marker": heads}


def legend_key(name: str, symbol: Trace, **more: Any) -> Trace:
    """Make a trace that gives the legend entry `name` its symbol. It must come before the traces of that name."""
    return _trace(name, LEGEND_KEY, _GAP, symbol | more)


def box(left: float, right: float, bottom: float, top: float) -> Floats:
    """Return the corners of an upright rectangle."""
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def on_axes(traces: Iterable[Trace], number: int) -> list[Trace]:
    """Put traces on the axes of that number, from 1."""
    if number == 1:
        return list(traces)
    axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
    return [trace | axes for trace in traces]


def finished(traces: Iterable[Trace], is_crowded: bool = False) -> list[Trace]:
    """Drop the empty traces, list each name in the legend once, and hand a crowd's markers to WebGL."""
    traces = [trace for trace in traces if len(trace["x"])]
    drawn_names = {trace["name"] for trace in traces if trace["meta"]["role"] != LEGEND_KEY}
    listed: set[tuple[str, str | None]] = set()
    shown = []
    for trace in traces:
        entry = trace["name"], trace.get("legend")
        is_key = trace["meta"]["role"] == LEGEND_KEY
        if is_key and (entry in listed or trace["name"] not in drawn_names):
            continue
        trace.setdefault("showlegend", entry not in listed)
        if trace["showlegend"]:
            listed.add(entry)
        if is_crowded and trace["mode"] == "markers" and not is_key:
            trace["type"] = "scattergl"
        shown.append(trace)
    return shown
