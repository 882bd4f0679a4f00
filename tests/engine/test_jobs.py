"""Slow work: one job for each user, its queue, and the processes that run it."""

import itertools
import os
import threading
import time

import psutil
import pytest

from ordinal_core.data.table.encoding import as_utf8
from ordinal_lab.engine.tasks import Job, Task
from ordinal_lab.features.data.page import Predicting
from ordinal_lab.features.experiments.page import Experiment, grid_of, rows_of, run_draws
from ordinal_lab.features.plane.fits import trained_of
from ordinal_lab.features.tables.uploads import Tables
from ordinal_lab.hosts.workers import Workers, admitted
from ordinal_lab.models.methods import train_method
from tests.helpers import ManualRunner, opened, scene, send, upload

HEAVY = {"n": "1500", "kernel": "rbf", "gamma": "1"}
LARGE_TABLE = "x,z,y\n" + "".join(f"{i % 97}.125,{i % 13}.25,{i % 3}\n" for i in range(30_000))


@pytest.fixture
def runner():
    return ManualRunner()


def test_a_newer_request_replaces_the_job_and_one_that_needs_no_job_ends_it(runner):
    work = opened(runner=runner, **HEAVY)
    for C in (2, 3, 5):
        send(work, "C", C)
        assert work.refresh().verdict.headline == "Training TFM"
    assert [job.task.arguments[2].C for job in runner.active] == [5]
    send(work, "kernel", "linear")
    assert (work.refresh().verdict.headline, runner.active) == ("Violated", [])


def test_a_job_is_not_started_again_by_a_selection_a_preview_or_another_look(runner):
    work = opened("compare", runner, **HEAVY)
    runner.drain(work)
    send(work, "remove", index=0)
    work.results._times.clear()  # however quick this machine was
    for index in range(3):
        work.refresh()
        send(work, "select", index=index)
        assert work.preview({"type": "move", "index": 0, "x": 1, "y": 1}).figure
    assert "apart" in runner.drain(work).verdict.reason
    assert runner.submitted == ["Training TFM", "Training FFM"] * 2


def test_a_stopped_job_stays_stopped_until_it_is_asked_to_go_on_or_replaced(runner):
    work = opened(runner=runner, **HEAVY)
    for again in (lambda: send(work, "go on"), lambda: send(work, "C", 2)):
        work.refresh()
        send(work, "stop")
        send(work, "select", index=1)
        assert (work.refresh().verdict.headline, runner.active) == ("Stopped", [])
        again()
        work.refresh()
        assert len(runner.active) == 1


def test_leaving_the_page_ends_its_job(runner):
    work = opened("experiments", runner)
    work.refresh()
    work.visit("playground")
    work.refresh()
    assert (runner.submitted, runner.active) == (["Running the experiment"], [])


def test_a_large_file_is_read_by_a_job_and_changes_nothing_until_then(runner):
    work = opened("data", runner)
    assert upload(work, "table", "large.csv", LARGE_TABLE)[Tables].table is None
    work.refresh()
    send(work, "stop")
    assert (work.refresh(), work.results.status(), work.context()[Tables].table) == (None, None, None)
    upload(work, "table", "large.csv", LARGE_TABLE)
    work.refresh()
    runner.finish()
    work.refresh()
    assert (work.context()[Tables].table.label, runner.submitted[-1]) == ("y", "Testing the model")


def test_files_that_are_being_read_all_arrive_unless_the_user_chooses_otherwise_meanwhile(runner):
    work = opened("data", runner)
    upload(work, "table", "first.csv", LARGE_TABLE)
    upload(work, "rows", "second.csv", LARGE_TABLE + "1,1,1")
    runner.drain(work)
    upload(work, "table", "third.csv", LARGE_TABLE + "2,2,2")
    send(work, "undo")
    runner.drain(work)
    assert (work.context()[Tables].table.name, work.context()[Predicting].rows.name) == ("first.csv", "second.csv")
    work.visit("playground")
    upload(work, "upload", "fourth.csv", LARGE_TABLE + "3,3,2")
    send(work, "source", "Generate")
    runner.drain(work)
    assert len(work.context().points.data) == 60


def test_a_job_whose_process_ended_says_so_and_can_be_tried_again(runner):
    work = opened(runner=runner, **HEAVY)
    work.refresh()
    runner.active.pop().has_failed = True
    assert (work.refresh().verdict.headline, "could not be finished" in work.results.status()["text"]) == (
        "Stopped",
        True,
    )
    send(work, "go on")
    assert runner.drain(work).verdict.headline != "Stopped"


@pytest.mark.parametrize("query", [{"kernel": "poly", "degree": "10"}, {"kernel": "rbf", "C": "1e6"}])
def test_a_small_kernel_fit_that_may_be_ill_conditioned_is_a_job(runner, query):
    opened(runner=runner, n="300", ranks="8", **query).refresh()
    assert runner.submitted == ["Training TFM"]


def test_a_stopped_experiment_keeps_the_rows_that_it_showed_and_goes_on_from_them(runner):
    work = opened("experiments", runner, verdicts_draws="2")
    chosen = work.context()[Experiment]
    whole = run_draws("verdicts", chosen.seeds, grid_of(work.context()), None, lambda *_: None, None)
    work.refresh()
    job, job.partial = runner.active[0], whole[:10]
    send(work, "stop")
    job.partial = whole[:15]  # a report that was on its way
    work.refresh()
    assert rows_of(work.context()) == whole[:10]
    for route in ("lessons", "experiments"):
        work.visit(route)
        work.refresh()
    assert (rows_of(work.context()), work.results.status()["isStopped"], runner.active) == (whole[:10], True, [])
    send(work, "go on")
    work.refresh()
    assert runner.active[0].partial == whole[:10]
    runner.drain(work)
    assert rows_of(work.context()) == whole


