"""A file or a choice replaces good work only if it works."""

import pytest

from ordinal_lab.engine.controls import flattened
from ordinal_lab.features.data.page import (
    Predicting,
    analysis_of,
    field_values_of,
    form_of,
    predictions_of,
    trained_model_of,
    why_no_predictions,
)
from ordinal_lab.features.sequences.page import Corpora
from ordinal_lab.features.tables.uploads import Tables
from ordinal_lab.state.scene import Plane
from tests.core.data.test_dialects import workbook
from tests.engine.test_sequences_of_events import restarted
from tests.helpers import choose, opened, send, upload
from tests.problems import FILES, ROOT

CLEAN = (FILES / "clean.csv").read_text()
ORDER = ("dog", "cat", "emu")
PET_ROWS = [["x", "z", "size", "pet"], *([i % 7 + 0.5, i * i % 5, i % 2, ORDER[i % 3]] for i in range(24))]
PETS = "\n".join(",".join(map(str, row)) for row in PET_ROWS)
QUERIES = "query,a,b,grade\n" + "".join(f"q{i % 2},{i % 5}.5,{i * i % 7},{i % 3}\n" for i in range(12))
TWO_SEPARATORS = "x;name,y\n" + "".join(f"{i % 2};{ORDER[i % 2]},{i % 3}\n" for i in range(20))
NOT_TABLES = {
    "notes.txt": "Remember to ask about the exam\nBring the laptop on Monday\nRead chapter three again\n",
    "one-word.txt": "to do\nshopping\nwashing\n",
    "tables.md": (ROOT / "docs/tables.md").read_bytes(),
    "README.md": (ROOT / "README.md").read_bytes(),
    "script.py": (ROOT / "ordinal_core/errors.py").read_bytes(),
}
SLOTS = {"data": ("table", "pending_table")} | dict.fromkeys(
    ("playground", "ranking", "multiclass"), ("upload", "pending")
)


def in_use(work):
    context = work.context()
    return context[Tables].table if work.page.route == "data" else context.points.upload


def edited(work):
    context = work.context()
    return context[Tables].table if work.page.route == "data" else context[Plane].upload


@pytest.mark.parametrize("name", NOT_TABLES)
@pytest.mark.parametrize("route", SLOTS)
def test_a_file_that_gives_no_data_leaves_the_table_and_its_choices_even_after_a_restart(route, name):
    work, (slot, pending) = opened(route), SLOTS[route]
    upload(work, slot, "good.csv", QUERIES)
    choose(work, slot, "ranks", ["2", "1", "0"])
    good = in_use(work)
    upload(work, slot, name, NOT_TABLES[name])
    assert (in_use(work), work.notices) == (good, ())
    work = restarted(work)
    assert in_use(work) == good
    send(work, pending, None)
    choose(work, slot, "standardize", False)
    assert (in_use(work).name, in_use(work).ranks, in_use(work).standardize) == ("good.csv", ("2", "1", "0"), False)


@pytest.mark.parametrize(
    ("content", "choice", "value"),
    [(PETS, "ranks", ORDER), (PETS, "label", "size"), (TWO_SEPARATORS, "separator", "comma")],
    ids=["order", "label", "separator"],
)
@pytest.mark.parametrize("route", ["data", "playground"])
def test_a_table_that_needs_a_choice_replaces_the_old_one_when_it_has_it(route, content, choice, value):
    work, slot = opened(route), SLOTS[route][0]
    upload(work, slot, "old.csv", CLEAN)
    upload(work, slot, "new.csv", content)
    work = restarted(work)
    assert in_use(work).name == "old.csv"
    choose(work, slot, choice, value)
    assert in_use(work).name == "new.csv"
    assert work.notices[0].startswith("'new.csv' has taken the place of 'old.csv'")
    send(work, "undo")
    assert in_use(work).name == "old.csv"


def test_a_table_of_free_text_waits_for_its_axes_even_where_no_order_is_needed():
    work = opened()
    upload(work, "upload", "old.csv", CLEAN)
    upload(work, "upload", "words.csv", "name,town,pet\nAnn,Rome,cat\nBo,Oslo,dog\nCy,Bern,emu\n")
    work.visit("multiclass")
    assert in_use(work).name == "old.csv"
    assert choose(work, "upload", "axes", ["town"]).points.upload.name == "words.csv"


