"""A task is a computation whose result can be cached. A job is a slow task on its way through a runner."""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from ordinal_core.errors import InputError
from ordinal_lab.models.progress import Report, unreported

Value = TypeVar("Value", covariant=True)


@dataclass(frozen=True)
class Task(Generic[Value]):
    """`function` and `arguments` are the cache's key, and `keywords` must not change the result.

    A slow task runs in another process, so all of it, and its result, must be fit for pickle.
    `seconds` and `memory` are estimates. A time measured for a task of the same `kind` replaces the first.
    The cache keeps the latest `kept` results of each function.
    A function that `reports` gets a `Report` as `report`, and one that `resumes` its last partial result as `earlier`.
    The job of a task that `is_silent` has no progress bar, and starts only once the user pauses.
    """

    function: Callable[..., Value]
    arguments: tuple[Hashable, ...]
    title: str = field(default="", compare=False)
    seconds: float = field(default=0.0, compare=False)
    memory: float = field(default=0.0, compare=False)
    kind: Hashable = field(default=None, compare=False)
    kept: int = field(default=2, compare=False)
    reports: bool = field(default=False, compare=False)
    resumes: bool = field(default=False, compare=False)
    is_silent: bool = field(default=False, compare=False)
    keywords: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def run(self, report: Report = unreported, earlier: Any = None) -> "Outcome":
        extras = ({"report": report} if self.reports else {}) | ({"earlier": earlier} if self.resumes else {})
        start = time.perf_counter()
        try:
            return Outcome(self.function(*self.arguments, **self.keywords, **extras), None, time.perf_counter() - start)
        except InputError as error:
            return Outcome(None, error.with_traceback(None), time.perf_counter() - start)


@dataclass(frozen=True)
class Outcome:
    value: Any
    error: InputError | None = None
    seconds: float = 0.0


class PendingError(Exception):
    """The result is not there yet, because its task is a job."""

    def __init__(self, task: Task[Any], is_stopped: bool) -> None:
        super().__init__(task.title)
        self.task, self.is_stopped = task, is_stopped


@dataclass(eq=False)
class Job:
    """A runner fills in the fields from `ahead` on, from any thread, and then calls `notify`.

    `ahead` counts the jobs that wait before this one, and is None unless it waits too.
    A job that `has_failed` ended without an outcome, and may be tried again.
    One that `is_optional` lets others go first.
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
    def submit(self, job: Job) -> None: ...

    def cancel(self, job: Job) -> None: ...
