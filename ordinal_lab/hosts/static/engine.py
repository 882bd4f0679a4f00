"""The engine's side of the static site. It runs in a Web Worker, and its jobs in a second one."""

import base64
import json
import os
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ordinal_lab.engine.page import Site
from ordinal_lab.engine.tasks import Job, Outcome, Runner
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.compare.page import COMPARE
from ordinal_lab.features.playground.page import PLAYGROUND
from ordinal_lab.features.stories.page import LESSONS
from ordinal_lab.features.worked.page import WORKED
from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.hosts.conversation import Message
from ordinal_lab.hosts.static import menus
from ordinal_lab.hosts.stored_work import StoringConversation, restore
from ordinal_lab.hosts.worker import run_job
from ordinal_lab.state.files import File
from ordinal_lab.state.presets import PRESETS
from ordinal_lab.state.scene_file import read_points

SITE = Site(PLAYGROUND, COMPARE, WORKED, LESSONS)


def prepare(folder: str) -> None:
    """Use the lessons and presets that the export wrote into that folder."""
    os.environ["ORDINAL_LAB_LESSONS"] = f"{folder}/lessons"
    os.makedirs(f"{folder}/lessons", exist_ok=True)
    for path in Path(folder, "presets").glob("*.json"):
        PRESETS[path.stem] = replace(PRESETS[path.stem], load=partial(_written_points, path))


def _written_points(path: Path) -> Any:
    return read_points(json.loads(path.read_bytes()), None).data


class SecondWorker:
    """Runs the one job. `start` gets its pickle and whether it is silent; `end` is told whether it may be spared."""

    def __init__(self, start: Callable[[bytes, bool], object], end: Callable[[bool], object]) -> None:
        self.start, self.end = start, end
        self.job: Job | None = None

    def submit(self, job: Job) -> None:
        self.job = job
        self.start(pickle.dumps((job.task, job.partial)), job.task.is_silent)

    def cancel(self, job: Job) -> None:
        self.job = None
        self.end(job.task.is_silent and job.task.seconds <= 1)

    def receive(self, buffer: Any = None) -> None:
        """A report or the outcome, from JavaScript; or nothing if the job failed."""
        job, message = self.job, buffer and pickle.loads(buffer.to_bytes())
        if job and isinstance(message, tuple):
            job.share, job.text, job.partial = message[0], message[1], job.partial if message[2] is None else message[2]
        elif job:
            job.outcome, job.has_failed = message if isinstance(message, Outcome) else None, not message


def run_pickled(buffer: Any, write: Callable[[bytes], object]) -> None:
    """In the second worker."""
    task, earlier = pickle.loads(buffer.to_bytes())
    run_job(task, earlier, write)


class StaticConversation(StoringConversation):
    """Its updates also describe the page's menus, and carry the content of each new file that the page must store."""

    def __init__(self, runner: Runner | None = None) -> None:
        super().__init__(Workspace(SITE, runner))

    def answer(self, messages: str) -> list[bytes]:
        return [as_bytes(reply) for reply in self.replies(json.loads(messages))]

    def handle_message(self, message: Message) -> list[Message]:
        work = self.work
        if hello := message.get("hello"):
            files = {digest: base64.b64decode(text) for digest, text in hello.get("files", {}).items()}
            restore(work, hello.get("stored", {}), files)
            self.greet(hello)
        elif file := message.get("file"):
            work.handle({"type": "scene file", "value": File(file["name"], base64.b64decode(file["content"]))})
        elif label := message.get("download"):
            name, write = menus.downloads(work.context(), work.page)[label]
            content = write()
            return [
                {"type": "download", "name": name, "content": content.encode() if isinstance(content, str) else content}
            ]
        return super().handle_message(message)

    def extra_update_fields(self) -> dict[str, Any]:
        work = self.work
        sent_before = self.files
        added = super().extra_update_fields()
        refusal = [work.refusal.text] if work.refusal else []
        return added | {
            "contents": {digest: file.content for digest, file in self.files.items() if digest not in sent_before},
            "notices": [*refusal, *work.notices],
            "destination": work.destination,
            **menus.menus(work.context(), work.page),
        }


def first_update(route: str) -> bytes:
    """What a bare address shows, to be drawn while Python starts."""
    return StaticConversation().answer(json.dumps([{"hello": {"route": route, "query": ""}}]))[0]
