"""The few kinds of trace that pictures are made of. stage/static/painter.js can draw exactly these."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures.style import ALARM, CLEAR, INK, PAPER, Trace

_GAP = np.full((1, 2), np.nan)


def _trace(name: str, role: str, points: Floats, **more: Any) -> Trace:
    xy = {"x": points[:, 0], "y": points[:, 1]}
    return {"type": "scatter", "name": name, "meta": {"role": role}, "hoverinfo": "skip", **xy, **more}


def _chained(paths: Iterable[Floats]) -> Floats:
    pieces = [piece for path in paths if len(path) for piece in (path, _GAP)]
    if len(pieces) == 2:
        return pieces[0]
    return np.concatenate(pieces[:-1]) if pieces else np.zeros((0, 2))


def lines(
    name: str, role: str, paths: Iterable[Floats], colour: str, width: float, dash: str = "solid", **more: Any
) -> Trace:
    return _trace(
        name, role, _chained(paths), mode="lines", line={"color": colour, "width": width, "dash": dash}, **more
    )


def segments(name: str, role: str, starts: Floats, ends: Floats, colour: str, width: float, **more: Any) -> Trace:
    path = np.full((3 * len(starts), 2), np.nan)
    path[::3], path[1::3] = starts, ends
    return lines(name, role, [path[:-1]], colour, width, **more)


def area(name: str, role: str, outlines: Iterable[Floats], colour: str, **more: Any) -> Trace:
    return _trace(name, role, _chained(outlines), mode="none", fill="toself", fillcolor=colour, **more)


def hatched(name: str, role: str, outlines: Iterable[Floats], colour: str = ALARM, shape: str = "/") -> Trace:
    pattern = {"shape": shape, "fgcolor": colour, "bgcolor": CLEAR, "size": 9, "solidity": 0.16, "fgopacity": 0.7}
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
    marker = {"symbol": symbol, "size": size, "color": fill, "line": {"color": edge, "width": width}}
    return _trace(name, role, points, mode="markers", marker=marker, **more)


def rings(
    name: str, role: str, points: Floats, size: float, colour: str, width: float, symbol: str = "circle", **more: Any
) -> Trace:
    return markers(name, role, points, symbol, size, CLEAR, colour, width, **more)


def labels(
    role: str, points: Floats, texts: Sequence[str], colour: str = INK, position: str = "middle center"
) -> Trace:
    font = {"color": colour, "shadow": "auto"}
    return _trace(
        "", role, points, mode="text", text=list(texts), textposition=position, textfont=font, showlegend=False
    )


def badges(role: str, points: Floats, texts: Sequence[str], colour: str = INK) -> Trace:
    disc = markers("", role, points, "circle", 24, PAPER, colour, 1.3, showlegend=False)
    return disc | {"mode": "markers+text", "text": list(texts), "textfont": {"color": colour}}


def arrow(name: str, role: str, start: Floats, end: Floats, colour: str = INK) -> Trace:
    head = {
        "symbol": "arrow",
        "size": [0, 13],
        "angleref": "previous",
        "color": colour,
        "line": {"width": 0},
        "opacity": 1,
    }
    return lines(name, role, [np.array([start, end])], colour, 2) | {"mode": "lines+markers", "marker": head}


def on_axes(traces: Iterable[Trace], number: int) -> list[Trace]:
    axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
    return [trace | axes for trace in traces]


def finished(traces: Iterable[Trace], crowded: bool = False) -> list[Trace]:
    """Drop what is empty, list each name in the legend once, and hand a crowd to WebGL."""
    listed: set[tuple[str, str | None]] = set()
    kept = []
    for trace in traces:
        if len(trace["x"]) == 0:
            continue
        entry = trace["name"], trace.get("legend")
        if trace.setdefault("showlegend", entry not in listed):
            listed.add(entry)
        if crowded and trace["mode"] == "markers":
            trace["type"] = "scattergl"
        kept.append(trace)
    return kept
