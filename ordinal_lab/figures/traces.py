"""The few kinds of trace that pictures are made of. stage/static/painter.js can draw exactly these."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_lab.figures.style import ALARM, CLEAR, FONT_SIZE, INK, PAPER, Trace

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


def hatched(name: str, role: str, outlines: Iterable[Floats], colour: str = ALARM, opacity: float = 0.7) -> Trace:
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
    marker = {"symbol": symbol, "size": size, "color": fill, "line": {"color": edge, "width": width}}
    return _trace(name, role, points, mode="markers", marker=marker, **more)


def rings(
    name: str, role: str, points: Floats, size: float, colour: str, width: float, symbol: str = "circle", **more: Any
) -> Trace:
    return markers(name, role, points, symbol, size, CLEAR, colour, width, **more)


def labels(
    role: str,
    points: Floats,
    texts: Sequence[str],
    colour: str = INK,
    position: str = "middle center",
    scale: float = 1,
) -> Trace:
    font = {"color": colour, "shadow": "auto"} | ({} if scale == 1 else {"size": round(scale * FONT_SIZE)})
    return _trace(
        "", role, points, mode="text", text=list(texts), textposition=position, textfont=font, showlegend=False
    )


def badges(role: str, points: Floats, texts: Sequence[str], colour: str = INK, size: float = 24, **more: Any) -> Trace:
    disc = markers("", role, points, "circle", size, PAPER, colour, 1.3, showlegend=False, **more)
    return disc | {"mode": "markers+text", "text": list(texts), "textfont": {"color": colour}}


def arrows(
    name: str, role: str, starts: Floats, ends: Floats, colour: str = INK, width: float = 2, **more: Any
) -> Trace:
    sizes = ([0, 7 + 2.4 * width, 0] * len(starts))[:-1]
    head = {"symbol": "arrow", "size": sizes, "angleref": "previous", "color": colour, "line": {"width": 0}}
    shafts = segments(name, role, starts, ends, colour, width, **more)
    return shafts | {"mode": "lines+markers", "marker": head | {"opacity": 1}}


def box(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def on_axes(traces: Iterable[Trace], number: int) -> list[Trace]:
    axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"} if number > 1 else {}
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
