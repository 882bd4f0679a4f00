"""Import packages that are missing on some computers, where everything else must still work."""

import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from ordinal_core.errors import InputError


def installed(module: str, package: str, needed_by: str, alternative: str = "") -> ModuleType:
    """Import the module, or raise an InputError which says that `needed_by` requires the package."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{needed_by} needs {package}, which is not installed here. {alternative}To add {package} to the full app, "
            f"run “pip install {package}”, which needs a C compiler on some computers, and start the app again."
        ) from None


@cache
def is_installed(module: str) -> bool:
    """Say whether the module can be imported, without importing it."""
    if module in sys.modules:
        return sys.modules[module] is not None
    return find_spec(module) is not None
