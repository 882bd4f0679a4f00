"""A process that runs jobs, one after another. Tasks come pickled on standard input, and answers go to standard output.

A job runs here rather than in a thread because only a process can be ended in the middle of a LAPACK or cvxopt call.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, BinaryIO

from ordinal_core.errors import InputError
from ordinal_core.processes import private_output
from ordinal_lab.engine.tasks import Task

REPORT_SECONDS = 0.15
PARTIAL_SECONDS = 0.5
# A partial result can be large, and sending it may take only this share of the time.
SENDING_SHARE = 0.05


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


def _listen(tasks: SimpleQueue[Any]) -> None:
    """Queue the tasks from standard input. When it ends the server is gone, so the process exits."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    except EOFError:
        os._exit(0)
    except Exception as error:
        tasks.put(error)


def _run_next(tasks: SimpleQueue[Any], answers: BinaryIO) -> None:
    if isinstance(message := tasks.get(), Exception):
        sys.excepthook(type(message), message, message.__traceback__)
        os._exit(1)
    task, earlier = message

    def write(content: bytes) -> None:
        answers.write(content)
        answers.flush()

    run_job(task, earlier, write)


def run_job(task: Task[Any], earlier: Any, write: Callable[[bytes], object]) -> None:
    """Run a task, and write each of its reports and then its outcome as one pickle."""
    reporter = Reporter(write)
    outcome = task.run(reporter, earlier)
    if outcome.error and "__init__" in vars(type(outcome.error)):  # pickle cannot rebuild those from their text
        outcome = replace(outcome, error=InputError(str(outcome.error)))
    reporter.send(outcome)


def main() -> None:
    answers = private_output()
    if sys.platform != "win32":
        os.nice(15)  # other users' drags come first
    tasks: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    try:
        while True:
            _run_next(tasks, answers)
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(0)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        os._exit(1)  # a normal exit would wait for the thread that reads the input


if __name__ == "__main__":
    main()
