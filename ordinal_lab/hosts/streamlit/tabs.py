"""The server's record of each browser tab. It is only a cache: the browser keeps the work, and can hand it back."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from ordinal_lab.engine.page import Context
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.pages import full_app
from ordinal_lab.hosts.workers import Workers

MOST_TABS = 2_000


class Tab:
    """One page load. `acknowledged` is the number of the browser's last event that was handled.

    `inbox` holds the files that the browser hands back, until the tab `is_restored`. `shown` is the rerun key of what
    Streamlit last drew, in the last of its `runs`.
    `wake` sends the browser an update, and is None while no socket is open.
    """

    def __init__(self, work: Workspace) -> None:
        self.work, self.is_restored, self.acknowledged = work, False, 0
        self.inbox: dict[str, bytes] = {}
        self.shown: object = None
        self.runs, self.is_running = 0, False
        self.wake: Callable[[], object] | None = None
        self.last_connected = time.monotonic()

    def notify(self) -> None:
        if wake := self.wake:
            wake()


class Session:
    """One Streamlit session. It gives its `name` to the browser, whose socket then attaches it to the tab.

    `route` and `context` are those of its latest run, and `widgets` its record of them, by key.
    """

    def __init__(self, streamlit_id: str) -> None:
        self.streamlit_id, self.name = streamlit_id, secrets.token_urlsafe(18)
        self.tab: Tab | None = None
        self.attached = threading.Event()
        self.route = ""
        self.context: Context | None = None
        self.widgets: dict[str, Any] = {}

    def detach(self) -> None:
        self.attached.clear()
        self.tab, self.context, self.widgets = None, None, {}


class Tabs:
    def __init__(self) -> None:
        self.workers = Workers()
        self.by_token: dict[str, Tab] = {}
        self.sessions: dict[str, Session] = {}  # by name
        self.is_serving = False

    def find_or_open(self, token: str) -> Tab | None:
        if token not in self.by_token and len(self.by_token) < MOST_TABS:
            self.by_token[token] = Tab(Workspace(full_app(), self.workers))
        return self.by_token.get(token)

    def adopt(self, tab: Tab, token: str) -> None:
        """After a reload the tab takes over its earlier self's workspace, undo and cache included.

        If that one is still connected, this is a duplicate of it, and needs a copy of its own.
        """
        earlier = self.by_token.get(token)
        if earlier and earlier.is_restored and earlier.wake is None:
            tab.work, earlier.work = earlier.work, tab.work
            tab.is_restored, earlier.is_restored = True, False

    def attach(self, tab: Tab, name: str) -> None:
        if (session := self.sessions.get(name)) and tab.is_restored:
            session.tab, tab.shown = tab, None
            session.attached.set()

    def expire(self, seconds: float) -> bool:
        """Forget the tabs that have had no socket for that long, and say whether there were any."""
        now = time.monotonic()
        old = {
            token: tab for token, tab in self.by_token.items() if not tab.wake and now - tab.last_connected > seconds
        }
        for token, tab in old.items():
            del self.by_token[token]
            for session in [session for session in list(self.sessions.values()) if session.tab is tab]:
                session.detach()
        return bool(old)


TABS = Tabs()
