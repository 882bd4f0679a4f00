"""Which libraries this host has. The static site lacks several, and leaves out the controls that need them."""

import sys
from functools import cache
from importlib.util import find_spec


@cache
def is_installed(module: str) -> bool:
    """Whether the module can be imported, found out without importing it."""
    if module in sys.modules:
        return sys.modules[module] is not None
    return find_spec(module) is not None
