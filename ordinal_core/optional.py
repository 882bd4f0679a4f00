"""Packages of the standard install that have no wheel on some computers, where the rest must still work."""

from importlib import import_module
from types import ModuleType

from ordinal_core.errors import InputError


def installed(module: str, package: str, user: str, other_way: str = "") -> ModuleType:
    """The module, or an InputError that says what `user` needs."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{user} needs {package}, which is not installed here. {other_way}To add {package} to the full app, run "
            f"“pip install {package}”, which needs a C compiler on some computers, and start the app again."
        ) from None
