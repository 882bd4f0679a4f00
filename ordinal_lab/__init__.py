"""The app. Its public interface is its commands, routes, links and saved files, and the functions in `__all__`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ordinal_lab.hosts.notebook.examples import generate, load_preset
    from ordinal_lab.hosts.notebook.plot import plot
    from ordinal_lab.hosts.notebook.widget import explore

__all__ = ["explore", "generate", "load_preset", "plot"]

# Each loads on first use, so that the app and the command start without them.
_MODULES = {"explore": "widget", "generate": "examples", "load_preset": "examples", "plot": "plot"}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f"ordinal_lab.hosts.notebook.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