def test_the_analysis_stays_while_another_table_waits():
    work = opened("data")
    analysis = analysis_of(upload(work, "table", "old.csv", CLEAN))
    upload(work, "table", "pets.csv", PETS)
    for order in (["dog"], ["dog", "cat"], ["cat"], ["emu"]):
        assert analysis_of(choose(work, "table", "ranks", order)) is analysis


def with_rows():
    work = opened("data")
    upload(work, "table", "grades.csv", CLEAN)
    upload(work, "rows", "good.csv", "hours,sleep\n1,6\n12,6\n")
    return work


@pytest.mark.parametrize(
    ("content", "reason"),
    [(PETS, "no column 'hours'"), ("hours,sleep\nmany,few\nsome,none\n", "No row gets a prediction")],
)
def test_rows_that_get_no_prediction_do_not_replace_those_that_do(content, reason):
    work = with_rows()
    upload(work, "rows", "other.csv", content)
    context = restarted(work).context()
    assert predictions_of(context, context[Predicting].rows).columns["predicted"] == ["low", "high"]
    assert reason in why_no_predictions(context, context[Predicting].pending_rows)


def test_rows_that_wait_are_used_once_a_reading_option_or_another_model_fits_them():
    work = with_rows()
    book = workbook({"Pets": PET_ROWS, "New": [["hours", "sleep"], [3, 6]]}, "xlsx")
    assert upload(work, "rows", "book.xlsx", book)[Predicting].rows.name == "good.csv"
    assert choose(work, "rows", "sheet", "New")[Predicting].rows.name == "book.xlsx"
    assert upload(work, "rows", "pets.csv", PETS)[Predicting].rows.name == "book.xlsx"
    upload(work, "table", "pets.csv", PETS)
    chosen = choose(work, "table", "ranks", ORDER)[Predicting]
    assert (chosen.rows.name, chosen.pending_rows) == ("pets.csv", None)


@pytest.mark.parametrize("content", [PETS, "query,a,b,grade\nq,1,2,0\nq,2,3,0\n", *NOT_TABLES.values()], ids=range(7))
def test_a_ranking_test_file_that_measures_nothing_does_not_replace_a_good_one(content):
    work = opened("ranking")
    upload(work, "upload", "train.csv", QUERIES)
    upload(work, "test", "good.csv", QUERIES)
    assert upload(work, "test", "other", content).points.upload.test.name == "good.csv"
    assert work.refusal.text.startswith("'other' was not opened")


@pytest.mark.parametrize("content", ["Ann\tB-PER\nsings\tO\n", "7,0\n8,0\n", *NOT_TABLES.values()], ids=range(7))
def test_sentences_without_the_training_files_tags_do_not_replace_good_ones(content):
    work, sentences = opened("sequences"), "a\tO\nkernel\tB\ntrick\tI\n\n" * 6
    upload(work, "train", "train.tsv", sentences)
    before = upload(work, "test", "good.tsv", sentences)[Corpora]
    assert upload(work, "test", "other", content)[Corpora] is before
    assert work.refusal.text.startswith("'other' was not opened")


def choices_of(upload):
    return upload.label, upload.ranks, upload.missing, upload.weight, upload.balanced, upload.header


@pytest.mark.parametrize(
    ("option", "there", "back"),
    [("sheet", "Notes", "Pets"), ("sheet", "More", "Pets"), ("header", 0, None), ("label", "size", "pet")],
)
@pytest.mark.parametrize("route", ["data", "playground"])
def test_a_look_at_another_sheet_reading_or_label_loses_no_choice(route, option, there, back):
    work, slot = opened(route), SLOTS[route][0]
    notes = [["topic", "page"], ["cats", 1], ["dogs", 2]]
    upload(work, slot, "pets.xlsx", workbook({"Pets": PET_ROWS, "Notes": notes, "More": PET_ROWS[:9]}, "xlsx"))
    for name, value in (("ranks", ORDER), ("missing", ["emu"]), ("balanced", True)):
        choose(work, slot, name, value)
    before = choices_of(edited(work))
    choose(work, slot, option, there)
    choose(work, slot, "ranks", [])
    if option == "sheet":
        choose(work, slot, "header", 2)
    work = restarted(work)
    context = choose(work, slot, option, back)
    assert choices_of(edited(work)) == before
    assert (form_of(context).data if route == "data" else context.points.data).rank_names == ("dog", "cat")


