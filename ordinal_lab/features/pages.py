"""The list of pages, in the order of the navigation bar. A host imports only those that it shows."""

from functools import cache
from importlib import import_module
from typing import NamedTuple

from ordinal_lab.engine.page import Page, Site


class Listing(NamedTuple):
    """The page is the variable `name` in that `module` of this package. The static site shows those `on_site`."""

    module: str
    name: str
    on_site: bool = False

    def load(self) -> Page:
        page: Page = getattr(import_module(f"{__package__}.{self.module}"), self.name)
        return page


PAGES = (
    Listing("playground.page", "PLAYGROUND", on_site=True),
    Listing("compare.page", "COMPARE", on_site=True),
    Listing("worked.page", "WORKED", on_site=True),
    Listing("data.page", "DATA"),
    Listing("stories.page", "LESSONS", on_site=True),
    Listing("stories.teach", "TEACH", on_site=True),
    Listing("experiments.page", "EXPERIMENTS"),
    Listing("multiclass.page", "MULTICLASS"),
    Listing("sequences.page", "SEQUENCES"),
    Listing("ranking.page", "RANKING"),
)


@cache
def full_app() -> Site:
    return Site(*(listing.load() for listing in PAGES))


@cache
def static_site() -> Site:
    return Site(*(listing.load() for listing in PAGES if listing.on_site), runs_in_browser=True)
