"""One user's cached results, and their one job."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import Any, TypeVar, cast

from ordinal_lab.engine.tasks import Job, Outcome, PendingError, Runner, Task

Value = TypeVar("Value")
Key = TypeVar("Key")

QUICK_SECONDS = 0.15
MOST_TIMED_KINDS = 50
MOST_LEFT = 3
MOST_SCRATCH = 6


def _store(recent: dict[Key, Value], key: Key, value: Value, most: int) -> None:
    recent.pop(key, None)
    recent[key] = value
    while len(recent) > most:
        del recent[next(iter(recent))]


class Results:
    """Without a `runner` every task runs at once. `version` rises whenever a job has something new to show.

    `host_version` rises with it, unless the job is optional: only the stage shows those.
    """

    def __init__(self, runner: Runner | None = None) -> None:
        self.runner, self.version, self.host_version = runner, 0, 0
        self.notify: Callable[[], object] = lambda: None
        self.job: Job | None = None
        self.is_stopped = False
        self._is_submitted, self._is_optional = False, False
        self._seen_partial: Any = None
        self._left: dict[Task[Any], tuple[Any, bool]] = {}  # unfinished jobs: their partial result and is_stopped
        self._outcomes: dict[object, dict[Task[Any], Outcome]] = {}
        self._seconds: dict[Hashable, float] = {}
        self._scratch: dict[Hashable, dict[Any, Any]] = {}
        self._lock = RLock()

    def _changed(self) -> None:
        self.version += 1
        self.host_version += not self._is_optional

    def outcome(self, task: Task[Any]) -> Outcome | None:
        with self._lock:
            return self._outcomes.get(task.function, {}).get(task)

    def get(self, task: Task[Value], keep: bool = True) -> Value:
        """Raises the task's own InputError, or PendingError if it is slow. That starts nothing: see `want`."""
        with self._lock:
            outcome = self.outcome(task)
            if outcome is None and self.runner and self._seconds.get(task.kind, task.seconds) > QUICK_SECONDS:
                raise PendingError(task, self.is_stopped and self.job is not None and self.job.task == task)
        outcome = self._record(task, outcome or task.run(), keep)
        if outcome.error:
            raise outcome.error.with_traceback(None)
        return cast(Value, outcome.value)

    def scratch(self, kind: Hashable) -> dict[Any, Any]:
        """Where a quick task may leave what speeds up the next of its kind, as in a drag. A job gets only a copy."""
        with self._lock:
            _store(self._scratch, kind, self._scratch.get(kind, {}), MOST_SCRATCH)
            return self._scratch[kind]

    def partial(self, task: Task[Any]) -> Any:
        """What the task has so far, if it is the job or was one."""
        with self._lock:
            return self._seen_partial if self.job and self.job.task == task else self._left.get(task, (None,))[0]

    def _record(self, task: Task[Any], outcome: Outcome, keep: bool = True) -> Outcome:
        """If two threads made a result at once, both get the first."""
        with self._lock:
            outcomes = self._outcomes.setdefault(task.function, {})
            if task not in outcomes and task.kind is not None and outcome.error is None:
                _store(self._seconds, task.kind, outcome.seconds, MOST_TIMED_KINDS)
            outcome = outcomes.get(task, outcome)
            if keep:
                _store(outcomes, task, outcome, task.kept)
            return outcome

    def collect(self) -> bool:
        """Take in what the job has found, and say whether it has ended. Once it is stopped, nothing more is taken."""
        with self._lock:
            job = self.job
            if job is None or self.is_stopped:
                return False
            if job.has_failed:
                self.is_stopped, self._is_submitted = True, False
                self._changed()
            elif job.outcome:
                self._record(job.task, job.outcome)
                self.job, self._is_submitted, self._seen_partial = None, False, None
                self._changed()
            elif job.partial is not self._seen_partial:
                self._seen_partial = job.partial
                self._changed()
            return self.job is None

    def want(self, task: Task[Any] | None, is_optional: bool = False) -> None:
        """Make this the user's job. It replaces any other, and None leaves them without one."""
        with self._lock:
            if self.job and (self.job.task != task or self._is_optional != is_optional):
                self.pause()
                if self.job.task.resumes and self._seen_partial is not None:
                    _store(self._left, self.job.task, (self._seen_partial, self.is_stopped), MOST_LEFT)
                self.job, self.is_stopped, self._seen_partial = None, False, None
            self._is_optional = is_optional
            if task is not None and task in self._left:
                self._seen_partial, self.is_stopped = self._left.pop(task)
                self._changed()
                self._renew(task)
            if task and self.runner and not self._is_submitted and not self.is_stopped:
                self._is_submitted = True
                self.runner.submit(self._renew(task))

    def _renew(self, task: Task[Any]) -> Job:
        """A job with nothing of an earlier attempt but the partial result that was shown."""
        self.job = Job(task, lambda: self.notify(), self._seen_partial, self._is_optional)
        return self.job

    def pause(self) -> None:
        """End the job's process. The next `want` for it goes on from its partial result."""
        with self._lock:
            if self.job and self.runner and self._is_submitted:
                self.runner.cancel(self.job)
            self._is_submitted = False

    def stop(self) -> None:
        with self._lock:
            self.collect()
            self.pause()
            self.is_stopped = self.job is not None
            self._changed()

    def go_on(self) -> None:
        with self._lock:
            if self.job and self.is_stopped:
                self._renew(self.job.task)
            self.is_stopped = False
            self._changed()

    def clear(self) -> None:
        with self._lock:
            self.want(None)
            self._outcomes.clear()
            self._left.clear()
            self._scratch.clear()

    def status(self) -> dict[str, Any] | None:
        """What the progress bar shows."""
        job = self.job
        if job is None or job.task.is_silent:
            return None
        text = job.text
        if self.is_stopped:
            text = "the server could not finish this, perhaps for lack of memory" if job.has_failed else "stopped"
        elif job.ahead is not None:
            text = "waiting for the server" + (f", behind {job.ahead:,} more" if job.ahead else "")
        flags = {"isStopped": self.is_stopped, "isNeeded": not job.is_optional}
        return {"title": job.task.title, "text": text, "share": job.share, **flags}
