"""What the server says to one stage socket, in answer to what it hears. docs/architecture.md lists the messages."""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, View
from ordinal_lab.engine.views import staged
from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.hosts.streamlit.tabs import TABS, Tab
from ordinal_lab.state import saved

Message = Mapping[str, Any]
QUICK_SECONDS = 0.03
SMALL_EVENTS = ("move", "select", "add", "remove", "rank", "C", "pull")


def _query(text: object) -> dict[str, str]:
    return dict(parse_qsl(str(text), keep_blank_values=True))


def _undrawable(_: Context) -> View:
    raise InputError("The app has a fault with this scene. Undo your last change, or choose other data.")


class Conversation:
    """An update leaves out the view and the saved state while they are those that this socket has had."""

    def __init__(self, tab: Tab) -> None:
        self.tab, self.is_greeted = tab, False
        self._view: object = ()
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
        """One update serves for all the messages that have queued up. An empty one only asks for an update."""
        replies: list[Message] = []
        start = time.thread_time()
        for message in messages:
            try:
                replies += self._hear(message)
            except Exception:
                logging.getLogger(__name__).exception("A message of the stage could not be handled.")
                replies += [{"type": "preview", "view": None}] * ("preview" in message)
        if self.is_greeted and any("preview" not in message for message in messages):
            replies.append(self._update())
        if any(reply.get("view") for reply in replies):
            self._view_seconds = time.thread_time() - start
        return [as_bytes(reply) for reply in replies]

    def _hear(self, message: Message) -> list[Message]:
        tab = self.tab
        if "hello" in message:
            return self._greet(message["hello"])
        if not self.is_greeted:
            return []
        if "preview" in message:
            view = tab.work.preview(message["preview"])
            return [
                {
                    "type": "preview",
                    "view": view and {"figure": view.figure, "verdict": view.verdict, "pose": view.pose},
                }
            ]
        if "session" in message:
            TABS.attach(tab, str(message["session"]))
        elif "event" in message and (event := dict(message["event"]))["number"] > tab.acknowledged:
            tab.acknowledged = int(event["number"])
            tab.work.handle(event | {"query": _query(event.get("query", ""))})
        return []

    def _greet(self, hello: Message) -> list[Message]:
        """If neither this tab nor its `earlier` self has the work, the browser is asked for what it kept."""
        tab = self.tab
        if not tab.is_restored:
            TABS.adopt(tab, str(hello.get("earlier")))
        if not tab.is_restored and hello.get("hasKept") and "state" not in tab.inbox:
            return [{"type": "hand back"}]
        work, notices = tab.work, list[str]()
        with work.lock:
            if not tab.is_restored and "state" in tab.inbox:
                state, notices = saved.load(tab.inbox.pop("state"), tab.inbox, work.site.parts)
                work.restore(state)
            tab.inbox, tab.is_restored, work.results.notify = {}, True, tab.notify
            route = hello["route"] if hello.get("route") in work.site.pages else work.site.first.route
            work.open(route, _query(hello.get("query", "")))
            work.notices = (*notices, *work.notices)
        self.is_greeted = True
        TABS.attach(tab, str(hello.get("session")))
        return []

    def _refreshed(self) -> View | None:
        """A fault of ours must not close the socket: the browser would come back to the same state for ever."""
        work = self.tab.work
        try:
            return work.refresh()
        except Exception:
            logging.getLogger(__name__).exception("A view could not be made.")
            return staged(work.context(), _undrawable) if work.page.view else None

    def _update(self) -> Message:
        tab, work = self.tab, self.tab.work
        with work.lock:
            view, self._page = self._refreshed(), work.page
            update: dict[str, Any] = {
                "type": "update",
                "route": work.page.route,
                "acknowledged": tab.acknowledged,
                "job": work.results.status(),
                "address": urlencode(work.address()),
                "changes": work.changes,
                "runs": tab.runs,
                "isStale": not tab.is_running and work.outline() != tab.shown,
                "timesForgotten": tab.times_forgotten,
            }
            if view is not self._view:
                update["view"] = self._view = view
            if work.state.parts is not self._parts:
                text, files = saved.save(work.state)
                update["kept"], self._parts = {"state": text, "files": list(files)}, work.state.parts
                update["lasting"] = saved.lasting(work.state, work.site.parts)
        return update