@pytest.mark.parametrize(
    ("answers", "order"),
    [(("high", "low", "medium"), ("low", "medium", "high")), ((3, 1, 2), ("1", "2", "3")), (ORDER[1:], ORDER[1:])],
    ids=["other words", "numbers", "fewer of the same"],
)
@pytest.mark.parametrize("route", ["data", "playground"])
def test_a_sheet_with_the_same_columns_keeps_the_order_only_if_that_fits_its_answers(route, answers, order):
    work = opened(route)
    slot = SLOTS[route][0]
    other_rows = [PET_ROWS[0], *([*row[:3], answers[i % len(answers)]] for i, row in enumerate(PET_ROWS[1:]))]
    upload(work, slot, "pets.xlsx", workbook({"Pets": PET_ROWS, "Other": other_rows}, "xlsx"))
    choose(work, slot, "ranks", ORDER)
    for sheet, expected in (("Other", order), ("Pets", ORDER), ("Other", order)):
        context = choose(work, slot, "sheet", sheet)
        assert (form_of(context).data if route == "data" else context.points.data).rank_names == expected


def test_a_sheet_with_the_same_columns_drops_a_features_order_and_bins_that_do_not_fit():
    header = ["size", "grade"]
    first = [header, *([ORDER[i % 3], i] for i in range(24))]
    second = [header, *([("red", "blue")[i % 2], ("low", "high")[i // 12]] for i in range(24))]
    work = opened("data")
    upload(work, "table", "book.xlsx", workbook({"First": first, "Second": second}, "xlsx"))
    choose(work, "table", "label", "grade")
    choose(work, "table", "bins", 3)
    send(work, "table choice", {"order": ORDER}, name="column", column="size")
    before = edited(work)
    data = form_of(choose(work, "table", "sheet", "Second")).data
    assert (data.rank_names, len(data)) == (("low", "high"), 24)
    choose(work, "table", "sheet", "First")
    assert (edited(work).columns, edited(work).bins) == (before.columns, 3)


def test_a_look_at_another_separator_keeps_the_ranking_pages_choices_and_test_file():
    work = opened("ranking")
    upload(work, "upload", "train.csv", QUERIES)
    choose(work, "upload", "ranks", ["2", "1", "0"])
    upload(work, "test", "test.csv", QUERIES)
    assert choose(work, "upload", "separator", "tab")[Plane].pending.ranks is None
    back = choose(work, "upload", "separator", None).points.upload
    assert (back.ranks, back.test.name) == (("2", "1", "0"), "test.csv")


def test_opening_or_removing_a_model_changes_no_field():
    work = opened("data")
    rows = [f"{i**3 / 50},{'abbc'[i % 4]},2024-01-{1 + i * i // 30:02},{i % 5},{i // 10}" for i in range(30)]
    upload(work, "table", "skewed.csv", "\n".join(["hours,kind,day,sleep,y", *rows]))
    choose(work, "table", "features", ["hours", "kind", "day", "sleep"])
    context = send(work, "typed", "3.5", column="sleep")
    before = field_values_of(context)
    assert field_values_of(upload(work, "model", "own.json", trained_model_of(context).to_bytes())) == before
    other = upload(work, "model", "other.json", (ROOT / "tests/formats/model-1.json").read_bytes())
    assert field_values_of(other) == {"hours": before["hours"], "sleep": 3.5}
    assert field_values_of(send(work, "model", None)) == before


def file_labels(work):
    shown = flattened(work.page.menus(work.context()).controls)
    return [each["label"].partition(" (")[0] for each in shown if "in use" in each["label"].lower()]


@pytest.mark.parametrize("route", ["playground", "multiclass"])
def test_a_first_file_is_in_use_only_once_its_points_are_drawn(route):
    work = opened(route)
    points = work.context().points
    upload(work, "upload", "notes.txt", NOT_TABLES["notes.txt"])
    assert file_labels(work) == ["Not in use yet: notes.txt"]
    send(work, "pending", None)
    assert (file_labels(work), work.context().points) == ([], points)
    upload(work, "upload", "clean.csv", CLEAN)
    assert file_labels(work) == ["In use: clean.csv"]


def test_the_caption_says_when_rows_of_the_table_are_not_in_the_picture():
    work = opened()
    upload(work, "upload", "clean.csv", CLEAN)
    assert "without" not in work.refresh().hint
    upload(work, "upload", "gap.csv", CLEAN + "1.5,2.5,\n")
    assert "without 1 row" in work.refresh().hint
