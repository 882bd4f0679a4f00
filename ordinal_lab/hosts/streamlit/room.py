"""The address at which the room can reach this server."""

from collections.abc import Callable
from urllib.parse import urlsplit

from ordinal_lab.engine.addresses import LOOPBACK, AppAddress, is_local

ONLY_HERE = "Only this computer can reach the app. To let others in, start it with: ordinal-lab --host 0.0.0.0"


def room_address(root: str, listening: str | None, own_address: Callable[[], str | None]) -> AppAddress:
    """Return the app's address as others must give it.

    `root` is its address in this browser. Only that has the prefix which a proxy may strip. `listening` is the address
    that the server listens on, and `own_address` finds this computer's address on its network.
    """
    if not is_local(root):
        return AppAddress(root)
    host = own_address() if listening in (None, "", "0.0.0.0", "::") else listening
    if host is None or host in LOOPBACK:
        return AppAddress(root, warning=ONLY_HERE)
    parts = urlsplit(root)
    return AppAddress(parts._replace(netloc=f"{host}:{parts.port or 80}").geturl())
