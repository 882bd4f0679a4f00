"""The three pages beyond ranks, used as a person would."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from ordinal_core import ECOC, RankingSVM
from ordinal_lab.state.presets import PRESETS, SEARCHES

LATTICE = "document.querySelector('.st-key-lattice .ol-plot')"
ODD = "<b>$a$</b> *x*"


def test_the_group_is_in_the_navigation_and_the_points_follow(new_tab):
    tab = new_tab("/?preset=disorder")
    for title in ("Search ranking", "Sequences", "Multi-class"):
        tab.page.get_by_text("Beyond ranks").first.click()
        tab.page.get_by_role("menuitem", name=title).click()
        expect(tab.page.get_by_role("heading", name=title)).to_be_attached()
        tab.settle()
    expect(tab.verdict).to_contain_text("4 training objects")


def test_edit_the_code_decode_a_point_and_share_it(new_tab):
    tab = new_tab("/multiclass").pick("classifier", "ECOC").pick("code", "hierarchy")
    tab.press("poor, column 2: −1")
    expect(tab.verdict).to_contain_text("Column 2 has no −1")
    expect(tab.press("Undo the last change").verdict).to_contain_text("ECOC (hierarchy)")
    tab.press("poor, column 2: −1").press("poor, column 2: 0").press("fair, column 2: +1")
    expect(tab.verdict).to_contain_text("ECOC (your code)")

    tab.click(tab.pixel_at(2.0, 3.5))
    data, point = PRESETS["crossing"].load(), tab.drawn("probe")
    model = ECOC([[-1, 1, 0], [-1, -1, 0], [1, 0, -1], [1, 0, 1]]).fit(data.features, data.ranks)
    word = [f"{output:.2f}".replace("-", "−") for output in model.project(point)[0]]
    expect(tab.page.locator("td.ol-output")).to_have_text(word)
    expect(tab.main).to_contain_text(f"Your point goes to “{data.rank_names[model.predict(point)[0]]}”")

    tab.press("Decode by Hamming").press("Show column 1 alone")
    other = new_tab(tab.page.url)
    expect(other.verdict).to_contain_text("Column 1: it tells “good” and “excellent” (+1) from “poor” and “fair” (−1)")
    assert model.project(other.drawn("columns", "x2"))[:, 0] == pytest.approx(0, abs=1e-9)
    expect(other.page.get_by_role("button", name="Decode by Hamming")).to_have_attribute("aria-pressed", "true")


def test_joint_one_vs_rest_stays_crammer_singer_through_a_drag(new_tab):
    tab = new_tab("/multiclass").pick("beside", "Joint ECOC")
    before = tab.verdict.inner_text()
    tab.drag(4, 4.5, 1.0, drop=False)
    expect(tab.verdict).not_to_have_text(before)
    expect(tab.verdict).to_contain_text("One model")
    tab.page.mouse.up()
    assert tab.settle().drawn("hyperplanes") == pytest.approx(tab.drawn("hyperplanes", "x2"))
    tab.page.get_by_text("Compare with other classifiers").click()
    expect(tab.main).to_contain_text("AdaBoost")


def test_classes_with_no_order_need_none(new_tab):
    tab = new_tab("/multiclass?classifier=ecoc").pick("source", "Upload")
    rows = "".join(f"{i % 3 * 4 + i / 20},{i % 2},{('cat', ODD, 'fox')[i % 3]}\n" for i in range(18))
    tab.upload("upload-file", "pets.csv", f"x,y,kind\n{rows}")
    expect(tab.verdict).to_contain_text("0 of 18 objects wrong")
    expect(tab.page.locator(".ol-matrix")).to_contain_text(ODD)
    expect(tab.widget("beside")).not_to_contain_text("FFM")
    expect(tab.press("Playground", "link").main).to_contain_text("These classes have no order")


@pytest.mark.parametrize("route", ["/", "/multiclass", "/ranking"])
def test_edits_to_an_upload_outlive_a_look_at_the_presets_and_a_change_of_scaling(new_tab, route):
    rows = "".join(f"q,{i + 0.5},{i * i % 5},{i // 3}\n" for i in range(9))
    tab = new_tab(route).pick("source", "Upload").upload("upload-file", "own.csv", f"query,x,y,grade\n{rows}")
    tab.drag(0, 1.5, 3.0)
    edited = tab.drawn("objects")
    assert edited[0] == pytest.approx([1.5, 3.0], abs=0.1)
    assert len(tab.pick("source", "Preset").drawn("objects")) > 9
    assert len(tab.drawn("selected")) == 0
    tab.pick("source", "Upload").pick("upload-standardize", "Standardise the features")
    assert tab.drawn("objects").tolist() == edited.tolist()
    assert tab.press("Undo").drawn("objects").tolist() == edited.tolist()
    expect(tab.widget("upload-standardize").locator("input")).to_be_checked()
    assert len(tab.press("Undo").drawn("objects")) > 9


def test_type_a_sentence_and_ask_why_not(new_tab):
    tab = new_tab("/sequences")
    expect(tab.main).to_contain_text("Trained on")
    box = tab.page.get_by_role("textbox", name="Sentence")
    box.fill("We trained a support vector machine.")
    box.press("Enter")
    expect(tab.page.locator(".ol-sentence mark")).to_have_text(["support vector machine"])
    tab.settle()

    def path(role):
        return tab.page.evaluate(f"{LATTICE}.data.find((trace) => trace.meta.role === '{role}').y")

    assert path("best") == [2, 2, 2, 0, 1, 1, 2] != path("rival")
    tab.click(tab.pixel_at(1, 0, LATTICE))
    expect(tab.page.locator(".st-key-lattice .ol-message")).to_contain_text("“trained")
    assert path("rival")[1] == 0
    expect(new_tab(tab.page.url).page.locator(".ol-sentence mark")).to_have_text(["support vector machine"])


def test_upload_a_corpus_and_keep_it_after_a_refusal(new_tab):
    tab = new_tab("/sequences").pick("corpus", "Upload")
    tab.upload("train-file", "own.tsv", "the\tO\n<b>$a$</b>\tB-<i>k\nrises\tO\n\nit\tO\nfalls\tO\n\n" * 5)
    expect(tab.main).to_contain_text("Trained on 8 sentences")
    expect(tab.page.locator(".ol-sentence mark")).to_have_text(["<b>$a$</b><i>k"])
    expect(tab.page.locator(".st-key-lattice .ol-plot")).to_contain_text("<b>$a$</b>")
    tab.upload("train-file", "photo.tsv", b"\x89PNG\r\n" + bytes(99))
    expect(tab.sidebar).to_contain_text("is a picture")
    expect(tab.main).to_contain_text("Trained on 8 sentences")
    assert "rises" not in tab.page.url


def test_tau_changes_the_list_and_a_drag_refits(new_tab):
    tab = new_tab("/ranking").choose("preset", "τ: errors at the top")
    chips = tab.page.locator(".ol-lists .chip")
    expect(chips).to_have_text(["p", "d1", "p", "n", "n", "n", "n"])
    tab.pick("tau", "τ: weigh pairs by grade")
    expect(chips).to_have_text(["d", "p", "n", "p1", "n", "n", "n"])

    tab.drag(1, 3.0, 4.2, drop=False)
    expect(tab.verdict).to_contain_text("none of 14 pairs")
    tab.page.mouse.up()
    other, data = new_tab(tab.settle().page.url), SEARCHES["top"].load()
    X = data.features.copy()
    X[1] = tab.drawn("selected")
    w = RankingSVM(0.3, {(2, 1): 5, (2, 0): 5}).fit(X, data.ranks).coef_
    assert other.drawn("margins", "x2") @ w == pytest.approx([1, 1])


def test_a_new_query_is_filled_by_clicks(new_tab):
    tab = new_tab("/ranking").press("New").edit()
    tab.click(tab.pixel_at(0.5, 4.5))
    tab.press("partly relevant")
    tab.click(tab.pixel_at(1.5, 4.5))
    expect(tab.page.locator(".ol-lists tr", has_text="query 3")).to_contain_text("0 of 1")


def test_upload_letor_and_test_files_and_survive_too_many_pairs(new_tab):
    rng = np.random.RandomState(0)
    qid, X = np.arange(60) % 5, rng.uniform(size=(60, 4)).round(3)
    y = np.digitize(X[:, 0] + 0.3 * rng.normal(size=60), [0.4, 0.8]) * (qid < 4)
    lines = [f"{y[i]} qid:{qid[i]} " + " ".join(f"{j + 1}:{X[i, j]}" for j in range(4)) + "\n" for i in range(60)]
    model = RankingSVM().fit(X[:45], y[:45], qid[:45])

    tab = new_tab("/ranking").pick("source", "Upload").upload("upload-file", "train.txt", "".join(lines[:45]))
    expect(tab.verdict).to_contain_text(f"of {model.n_pairs_} pairs")
    expect(tab.main).to_contain_text(f"{model.objective_:.4f}")
    expect(tab.main).to_contain_text(re.compile("1 of 5 queries has no pairs.*“qid:4”"))
    tab.upload("test-file", "test.txt", "".join(lines[45:]))
    expect(tab.main).to_contain_text(f"{model.evaluate(X[45:], y[45:], qid[45:])['ndcg']:.4f}")
    tab.upload("test-file", "nothing.txt", "".join(f"0{line[1:]}" for line in lines[45:]))
    expect(tab.sidebar).to_contain_text("All its documents have the lowest grade")
    expect(tab.main).to_contain_text(f"{model.evaluate(X[45:], y[45:], qid[45:])['ndcg']:.4f}")
    assert not re.search(r"\bnan\b", tab.main.inner_text(), re.IGNORECASE)

    tab.upload("upload-file", "huge.csv", "query,x,grade\n" + "".join(f"a,{i % 7},{i % 2}\n" for i in range(4000)))
    expect(tab.main).to_contain_text("4,000,000 pairs, past the limit of 2,000,000")
    expect(tab.verdict).to_contain_text(f"of {model.n_pairs_} pairs")

    tab.upload("upload-file", "odd.csv", f"who,x,grade\n{ODD},1,0\nb,1,1\n{ODD},3,1\nb,0,0\n").choose(
        "upload-query_column", "who"
    )
    expect(tab.page.locator(".ol-lists")).to_contain_text(ODD)
