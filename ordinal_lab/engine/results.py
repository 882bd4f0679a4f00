"""One user's cached results, and their one job."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import Any, TypeVar, cast

from ordinal_lab.engine.tasks import Job, Outcome, PendingError, Runner, Task

Value = TypeVar("Value")
Key = TypeVar("Key")

QUICK_SECONDS = 0.15
MAX_TIMED_KINDS = 50
TIMES_KEPT = 3
MAX_UNFINISHED = 3
MAX_WARM_STARTS = 6


def _store(recent: dict[Key, Value], key: Key, value: Value, most: int) -> None:
    """Put a value into a cache of at most `most` entries, dropping the one that was stored longest ago."""
    recent.pop(key, None)
    recent[key] = value
    while len(recent) > most:
        del recent[next(iter(recent))]


class Results:
    """Caches the results of one user's tasks, and manages that user's background job.

    Without a `runner`, every task runs at once. `version` rises whenever the job has something new to show.
    `host_version` rises only when the host must redraw its forms too, which an optional job never needs.
    """

    def __init__(self, runner: Runner | None = None) -> None:
        self.runner = runner
        self.version = 0
        self.host_version = 0
        self.notify: Callable[[], object] = lambda: None
        self.job: Job | None = None
        self.is_stopped = False
        self._is_submitted = False
        self._is_optional = False
        self._seen_partial: Any = None
        self._unfinished: dict[Task[Any], tuple[Any, bool]] = {}  # each job's partial result and is_stopped
        self._outcomes: dict[object, dict[Task[Any], Outcome]] = {}
        self._times: dict[Hashable, list[float]] = {}  # the latest running times of each kind of task
        self._warm_starts: dict[Hashable, dict[Any, Any]] = {}
        self._lock = RLock()

    def _changed(self) -> None:
        self.version += 1
        if not self._is_optional:
            self.host_version += 1

    def outcome(self, task: Task[Any]) -> Outcome | None:
        """Return the task's cached outcome, or None."""
        with self._lock:
            return self._outcomes.get(task.function, {}).get(task)

    def get(self, task: Task[Value], keep: bool = True) -> Value:
        """Return the task's result, from the cache or by running it if it is quick.

        A slow task raises PendingError, and is not started until `set_job` is called. A task that failed raises its
        InputError. A new result is cached only if `keep` is true.
        """
        with self._lock:
            outcome = self.outcome(task)
            if outcome is None and self.runner and self._is_slow(task):
                raise PendingError(task, self.is_stopped and self.job is not None and self.job.task == task)
        outcome = self._record(task, outcome or task.run(), keep)
        if outcome.error:
            raise outcome.error.with_traceback(None)
        return cast(Value, outcome.value)

    def _times_of(self, task: Task[Any]) -> list[float]:
        """Return the latest running times of the task's kind. Its estimate counts as the first."""
        return self._times.get(task.kind, [task.seconds])

    def _is_slow(self, task: Task[Any]) -> bool:
        """Whether all the latest times were long. A single one may include a first import, or a pause of the device."""
        return min(self._times_of(task)) > QUICK_SECONDS

    def warm_starts(self, kind: Hashable) -> dict[Any, Any]:
        """Return a dict in which quick tasks of this kind can leave a warm start. A job gets only a copy."""
        with self._lock:
            _store(self._warm_starts, kind, self._warm_starts.get(kind, {}), MAX_WARM_STARTS)
            return self._warm_starts[kind]

    def partial(self, task: Task[Any]) -> Any:
        """Return the partial result of the current job or an unfinished one, or None if the task has none."""
        with self._lock:
            if self.job and self.job.task == task:
                return self._seen_partial
            partial, _ = self._unfinished.get(task, (None, False))
            return partial

    def _record(self, task: Task[Any], outcome: Outcome, keep: bool = True) -> Outcome:
        """Cache an outcome and its running time. If two threads computed the same result, both get the first."""
        with self._lock:
            outcomes = self._outcomes.setdefault(task.function, {})
            if task not in outcomes and task.kind is not None and outcome.error is None:
                times = [*self._times_of(task), outcome.seconds]
                _store(self._times, task.kind, times[-TIMES_KEPT:], MAX_TIMED_KINDS)
            outcome = outcomes.get(task, outcome)
            if keep:
                _store(outcomes, task, outcome, task.cache_size)
            return outcome

    def poll_job(self) -> bool:
        """Take in the job's latest result, and return whether the job has ended. A stopped job is ignored."""
        with self._lock:
            job = self.job
            if job is None or self.is_stopped:
                return False
            if job.has_failed:
                self.is_stopped = True
                self._is_submitted = False
                self._changed()
            elif job.outcome:
                self._record(job.task, job.outcome)
                self.job = None
                self._is_submitted = False
                self._seen_partial = None
                self._changed()
            elif job.partial is not self._seen_partial:
                self._seen_partial = job.partial
                self._changed()
            return self.job is None

    def set_job(self, task: Task[Any] | None, is_optional: bool = False) -> None:
        """Make this task the user's job, replacing any other. None ends the current job."""
        with self._lock:
            if self.job and (self.job.task != task or self._is_optional != is_optional):
                self.cancel_process()
                if self.job.task.resumes and self._seen_partial is not None:
                    _store(self._unfinished, self.job.task, (self._seen_partial, self.is_stopped), MAX_UNFINISHED)
                self.job = None
                self.is_stopped = False
                self._seen_partial = None
            self._is_optional = is_optional
            if task is not None and task in self._unfinished:
                self._seen_partial, self.is_stopped = self._unfinished.pop(task)
                self._changed()
                self._new_job(task)
            if task and self.runner and not self._is_submitted and not self.is_stopped:
                self._is_submitted = True
                self.runner.submit(self._new_job(task))

    def _new_job(self, task: Task[Any]) -> Job:
        """Create a new job for the task, which starts from the partial result that was last shown."""
        self.job = Job(task, lambda: self.notify(), self._seen_partial, self._is_optional)
        return self.job

    def cancel_process(self) -> None:
        """End the job's process. The next `set_job` for it goes on from its partial result."""
        with self._lock:
            if self.job and self.runner and self._is_submitted:
                self.runner.cancel(self.job)
            self._is_submitted = False

    def stop(self) -> None:
        """Stop the job at the user's request. It stays stopped until `resume` is called."""
        with self._lock:
            self.poll_job()
            self.cancel_process()
            self.is_stopped = self.job is not None
            self._changed()

    def resume(self) -> None:
        """Allow a stopped job to run again."""
        with self._lock:
            if self.job and self.is_stopped:
                self._new_job(self.job.task)
            self.is_stopped = False
            self._changed()

    def clear(self) -> None:
        with self._lock:
            self.set_job(None)
            self._outcomes.clear()
            self._unfinished.clear()
            self._warm_starts.clear()

    def close(self) -> None:
        """Let go of the results and of whoever is notified. A job that is left to finish would keep them in memory."""
        self.clear()
        self.notify = lambda: None

    def status(self) -> dict[str, Any] | None:
        """Return the contents of the progress bar, or None if there is no bar."""
        job = self.job
        if job is None or job.task.is_silent:
            return None
        text = job.text
        if self.is_stopped:
            text = "this could not be finished, perhaps for lack of memory" if job.has_failed else "stopped"
        elif job.ahead is not None:
            text = "waiting for the server"
            if job.ahead:
                text += f", behind {job.ahead:,} more"
        return {
            "title": job.task.title,
            "text": text,
            "share": job.share,
            "isStopped": self.is_stopped,
            "isNeeded": not job.is_optional,
        }
