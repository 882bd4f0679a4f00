"""What any host's engine says to a stage, in answer to what it hears. docs/architecture.md lists the messages."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, View
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.plane.views import with_editor

Message = Mapping[str, Any]


def query_of(text: object) -> dict[str, str]:
    return dict(parse_qsl(str(text), keep_blank_values=True))


def _undrawable(_: Context) -> View:
    raise InputError("The app has a fault with this scene. Undo your last change, or choose other data.")


class Conversation:
    """An update leaves out the view while it is the one that this stage has had.

    `acknowledged` is the number of the stage's last event that was handled. A host overrides `handle_message` and
    `extra_update_fields`.
    """

    def __init__(self, work: Workspace) -> None:
        self.work, self.acknowledged, self.is_greeted = work, 0, False
        self._view: object = ()

    def handle_message(self, message: Message) -> list[Message]:
        """Any message but an event or a preview."""
        self.is_greeted |= "hello" in message
        return []

    def extra_update_fields(self) -> dict[str, Any]:
        return {}

    def replies(self, messages: Sequence[Message]) -> list[Message]:
        """One update serves for all the messages that have queued up. An empty one only asks for an update."""
        replies: list[Message] = []
        for message in messages:
            try:
                replies += self._hear(message)
            except Exception:
                logging.getLogger(__name__).exception("A message of the stage could not be handled.")
                replies += [{"type": "preview", "view": None}] * ("preview" in message)
        if self.is_greeted and any("preview" not in message for message in messages):
            replies.append(self._update())
        return replies

    def _hear(self, message: Message) -> list[Message]:
        if "preview" not in message and "event" not in message:
            return self.handle_message(message)
        if self.is_greeted and "preview" in message:
            view = self.work.preview(message["preview"])
            return [
                {
                    "type": "preview",
                    "view": view
                    and {"figure": view.figure, "verdict": view.verdict, "transition_key": view.transition_key},
                }
            ]
        if self.is_greeted and (event := dict(message["event"]))["number"] > self.acknowledged:
            self.acknowledged = int(event["number"])
            self.work.handle(event | {"query": query_of(event.get("query", ""))})
        return []

    def _refreshed(self) -> View | None:
        """A fault of ours must not end the conversation: the browser would come back to the same state for ever."""
        try:
            return self.work.refresh()
        except Exception:
            logging.getLogger(__name__).exception("A view could not be made.")
            return with_editor(self.work.context(), _undrawable) if self.work.page.view else None

    def _update(self) -> Message:
        work = self.work
        with work.lock:
            view = self._refreshed()
            update: dict[str, Any] = {
                "type": "update",
                "route": work.page.route,
                "acknowledged": self.acknowledged,
                "job": work.results.status(),
                "address": urlencode(work.address()),
                "changes": work.changes,
            }
            if view is not self._view:
                update["view"] = self._view = view
            return update | self.extra_update_fields()
