"""The files that every page with the scene offers."""

from collections.abc import Callable
from functools import partial

from ordinal_core.optional import is_installed
from ordinal_lab.engine.controls import Download
from ordinal_lab.engine.page import Context, View
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.scene_file import scene_file
from ordinal_lab.state.tables import points_csv
from ordinal_lab.text import file_name


def scene_downloads(context: Context, view: Callable[[Context], View]) -> dict[str, Download]:
    """Return the scene file, the points, any deck and, where Plotly is installed, the picture as a web page."""

    def web_page() -> str:
        from ordinal_lab.figures.export import html_page

        return html_page(view(context).figure)

    downloads = {
        "Save scene file": Download("scene.json", partial(scene_file, context.state, context.site.scene_parts)),
        "Points CSV": Download("points.csv", lambda: points_csv(context.points.weighted)),
    }
    if (deck := context[OwnDeck].deck).slides:
        downloads["Save deck file"] = Download(f"{file_name(deck.title) or 'deck'}.json", deck.to_bytes)
    if is_installed("plotly"):
        downloads["HTML page"] = Download("ordinal-lab.html", web_page)
    return downloads
