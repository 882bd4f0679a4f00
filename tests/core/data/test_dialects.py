"""Random tables, written as people save them, must read back as they were."""

import csv
import datetime
import io
import random

import openpyxl
import pytest
import xlwt

from ordinal_core.errors import InputError
from tests.core.data.helpers import ranked, read

SCALES = [
    ["low", "medium", "high"],
    ["None", "Mild", "Severe"],
    ["2", "5", "10"],
    ["Strongly disagree", "Neutral", "Agree"],
]
NAMES = ["Größe", "price, net", "hours slept", "durée", "a;b", "x", 'the "best"', "Año"]


def random_table(rng):
    scale, names = rng.choice(SCALES), rng.sample(NAMES, rng.randint(1, 4))
    ranks = [rng.randrange(3) for _ in range(rng.randint(10, 50))] + [0, 1, 2] * 2
    sizes = [10 ** rng.randint(0, 6) for _ in names]
    return names, [[round(rng.uniform(-size, size), 2) for size in sizes] for _ in ranks], scale, ranks


def assert_read_back(prepared, names, values, scale, ranks):
    data = prepared.dataset
    assert (data.features.tolist(), data.ranks.tolist(), prepared.rows.n_dropped) == (values, ranks, 0)
    assert [name.lower() for name in data.rank_names] == [name.lower() for name in scale]
    assert names is None or list(data.feature_names) == names


@pytest.mark.parametrize("seed", range(400))
def test_delimited_text(seed):
    rng = random.Random(seed)
    names, values, scale, ranks = table = random_table(rng)
    decimal, group = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\u00a0"), (".", "'")])
    pattern, pad = rng.choice(["{}", "{}", "${}", "{} €", "{}%"]), [""] * rng.choice([0, 0, 1])

    def number(value):
        return pattern.format(f"{value:,.2f}".translate({ord(","): group, ord("."): decimal}))

    def answer(rank):
        return rng.choice([str, str, str.upper, " {} ".format])(scale[rank])

    has_header = rng.random() < 0.8
    rows = [[*map(number, row), answer(rank)] for row, rank in zip(values, ranks, strict=True)]
    rows.insert(rng.randrange(1, len(rows)), [""] * rng.choice([0, len(names) + 1]))
    if has_header:
        units = rng.choice([[], [], [["unit"] * len(names) + ["answer"]]])
        rows = [*rng.choice([[], [["Spring results"], []], [["Export"], ["Site 4"]]]), [*names, "grade"], *units, *rows]
    output = io.StringIO()
    dialect = {"delimiter": rng.choice(",;\t|"), "lineterminator": rng.choice(["\n", "\r\n", "\r"])}
    csv.writer(output, quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), **dialect).writerows(
        [*pad, *row, *pad] for row in rows
    )
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
    # A few accents among many numbers do not prove a legacy encoding. Unicode must never be misread.
    options = {"encoding": encoding} if encoding == "cp1252" else {}
    assert_read_back(ranked(output.getvalue().encode(encoding), options), names if has_header else None, *table[1:])


@pytest.mark.parametrize("seed", range(60))
def test_aligned_text(seed):
    rng = random.Random(seed)
    names, values, scale, ranks = random_table(rng)
    names = [f"{rng.choice(['x', 'mean x'])}{i}" for i in range(len(names))]
    rows = [[*names, "grade"], *([*map(str, row), scale[rank]] for row, rank in zip(values, ranks, strict=True))]
    widths, align = [max(map(len, column)) for column in zip(*rows, strict=True)], rng.choice([str.ljust, str.rjust])
    text = "\n".join("  ".join(align(cell, width) for cell, width in zip(row, widths, strict=True)) for row in rows)
    assert_read_back(ranked(text), names, values, scale, ranks)