@pytest.mark.parametrize(
    ("route", "query", "sections"),
    [
        ("playground", HEAVY | {"strategy": "ffm"}, ["numbers"]),
        ("multiclass", {"n": "40"}, ["held-out"]),
        ("compare", {}, []),
        ("ranking", {}, []),
        ("lessons", {"lesson": "theorem", "part": "6"}, []),
    ],
)
def test_the_jobs_of_a_page_come_to_an_end_even_if_every_task_is_slow(route, query, sections, runner, monkeypatch):
    monkeypatch.setattr("ordinal_lab.engine.results.QUICK_SECONDS", 0.0)
    work = opened(route, runner, **query)
    for name in sections:
        send(work, "section", True, name=name)
    assert not runner.drain(work).verdict.headline.startswith("Training")
    assert len(runner.submitted) > 1


def time_tasks_at(monkeypatch, seconds):
    """Have every task take that long, by the clock that times it."""
    monkeypatch.setattr("ordinal_lab.engine.tasks._clock", itertools.count(step=seconds).__next__)


def previewed_headline(work):
    return work.preview({"type": "move", "index": 4, "x": 3.1, "y": 3.0}).verdict.headline


def test_a_slow_start_or_a_pause_of_the_device_does_not_take_the_model_out_of_a_drag(runner, monkeypatch):
    time_tasks_at(monkeypatch, 0.4)
    work = opened(runner=runner, C="50")
    work.refresh()
    for seconds in [0.4, 0.01, 0.4, 0.4, 0.01]:
        time_tasks_at(monkeypatch, seconds)
        assert previewed_headline(work) == "Disorder"
    send(work, "move", index=4, x=3.1, y=3.0)
    assert (work.refresh().verdict.headline, runner.submitted) == ("Disorder", [])


def test_fits_that_stay_slow_become_jobs_until_one_of_them_is_quick(runner, monkeypatch):
    time_tasks_at(monkeypatch, 0.4)
    work = opened(runner=runner, C="50")
    assert [previewed_headline(work) for _ in range(4)] == ["Disorder"] * 3 + ["Training TFM"]
    time_tasks_at(monkeypatch, 0.01)
    runner.drain(work)
    assert (runner.submitted, previewed_headline(work)) == (["Training TFM"], "Disorder")


def job_of(seconds, memory=0):
    return Job(Task(print, (), seconds=seconds, memory=memory), lambda: None)


def test_the_queue_bounds_long_jobs_and_memory_and_keeps_a_place_for_short_ones():
    long_ones, short_ones = [job_of(60) for _ in range(3)], [job_of(1) for _ in range(2)]
    assert admitted([*long_ones, *short_ones], [], 2, 10) == [*long_ones[:2], short_ones[0]]
    large, small, too_large = job_of(60, 7), job_of(60, 1), job_of(60, 99)
    assert admitted([large, small, short_ones[0]], [job_of(60, 7)], 2, 10) == [short_ones[0]]
    assert admitted([too_large, small], [], 2, 10) == [too_large]


@pytest.fixture
def workers():
    made = Workers(most_long=1)
    yield made
    made.close()


def started(workers, task):
    changed = threading.Condition()

    def notify():
        with changed:
            changed.notify_all()

    def until(condition):
        with changed:
            assert changed.wait_for(lambda: condition(job), 60)
        return job

    workers.submit(job := Job(task, notify))
    return job, until


def outcome_of(workers, task):
    return started(workers, task)[1](lambda job: job.outcome).outcome


def test_a_worker_returns_the_same_model_a_refusal_or_word_of_its_own_end(workers):
    context = scene(kernel="rbf", gamma=0.5)
    found = outcome_of(workers, Task(train_method, (context.points.data, context.points.scaling, context.settings)))
    assert found.value.fit.objective == pytest.approx(trained_of(context).fit.objective, rel=1e-12)
    refusal = str(outcome_of(workers, Task(as_utf8, (b"GIF89a", None))).error)
    assert refusal.startswith("This file is a picture, not a table. Save")
    assert started(workers, Task(os._exit, (3,)))[1](lambda job: job.has_failed).outcome is None
    assert outcome_of(workers, Task(print, ("printing does no harm",))).error is None


def test_cancelling_ends_the_process_and_lets_the_next_job_in(workers):
    process = psutil.Process(outcome_of(workers, Task(os.getpid, ())).value)
    first, _ = started(workers, Task(time.sleep, (600,), seconds=600))
    second, until = started(workers, Task(os.getpid, (), seconds=600))
    assert (first.ahead, second.ahead) == (None, 0)
    workers.cancel(first)
    assert until(lambda job: job.outcome).outcome.value != process.pid
    assert (process.is_running(), first.outcome) == (False, None)


def test_optional_jobs_leave_a_place_free_and_silent_ones_run_singly():
    def jobs(count, **options):
        return [Job(Task(print, (i,), **options), print, is_optional=True) for i in range(count)]

    assert len(admitted(jobs(5), [], 2, 1e9)) == 2
    assert len(admitted(jobs(5, is_silent=True), [], 2, 1e9)) == 1
    needed = Job(Task(print, ()), print)
    assert admitted([needed], jobs(2, seconds=60), 2, 1e9) == [needed]


def test_a_silent_job_that_is_replaced_at_once_never_runs(workers, tmp_path):
    first, _ = started(workers, Task(os.mkdir, (tmp_path / "first",), is_silent=True))
    workers.cancel(first)
    assert outcome_of(workers, Task(os.mkdir, (tmp_path / "second",), is_silent=True)).error is None
    assert os.listdir(tmp_path) == ["second"]
