"""The app. Its public interface is its commands, routes, links and saved files, and the functions in `__all__`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ordinal_lab.hosts.notebook.examples import generate, load_preset
    from ordinal_lab.hosts.notebook.plot import plot
    from ordinal_lab.hosts.notebook.widget import explore
    from ordinal_lab.models.cross_validation import held_out_errors

__all__ = ["explore", "generate", "held_out_errors", "load_preset", "plot"]

# Each loads on first use, so that the app and the command start without them.
_MODULES = {
    "explore": "hosts.notebook.widget",
    "generate": "hosts.notebook.examples",
    "held_out_errors": "models.cross_validation",
    "load_preset": "hosts.notebook.examples",
    "plot": "hosts.notebook.plot",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f"ordinal_lab.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