def workbook(sheets, kind):
    book, output = (openpyxl.Workbook(write_only=True) if kind == "xlsx" else xlwt.Workbook()), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name) if kind == "xlsx" else book.add_sheet(name)
        for i, row in enumerate(rows):
            if kind == "xlsx":
                sheet.append(row)
            for j, cell in enumerate(row if kind == "xls" else []):
                sheet.write(i, j, cell)
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
@pytest.mark.parametrize("seed", range(8))
def test_workbooks(kind, seed):
    names, values, scale, ranks = table = random_table(random.Random(seed))
    rows = [
        [],
        [None, "Results"],
        [None, *names, "grade"],
        *([None, *row, scale[r]] for row, r in zip(values, ranks, strict=True)),
    ]
    content = workbook({"Notes": [["Read me"]], "Data": rows}, kind)
    prepared = ranked(content)
    assert_read_back(prepared, *table)
    assert prepared.dataset.lines[0] == 4
    assert prepared.notices[0].ambiguous
    with pytest.raises(InputError, match="'Notes', 'Data'"):
        read(content, sheet="Other")
    with pytest.raises(InputError, match="workbook"):
        read(content[:700])


def test_dates_in_a_workbook():
    rows = [["when", "y"], [datetime.date(1970, 1, 11), 1], [datetime.datetime(1970, 1, 2, 12), 2]]
    assert read(workbook({"A": rows}, "xlsx"))["when"].values.tolist() == [10, 1.5]


def test_arff():
    text = """% a comment
@RELATION trees
@attribute 'tree height' numeric
@attribute site {north,'far, south'}
@attribute stage {sprout,sapling,oak}
@data
1.5,north,sapling
?,north,oak
7, 'far, south', oak
{0 0.5}
"""
    prepared = ranked(text, features=("tree height", "site"))
    assert prepared.dataset.features.tolist() == [[1.5, 1, 0], [7, 0, 1], [0.5, 1, 0]]
    assert prepared.dataset.rank_names == ("sprout", "sapling", "oak")
    assert list(prepared.rows.dropped()) == [(8, "'tree height' is empty")]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Возраст пациента", "Количество часов сна", "Оценка"]),
        ("cp932", ["勉強の時間", "睡眠の時間について", "成績の評価"]),
        ("cp1252", ["Durée du séjour", "Größe", "Qualité"]),
        ("cp1253", ["Ηλικία ασθενούς", "Ώρες ύπνου", "Βαθμός"]),
        ("gb18030", ["学习时间", "睡眠时间", "成绩评价"]),
        ("cp949", ["공부 시간", "수면 시간", "성적"]),
    ],
)
def test_legacy_encodings(encoding, names):
    table = read(f"{';'.join(names)}\n1;2;3\n4;5;6\n".encode(encoding))
    assert table.names == names
    assert table.notices[0].option == "encoding"


def test_a_chosen_encoding_needs_no_notice():
    table = read("Durée;Größe\n1;2\n4;5\n".encode("mac_roman"), encoding="mac_roman")
    assert (table.names, table.notices) == (["Durée", "Größe"], ())


def test_one_accent_at_the_end_of_a_long_file():
    table = read(("x;name\n" + "1,5;abc\n" * 60_000 + "2,5;café crème\n").encode("cp1252"))
    assert table["name"].cell(60_000) == "café crème"


@pytest.mark.parametrize("seed", range(30))
def test_long_files_keep_their_cells_and_lines(seed):
    """Below the first 300 lines a faster parser takes over, unless the rows are irregular."""
    rng = random.Random(seed)
    odd = rng.choice([["a"], ["a", "b, c", 'the "d"'], ["a"] * 99 + ["two\nlines"], ["a", "é", ""]])
    rows = [[str(i), f"{rng.random():.3f}", rng.choice(odd)] for i in range(700)]
    output, lines = io.StringIO(), []
    writer = csv.writer(output, delimiter=rng.choice(",;\t"), lineterminator=rng.choice(["\n", "\r\n"]))
    writer.writerow(["n", "x", "note"])
    for row in rows:
        output.write(rng.choice(["\n", ""]) if seed % 3 == 0 else "")
        lines.append(output.getvalue().replace("two\nlines", "").count("\n") + 1)
        writer.writerow(row)
    table = read(output.getvalue())
    assert [list(row) for row in zip(*(column.cells.tolist() for column in table.columns), strict=True)] == rows
    assert table.lines.tolist() == lines
