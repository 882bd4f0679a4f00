"""Tasks and jobs. A task is a computation with a cacheable result; a job is a slow task run in the background."""

import sys
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from ordinal_core.errors import InputError
from ordinal_lab.models.progress import Report, unreported

Value = TypeVar("Value", covariant=True)
# A task is timed by its own use of the processor, so that a busy server does not take quick fits for slow ones.
_clock = time.perf_counter if sys.platform == "emscripten" else time.thread_time


@dataclass(frozen=True)
class Task(Generic[Value]):
    """A function call whose result can be cached, with estimates of its cost.

    `function` and `arguments` are the cache's key, so `keywords` must not change the result.
    A slow task runs in another process, so the task and its result must be picklable.
    `seconds` and `memory` are estimates. The running times of tasks of the same `kind` correct `seconds`.
    `cache_size` is how many results of this function the cache holds.
    If `reports` is set, the function gets a `Report` as `report`.
    If `resumes` is set, it gets its last partial result as `earlier`.
    If `is_silent` is set, the job has no progress bar, and starts only when the user stops editing.
    """

    function: Callable[..., Value]
    arguments: tuple[Hashable, ...]
    title: str = field(default="", compare=False)
    seconds: float = field(default=0.0, compare=False)
    memory: float = field(default=0.0, compare=False)
    kind: Hashable = field(default=None, compare=False)
    cache_size: int = field(default=2, compare=False)
    reports: bool = field(default=False, compare=False)
    resumes: bool = field(default=False, compare=False)
    is_silent: bool = field(default=False, compare=False)
    keywords: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def run(self, report: Report = unreported, earlier: Any = None) -> "Outcome":
        """Call the function and time it. An InputError is returned in the outcome, not raised."""
        extras: dict[str, Any] = {}
        if self.reports:
            extras["report"] = report
        if self.resumes:
            extras["earlier"] = earlier
        start = _clock()
        try:
            return Outcome(self.function(*self.arguments, **self.keywords, **extras), None, _clock() - start)
        except InputError as error:
            return Outcome(None, error.with_traceback(None), _clock() - start)


@dataclass(frozen=True)
class Outcome:
    """The value or the error that a task ended with, and the time that it took."""

    value: Any
    error: InputError | None = None
    seconds: float = 0.0


class PendingError(Exception):
    """The result is not ready, because its task is slow and has to run as a job."""

    def __init__(self, task: Task[Any], is_stopped: bool) -> None:
        super().__init__(task.title)
        self.task = task
        self.is_stopped = is_stopped


@dataclass(eq=False)
class Job:
    """A task that runs in the background, and its progress.

    The runner updates the progress from any thread, and then calls `notify`.
    `ahead` is the number of jobs before this one in the queue, or None if it is not waiting.
    `has_failed` means that it ended without an outcome, and may be tried again.
    If `is_optional` is set, other jobs go first.
    """

    task: Task[Any]
    notify: Callable[[], object]
    partial: Any = None
    is_optional: bool = False
    ahead: int | None = None
    share: float | None = None
    text: str = ""
    outcome: Outcome | None = None
    has_failed: bool = False


class Runner(Protocol):
    """Runs jobs in the background."""

    def submit(self, job: Job) -> None: ...

    def cancel(self, job: Job) -> None: ...
