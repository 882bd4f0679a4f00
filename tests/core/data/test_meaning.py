"""Headers, ambiguous cells, the order of ranks, and rows that cannot be used."""

import random

import numpy as np
import pytest

from ordinal_core.data.table.order import known_order
from ordinal_core.errors import InputError
from tests.core.data.helpers import assert_dropped, ranked, read

BODY = "1.5,7,low\n2.5,3,high\n0.5,4,low\n3.5,9,high\n4.5,2,low\n"


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("x,x,y\n", ["x", "x (2)", "y"]),
        ("before,after,\nx,x,y\n", ["x (before)", "x (after)", "y"]),
        ("study,study,result\nhours,sleep,y\n", ["hours", "sleep", "y"]),
        ("Results, spring term\nExported:,2024\n\na,b,y\n", ["a", "b", "y"]),
        ("2022,2023,y\n", ["2022", "2023", "y"]),
        ("sep=,\n'a','b','y'\n", ["a", "b", "y"]),
        ('"two\nlines",b,y\n', ["two lines", "b", "y"]),
        ("# made by x, y, z\n# more\na,b,y\n", ["a", "b", "y"]),
        ("11,12,13\n", ["11", "12", "13"]),
        ("", ["column 1", "column 2", "column 3"]),
    ],
)
def test_headers(top, names):
    table = read(top + BODY)
    assert (table.names, len(table), table.lines[0]) == (names, 5, top.replace("two\nlines", "").count("\n") + 1)


def test_the_header_can_be_chosen():
    assert read(BODY, header=1).names == ["1.5", "7", "low"]
    assert len(read("a,b,y\n" + BODY, header=0)) == 6


@pytest.mark.parametrize("row", ["'{}','{}'", '"{},{}"'])
def test_single_quotes_and_rows_saved_as_one_cell(row):
    cells = [("a", "y"), (1.5, "low"), (2, "high"), (7, "high")]
    data = ranked("\n".join(row.format(*pair) for pair in cells)).dataset
    assert (data.features.ravel().tolist(), data.rank_names) == ([1.5, 2, 7], ("low", "high"))


def test_a_markdown_table():
    table = read("```\n| a | y |\n|---|:--:|\n| 1.5 | low |\n| 2 | high |\n```\n")
    assert (table.names, table["a"].values.tolist()) == (["a", "y"], [1.5, 2])


def test_row_names_without_a_heading():
    table = read('"a" "y"\n"1" 0.5 "low"\n"2" 0.7 "high"\n"3" 0.1 "low"\n')
    assert table["a"].values.tolist() == [0.5, 0.7, 0.1]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(1,200.50)", "−3", "4-", "1e3", "'5", "７．５"], [-1200.5, -3, -4, 1000, 5, 7.5]),
        (["1.234,5", "2.000", "R$ 7"], [1234.5, 2000, 7]),
        (["12,34,567.5", "1 000", "-$2"], [1234567.5, 1000, -2]),
        (["1.5 kg", "20 kg", "-3 kg"], [1.5, 20, -3]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1", "2", "3", "inf", "1e999"], [1, 2, 3, np.nan, np.nan]),
    ],
)
def test_numbers(cells, values):
    column = read("x\ty\n" + "".join(f"{cell}\tlow\n" for cell in cells))["x"]
    np.testing.assert_array_equal(column.values, values)
    assert not column.notices


@pytest.mark.parametrize(
    ("cells", "option", "readings"),
    [
        (["1,234", "2,500"], "decimal", {"point": 1234, "comma": 1.234}),
        (["1.234", "2.500"], "decimal", {"point": 1.234, "comma": 1234}),
        (["01/02/1970", "03/04/1970"], "dates", {"day-first": 31, "month-first": 1}),
    ],
)
def test_an_ambiguous_reading_is_said_and_can_be_chosen(cells, option, readings):
    text = f"x;y\n{cells[0]};low\n{cells[1]};high\n"
    (notice,) = ranked(text, features=("x",)).notices
    assert (notice.ambiguous, notice.option) == (True, option)
    assert cells[0] in notice.text
    for choice, value in readings.items():
        prepared = ranked(text, {option: choice}, features=("x",))
        assert (prepared.dataset.features[0, 0], prepared.notices) == (value, ())


