import csv
import io
import json

from playwright.sync_api import expect

from tests.features.tables.test_replacing_files import NOT_TABLES
from tests.hosts.test_damaged_files import CRASHING, KINDS, sample
from tests.problems import FILES

CLEAN = (FILES / "clean.csv").read_text()
COLUMNS = ["<b>x</b> $a$ **b**", ":red[y] :smile: www.a.org"]
RANKS = ["<img src=x onerror=alert(1)>", "$1 -> `2`$", "[a](b) _c_"]


def literal(locator):
    return locator.inner_text().replace("\u2060", "")


def test_from_a_file_to_predictions_a_saved_model_and_the_playground(new_tab):
    tab = new_tab("/data").upload("table-file", "grades.csv", (FILES / "semicolons-decimal-commas.csv").read_bytes())
    for text in ("beats guessing", "Proportional odds", "+0.55039", "13.8837", "Theorem 3's verdict"):
        expect(tab.main).to_contain_text(text)
    expect(tab.widget("in-brief")).to_be_in_viewport(ratio=1)
    assert "beats guessing: its label is 'grade' in 'grades.csv'" in literal(tab.widget("in-brief"))
    hours = tab.page.get_by_role("spinbutton", name="hours")
    hours.fill("12")
    hours.press("Enter")
    expect(tab.page.locator(".st-key-prediction")).to_contain_text("high")
    assert tab.download("Predictions for every row").count(b"\n") == 25
    model = tab.download("Model (JSON)")

    tab.upload("table-file", "photo.csv", b"GIF89a" + bytes(50))
    expect(tab.main).to_contain_text("a picture")
    expect(tab.main).to_contain_text("13.8837")
    tab.press("Send to the Playground")
    expect(tab.unfold("The numbers").main).to_contain_text("Objective J")
    expect(tab.main).to_contain_text("13.8837")

    other = new_tab("/data").upload("model-file", "model.json", model).press("Upload more rows", "tab")
    other.upload("rows-file", "new.csv", "sleep;hours;who\n6;1;=a\n6;12,5;b\n6;?;c\n")
    rows = list(csv.DictReader(other.download("Download these predictions").decode("utf-8-sig").splitlines()))
    assert [(row["predicted"], row["who"]) for row in rows] == [("low", "'=a"), ("high", "b"), ("", "c")]


def test_pasted_cells_and_a_C_chosen_by_cross_validation(new_tab):
    tab = new_tab("/data").press("Paste cells")
    tab.page.locator(".st-key-table-pasted textarea").fill(CLEAN.replace(",", "\t"))
    tab.press("Read them")
    expect(tab.main).to_contain_text("13.8837")
    tab.pick("choose_C", "Choose C by cross-validation")
    expect(tab.main).to_contain_text("Cross-validation chose C")


def test_an_unknown_order_is_asked_for_and_names_stay_literal(new_tab):
    rows, text = list(csv.reader(CLEAN.splitlines()))[1:], io.StringIO()
    names = dict(zip(["low", "medium", "high"], RANKS, strict=True))
    body = [[a, b, "1", names[rank]] for a, b, rank in rows]
    csv.writer(text).writerows([[*COLUMNS, "# *k* <i>$c$", "*y* $z$"], *body])
    tab = new_tab("/data").upload("table-file", "*a*.csv", text.getvalue())
    expect(tab.main).to_contain_text("order of these ranks is not known")
    expect(tab.widget("in-brief")).not_to_contain_text("guessing")
    for rank in RANKS:
        tab.choose("table-ranks", rank)
    expect(tab.main).to_contain_text("13.8837")
    assert all(name in literal(tab.main) for name in [*COLUMNS, *RANKS, "*k* <i>$c$", "*a*.csv"])
    labels = [label.replace("\u2060", "") for label in tab.page.locator("[class*=st-key-new-] label").all_inner_texts()]
    assert [label.strip() for label in labels] == COLUMNS
    assert "Predicted *y* $z$" in literal(tab.page.locator(".st-key-prediction"))

    tab.press("Send to the Playground")
    expect(tab.page.locator(".xtitle")).to_have_text(COLUMNS[0])
    expect(tab.page.locator(".legend2")).to_contain_text(RANKS[1])
    expect(tab.page.locator(".legend2")).to_contain_text("<img src=x")
    tab.unfold("The numbers")
    assert all(name in literal(tab.main) for name in [*COLUMNS, *RANKS])
    assert tab.main.locator("img, .katex").count() == 0


