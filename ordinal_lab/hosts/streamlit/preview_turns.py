"""Sharing the server between drags, so that however many users drag at once, half its time is left for drops."""

import asyncio
import time

# A slow preview runs in a thread beside the others, so it holds them up no longer than one of this length.
LONGEST_TURN_SECONDS = 0.03
SHARE_FOR_PREVIEWS = 0.5


class PreviewTurns:
    """Lets users' previews start one after another, with a pause after each.

    A stage asks for its next preview only once the last has come, and then for its newest position. So waiting thins
    out its previews, and none of them queue up.
    """

    def __init__(self) -> None:
        self._queue = asyncio.Lock()  # it serves those who wait in order
        self._free_at = 0.0
        self._last_user: int | None = None

    def take_if_free(self, user: int, cost: float) -> bool:
        """Start a turn for a preview of `cost` seconds, unless it must wait. Whoever drags alone never waits."""
        if self._queue.locked() or (user != self._last_user and time.monotonic() < self._free_at):
            return False
        self._start_turn(user, cost)
        return True

    async def wait_and_take(self, user: int, cost: float) -> None:
        """Wait for a turn, and start it. A wait that is cancelled uses up nobody's time."""
        async with self._queue:
            await asyncio.sleep(self._free_at - time.monotonic())
            self._start_turn(user, cost)

    def _start_turn(self, user: int, cost: float) -> None:
        self._free_at = time.monotonic() + min(cost, LONGEST_TURN_SECONDS) / SHARE_FOR_PREVIEWS
        self._last_user = user
