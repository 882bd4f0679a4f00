"""Sharing the server between drags, so that however many users drag at once, half its time is left for drops."""

import time

# A slow preview runs in a thread beside the others, so it holds them up no longer than one of this length.
LONGEST_TURN_SECONDS = 0.03
SHARE_FOR_PREVIEWS = 0.5


class PreviewTurns:
    """Hands out the times at which previews may start.

    A stage asks for its next preview only once the last has come, and then for its newest position. So waiting thins
    out its previews, and none of them queue up.
    """

    def __init__(self) -> None:
        self._free_at = 0.0
        self._last_user: int | None = None

    def seconds_to_wait(self, user: int, cost: float) -> float:
        """Reserve the next turn for a preview that takes `cost` seconds. Whoever drags alone never waits."""
        now = time.monotonic()
        start = now if user == self._last_user else max(now, self._free_at)
        self._free_at = max(self._free_at, start + min(cost, LONGEST_TURN_SECONDS) / SHARE_FOR_PREVIEWS)
        self._last_user = user
        return start - now
