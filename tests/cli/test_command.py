import csv
import json
import socket
import subprocess
import sys

import numpy as np
import pytest

from tests.helpers import APP_SCRIPT
from tests.problems import FILES, ROOT

EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
CLEAN = FILES / "clean.csv"


def test_the_clean_file(run):
    status, output, notices = run("fit", CLEAN, "--json")
    result = json.loads(output)
    assert (status, notices) == (0, "")
    numbers = [*result["coef"], *result["thresholds"], result["objective"]]
    assert numbers == pytest.approx([0.55039, 0.23057, 4.31647, 6.27557, 13.88367], abs=5e-6)
    assert run("fit", CLEAN, "--json")[1] == output
    assert json.loads(run("fit", CLEAN, "--json", "--strategy", "ffm")[1])["verdict"] is None
    assert "low < medium < high" in run("fit", CLEAN)[1]


@pytest.mark.parametrize("name", EXPECTED)
def test_files_as_people_save_them(run, name):
    status, output, notices = run("fit", FILES / name, "--json")
    expected = dict(EXPECTED[name])
    if "refused_naming" in expected:
        assert (status, output) == (2, "")
        assert all(word in notices for word in expected["refused_naming"])
        return
    result, clean = json.loads(output), json.loads(run("fit", CLEAN, "--json")[1])
    same = ["coef", "thresholds", "objective"] if expected.pop("same_model_as", None) else []
    for key in same + (["objective"] if expected.pop("same_objective_as", None) else []):
        assert result[key] == pytest.approx(clean[key], rel=1e-9)
    assert {key: result[key] for key in expected} == expected


def test_predictions_follow_from_the_printed_model(run, tmp_path):
    status, output, notices = run("fit", FILES / "blank-ranks.csv", "--json", "--predictions", tmp_path / "out.csv")
    result, source = json.loads(output), (FILES / "blank-ranks.csv").read_text().splitlines()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (status, len(rows), [row["rank"] for row in rows].count("")) == (0, 26, 2)
    assert "2 rows cannot be used" in notices
    for row in rows:
        score = np.array(source[int(row["line"]) - 1].split(",")[:2], float) @ result["coef"]
        assert float(row["score"]) == pytest.approx(score)
        assert row["predicted"] == result["ranks"][np.searchsorted(result["thresholds"], score)]


def test_lists_take_csv_quoting(run, tmp_path):
    (tmp_path / "t.csv").write_text('"a, b",c,y\n1,5,"x, y"\n2,3,z\n4,4,z\n')
    result = json.loads(run("fit", tmp_path / "t.csv", "--json", "--features", '"a, b"', "--ranks", 'Z,"x, y"')[1])
    assert (result["features"], result["ranks"]) == (["a, b"], ["z", "x, y"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "nowhere.csv"], "No such file"),
        (["fit", FILES], "directory"),
        (["fit", CLEAN, "-C", "nan"], "C must be a number"),
        (["fit", CLEAN, "--strategy", "best"], "strategy must be one of"),
        (["fit", CLEAN, "--label", "mark"], "no column 'mark'"),
        (["fit", CLEAN, "--features", "grade"], "cannot be a feature"),
        (["fit", CLEAN, "--ranks", "low,high"], "also holds 'medium'"),
        (["fit", CLEAN, "--bins", "3"], "Only numbers"),
        (["fit", CLEAN, "--encoding", "rot13"], "encoding"),
        (["fit", CLEAN, "--predictions", CLEAN], "is the table being read"),
        (["fit", CLEAN, "--predictions", "no/such/folder.csv"], "Cannot write"),
        (["fit", CLEAN, "--loud"], "--loud"),
        (["--port", "70000"], "--port"),
    ],
)
def test_refusals_are_one_line_with_status_2(run, arguments, cause):
    status, output, message = run(*arguments)
    assert (status, output, message.count("\n")) == (2, "", 1)
    assert cause in message


def test_a_port_in_use_is_refused(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in run("--port", taken.getsockname()[1])[2]


def test_slow_libraries_stay_off_the_path_to_the_first_picture():
    script = (
        "import sys; from streamlit.testing.v1 import AppTest\n"
        f"app = AppTest.from_string({APP_SCRIPT!r}, default_timeout=60).run()\n"
        "print(len(app.exception), app.title[0].value, {'sklearn', 'cvxopt', 'scipy.optimize'} & set(sys.modules))"
    )
    finished = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert finished.stdout.strip() == "0 Playground set()", finished.stderr