@pytest.mark.parametrize(
    "cell", ["1970-01-31", "31.01.1970", "1/31/1970", "31 Jan 1970", "January 31, 1970", "1970-01-31T01:00+01:00"]
)
def test_dates(cell):
    assert read(f"when\ty\n{cell}\tlow\n")["when"].values.tolist() == [30]


@pytest.mark.parametrize(
    "order",
    [
        "very low|low|medium|high|very_high",
        "low risk|medium risk|high risk",
        "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Agree|Strongly agree",
        "very dissatisfied|dissatisfied|neutral|satisfied|very satisfied",
        "Not at all important|Not very important|Somewhat important|Very important",
        "No, not rude at all|Yes, somewhat rude|Yes, very rude",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "None|Mild|Moderate|Severe",
        "-2|-0.5|3|10",
        "1 - Dreadful|2 - Meh|10 - Superb",
        "1 star|2 stars|10 stars",
        "Grade -1|Grade 0|Grade 2",
        "1 (worst)|2|3|5 (best)",
        "1 Poor|3 Fair|5 Good",
        "Stage I|Stage II|Stage IV|Stage IX",
        "under 18|18-29|30-44|60+",
        "$0 - $24,999|$25,000 - $49,999|$150,000+",
    ],
)
def test_known_orders(order):
    answers = order.split("|")
    assert known_order(random.Random(0).sample(answers, len(answers))) == answers


@pytest.mark.parametrize(
    "answers",
    ["A|B|C", "oak|sapling|sprout", "low|high|purple", "3 days|2 weeks|1 month", "$500|$2k", "agree|very good"],
)
def test_an_unknown_order_is_never_guessed(answers):
    assert known_order(answers.split("|")) is None


def test_every_dropped_row_has_its_line_and_reason():
    prepared = ranked('a,note,y\n1,"two\nlines",low\n\nx,,high\n3,,\n4,,Don\u2019t know\n5,,high,9\n6,,HIGH\n8,,low\n')
    assert prepared.dataset.lines.tolist() == [2, 8, 9]
    facts_by_line = {
        4: ["'a'", "'x'", "not a number"],
        5: ["'y'", "empty"],
        6: ["'y'", "'Don\u2019t know'", "missing"],
        7: ["more cells"],
    }
    assert_dropped(prepared, facts_by_line)


def test_any_answer_can_be_marked_missing_and_numbers_are_one_rank_however_spelled():
    prepared = ranked("a,y\n1,1\n5,1.0\n2,2\n7,99\n", missing=("99.0",))
    assert (prepared.dataset.rank_names, prepared.dataset.ranks.tolist()) == (("1", "2"), [0, 0, 1])


def test_a_continuous_label_is_refused_until_it_is_binned():
    text = "a,y\n" + "".join(f"{i % 7},{i / 2}\n" for i in range(120))
    with pytest.raises(InputError, match="limit of 50 ranks"):
        ranked(text)
    assert np.bincount(ranked(text, bins=4).dataset.ranks).tolist() == [30] * 4
    assert ranked(text, bins=(10, 20.5)).dataset.rank_names == ("up to 10", "over 10 to 20.5", "over 20.5")


def test_text_features_and_identifiers():
    data = ranked("RespondentID,pet,y\n907,cat,1\n311,Dog,2\n512,,1\n100,dog,2\n208,cat,1\n").dataset
    assert data.feature_names == ("pet = cat", "pet = Dog", "pet = (blank)")
    assert data.features.argmax(axis=1).tolist() == [0, 1, 2, 1, 0]


def test_numbers_beside_a_frequent_word_are_categories():
    prepared = ranked("doors,y\n" + "2,low\n4,high\nmore,high\n" * 50)
    assert (prepared.dataset.features.shape, prepared.rows.n_dropped) == ((150, 3), 0)


def test_an_open_quote_names_its_line():
    with pytest.raises(InputError, match="Line 3 opens a quote"):
        read('a,b,y\n1,2,low\n3,"4,high\n' + BODY)


def test_random_damage_never_raises_anything_else():
    outcomes = set()
    for seed in range(500):
        rng, content = random.Random(seed), bytearray(("a,b,y\n" + BODY).encode())
        for _ in range(rng.randint(1, 12)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.randint(0, 9)] = bytes(rng.choices(b'",;\t\n\r \0\xff\xe9.-%e1', k=rng.randint(0, 3)))
        try:
            outcomes.add(bool(np.isfinite(ranked(bytes(content)).dataset.features).all()))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
