"""Whole links to the app's pages, for a user to pass on."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Many web servers refuse an address of over 8 kB, and some one of over 4 kB.
LONGEST_SENT_QUERY = 3_000


def separator_for(query: str) -> str:
    """Return what stands before a link's parameters. Long ones follow "#", since no server is sent that part."""
    return "#" if len(query) > LONGEST_SENT_QUERY else "?"


def is_local(address: str) -> bool:
    """Whether the address leads only to the computer on which it is opened."""
    return urlsplit(address).hostname in LOOPBACK


@dataclass(frozen=True)
class AppAddress:
    """Where the app is. `root` is the address of its first page, and `page_suffix` follows the route of any other.

    If others cannot reach it there, `warning` says so and names the way out.
    """

    root: str = "http://localhost:8501/"
    page_suffix: str = ""
    warning: str = ""

    def link(self, route: str, query: Mapping[str, str]) -> str:
        """Return the link to a page. An empty route stands for the first page."""
        path = route + self.page_suffix if route else ""
        text = urlencode(query, safe=",")
        return f"{self.root}{path}{separator_for(text)}{text}"