def test_the_choices_are_still_shown_after_a_visit_to_the_playground(new_tab):
    tab = new_tab("/data").upload("table-file", "grades.csv", CLEAN)
    expect(tab.main).to_contain_text("13.8837")
    tab.press("Send to the Playground").press("Your data", "link")
    expect(tab.widget("table-label").locator("input")).to_have_value("grade")
    expect(tab.widget("table-ranks")).to_contain_text("medium")
    expect(tab.widget("strategy").locator("[aria-checked=true]")).to_have_text("Auto")


def test_a_missing_code_and_an_order_are_typed_into_the_table_of_columns(new_tab):
    rows = [f"{-99 if i == 7 else i % 10},{['tin', 'wood', 'glass'][i % 3]},{i % 10 // 4}" for i in range(60)]
    tab = new_tab("/data").upload("table-file", "made.csv", "\n".join(["hours,stuff,grade", *rows]))

    def edit(row, column, text):
        tab.widget("columns").locator(".dvn-scroller").click(position={"x": 20, "y": 48 + 30 * row})
        for _ in range(column):
            tab.page.keyboard.press("ArrowRight")
        expect(tab.widget("columns").locator(f"#glide-cell-{column}-{row}")).to_have_attribute("aria-selected", "true")
        tab.page.keyboard.press("Enter")
        tab.page.locator("#portal textarea").fill(text)
        tab.page.keyboard.press("Enter")

    edit(0, 4, "-99")
    expect(tab.main).to_contain_text("59 rows")
    tab.settle()
    edit(1, 5, "wood < tin < glass")
    expect(tab.widget("columns").locator("#glide-cell-1-1")).to_have_text("feature")
    hours, stuff, _ = json.loads(tab.reload().download("Model (JSON)"))["columns"]
    assert (hours["missing"], stuff["kind"], stuff["levels"]) == (["-99"], "ordered", ["wood", "tin", "glass"])


def test_notes_and_damaged_files_leave_the_table_and_the_server_as_they_were(new_tab, tmp_path):
    tab = new_tab("/data").upload("table-file", "grades.csv", CLEAN)
    tab.upload("table-file", "crash.sav", CRASHING.read_bytes())
    expect(tab.main).to_contain_text("was not opened, and your work is unchanged. This SPSS file is damaged")
    for kind in KINDS:
        content = sample(kind, tmp_path)
        tab.upload("table-file", f"cut-{kind}", content[: len(content) // 3])
        expect(tab.main).to_contain_text(f"'cut-{kind}' was not opened")
    tab.upload("table-file", "notes.txt", NOT_TABLES["notes.txt"]).reload()
    for text in ("Not in use yet", "The results below are those of", "13.8837"):
        expect(tab.main).to_contain_text(text)
    tab.press("Remove")
    expect(tab.widget("table-label").locator("input")).to_have_value("grade")


def test_a_saved_model_and_rows_without_its_columns_change_no_prediction(new_tab):
    tab = new_tab("/data").upload("table-file", "grades.csv", CLEAN)
    prediction = tab.page.locator(".st-key-prediction")
    before, model = prediction.inner_text(), tab.download("Model (JSON)")
    tab.unfold("Open a saved model").upload("model-file", "model.json", model)
    expect(tab.main).to_contain_text("The predictions below are this file's")
    assert prediction.inner_text() == before
    tab.press("Upload more rows", "tab").upload("rows-file", "new.csv", "hours,sleep\n1,6\n12,6\n")
    tab.upload("rows-file", "other.csv", "a,b\n1,2\n3,4\n")
    expect(tab.main).to_contain_text("The table has no column 'hours'")
    assert tab.download("Download these predictions").count(b"\n") == 3
