"""How a long computation reports its progress."""

from typing import Any, Protocol


class Report(Protocol):
    def __call__(self, share: float, text: str = "", partial: Any = None) -> object:
        """Tell how far a task has come. `partial` is what it has so far, from which it could go on."""


def unreported(share: float, text: str = "", partial: Any = None) -> None:
    """Ignore the progress of a task that nobody watches."""
