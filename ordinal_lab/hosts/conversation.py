"""The messages between a stage and the engine, on any host. docs/architecture.md lists them."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ordinal_core.errors import InputError
from ordinal_lab.engine.addresses import separator_for
from ordinal_lab.engine.page import Context, View
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.plane.views import with_editor

Message = Mapping[str, Any]
_SHOWN_IN_PREVIEW = ("figure", "verdict", "errors", "transition_key")
_NOTHING_SENT = object()  # None is the view of a page that has no picture


def query_of(text: object) -> dict[str, str]:
    return dict(parse_qsl(str(text), keep_blank_values=True))


def _undrawable(_: Context) -> View:
    raise InputError("The app has a fault with this scene. Undo your last change, or choose other data.")


class Conversation:
    """The exchange of messages between one stage and a workspace.

    `acknowledged` is the number of the stage's last event that was handled. An update leaves out the view if this stage
    already has it. A host overrides `handle_message` and `extra_update_fields`.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.acknowledged = 0
        self.has_received_hello = False
        self._last_sent_view: object = _NOTHING_SENT

    def handle_message(self, message: Message) -> list[Message]:
        """Handle a message that is neither an event nor a preview, and return any replies."""
        if "hello" in message:
            self.has_received_hello = True
        return []

    def extra_update_fields(self) -> dict[str, Any]:
        """Return what this host adds to every update."""
        return {}

    def replies(self, messages: Sequence[Message]) -> list[Message]:
        """Handle the queued messages, and return the replies. One update covers them all.

        An empty message only asks for an update.
        """
        replies: list[Message] = []
        last_event = max((place for place, each in enumerate(messages) if "event" in each), default=-1)
        for place, message in enumerate(messages):
            if "preview" in message and place < last_event and self.has_received_hello:
                replies.append({"type": "preview", "view": None})  # the drop has overtaken it
                continue
            try:
                replies += self._handle(message)
            except Exception:
                logging.getLogger(__name__).exception("A message of the stage could not be handled.")
                if "preview" in message:  # the stage waits for an answer before it asks for the next one
                    replies.append({"type": "preview", "view": None})
        if self.has_received_hello and any("preview" not in message for message in messages):
            replies.append(self._update())
        return replies

    def _handle(self, message: Message) -> list[Message]:
        if "preview" not in message and "event" not in message:
            return self.handle_message(message)
        if self.has_received_hello and "preview" in message:
            view = self.workspace.preview(message["preview"])
            shown = view and {name: getattr(view, name) for name in _SHOWN_IN_PREVIEW}
            return [{"type": "preview", "view": shown}]
        if self.has_received_hello and (event := dict(message["event"]))["number"] > self.acknowledged:
            self.acknowledged = int(event["number"])
            self.workspace.handle(event | {"query": query_of(event.get("query", ""))})
        return []

    def _view_or_error(self) -> View | None:
        """Return the current view, or an error view if making it fails.

        A bug must not end the conversation, since the browser would reconnect to the same state for ever.
        """
        try:
            return self.workspace.refresh()
        except Exception:
            logging.getLogger(__name__).exception("A view could not be made.")
            return with_editor(self.workspace.context(), _undrawable) if self.workspace.page.view else None

    def _update(self) -> Message:
        workspace = self.workspace
        with workspace.lock:
            view = self._view_or_error()
            address = urlencode(workspace.address())
            update: dict[str, Any] = {
                "type": "update",
                "route": workspace.page.route,
                "acknowledged": self.acknowledged,
                "job": workspace.results.status(),
                "address": address,
                "separator": separator_for(address),
                "changes": workspace.change_count,
            }
            if view is not self._last_sent_view:
                update["view"] = self._last_sent_view = view
            return update | self.extra_update_fields()
