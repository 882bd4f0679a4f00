"""The conversation on one stage socket: finding the tab's work, and telling when Streamlit must run again."""

import time
from collections.abc import Sequence
from typing import Any

from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.hosts.conversation import Conversation, Message, query_of
from ordinal_lab.hosts.streamlit.tabs import TABS, Tab
from ordinal_lab.state import saved

QUICK_SECONDS = 0.03
SMALL_EVENTS = ("move", "select", "add", "remove", "rank", "C", "pull")


class SocketConversation(Conversation):
    """An update also leaves out the saved state while it is the one that this socket has had."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab.work)
        self.tab = tab
        self._parts: object = None
        self._page: object = None
        self._view_seconds = 0.0

    def is_quick(self, messages: Sequence[Message]) -> bool:
        """Whether they only touch single objects, or C, in a linear scene whose last view was quickly made."""
        work = self.tab.work
        job = work.results.job
        is_unchanged = work.state.parts is self._parts and work.page is self._page and (not job or job.is_optional)
        if self._view_seconds > QUICK_SECONDS or not is_unchanged or work.context().settings.kernel != "linear":
            return False
        events = [message.get("event") or message.get("preview") for message in messages if message]
        return all(isinstance(event, dict) and event.get("type") in SMALL_EVENTS for event in events)

    def answer(self, messages: Sequence[Message]) -> list[bytes]:
        """The tab outlives its sockets, and holds the work and the count of events."""
        start, self.work, self.acknowledged = time.thread_time(), self.tab.work, self.tab.acknowledged
        replies = self.replies(messages)
        self.tab.acknowledged = max(self.tab.acknowledged, self.acknowledged)
        if any(reply.get("view") for reply in replies):
            self._view_seconds = time.thread_time() - start
        return [as_bytes(reply) for reply in replies]

    def hears(self, message: Message) -> list[Message]:
        if "hello" in message:
            return self._greet(message["hello"])
        if self.is_greeted and "session" in message:
            TABS.attach(self.tab, str(message["session"]))
        return []

    def _greet(self, hello: Message) -> list[Message]:
        """If neither this tab nor its `earlier` self has the work, the browser is asked for what it kept."""
        tab = self.tab
        if not tab.is_restored:
            TABS.adopt(tab, str(hello.get("earlier")))
        if not tab.is_restored and hello.get("hasKept") and "state" not in tab.inbox:
            return [{"type": "hand back"}]
        self.work = work = tab.work
        with work.lock:
            notices = list[str]()
            if not tab.is_restored and "state" in tab.inbox:
                state, notices = saved.load(tab.inbox.pop("state"), tab.inbox, work.site.parts)
                work.restore(state)
            tab.inbox, tab.is_restored, work.results.notify = {}, True, tab.notify
            route = hello["route"] if hello.get("route") in work.site.pages else work.site.first.route
            work.open(route, query_of(hello.get("query", "")))
            work.notices = (*notices, *work.notices)
        self.is_greeted = True
        TABS.attach(tab, str(hello.get("session")))
        return []

    def adds(self) -> dict[str, Any]:
        tab, work, self._page = self.tab, self.work, self.work.page
        is_stale = not tab.is_running and work.outline() != tab.shown
        added: dict[str, Any] = {"runs": tab.runs, "isStale": is_stale, "timesForgotten": tab.times_forgotten}
        if work.state.parts is not self._parts:
            text, files = saved.save(work.state)
            added["kept"], self._parts = {"state": text, "files": list(files)}, work.state.parts
            added["lasting"] = saved.lasting(work.state, work.site.parts)
        return added
