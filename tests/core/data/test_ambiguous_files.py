"""Other spellings of the faults in tests/files/surveys: each is read rightly, or named."""

from datetime import date

import numpy as np
import pytest

from ordinal_core.data.table.order import known_order
from ordinal_core.errors import InputError
from tests.core.data.helpers import assert_dropped, ranked, read

ROWS = [(1.5 + (i * 7) % 11, 4.25 + (i * 5) % 7, 1 + i % 3) for i in range(24)]


def table(rows=ROWS, names="hours,sleep,grade"):
    return "\n".join([names, *(",".join(map(str, row)) for row in rows)])


def said(prepared):
    return " ".join(notice.text for notice in prepared.notices)


def test_a_plain_table_gets_no_notice():
    assert said(ranked(table())) == ""


@pytest.mark.parametrize("code", [-99, -9, -1, 99, 999, 9999, 98, 888, -999])
def test_a_likely_missing_code_is_named_and_can_be_declared(code):
    as_rank = table([*ROWS, (2, 5, code)])
    assert f"'{code}'" in said(ranked(as_rank))
    assert ranked(as_rank, missing=(str(code),)).dataset.rank_names == ("1", "2", "3")
    as_feature = table([*ROWS, (code, 5, 1)])
    assert f"'{code}'" in said(ranked(as_feature))
    assert len(ranked(as_feature, missing=(f"{code}.0",)).dataset) == 24


@pytest.mark.parametrize("name", ["id", "ID", "Respondent ID", "respondent", "user_id", "CaseNo", "Unnamed: 0", ""])
def test_an_identifier_is_left_out_or_named(name):
    prepared = ranked(table([(1000 + 7 * i, *row) for i, row in enumerate(ROWS)], f"{name},hours,sleep,grade"))
    assert prepared.dataset.feature_names == ("hours", "sleep") or f"'{name}' is used as a feature" in said(prepared)


@pytest.mark.parametrize("word", ["Total", "TOTAL", "Grand total", "Sum", "Mean", "Average", "Gesamt", ""])
def test_a_summary_row_is_no_object(word):
    numbers = (np.mean if word in ("Mean", "Average") else np.sum)(ROWS, axis=0)
    rows = [*((f"p{i}", *row) for i, row in enumerate(ROWS)), (word, *numbers)]
    prepared = ranked(table(rows, "name,hours,sleep,grade"))
    assert_dropped(prepared, {26: ["total", "average"]})


@pytest.mark.parametrize(
    "answers",
    [
        ["6 mo", "1 yr", "5 yr"],
        ["3 weeks", "2 months", "10 years"],
        ["45 min", "2 h", "3 h"],
        ["500 g", "2 kg", "7 kg"],
        ["$900", "$2k", "$1M"],
        ["500 MB", "2 GB", "1 TB"],
        ["up to 999", "1.000 - 1.999", "2.000 and more"],
        ["(-Inf,50]", "(50,1e+03]", "(1e+03, Inf]"],
    ],
)
def test_an_order_is_right_or_asked_for(answers):
    assert known_order(answers[::-1]) in (None, answers)


@pytest.mark.parametrize("cell", ["Jan-21", "9999-12-31", "0001-01-01", "31/02/2020", "Feb 30", "2020-13-45"])
def test_no_date_stops_the_reader(cell):
    rows = [(cell if i % 2 else "2020-01-05", *row) for i, row in enumerate(ROWS)]
    assert len(ranked(table(rows, "when,hours,sleep,grade")).dataset) == 24


def test_a_year_of_two_digits_is_named():
    prepared = ranked("born,y\n01/02/75,1\n25/03/80,2\n", features=("born",))
    assert prepared.dataset.features[0, 0] == (date(1975, 2, 1) - date(1970, 1, 1)).days
    assert "1975" in said(prepared)


def test_dropped_rows_are_counted_by_rank_and_can_be_filled():
    content = table([("" if rank == 3 and i > 3 else a, b, rank) for i, (a, b, rank) in enumerate(ROWS)])
    assert "0 of 8 '1', 0 of 8 '2', 7 of 8 '3'. That is lopsided" in said(ranked(content, fill=False))
    data = ranked(content, fill=True).dataset
    assert (len(data), data.gaps.sum()) == (24, 7)
    assert {*data.features[data.gaps]} == {np.median(data.features[~data.gaps[:, 0], 0])}


