"""The conversation on one stage socket: finding the tab's work, and telling when Streamlit must run again."""

import time
from collections.abc import Sequence
from typing import Any

import streamlit as st

from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.hosts.conversation import Message
from ordinal_lab.hosts.stored_work import StoringConversation, restore
from ordinal_lab.hosts.streamlit import internals
from ordinal_lab.hosts.streamlit.room import room_address
from ordinal_lab.hosts.streamlit.tabs import TABS, Tab

QUICK_SECONDS = 0.03
CHEAP_EVENTS = ("move", "select", "add", "remove", "rank", "C", "pull")


class SocketConversation(StoringConversation):
    """A conversation over one socket. The tab outlives its sockets, so it holds the work and the count of events."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab.workspace)
        self.tab = tab
        self._page: object = None
        self.view_seconds = 0.0

    def is_quick(self, messages: Sequence[Message]) -> bool:
        """Whether the messages change only C or single objects, in a linear scene whose last view took little time."""
        workspace = self.tab.workspace
        job = workspace.results.job
        is_unchanged = workspace.state.parts is self.stored_parts and workspace.page is self._page
        if job and not job.is_optional:
            return False
        if self.view_seconds > QUICK_SECONDS or not is_unchanged or workspace.context().settings.kernel != "linear":
            return False
        events = [message.get("event") or message.get("preview") for message in messages if message]
        return all(isinstance(event, dict) and event.get("type") in CHEAP_EVENTS for event in events)

    def answer(self, messages: Sequence[Message]) -> list[bytes]:
        """Return the encoded replies to the messages."""
        start = time.thread_time()
        self.workspace = self.tab.workspace
        self.acknowledged = self.tab.acknowledged
        replies = self.replies(messages)
        self.tab.acknowledged = max(self.tab.acknowledged, self.acknowledged)
        if any(reply.get("view") for reply in replies):
            self.view_seconds = time.thread_time() - start
        return [as_bytes(reply) for reply in replies]

    def handle_message(self, message: Message) -> list[Message]:
        if "hello" in message:
            return self._greet(message["hello"])
        if self.has_received_hello and "session" in message:
            TABS.attach(self.tab, str(message["session"]))
        return super().handle_message(message)

    def _greet(self, hello: Message) -> list[Message]:
        """Find the tab's work: here, with the tab from before a reload, or else in what the browser has stored."""
        tab = self.tab
        if "hasKept" in hello:
            # This page stores format 1, so the server was upgraded under it. A rerun makes it reload, and it must not
            # find an empty workspace to take over then.
            return [{"type": "update", "route": "", "acknowledged": 0, "isStale": True}]
        if not tab.is_restored:
            TABS.adopt(tab, str(hello.get("earlier")))
        if not tab.is_restored and hello.get("hasFiles"):
            return [{"type": "hand back"}]
        self.workspace = tab.workspace
        with tab.workspace.lock:
            if not tab.is_restored:
                restore(tab.workspace, hello.get("stored", {}), tab.returned_files)
            tab.returned_files = {}
            tab.is_restored = True
            tab.workspace.results.notify = tab.notify
            if root := hello.get("root"):
                listening = st.get_option("server.address")
                tab.workspace.app_address = room_address(str(root), listening, internals.local_network_address)
            self.greet(hello)
        TABS.attach(tab, str(hello.get("session")))
        return []

    def extra_update_fields(self) -> dict[str, Any]:
        tab = self.tab
        self._page = self.workspace.page
        is_stale = not tab.is_running and self.workspace.rerun_key() != tab.drawn_rerun_key
        return super().extra_update_fields() | {"runs": tab.runs, "isStale": is_stale}
