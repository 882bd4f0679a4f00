"""The engine's side of the browser's store, stage/static/store.js, for the hosts that keep a user's work."""

from collections.abc import Mapping
from typing import Any

from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.hosts.conversation import Conversation, Message, query_of
from ordinal_lab.state import saved
from ordinal_lab.state.files import File
from ordinal_lab.state.lasting import OutsideChange
from ordinal_lab.state.parts import State, default


def restore(workspace: Workspace, stored: Message, files: Mapping[str, bytes]) -> None:
    """Give a new workspace what the browser has stored for its tab."""
    state = State()
    losses = list[str]()
    if text := stored.get("tab"):
        state, losses = saved.load(text.encode(errors="replace"), files, workspace.site.parts)
    known = {kind.__name__ for kind in workspace.site.parts}
    for kind, text in stored.get("format1", {}).items():
        if kind in known:
            found, faults = saved.load(text.encode(errors="replace"), {}, workspace.site.parts)
            state = _merged(state, found)
            losses += faults
    if state.parts or losses:
        workspace.restore(state, losses)


def _merged(tab: State, shared: State) -> State:
    """Format 1 kept the lasting parts twice: in each tab, and in entries that all tabs overwrote."""
    parts = dict(tab.parts)
    for key, part in shared.parts.items():
        usual = default(key[1])
        parts[key] = OutsideChange(key, usual, part).applied_to(parts.get(key, usual))
    return State(parts)


class StoringConversation(Conversation):
    """A conversation whose updates tell the browser what to store. `files` are those that it was last told of."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.files: dict[str, File] = {}
        self.stored_parts: object = None

    def greet(self, hello: Message) -> None:
        """Catch up with the browser's other tabs, and go to the tab's address."""
        workspace = self.workspace
        with workspace.lock:
            workspace.follow_storage(hello.get("stored", {}).get("entries", {}), is_full_snapshot=True)
            route = hello["route"] if hello.get("route") in workspace.site.pages else workspace.site.first.route
            workspace.open(route, query_of(hello.get("query", "")))
        self.has_received_hello = True

    def handle_message(self, message: Message) -> list[Message]:
        if self.has_received_hello and "entries" in message:
            self.workspace.follow_storage(message["entries"])
        return []

    def extra_update_fields(self) -> dict[str, Any]:
        workspace = self.workspace
        state = workspace.state_to_store()
        store: dict[str, Any] = {
            "timesCleared": workspace.times_cleared,
            "writes": workspace.lasting.take_new_writes(state),
        }
        if state.parts is not self.stored_parts:
            text, self.files = saved.save(state)
            store["tab"] = {"state": text, "files": list(self.files)}
            self.stored_parts = state.parts
        return {"store": store, "losses": state[saved.Losses].notices}
