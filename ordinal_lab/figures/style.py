"""Colours, shapes and the parts that every figure has.

A colour that starts with "@" depends on the theme, and is filled in where the figure is shown.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np

Trace = dict[str, Any]
Figure = dict[str, Any]

INK = "@ink"
MUTED = "@muted"
GRID = "@grid"
PAPER = "@paper"
ALARM = "@alarm"
THEMES = {
    "light": {INK: "#1c2430", MUTED: "#5d6878", GRID: "#dfe3ea", PAPER: "#ffffff", ALARM: "#d91e2e"},
    "dark": {INK: "#eef1f6", MUTED: "#a3adbd", GRID: "#333c4b", PAPER: "#11151c", ALARM: "#ff5c66"},
}
CLEAR = "rgba(0,0,0,0)"
FOCUS = "#e08a00"
FONT_SIZE = 14
# Plotly orders a legend by rank. Lower ranks are for what a picture is about, such as the pushes of a tug of war.
FIRST_LAYER_RANK = 10
# Their lightness differs too, so that they can be told apart without the hue.
VERDICT_COLOURS = {
    "equivalent": "rgba(24,160,120,0.16)",
    "violated": "rgba(255,205,40,0.45)",
    "disordered": "rgba(217,30,70,0.27)",
}

# Lightness rises with rank and the hue runs from blue to yellow, so no kind of colour vision loses the order.
_RAMP = np.array([(88, 68, 176), (47, 124, 205), (41, 176, 172), (140, 208, 108), (250, 212, 58)])
_SYMBOLS = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "x", "pentagon")


@cache
def rank_colour(rank: float, n_ranks: int, opacity: float = 1.0, brightness: float = 1.0) -> str:
    """Return the colour of a rank, from 0. A fraction gives the colour between two ranks."""
    position = rank / max(1, n_ranks - 1) * (len(_RAMP) - 1)
    low = min(int(position), len(_RAMP) - 2)
    mixed = brightness * (_RAMP[low] + (position - low) * (_RAMP[low + 1] - _RAMP[low]))
    red, green, blue = mixed.round().astype(int).tolist()
    return f"rgba({red},{green},{blue},{opacity})"


def rank_symbol(rank: int) -> str:
    """Return Plotly's name for the shape of a rank."""
    return _SYMBOLS[rank % len(_SYMBOLS)]


@lru_cache(100)
def marker_size(n_objects: int) -> float:
    """Return the size of an object's shape, in pixels: 13 for ten objects, falling to 3.5 for ten thousand."""
    size = np.interp(np.log10(max(1, n_objects)), [1, 1.7, 2.5, 3.3, 4], [13, 10, 7, 4.5, 3.5])
    return round(float(size), 1)


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    """Return an axis with a pale frame and no grid."""
    return {
        "title": {"text": title, "standoff": 6},
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "mirror": True,
        "linecolor": GRID,
        "ticks": "outside",
        "ticklen": 4,
        "tickcolor": GRID,
        "tickfont": {"color": MUTED},
        **more,
    }


def blank_axis(**more: Any) -> dict[str, Any]:
    """Return an axis that shows nothing, for a panel that is a drawing."""
    return axis(showline=False, ticks="", showticklabels=False, **more)


def legend(**place: Any) -> dict[str, Any]:
    """Return a horizontal legend that ignores clicks."""
    return {"orientation": "h", "itemclick": False, "itemdoubleclick": False, "bgcolor": CLEAR, **place}


def layout(**more: Any) -> dict[str, Any]:
    """Return the layout that every figure starts from."""
    return {
        "font": {"family": '"Source Sans", "Source Sans Pro", sans-serif', "size": FONT_SIZE, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK}, "align": "left"},
        "margin": {"l": 56, "r": 12, "t": 36, "b": 48},
        "legend": legend(x=0, y=1.01, yanchor="bottom"),
        "dragmode": False,
        **more,
    }


def on_panel(number: int, x: float, y: float) -> dict[str, Any]:
    """Return an annotation's place as shares of a panel, so that it moves with the panel."""
    suffix = "" if number == 1 else number
    return {"x": x, "y": y, "xref": f"x{suffix} domain", "yref": f"y{suffix} domain", "showarrow": False}


def heading(text: str, panel: int) -> dict[str, Any]:
    """Return an annotation that stands above a panel."""
    return {"text": text, "name": "heading", "xanchor": "left", "yanchor": "bottom", **on_panel(panel, 0, 1)}


def note(text: str, y: float = 0.97, panel: int = 1) -> dict[str, Any]:
    """Return an annotation that lies on a panel, at that share of its height."""
    options = {"bgcolor": PAPER, "opacity": 0.92, "borderpad": 3, "font": {"color": INK}}
    return {"text": text, "xanchor": "center", "yanchor": "top", **options, **on_panel(panel, 0.5, y)}


def themed(part: Any, theme: str, key: str = "") -> Any:
    """Fill the theme's colours into a figure, or into the part of one that stands under `key`."""
    if isinstance(part, dict):
        return {name: themed(value, theme, name) for name, value in part.items()}
    if isinstance(part, list):
        return [themed(item, theme, key) for item in part]
    if isinstance(part, str) and key.endswith("color"):
        return THEMES[theme].get(part, part)
    return part
