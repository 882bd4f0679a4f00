"""A process that runs jobs, one after another. Tasks come pickled on standard input, and answers go to standard output.

A job runs here rather than in a thread because only a process can be ended in the middle of a LAPACK or cvxopt call.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ordinal_core.errors import InputError
from ordinal_core.processes import private_output
from ordinal_lab.engine.tasks import Task

REPORT_SECONDS = 0.15
PARTIAL_SECONDS = 0.5
# A partial result can be large, and sending it may take only this share of the time.
SENDING_SHARE = 0.05
WATCH_SECONDS = 0.25


class Reporter:
    """Sends a job's progress and partial results to the server, at a limited rate."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self.write = write
        self.report_due = 0.0
        self.partial_due = time.monotonic() + REPORT_SECONDS

    def send(self, message: object) -> None:
        self.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def __call__(self, share: float, text: str = "", partial: Any = None) -> None:
        start = time.monotonic()
        if start < self.report_due:
            return
        has_partial = partial is not None and start >= self.partial_due
        self.send((share, text, partial if has_partial else None))
        end = time.monotonic()
        self.report_due = end + REPORT_SECONDS
        if has_partial:
            self.partial_due = end + max(PARTIAL_SECONDS, (end - start) / SENDING_SHARE)


def run_job(task: Task[Any], earlier: Any, write: Callable[[bytes], object]) -> None:
    """Run a task, and write each of its reports and then its outcome as one pickle."""
    reporter = Reporter(write)
    outcome = task.run(reporter, earlier)
    if outcome.error and "__init__" in vars(type(outcome.error)):  # pickle cannot rebuild those from their text
        outcome = replace(outcome, error=InputError(str(outcome.error)))
    reporter.send(outcome)


def _exit_with_server(server_id: int) -> None:
    """End this process once the server has ended, even in the middle of a job."""
    if sys.platform == "win32":
        import _winapi

        server = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, server_id)
        _winapi.WaitForSingleObject(server, _winapi.INFINITE)
    else:
        while os.getppid() == server_id:
            time.sleep(WATCH_SECONDS)
    os._exit(0)


def _run_next(write: Callable[[bytes], object]) -> None:
    task, earlier = pickle.load(sys.stdin.buffer)
    run_job(task, earlier, write)


def main() -> None:
    """Run the jobs. Only this thread reads the input: on Windows a pending read can block the import of a library."""
    answers = private_output()
    threading.Thread(target=_exit_with_server, args=(int(sys.argv[1]),), daemon=True).start()

    def write(content: bytes) -> None:
        answers.write(content)
        answers.flush()

    with suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        while True:
            _run_next(write)


if __name__ == "__main__":
    main()
