"""The reader's rules, each in more spellings than tests/files/exports holds."""

import csv
import io
import random
import subprocess
import sys

import numpy as np
import pytest

from ordinal_core import limits
from ordinal_core.data.defaults import likely_label
from ordinal_core.data.table import arrow
from ordinal_core.data.table.order import known_order
from ordinal_core.errors import InputError
from tests.core.data.helpers import ranked, read
from tests.problems import FILES

NAMES = ["Ann", "Bob", "Cem", "Dee", "Eli", "Fay", "Gus", "Hal", "Ida", "Jon", "Kim", "Lea"]
HOURS = [2.5, 8, 4.5, 11.5, 3, 7.5, 9, 1.5, 6, 10, 5.5, 12]
SLEEP = [6, 7.5, 5, 9, 4.5, 8, 6.5, 7, 5.5, 8.5, 4, 9.5]
PUPILS = [[name, hours, sleep, 1 + int(hours // 4.1)] for name, hours, sleep in zip(NAMES, HOURS, SLEEP, strict=True)]
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def as_csv(header, rows):
    output = io.StringIO()
    csv.writer(output).writerows([header.split(","), *rows])
    return output.getvalue()


def pupils(rows):
    return ranked(as_csv("name,hours,sleep,grade", rows))


def said(prepared):
    return " ".join(notice.text for notice in prepared.notices)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3", "7", "10+", "10 or more", "≥10", ">10"], [3, 7, 10, 10, 10, 10]),
        (["<5", "< 5", "under 5", "5 or less", "6", "9"], [5, 5, 5, 5, 6, 9]),
        (["7 / 12", "3/12", "9 out of 12", "7.5 / 12"], [7, 3, 9, 7.5]),
        (["7/12", "3/12", "8", "0", "9/12"], [7, 3, 8, 0, 9]),
        (["Not at all likely", *"123456789", "Extremely likely"], list(range(11))),
        (["Not at all likely 0", *"1358", "Extremely likely 10"], [0, 1, 3, 5, 8, 10]),
        (["None", "1", "2", "4"], [0, 1, 2, 4]),
        (["4:48.6", "0:30"], [4.81, 0.5]),
        (["4:48", "0:30", "12:00", "100:15"], [4.8, 0.5, 12, 100.25]),
        (["1:30:00", "0:00:36", "2:15:00"], [1.5, 0.01, 2.25]),
        (["1½", "1 ½", "¾", "2 1/4", "3"], [1.5, 1.5, 0.75, 2.25, 3]),
    ],
)
def test_a_number_is_read_as_people_write_it(cells, values):
    column = read(as_csv("x,y", [[cell, i % 2] for i, cell in enumerate(cells * 3)]))["x"]
    assert column.kind == "number"
    assert column.values.tolist() == pytest.approx(values * 3)


@pytest.mark.parametrize(
    "order", [["1", "1½", "2"], ["<1", "1", "2", "2+"], ["8", "9", "10"], ["0:45", "1:05", "10:00"], ["2/10", "10/10"]]
)
def test_such_numbers_are_ordered_by_their_value(order):
    assert known_order(order[::-1]) == order


@pytest.mark.parametrize("answer", ["4 - N/A", "4 = Not applicable", "9. Don't know", "N/A (4)", "99 Refused"])
def test_a_coded_non_answer_is_no_rank(answer):
    scale = ["1 - Poor", "2 - Fair", "3 - Good"]
    rows = [[*row[:3], scale[row[3] - 1]] for row in PUPILS]
    assert list(pupils([*rows, ["Mia", 4, 4, answer]]).dataset.rank_names) == scale


@pytest.mark.parametrize(
    "name", ["Points Possible", "Max points", "Out of", "Maximum marks", "Full marks", "Total marks", "Max"]
)
def test_a_row_of_maximum_marks_is_no_pupil(name):
    assert pupils([[name, 20, 10, 5], *PUPILS]).dataset.rank_names == ("1", "2", "3")


@pytest.mark.parametrize("name", ["SD", "Std. dev.", "Standard deviation", "StDev", "Streuung", ""])
def test_a_row_of_deviations_goes_whatever_it_is_called(name):
    deviations = np.std([row[1:] for row in PUPILS], axis=0, ddof=1).round(3)
    assert len(pupils([*PUPILS, [name, *deviations]]).dataset) == len(PUPILS)


@pytest.mark.parametrize("name", ["Max", "Min", "Mean", "Count"])
@pytest.mark.parametrize("place", [0, 5, 12])
def test_a_pupil_with_the_name_of_a_statistic_stays(name, place):
    assert len(pupils([*PUPILS[:place], [name, 9.5, 5, 3], *PUPILS[place:]]).dataset) == len(PUPILS) + 1


def test_a_label_may_have_words_before_the_numbers_of_its_ends():
    scale = ["Not at all likely 0", *"123456789", "Extremely likely 10"]
    assert list(ranked(as_csv("x,y", [[i * 7 % 31, scale[i % 11]] for i in range(33)])).dataset.rank_names) == scale


def test_the_best_pupil_may_be_called_max_and_come_first():
    assert len(pupils([["Max", 13.5, 9.5, 3], *PUPILS]).dataset) == len(PUPILS) + 1


@pytest.mark.parametrize(
    ("name", "statistic"),
    [("Highest mark", np.max), ("Lowest score", np.min), ("Median mark", np.median), ("Average 7A", np.mean)],
)
def test_a_statistic_may_have_a_longer_name(name, statistic):
    values = statistic([row[1:] for row in PUPILS], axis=0).round(2)
    assert len(pupils([*PUPILS, [name, *values]]).dataset) == len(PUPILS)


def test_a_second_header_row_may_repeat_a_name():
    rows = [[i % 3 > 0, AGREEMENT[i % 5], 20 + i * 7 % 31, i % 5 // 2] for i in range(30)]
    prepared = ranked(as_csv("Finished,Q1,Age,Q2", [["Finished", "I like it", "How old?", "Grade"], *rows]))
    assert (prepared.rows.n_dropped, prepared.dataset.feature_names) == (0, ("Finished", "Q1", "Age"))


@pytest.mark.parametrize("gap", ["", "n/a", "Refused", "ask again"])
def test_one_column_never_costs_rows_in_bulk(gap):
    rows = [[name, gap if i % 3 == 0 else hours, *rest] for i, (name, hours, *rest) in enumerate(PUPILS * 2)]
    prepared = pupils(rows)
    assert len(prepared.dataset) == len(rows)
    assert "'hours'" in said(prepared)


def test_a_few_gaps_cost_their_rows_and_so_do_many_if_the_user_says_so():
    assert pupils([*PUPILS, ["Mia", "", 4, 1]]).rows.n_dropped == 1
    rows = [[name, "" if i % 3 == 0 else hours, *rest] for i, (name, hours, *rest) in enumerate(PUPILS)]
    assert ranked(as_csv("name,hours,sleep,grade", rows), fill=False).rows.n_dropped == 4


def test_answers_on_a_known_scale_are_features_beside_a_number():
    rows = [[20 + i * 7 % 31, AGREEMENT[i % 5], ("red", "blue")[i % 2], i % 5 // 2] for i in range(30)]
    data = ranked(as_csv("age,Q1,team,grade", rows)).dataset
    assert data.feature_names == ("age", "Q1")
    assert data.features[:, 1].tolist() == [i % 5 + 1 for i in range(30)]


@pytest.mark.parametrize("last", ["Timestamp", "Comment", "Respondent ID", "Income"])
def test_the_first_guess_at_the_label_can_be_one(last):
    cell = {"Timestamp": "2024-03-{:02}", "Comment": "remark number {} here", "Respondent ID": "{}", "Income": "{}.5"}
    rows = [[i * 7 % 31, AGREEMENT[i % 5], cell[last].format(i + 1)] for i in range(28)]
    assert likely_label(read(as_csv(f"age,Q1,{last}", rows))) == "Q1"


def test_a_measurement_in_the_last_column_is_no_silent_label():
    rows = [[AGREEMENT[i % 5], i * 7 % 31, i % 20 / 2] for i in range(28)]
    assert "Columns that can be the label: 'Q1'" in said(ranked(as_csv("Q1,age,hours", rows)))


@pytest.mark.parametrize(("name", "are_counts"), [("Freq", True), ("count", True), ("weight", False), ("w", False)])
def test_being_whole_does_not_make_weights_counts(name, are_counts):
    content = as_csv(f"{name},hours,grade", [[800 + 97 * i % 13, row[1], row[3]] for i, row in enumerate(PUPILS)])
    assert ranked(content, weight=name).dataset.weights_are_counts == are_counts
    assert ranked(content, weight=name, weights_are="counts").dataset.weights_are_counts
    assert not ranked(content, weight=name, weights_are="sampling").dataset.weights_are_counts


def test_a_libsvm_file_may_have_as_many_columns_as_any_table():
    def with_features(count):
        return read("1 " + " ".join(f"{i}:1" for i in range(1, count + 1)) + "\n2 1:2\n3 1:3\n")

    assert len(with_features(limits.TABLE_COLUMNS - 1).columns) == limits.TABLE_COLUMNS
    with pytest.raises(InputError, match="limit"):
        with_features(limits.TABLE_COLUMNS)


@pytest.mark.parametrize("seed", range(40))
def test_arrow_gives_the_same_table(seed, monkeypatch):
    pytest.importorskip("pyarrow")
    rng = random.Random(seed)
    numbers = ["1.5", "-2", "1,234", "0.125", "", "NA", " 7 ", "1e3", "10+", "1.000", "-", "1-2", "\u00a03"]
    texts = ["a", "b, c", 'the "d"', "two\nlines", "two\r\nlines", "é", "", " padded ", "a;b"]
    pools = [rng.sample(rng.choice([numbers, texts]), rng.randint(1, 4)) for _ in range(4)]
    output = io.StringIO()
    writer = csv.writer(output, delimiter=rng.choice(",;\t"), lineterminator=rng.choice(["\n", "\r\n"]))
    writer.writerow("abcde")
    for i in range(450):
        writer.writerow([] if seed % 4 == 0 and i % 50 == 49 else [i / 4, *map(rng.choice, pools)])

    def everything(least_cells):
        monkeypatch.setattr(arrow, "LEAST_CELLS", least_cells)
        table = read(output.getvalue())
        columns = [(each.name, each.kind, each.cells.tolist(), each.notices, each.answers[0]) for each in table.columns]
        return table.lines.tolist(), columns, [each.values.tobytes() for each in table.columns]

    assert everything(0) == everything(10**9)


def test_the_reader_needs_neither_pyarrow_nor_pandas():
    """Runs the reader's tests as in a browser, apart from those that use either library to make their input."""
    block = "import sys, pytest; sys.modules.update(pyarrow=None, pandas=None); sys.exit(pytest.main(sys.argv[1:]))"
    tests = [FILES.parent / "core" / "data", FILES.parent / "cli" / "test_surveys.py"]
    others = "not (needs_neither or arrow_gives or statistics_programs or .sav or .dta)"
    run = subprocess.run(
        [sys.executable, "-c", block, "-qx", "-k", others, *tests], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout[-2000:]
