"""A figure as one HTML page that needs no network."""

import json

import plotly.io

from ordinal_lab.figures.style import Figure, themed
from ordinal_lab.figures.wire import as_json

CONFIG = {"displaylogo": False, "showSendToCloud": False, "responsive": True}


def html_page(figure: Figure) -> str:
    """Return a page with the figure, in the light theme, and all of plotly.js."""
    figure = figure | {"data": [trace | {"type": "scatter"} for trace in figure["data"]]}  # WebGL would cover the lines
    page = plotly.io.to_html(
        themed(json.loads(as_json(figure)), "light"),
        CONFIG,
        include_plotlyjs=True,
        validate=False,
        default_height="95vh",
    )
    return str(page)
