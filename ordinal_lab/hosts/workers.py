"""The server's queue of jobs, and the processes that run them under a bound on their number and memory."""

import os
import pickle
import threading
import time
from bisect import insort
from collections.abc import Sequence

from ordinal_core.processes import Process, end_process, start_process
from ordinal_lab.engine.tasks import Job, Outcome

MAX_LONG_JOBS = max(2, (os.cpu_count() or 2) // 2)
MAX_MEMORY = 4 * 2**30
# One extra place is reserved for short jobs, so that long ones never hold up everyone's first analysis or sweep.
SHORT_SECONDS = 5.0
# A process holds on to much of its peak memory, so it is not reused after a larger job than this.
REUSE_UP_TO_MEMORY = 200 * 2**20
# A silent job starts when its user stops editing, and later for each other one that waits: a class's drags come first.
PAUSE_SECONDS = 0.3
PAUSE_PER_JOB = 0.1
TICK_SECONDS = 0.15
# A cancelled silent job that is this short runs to its end, which is cheaper than starting a new process.
LET_FINISH_UP_TO_SECONDS = 1.0


def admitted(waiting: Sequence[Job], running: Sequence[Job], most_long: int, most_memory: float) -> list[Job]:
    """Return the waiting jobs that may start now, in order.

    Only a short job may overtake another. A job that needs more than `most_memory` runs alone. Optional jobs never fill
    the last place, and silent ones run one at a time.
    """
    active = list(running)
    is_blocked = False
    for job in waiting:
        is_short = job.task.seconds <= SHORT_SECONDS
        long_ones = sum(each.task.seconds > SHORT_SECONDS for each in active)
        has_place = len(active) <= most_long and (is_short or (long_ones < most_long and not is_blocked))
        if job.is_optional:
            has_place &= sum(each.is_optional for each in active) < most_long
            has_place &= not (job.task.is_silent and any(each.task.is_silent for each in active))
        if has_place and (not active or sum(each.task.memory for each in [*active, job]) <= most_memory):
            active.append(job)
        else:
            is_blocked = True
    return active[len(running) :]


class Workers:
    """The server's `Runner`: a queue of jobs and a pool of worker processes."""

    def __init__(self, most_long: int = MAX_LONG_JOBS, most_memory: float = MAX_MEMORY) -> None:
        self.most_long = most_long
        self.most_memory = most_memory
        self._delayed: dict[Job, float] = {}  # with the time at which each is due
        self._is_ticking = False
        self._waiting: list[Job] = []
        self._running: dict[Job, Process | None] = {}
        self._cancelled: set[Job] = set()
        self._idle: list[Process] = []
        self._lock = threading.Lock()

    def submit(self, job: Job) -> None:
        with self._lock:
            if not job.task.is_silent:
                self._enqueue(job)
            else:
                self._delayed[job] = time.monotonic() + PAUSE_SECONDS + PAUSE_PER_JOB * len(self._delayed)
                if not self._is_ticking:
                    self._is_ticking = True
                    threading.Thread(target=self._end_delays, daemon=True).start()

    def _end_delays(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            with self._lock:
                for job in [job for job, due in self._delayed.items() if due <= time.monotonic()]:
                    del self._delayed[job]
                    self._enqueue(job)
                if not self._delayed:
                    self._is_ticking = False
                    return

    def _enqueue(self, job: Job) -> None:
        insort(self._waiting, job, key=lambda each: (each.is_optional, each.task.is_silent))
        self._admit()

    def cancel(self, job: Job) -> None:
        with self._lock:
            if job in self._delayed:
                del self._delayed[job]
            elif job in self._waiting:
                self._waiting.remove(job)
                self._admit()
            elif job in self._running and not (job.task.is_silent and job.task.seconds <= LET_FINISH_UP_TO_SECONDS):
                self._cancelled.add(job)
                if process := self._running[job]:
                    process.kill()

    def close(self) -> None:
        for job in [*self._delayed, *self._waiting, *self._running]:
            self.cancel(job)
        while self._idle:
            end_process(self._idle.pop())

    def _admit(self) -> None:
        for job in admitted(self._waiting, list(self._running), self.most_long, self.most_memory):
            self._waiting.remove(job)
            self._running[job] = None
            job.ahead = None
            threading.Thread(target=self._run, args=(job,), daemon=True).start()
            if not job.task.is_silent:
                job.notify()
        for place, job in enumerate(self._waiting):
            if job.ahead != place and not job.task.is_silent:
                job.ahead = place
                job.notify()

    def _process_for(self, job: Job) -> Process:
        with self._lock:
            self._idle = [process for process in self._idle if process.poll() is None]
            process = self._idle.pop() if self._idle else None
        process = process or start_process("ordinal_lab.hosts.worker", is_low_priority=True)  # drags come first
        with self._lock:
            self._running[job] = process
            if job in self._cancelled:
                process.kill()
        return process

    def _run(self, job: Job) -> None:
        process = None
        outcome = None
        try:
            process = self._process_for(job)
            outcome = _run_in_process(job, process)
        except (OSError, EOFError, pickle.UnpicklingError):
            pass  # it was cancelled, or its process ended
        finally:
            with self._lock:
                is_cancelled = job in self._cancelled
                self._cancelled.discard(job)
                self._running[job] = None
                if process and outcome and not is_cancelled and job.task.memory <= REUSE_UP_TO_MEMORY:
                    self._idle.append(process)
                    process = None
            if process:
                end_process(process)
            with self._lock:
                del self._running[job]
                self._cancelled.discard(job)
                self._admit()
            if not is_cancelled:
                job.outcome = outcome
                job.has_failed = outcome is None
                job.notify()


def _run_in_process(job: Job, process: Process) -> Outcome:
    """Send the job to a worker, pass on its progress, and return its outcome."""
    assert process.stdin is not None
    assert process.stdout is not None
    pickle.dump((job.task, job.partial), process.stdin, pickle.HIGHEST_PROTOCOL)  # makes no copy of a large array
    process.stdin.flush()
    while not isinstance(message := pickle.load(process.stdout), Outcome):
        job.share, job.text, partial = message
        if partial is not None:
            job.partial = partial
        job.notify()
    return message
