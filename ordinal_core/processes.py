"""Start child processes, and run code in them that may crash or never end."""

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from subprocess import PIPE
from typing import Any, BinaryIO

from ordinal_core.errors import InputError

Process = subprocess.Popen[bytes]
# A process that hangs uses no processor time, so the clock ends it too, but late enough for a busy computer.
CLOCK_SECONDS_PER_PROCESSOR_SECOND = 6
NICENESS = 15


class ProcessFailedError(Exception):
    """The child process raised an exception, crashed, or went past its limit of time or memory."""


def start_process(module: str, stderr: int | None = None, is_low_priority: bool = False) -> Process:
    """Run a module in a new Python, on one core, with pipes as its input and output.

    Its one argument is the id of this process. On Windows its own parent may be only an environment's launcher.
    """
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    environment = os.environ | threads | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    command = [sys.executable, "-P", "-m", module, str(os.getpid())]
    flags = 0
    if sys.platform == "win32" and is_low_priority:
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=stderr, env=environment, creationflags=flags)
    if sys.platform != "win32" and is_low_priority:
        with suppress(OSError):  # it has ended already, or has a lower priority still
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
    return process


def end_process(process: Process) -> None:
    """Kill the process, close its pipes and wait for it."""
    process.kill()
    with suppress(OSError):
        process.__exit__(None, None, None)


def private_output() -> BinaryIO:
    """Reserve a child's standard output for its answers, and send whatever else is printed to standard error."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return answers


def isolated(
    produce: Callable[..., Iterable[Any]], arguments: tuple[Any, ...], seconds: float, memory: float
) -> Generator[Any, None, None]:
    """Yield the items of `produce(*arguments)`, which runs in a new process with these limits. No item may be None.

    `seconds` is processor time. The function's InputError is raised here, and any other failure as ProcessFailedError.
    Closing the generator ends the process.
    Pyodide has no processes, so there the function runs in this one, without limits.
    """
    if sys.platform == "emscripten":
        yield from produce(*arguments)
        return
    process = start_process(__name__, stderr=subprocess.DEVNULL)
    assert process.stdin is not None
    assert process.stdout is not None
    try:
        pickle.dump((produce, arguments, seconds, memory), process.stdin, pickle.HIGHEST_PROTOCOL)
        process.stdin.close()
        while (item := pickle.load(process.stdout)) is not None:
            if isinstance(item, InputError):
                raise item
            yield item
    except (OSError, EOFError, pickle.UnpicklingError):
        raise ProcessFailedError from None
    finally:
        end_process(process)


def _limit_this_process(seconds: float, memory: float) -> None:
    """Have the system end this process at the limits, even inside native code and after its parent has gone."""
    faulthandler.dump_traceback_later(CLOCK_SECONDS_PER_PROCESSOR_SECOND * seconds, exit=True)
    os.environ["RUST_BACKTRACE"] = "0"  # Rust hangs if it runs out of memory while it prints one
    if sys.platform == "win32":
        return
    import resource

    for kind, most in ((resource.RLIMIT_CPU, seconds), (resource.RLIMIT_DATA, memory), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # the limit is lower already, or the system has none of this kind
            resource.setrlimit(kind, (int(most), int(most)))


def _serve() -> None:
    """Answer one call of `isolated`: send each item, and then None."""
    produce, arguments, seconds, memory = pickle.load(sys.stdin.buffer)
    _limit_this_process(seconds, memory)
    with private_output() as answers:
        try:
            for item in produce(*arguments):
                pickle.dump(item, answers, pickle.HIGHEST_PROTOCOL)
        except InputError as error:
            pickle.dump(InputError(str(error)), answers)
        pickle.dump(None, answers)


if __name__ == "__main__":
    _serve()
