"""Edits to the table of columns."""

from ordinal_lab.features.tables import uploads
from ordinal_lab.features.tables.choices import with_column
from ordinal_lab.state.files import File
from tests.helpers import scene


def edited(text, column, **change):
    context, purpose = scene(), uploads.Purpose()
    form = uploads.form(context, uploads.opened(context, File("made.csv", text.encode()), purpose), purpose)
    return uploads.form(context, with_column(form, column, change), purpose)


def test_when_the_only_number_becomes_the_weight_the_text_columns_are_the_features():
    rows = [f"{'ab'[i % 2]},{1 + i * i % 7},{i % 3}" for i in range(30)]
    form = edited("\n".join(["group,count,grade", *rows]), "count", role="weight")
    assert (form.features, form.data.weights[:3].tolist()) == (("group",), [1, 2, 5])


def test_a_number_in_an_order_stands_for_its_worded_answer():
    answers = ["1 - Never", "2", "3 - Always"]
    rows = [f"{answers[i % 3]},{i % 2}" for i in range(30)]
    form = edited("\n".join(["often,grade", *rows]), "often", order=("3", "2", "1"))
    assert form.data.features[:3, 0].tolist() == [3, 2, 1]


def test_the_page_points_out_a_column_of_counts_as_the_label_and_as_a_feature():
    text = "\n".join(["grade,hours,Freq", *(f"{i % 3},{i % 7}.5,{1 + i * i % 5}" for i in range(30))])
    for label, use in (("Freq", "the label"), ("grade", "a feature")):
        notices = edited(text, label, role="label").prepared.notices
        assert any(f"'Freq' is used as {use}. If it counts" in notice.text for notice in notices)
