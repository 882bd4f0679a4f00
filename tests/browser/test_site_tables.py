"""Tables on the static site: the app's reader, in the browser."""

import numpy as np
from playwright.sync_api import expect

from ordinal_core import read_dataset
from tests.core.data.test_dialects import workbook
from tests.hosts.test_damaged_files import CRASHING
from tests.problems import FILES, ROOT

KINDS = "CSV, text, Excel or ARFF"
LIBRARIES = ("chardet", "python_calamine", "xlrd", "openpyxl")


def upload(tab, name, content):
    page = tab.site_menu("Data")
    page.get_by_label(KINDS).set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    expect(page.locator("body")).to_contain_text(name)
    return tab.settle()


def sorted_rows(points):
    return sorted(np.round(points, 6).tolist())


def test_a_table_is_opened_changed_and_kept_and_never_leaves_the_browser(visit):
    tab = visit()
    requests = []
    tab.page.on("request", lambda request: requests.append(request))
    tab.open("/").site_menu("Data")
    tab.press("Upload")
    assert [each.url for each in requests if any(name in each.url for name in LIBRARIES)] == []
    clean = sorted_rows(read_dataset(FILES / "clean.csv").features)
    assert sorted_rows(upload(tab, "clean.csv", (FILES / "clean.csv").read_bytes()).drawn("objects")) == clean
    assert [name for name in LIBRARIES if any(name in each.url for each in requests)] == ["chardet"]

    tab.page.get_by_label("Feature across").select_option("sleep")
    assert sorted_rows(tab.settle().drawn("objects")[:, ::-1]) == clean
    tab.press("Reverse").reload().site_menu("Data")
    expect(tab.page.locator(".site-picks").first).to_contain_text("high ×medium ×low ×")
    assert sorted_rows(tab.drawn("objects")[:, ::-1]) == clean

    refused = {
        "damaged.xlsx": (b"PK\x03\x04cut", "cannot be opened as a workbook"),
        "survey.sav": (CRASHING.read_bytes(), "Export this one as CSV"),
    }
    for name, (content, words) in refused.items():
        expect(upload(tab, name, content).page.locator(".site-notices")).to_contain_text(words)
        assert len(tab.drawn("objects")) == len(clean)

    rows = [["hours", "sleep", "tree"], *([i, i * 7 % 5, ["oak", "elm", "fir"][i // 3]] for i in range(9)), [1, 1, ""]]
    for kind in ("xlsx", "xls"):
        upload(tab, f"trees.{kind}", workbook({"Data": rows}, kind))
        expect(tab.page.locator(".site-menus")).to_contain_text("The order of these ranks is not known")
    for rank in ("oak", "elm", "fir"):
        tab.page.get_by_label("Order of ranks").select_option(rank)
        tab.settle()
    assert len(tab.drawn("objects")) == 9
    assert b"\r\n11," in tab.unfold("9 rows are used").download("Download the whole list")

    tab.unfold("Paste cells").page.get_by_label("Copy cells").fill(
        "x\ty\tgrade\n1,5\t2\t1\n2,5\t1\t2\n4,5\t3\t3\n5,5\t1\t3"
    )
    tab.press("Read them")
    expect(tab.page.locator(".site-menus")).to_contain_text("In use: pasted.txt")
    assert sorted_rows(tab.settle().drawn("objects")) == [[1.5, 2], [2.5, 1], [4.5, 3], [5.5, 1]]
    assert {(each.method, each.post_data) for each in requests} <= {("GET", None), ("HEAD", None)}


def test_a_link_with_500_points_passes_nginx_and_shows_their_numbers_and_sweep(visit):
    rng = np.random.RandomState(0)
    points = rng.normal(size=(500, 2)).round(6)
    grades = np.digitize(points.sum(axis=1) + rng.normal(0, 0.5, 500), [-1, 0, 1]) + 1
    table = "x,y,grade\n" + "".join(f"{x},{y},{grade}\n" for (x, y), grade in zip(points, grades, strict=True))
    tab = visit().open("/")
    tab.site_menu("Data")
    share = upload(tab.press("Upload"), "many.csv", table.encode()).site_menu("Share")
    expect(share.get_by_label("To embed it")).to_be_hidden()
    share.get_by_label("Put my data in the link").check()
    expect(share.get_by_label("To embed it")).to_be_visible()
    link = tab.settle().page.url
    assert len(link) > 7_000
    assert tab.page.request.get(link.replace("#", "?padding=" + "x" * 1000 + "&")).status == 414
    other = visit().open(link)
    assert sorted_rows(other.drawn("objects")) == sorted_rows(points)
    expect(other.unfold("The numbers").main).to_contain_text("Certified optimal")
    other.press("TFM vs FFM", "link").page.locator("[data-name=sweep] summary").click()
    expect(other.page.locator(".ol-details .main-svg").first).to_be_visible()
    assert sorted_rows(other.reload().drawn("objects")) == sorted_rows(points)

    released = (ROOT / "tests/formats/link-1-long.txt").read_text().strip().removeprefix("http://localhost:8501")
    frozen_points = np.random.RandomState(3).normal(size=(300, 2))
    for link in (released, released.replace("#", "?")):  # a release before this form wrote all links with "?"
        assert sorted_rows(other.open(link).drawn("objects")) == sorted_rows(frozen_points)
        other.open("/?preset=disorder")


def test_without_the_readers_library_a_table_gets_a_message_and_the_scene_stays(visit):
    tab = visit()
    tab.page.route("**/chardet.zip", lambda route: route.abort())
    tab.open("/").site_menu("Data")
    upload(tab.press("Upload"), "clean.csv", (FILES / "clean.csv").read_bytes())
    expect(tab.page.locator(".site-notices")).to_contain_text("Check your connection")
    assert len(tab.drawn("objects")) == 34
