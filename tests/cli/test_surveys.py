"""Survey exports and second files that invite a silent misreading, from the command line."""

import csv
import json
from datetime import date

import numpy as np
import pytest

from ordinal_core import load_model
from ordinal_core.data.selection import Selection, prepare
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.data.table.read import read_table
from ordinal_core.errors import InputError
from ordinal_lab.models import findings
from ordinal_lab.models.evaluation import Plan, analyse
from ordinal_lab.state.scene import Settings
from tests.problems import FILES

ANSWERS = FILES / "answers"
EXPECTED = {
    f"{folder}/{name}": expected
    for folder in ("surveys", "exports")
    for name, expected in json.loads((FILES / folder / "expected.json").read_text(encoding="utf-8")).items()
}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_survey_export_is_read_rightly_or_the_doubt_is_named(run, name):
    expected = dict(EXPECTED[name])
    status, output, notices = run("fit", FILES / name, "--json", *expected.pop("flags"))
    expected.pop("kind")
    in_refusal, in_notice = expected.pop("or_refused_naming", None), expected.pop("or_notice_naming", None)
    if words := expected.get("notice_or_refusal_naming") or (status and in_refusal):
        assert [word for word in words if word not in notices] == []
        return
    assert status == 0, notices
    result = json.loads(output)
    found = {key: round(result[key], 5) if key == "objective" else result[key] for key in expected}
    assert found == expected or (in_notice and all(word in notices for word in in_notice)), notices


@pytest.fixture
def trained_on(run, tmp_path):
    def train(name, *flags):
        assert run("fit", ANSWERS / name, "--model", tmp_path / "model.json", *flags)[0] == 0
        return load_model(tmp_path / "model.json")

    return train


@pytest.mark.filterwarnings("ignore")
def test_a_percentage_is_the_same_in_a_workbook_and_in_text(trained_on):
    model = trained_on("loans.xlsx", "--sheet", "2025")
    assert model.predict(ANSWERS / "loans-new.csv").tolist() == ["excellent", "good", "poor"]


def test_a_second_file_keeps_the_first_ones_units_and_order_of_dates(trained_on, tmp_path):
    model = trained_on("visits.csv", "--features", "Admitted,Weight")
    with pytest.warns(UserWarning, match="'130 lb', which is not a number in kg"):
        assert model.predict(ANSWERS / "visits-lb.csv").tolist() == [None, None]
    december, january = model.project(ANSWERS / "visits-new.csv")
    assert december - january == pytest.approx(model.coef_[0] * (date(2024, 12, 1) - date(2024, 1, 12)).days)

    (tmp_path / "new.csv").write_text("Admitted,Weight\n20/06/2024,\n21/06/2024,\n")
    with pytest.warns(UserWarning, match="'Weight' is empty"):
        model.predict(tmp_path / "new.csv")
    (tmp_path / "new.csv").write_text("Admitted,Weight\n20/06/2024,700 kg\n21/06/2024,70 kg\n")
    with pytest.warns(UserWarning, match="In 1 row the value of 'Weight' is far"):
        model.predict(tmp_path / "new.csv")


def test_those_who_chose_an_end_of_a_scale_are_kept():
    prepared = prepare(read_table((ANSWERS / "likert.csv").read_bytes()))
    rows = list(csv.reader((ANSWERS / "likert.csv").read_text().splitlines()))[1:]
    answered = [[int(row[1][0]), int(row[2][0])] for row in rows if row[3] != "Don't know"]
    assert prepared.dataset.features.tolist() == answered


def test_durations_in_mixed_units_are_asked_for(run):
    status, _, notices = run("fit", ANSWERS / "tenure.csv")
    assert (status, "--ranks" in notices) == (2, True)


@pytest.mark.parametrize("strategy", ["auto", "ffm", "tfm", "explicit"])
def test_mislabelled_rows_head_the_second_look(strategy):
    data = prepare(read_table((ANSWERS / "marks.xlsx").read_bytes(), ReadOptions("three")), Selection()).dataset
    trained = analyse(data, Plan(Settings(strategy=strategy), held_out=True, intervals=False)).trained
    rows, distances = findings.misplaced_rows(trained)
    assert {*data.lines[rows[:2]]} == {40, 90}
    assert (np.diff(distances) <= 0).all()


def test_two_rows_can_have_their_C_chosen(run):
    status, output, _ = run("fit", ANSWERS / "two.csv", "--choose-C", "--json")
    assert (status, json.loads(output)["beats_guessing"]) == (0, False)


def test_columns_are_described_by_flags_and_in_the_model_file(run, tmp_path):
    rows = [f"{i % 7 if i % 10 else 77},{['tin', 'gold', 'iron'][i % 3]},{i % 3 + 1}" for i in range(30)]
    (path := tmp_path / "table.csv").write_text("\n".join(["x,metal,y", *rows]))
    flags = "--order", "metal=tin,gold,iron", "--missing-in", "x=77", "--unit", "x=cm", "--fill"
    status, output, _ = run("fit", path, *flags, "--model", tmp_path / "model.json")
    assert (status, "tin, gold, iron" in output, "30 rows used" in output) == (0, True, True)
    model = load_model(tmp_path / "model.json")
    assert [(each.kind, each.unit, each.missing) for each in model.encoders] == [
        ("number", "cm", ("77",)),
        ("ordered", "", ()),
    ]
    assert model.predict({"x": ["77", "3 cm"], "metal": ["Iron", "tin"]}).tolist() == ["3", "1"]


SCALE = ("1 - Strongly disagree", "2", "3", "4", "5 - Strongly agree")


@pytest.fixture
def second_file(run, tmp_path):
    """Predicts one row of text with a model of a coded scale, a salary and a date."""
    rows = [f"{SCALE[i % 5]},{20_000 + 997 * i},{13 + i % 9}/0{1 + i % 7}/2024,{i % 5 // 2}" for i in range(60)]
    (tmp_path / "first.csv").write_text("\n".join(["Q1,salary,day,grade", *rows]))
    flags = "--features", "Q1,salary,day", "--model", tmp_path / "model.json"
    assert run("fit", tmp_path / "first.csv", *flags)[0] == 0
    model = load_model(tmp_path / "model.json")
    return lambda rows: model.predictions(read_table(f"Q1,salary,day\n{rows}\n3,30000,2024-03-01\n".encode()))


def test_a_scale_that_runs_the_other_way_is_refused(second_file):
    with pytest.raises(InputError, match="'1 - Strongly agree', but in training that answer was '5 - Strongly agree'"):
        second_file("1 - Strongly agree,30000,20/03/2024")


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        ("5 - Strongly agree,30000,20/03/2024", None),
        ("6 - Other,30000,20/03/2024", "'6 - Other', which training did not"),
        ("4,50.000,20/03/2024", "'salary' is far from the training rows"),
        ("4,30000,03/20/2024", "month-first here, but day-first in training"),
        ("4,30000,03/20/2024\n4,30000,20/03/2024", "some dates are day-first and others month-first"),
    ],
)
def test_a_second_file_that_differs_in_meaning_is_named(second_file, rows, doubt):
    warnings = " ".join(notice.text for notice in second_file(rows).notices if notice.ambiguous)
    assert doubt in warnings if doubt else not warnings
