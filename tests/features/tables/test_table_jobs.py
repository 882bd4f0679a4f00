"""Work on a large table is a job, whose estimate of memory is not below what it takes."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from ordinal_lab.engine.results import QUICK_SECONDS
from ordinal_lab.features.data.outputs import DIRECT_DOWNLOAD_SECONDS
from ordinal_lab.features.data.page import EVERY_ROW, Predicting, csv_task_of, form_of, predictions_of
from ordinal_lab.features.tables.uploads import Tables
from tests.features.tables.test_replacing_files import CLEAN, ORDER, PETS, QUERIES
from tests.helpers import ManualRunner, choose, opened, send, upload

TEXT_COLUMNS = ["first", "second", "third"]


def table(n_rows, n_answers):
    rng, words = np.random.default_rng(0), np.array([a + b for a in "bcdfghjklm" for b in "pqrstvwxyz"])
    columns = {name: words[rng.integers(n_answers, size=n_rows)] for name in TEXT_COLUMNS}
    numbers = {"x": rng.normal(size=n_rows).round(2), "y": rng.integers(3, size=n_rows)}
    return pd.DataFrame(columns | numbers).to_csv(index=False)


def peak_memory(task):
    tracemalloc.start()
    try:
        assert task.run().error is None
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def job_called(title, work, runner):
    """Finish the user's jobs until the one with this title comes, and return its task."""
    while True:
        work.refresh()
        if runner.active[0].task.title == title:
            return runner.active[0].task
        runner.finish()


def test_encoding_text_columns_is_a_job():
    runner = ManualRunner()
    work = opened("data", runner)
    upload(work, "table", "text.csv", table(20_000, 100))
    job_called("Testing the model", work, runner)
    choose(work, "table", "features", TEXT_COLUMNS)
    task = job_called("Preparing 'text.csv'", work, runner)
    assert task.memory / 4 < peak_memory(task) < task.memory


def test_predicting_and_writing_many_rows_count_their_encoded_features():
    runner = ManualRunner()
    work = opened("data", runner)
    upload(work, "table", "small.csv", table(300, 40))
    choose(work, "table", "features", TEXT_COLUMNS)
    upload(work, "rows", "large.csv", table(30_000, 40))
    task = job_called("Predicting", work, runner)
    assert peak_memory(task) < task.memory
    runner.drain(work)
    assert csv_task_of(work.context(), EVERY_ROW).seconds < DIRECT_DOWNLOAD_SECONDS
    send(work, "section", True, name="new-rows-csv")
    task = job_called("Writing the predictions", work, runner)
    assert task.seconds > DIRECT_DOWNLOAD_SECONDS
    assert peak_memory(task) < task.memory


def test_a_large_test_file_for_ranking_is_prepared_by_a_job():
    runner = ManualRunner()
    work = opened("ranking", runner)
    upload(work, "upload", "train.csv", QUERIES)
    upload(work, "test", "large.csv", QUERIES + QUERIES.partition("\n")[2] * 30_000)
    task = job_called("Preparing the test file", work, runner)
    assert (task.seconds > QUICK_SECONDS, peak_memory(task) < task.memory) == (True, True)
    runner.drain(work)
    assert work.context().points.upload.test.name == "large.csv"


@pytest.mark.parametrize("route", ["playground", "ranking", "multiclass"])
def test_an_upload_arrives_even_if_every_task_is_a_job(route, monkeypatch):
    monkeypatch.setattr("ordinal_lab.engine.results.QUICK_SECONDS", 0.0)
    runner = ManualRunner()
    work = opened(route, runner)
    for name, content in (("first.csv", QUERIES), ("pets.csv", PETS), ("second.csv", QUERIES + "q1,1,1,1")):
        upload(work, "upload", name, content)
        runner.drain(work, most=20)
    assert work.context().points.upload.name == "second.csv"


def test_the_jobs_of_your_data_come_to_an_end_with_a_file_waiting_in_each_place(monkeypatch):
    monkeypatch.setattr("ordinal_lab.engine.results.QUICK_SECONDS", 0.0)
    runner = ManualRunner()
    work = opened("data", runner)
    files = [("table", CLEAN), ("rows", CLEAN), ("table", PETS), ("rows", PETS), ("rows", PETS + "\n1,1,1,cat")]
    for number, (slot, content) in enumerate(files):
        upload(work, slot, f"{number}.csv", content)
        runner.drain(work)
    assert (work.context()[Tables].table.name, work.context()[Predicting].rows.name) == ("0.csv", "1.csv")
    choose(work, "table", "ranks", ORDER)
    runner.drain(work)
    context = work.context()
    assert form_of(context).data.rank_names == ORDER
    assert len(predictions_of(context, context[Predicting].rows).columns["predicted"]) == 25


def test_choices_made_while_a_large_table_is_prepared_are_all_applied_in_order():
    runner = ManualRunner()
    work = opened("playground", runner)
    rows = "".join(f"{i / 7},{i % 11},{i % 13},{i % 4},{i % 3}\n" for i in range(300_000))
    upload(work, "upload", "large.csv", f"a,b,c,d,y\n{rows}")
    runner.drain(work)
    choose(work, "upload", "label", "d")
    assert work.context().points.upload.label == "y"
    choose(work, "upload", "balanced", True)
    choose(work, "upload", "axes", ["b", "c"])
    runner.drain(work)
    chosen = work.context().points.upload
    assert (chosen.label, chosen.balanced, chosen.axes) == ("d", True, ("b", "c"))


def test_sending_a_table_to_the_playground_again_sends_it_without_the_earlier_edits():
    work = opened("data")
    upload(work, "table", "grades.csv", CLEAN)
    send(work, "explore")
    send(work, "move", route="playground", index=0, x=1, y=1)
    send(work, "explore")
    work.visit("playground")
    assert (work.context().points.is_edited, send(work, "undo").points.is_edited) == (False, True)