def test_a_last_column_that_cannot_be_the_label_names_those_that_can():
    with pytest.raises(InputError, match=r"can be the label: .*'grade'"):
        ranked(table([(*row, 500 + i) for i, row in enumerate(ROWS)], "hours,sleep,grade,response_id"))


def labelled(program, path):
    pd, pyreadstat = pytest.importorskip("pandas"), pytest.importorskip("pyreadstat")
    frame = pd.DataFrame([*ROWS, (-7, 5, 1), (2, 5, 9)], columns=["hours", "sleep", "stage"]).astype({"stage": int})
    labels = {"stage": {1: "sprout", 2: "sapling", 3: "oak", 9: "Refused"}}
    if program == "SPSS":
        pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"hours": [-7], "stage": [9]})
    else:
        frame.loc[24, "hours"] = np.nan
        frame.to_stata(path, write_index=False, value_labels=labels)
    return path.read_bytes()


@pytest.mark.parametrize("program", ["SPSS", "Stata"])
def test_value_labels_and_missing_codes_of_statistics_programs(program, tmp_path):
    content = labelled(program, tmp_path / "table")
    data = ranked(content).dataset
    assert data.rank_names == ("sprout", "sapling", "oak")
    assert np.column_stack([data.features, data.ranks + 1]).tolist() == [list(row) for row in ROWS]
    with pytest.raises(InputError, match=f"{program} file is damaged"):
        read(content[:150])


def test_a_stray_cell_does_not_turn_a_column_with_a_unit_into_text():
    cells = ["130 lb", "61\u00a0kg", "62kg", *(f"{65 + i} kg" for i in range(21))]
    prepared = ranked(table([(cell, *row[1:]) for cell, row in zip(cells, ROWS, strict=True)], "mass,sleep,grade"))
    assert prepared.dataset.features[:, 0].tolist() == [61, 62, *range(65, 86)]
    assert_dropped(prepared, {2: ["'mass'", "'130 lb'", "in kg"]})


@pytest.mark.parametrize("answer", ["6 - Did not use", "6 - Never used it", "No experience"])
def test_having_no_experience_is_no_top_score(answer):
    scale = ("1 - Poor", "2", "3", "4", "5 - Excellent", answer)
    prepared = ranked(table([(scale[i % 6], *row[1:]) for i, row in enumerate(ROWS)]), fill=False)
    assert (prepared.dataset.features[:, 0].max(), prepared.rows.n_dropped) == (5, 4)


@pytest.mark.parametrize("name", ["Overall avg.", "Class average", "Avg.", "Grand mean:"])
def test_an_average_is_no_object_whatever_it_is_called(name):
    rows = [(f"pupil {i}", *row) for i, row in enumerate(ROWS)]
    means = np.mean(ROWS, axis=0).round(2)
    assert len(ranked(table([*rows, (name, *means)], "name,hours,sleep,grade")).dataset) == 24


def test_two_columns_of_worded_answers_are_split_at_the_comma():
    scale = ("1 - Very poor", "2 - Quite poor", "3 - Quite good", "4 - Very good")
    found = read(table([(scale[i % 4], scale[i % 3]) for i in range(20)], "Your room was,Your stay was"))
    assert found.names == ["Your room was", "Your stay was"]


def test_a_column_with_and_without_percent_signs_is_a_warning():
    prepared = ranked(table([(f"{row[0]}%" if i % 2 else row[0] / 100, *row[1:]) for i, row in enumerate(ROWS)]))
    assert [notice.ambiguous for notice in prepared.notices if "percent sign" in notice.text] == [True]


@pytest.mark.parametrize(("names", "use"), [("hours,sleep,Freq", "the label"), ("hours,count,grade", "a feature")])
def test_a_column_of_counts_is_pointed_out_until_it_is_the_weight(names, use):
    rows = [(hours, int(sleep), grade) for hours, sleep, grade in ROWS]
    assert f"is used as {use}. If it counts the cases" in said(ranked(table(rows, names)))
    assert said(ranked(table(rows, "hours,count,grade"), weight="count")) == ""


def test_dropped_rows_are_counted_by_their_first_fault():
    rows = ranked(table([*ROWS, *[(1, 2, "")] * 3])).rows
    (reason,) = rows.commonest_reasons().split(";")
    assert all(fact in reason for fact in ("3 rows", "'grade'", "empty"))
    assert not rows.has_unusable_features
    rows = ranked(table([*ROWS, *[(1, 2, "")] * 3, ("", 2, "")])).rows
    assert rows.commonest_reasons().endswith("is empty; 1 row, as where 'hours' is empty")
    assert rows.has_unusable_features
