"""A worker process: how it reads its input, its priority, and its end."""

import os
import pickle
import subprocess
import sys
import time
import traceback

import psutil

from ordinal_core.processes import end_process, start_process
from ordinal_lab.engine.tasks import Task
from tests.problems import ROOT, wait_until

ORPHANING = """
import pickle, time
from ordinal_core.processes import start_process
from ordinal_lab.engine.tasks import Task
worker = start_process("ordinal_lab.hosts.worker")
for seconds in (0, 600):
    pickle.dump((Task(time.sleep, (seconds,)), None), worker.stdin)
worker.stdin.flush()
pickle.load(worker.stdout)
print(worker.pid, flush=True)
time.sleep(600)
"""


def lines_being_run():
    """What each thread of this process is doing."""
    time.sleep(0.1)
    return [traceback.extract_stack(frame)[-1].line for frame in sys._current_frames().values()]


def test_no_thread_waits_on_the_input_during_a_job_and_its_priority_is_low():
    """On Windows such a thread can make the import of SciPy or cvxopt hang for ever."""
    worker = start_process("ordinal_lab.hosts.worker", is_low_priority=True)
    try:
        source = "__import__('tests.hosts.test_worker', fromlist=['_']).lines_being_run()"
        pickle.dump((Task(eval, (source,)), None), worker.stdin)
        worker.stdin.flush()
        lines = pickle.load(worker.stdout).value
        assert len(lines) == 2
        assert [line for line in lines if "stdin" in line or "pickle" in line] == []
        low = psutil.BELOW_NORMAL_PRIORITY_CLASS if os.name == "nt" else max(15, psutil.Process().nice())
        assert psutil.Process(worker.pid).nice() == low
    finally:
        end_process(worker)


def test_a_worker_ends_in_the_middle_of_a_job_when_its_server_is_killed():
    with subprocess.Popen([sys.executable, "-c", ORPHANING], cwd=ROOT, stdout=subprocess.PIPE) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        assert worker.is_running()
        server.kill()

    def has_ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended)
