"""How a long computation reports its progress."""

from typing import Any, Protocol


class Report(Protocol):
    def __call__(self, share: float, text: str = "", partial: Any = None) -> object:
        """Report the share of the work that is done. `partial` is a result so far, from which the task can resume."""


def unreported(share: float, text: str = "", partial: Any = None) -> None:
    """Ignore the progress of a task that nobody watches."""
