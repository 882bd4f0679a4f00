"""The engine's side of the static site. It runs in a Web Worker, and its jobs in a second one."""

import base64
import json
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ordinal_lab.engine.addresses import AppAddress, is_local
from ordinal_lab.engine.controls import Control, flattened
from ordinal_lab.engine.tasks import Job, Outcome, Runner
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.pages import static_site
from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.hosts.conversation import Message
from ordinal_lab.hosts.qr_code import qr_controls
from ordinal_lab.hosts.static.on_demand import FetchingFinder
from ordinal_lab.hosts.stored_work import StoringConversation, restore
from ordinal_lab.hosts.worker import run_job
from ordinal_lab.state.files import File
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene_file import read_points
from ordinal_lab.text import shortened

ONLY_HERE = "Only this computer can reach this address. Copy the site to a web server, and make the link there."


def prepare(folder: str, fetch_library: Callable[[str], bool]) -> None:
    """Use the lessons and presets that the export wrote into that folder, and fetch libraries when they are needed."""
    sys.meta_path.append(FetchingFinder(fetch_library))
    os.environ["ORDINAL_LAB_LESSONS"] = f"{folder}/lessons"
    os.makedirs(f"{folder}/lessons", exist_ok=True)
    for path in Path(folder, "presets").glob("*.json"):
        PRESETS[path.stem] = replace(PRESETS[path.stem], load=partial(_written_points, path))


def _written_points(path: Path) -> Any:
    return read_points(json.loads(path.read_bytes()), None).data


class SecondWorker:
    """Runs the user's one job in a second Web Worker, through two JavaScript functions.

    `start` gets the pickled job and whether it is silent. `end` gets whether the job is short enough to let it finish,
    which saves starting a new worker.
    """

    def __init__(self, start: Callable[[bytes, bool], object], end: Callable[[bool], object]) -> None:
        self.start = start
        self.end = end
        self.job: Job | None = None

    def submit(self, job: Job) -> None:
        self.job = job
        self.start(pickle.dumps((job.task, job.partial)), job.task.is_silent)

    def cancel(self, job: Job) -> None:
        self.job = None
        self.end(job.task.is_silent and job.task.seconds <= 1)

    def receive(self, buffer: Any = None) -> None:
        """Take in the job's pickled progress or outcome. No buffer means that the job failed."""
        job = self.job
        if job is None:
            return
        message = pickle.loads(buffer.to_bytes()) if buffer else None
        if isinstance(message, tuple):
            job.share, job.text, partial_result = message
            if partial_result is not None:
                job.partial = partial_result
        elif isinstance(message, Outcome):
            job.outcome = message
        else:
            job.has_failed = True


def run_pickled(buffer: Any, write: Callable[[bytes], object]) -> None:
    """Run a pickled job. This is called in the second worker."""
    task, earlier = pickle.loads(buffer.to_bytes())
    run_job(task, earlier, write)


def _with_files(message: Message) -> Message:
    """Turn the `files` of an event, which come as Base64, into its value."""
    event = message.get("event", {})
    if "files" not in event:
        return message
    files = [File(shortened(each["name"], 200), base64.b64decode(each["content"])) for each in event["files"]]
    return {"event": {**event, "files": None, "value": files if event["takesSeveral"] else files[0]}}


def _without_downloads(controls: Iterable[Control]) -> list[Control]:
    """Return the controls as plain data. A download's content stays here until the user asks for it."""
    return [each | {"download": None, "controls": _without_downloads(each.get("controls", ()))} for each in controls]


class StaticConversation(StoringConversation):
    """A conversation whose updates also carry the page's menus, and each new file that the browser must store."""

    def __init__(self, runner: Runner | None = None) -> None:
        super().__init__(Workspace(static_site(), runner))

    def answer(self, messages: str) -> list[bytes]:
        return [as_bytes(reply) for reply in self.replies([_with_files(each) for each in json.loads(messages)])]

    def handle_message(self, message: Message) -> list[Message]:
        workspace = self.workspace
        if hello := message.get("hello"):
            files = {digest: base64.b64decode(text) for digest, text in hello.get("files", {}).items()}
            restore(workspace, hello.get("stored", {}), files)
            if root := hello.get("root"):
                workspace.app_address = AppAddress(root, "/", ONLY_HERE if is_local(root) else "")
            self.greet(hello)
        elif label := message.get("download"):
            return [self._download(label)]
        elif "qrCode" in message:
            return [{"type": "qr code", "controls": qr_controls(workspace)}]
        return super().handle_message(message)

    def _download(self, label: str) -> Message:
        shown = flattened(self.workspace.page.menus(self.workspace.context()).controls)
        download = next(each["download"] for each in shown if each["kind"] == "download" and each["label"] == label)
        content = download.content()
        encoded = content.encode() if isinstance(content, str) else content
        return {"type": "download", "name": download.file_name, "content": encoded}

    def extra_update_fields(self) -> dict[str, Any]:
        workspace = self.workspace
        sent_before = self.files
        added = super().extra_update_fields()
        menus = workspace.page.menus(workspace.context())
        return added | {
            "contents": {digest: file.content for digest, file in self.files.items() if digest not in sent_before},
            "refusal": workspace.refusal.text if workspace.refusal else "",
            "notices": [*workspace.notices, *menus.notices],
            "destination": workspace.destination,
            "menus": _without_downloads([*menus.sidebar, *menus.top]),
            "below": _without_downloads(menus.below),
            "isPresented": menus.is_presented,
        }


def first_update(route: str) -> bytes | None:
    """Return what a bare address shows, to be drawn while Python starts, unless that depends on the stored work."""
    if any(kind.lasting for kind in static_site().pages[route].parts):
        return None
    return StaticConversation().answer(json.dumps([{"hello": {"route": route, "query": ""}}]))[0]
