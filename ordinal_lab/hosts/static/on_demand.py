"""Fetching the table reader's libraries at their first import, so that a visitor who opens no table never does."""

import importlib
from collections.abc import Callable
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from ordinal_core.errors import InputError

ON_DEMAND = ("chardet", "python_calamine", "xlrd", "openpyxl", "et_xmlfile")


class FetchingFinder(MetaPathFinder):
    """Finds a library of `ON_DEMAND` by having `fetch` put it on the path. That returns whether it arrived."""

    def __init__(self, fetch: Callable[[str], bool]) -> None:
        self.fetch = fetch

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if fullname not in ON_DEMAND:
            return None
        if not self.fetch(fullname):
            raise InputError(
                "The part of this site that reads tables did not arrive. Check your connection, and reload the page."
            )
        importlib.invalidate_caches()
        return PathFinder.find_spec(fullname)
