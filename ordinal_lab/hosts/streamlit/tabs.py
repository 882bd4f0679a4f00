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

MAX_TABS = 2_000


class Tab:
    """The server's side of one browser tab, from the time its page loads until it loads again."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.is_restored = False  # whether `workspace` has received what the browser had stored
        self.returned_files: dict[str, bytes] = {}  # the stored files that have arrived for that, by digest
        self.acknowledged = 0  # the number of the browser's last event that was handled
        self.runs = 0  # how many runs of a page's script have finished
        self.is_running = False
        self.drawn_rerun_key: object = None  # the workspace's `rerun_key` in the last finished run
        self.request_update: Callable[[], object] | None = None  # None while no socket is open
        self.last_connected = time.monotonic()

    def finish_run(self, rerun_key: object) -> None:
        self.drawn_rerun_key = rerun_key
        self.is_running = False
        self.runs += 1
        self.notify()

    def notify(self) -> None:
        """Have an update sent to the browser, if it is connected."""
        if request_update := self.request_update:
            request_update()


class Session:
    """One Streamlit session. It gives its `name` to the browser, whose socket then attaches it to the tab.

    `route` and `context` are those of its latest run, and `widgets` its record of them, by key.
    """

    def __init__(self, streamlit_id: str) -> None:
        self.streamlit_id = streamlit_id
        self.name = secrets.token_urlsafe(18)
        self.tab: Tab | None = None
        self.attached = threading.Event()
        self.route = ""
        self.context: Context | None = None
        self.widgets: dict[str, Any] = {}

    def detach(self) -> None:
        self.attached.clear()
        self.tab = None
        self.context = None
        self.widgets = {}


class Tabs:
    """All the tabs and sessions of this server, and the worker processes that they share."""

    def __init__(self) -> None:
        self.workers = Workers()
        self.by_token: dict[str, Tab] = {}
        self.sessions: dict[str, Session] = {}  # by name
        self.is_serving = False

    def find_or_open(self, token: str) -> Tab | None:
        """Return the tab with this token, or a new one. Return None if the server is full."""
        if token not in self.by_token and len(self.by_token) < MAX_TABS:
            self.by_token[token] = Tab(Workspace(full_app(), self.workers))
        return self.by_token.get(token)

    def adopt(self, tab: Tab, token: str) -> None:
        """Give a reloaded tab the workspace that it had under its earlier `token`, with its undo history and cache.

        If the earlier tab is still connected, the user has duplicated it, and the new one needs its own workspace.
        """
        earlier = self.by_token.get(token)
        if earlier and earlier.is_restored and earlier.request_update is None:
            tab.workspace, earlier.workspace = earlier.workspace, tab.workspace
            tab.is_restored = True
            earlier.is_restored = False

    def attach(self, tab: Tab, name: str) -> None:
        """Tell the session of this name which tab it belongs to."""
        if (session := self.sessions.get(name)) and tab.is_restored:
            session.tab = tab
            tab.drawn_rerun_key = None
            session.attached.set()

    def expire(self, seconds: float) -> bool:
        """Forget the tabs that have had no socket for that long, and say whether there were any."""
        now = time.monotonic()
        old = {
            token: tab
            for token, tab in self.by_token.items()
            if tab.request_update is None and now - tab.last_connected > seconds
        }
        for token, tab in old.items():
            del self.by_token[token]
            tab.workspace.results.close()
            for session in [session for session in list(self.sessions.values()) if session.tab is tab]:
                session.detach()
        return bool(old)


TABS = Tabs()
